package tools

import (
	"context"
	"encoding/json/v2"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change/commit"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace/git"
)

type gitArgs struct {
	Action  string   `json:"action" enum:"status,diff,log,show,blame,commit"`
	Ref     string   `json:"ref,omitzero" help:"A commit; A..B for diff and log; COMMIT:PATH for show"`
	Path    string   `json:"path,omitzero"`
	Staged  bool     `json:"staged,omitzero"`
	Limit   int      `json:"limit,omitzero" help:"Lines; commits for log"`
	Offset  int      `json:"offset,omitzero"`
	Message string   `json:"message,omitzero"`
	Paths   []string `json:"paths,omitzero" help:"To commit; default: the files you changed"`
	Waiting
}

var gitTool = define(tool{
	Name:        "git",
	Description: "Reads git's status, diff, log, show and blame, with no approval. From the code tier, commit makes a commit once the operator approves. There is no push.",
	tier:        access.TierAsk,
	pure:        func(args arguments) bool { return args["action"] != "commit" },
}, func(ctx context.Context, c *call, args gitArgs) (Result, error) {
	if args.Action == "commit" {
		return c.proposeCommit(ctx, args)
	}
	if len(args.Paths) > 0 || args.Staged && args.Action != "diff" && args.Action != "status" {
		return Result{}, fault.Newf(fault.Invalid, "paths is for commit, and staged for diff.").Hintf("To narrow %s to a file or a folder, pass path.", args.Action)
	}
	found, err := c.Git.Read(ctx, git.Query{
		Action: args.Action, Ref: args.Ref, Path: args.Path, Staged: args.Staged, Limit: args.Limit, Offset: args.Offset,
		Hide: func(path, text string) string {
			if path == "" {
				return c.hide(text)
			}
			return c.hideIn(path, text)
		},
	})
	if err != nil && args.Path != "" {
		c.audit.Refused = []string{args.Path}
	}
	c.audit.Paths = found.Paths
	return Result{Content: Content{masked(found.Text)}, Meta: Meta{Truncated: &found.Truncated}}, err
})

func (c *call) proposeCommit(ctx context.Context, args gitArgs) (Result, error) {
	if !c.grant.Tier.Includes(access.TierCode) {
		return Result{}, errTier(c.grant, "commit", access.TierCode)
	}
	if args.Ref != "" || args.Staged {
		return Result{}, fault.Newf(fault.Invalid, "commit takes neither ref nor staged.").Hintf("It commits files as they are on disk, on the current branch. Name them in paths.")
	}
	paths, err := args.Paths, error(nil)
	if args.Path != "" {
		paths = append(paths, args.Path)
	}
	if len(paths) == 0 {
		if paths, err = c.ownChanges(); err != nil {
			return Result{}, err
		} else if len(paths) == 0 {
			return Result{}, fault.Newf(fault.Invalid, "You have changed no files, so there is nothing to commit.").Hintf("To commit others, name them in paths.")
		}
	}
	view, joined, err := c.Commits.Propose(ctx, commit.Request{Owner: c.grant.Owner(), Message: args.Message, Paths: paths, Fingerprint: c.fingerprint})
	if err != nil {
		return Result{}, err
	}
	return follow{id: view.ID, wait: args.duration(), started: !joined}.result()
}

// ownChanges returns the files that the grant has changed.
func (c *call) ownChanges() ([]string, error) {
	net, err := c.History.Net(c.grant.ID)
	return c.History.Committable(net), err
}

// commitAnswer lists a commit's files, and adds what its hooks printed.
func (c *call) commitAnswer(view action.View) (Result, error) {
	var detail commit.Detail
	if err := json.Unmarshal(view.Detail, &detail); err != nil {
		return Result{}, err
	}
	var lines []string
	if view.Status.Waiting() || view.Status == action.Done {
		for _, file := range detail.Files {
			lines = append(lines, file.String())
		}
	}
	body, cut := clip(paragraphs(lines...), maxText/4)
	if cut {
		body += "\n[The list of files is cut here.]"
	}
	output, err := c.Actions.Output(view.ID)
	if len(output) > 0 {
		body = paragraphs(body, "The hooks printed:", commit.Tail(c.hide(string(output)), maxText/4))
	}
	return answer(view, body), err
}
