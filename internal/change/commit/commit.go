// Package commit makes a git commit an action. It always waits for a person,
// who sees its changeset and the programs that it will run, and may change its
// message. Package git does the work.
package commit

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/git"
)

// OperatorID owns the commits that the operator proposes.
const OperatorID = "operator"

const (
	maxMessage = 16 << 10
	// memoryCost is about how much memory each byte of a commit takes while its diff is made and stored.
	memoryCost = 6
	// maxHeld bounds the file contents that waiting commits keep in memory.
	maxHeld = 48 << 20
)

var (
	errMessage = fault.Define(fault.Invalid, "commit.no_message",
		"A commit needs a message: plain text of up to 16 KiB.", "Say what it changes, and why.")
	errTooMany = fault.Define(fault.Busy, "commit.too_many",
		"Too many large commits are waiting.", "Wait for the operator to decide some.")

	warnSecret   = fault.DefineNotice("commit.secret_left_out", "{path} is secret, so it is left out of the commit.", "")
	warnRestaged = fault.DefineNotice("commit.restaged", "Another version of {path} is staged. The version shown here replaces it.", "")
	warnIndex    = fault.DefineNotice("commit.index_behind", "Git's index could not be updated, so the old versions of these files look staged. {cause}", "Run `git reset` on them.")
)

// A Detail is what a commit does, without its lines.
type Detail struct {
	Message  string           `json:"message"` // as proposed
	Branch   string           `json:"branch"`  // "" if HEAD is on none
	Author   string           `json:"author"`
	Files    []change.Summary `json:"files"`
	Programs git.Programs     `json:"programs"`
}

// A Result is a commit that was made.
type Result struct {
	ID      string `json:"id"`
	Message string `json:"message"` // as the operator and the hooks left it
}

// A Queue proposes the commits of one workspace.
type Queue struct {
	git     *git.Client
	actions *action.Engine
	held    atomic.Int64
	running sync.Mutex // one commit is made at a time
}

// NewQueue returns a Queue.
func NewQueue(client *git.Client, actions *action.Engine) *Queue {
	return &Queue{git: client, actions: actions}
}

// A Request asks for a commit.
type Request struct {
	Owner action.Owner
	// By is set when the operator asks. They may leave Message for the approval.
	By          ledger.By
	Message     string
	Paths       []string // of files or folders, as an agent spells them
	Fingerprint string
}

// Propose submits a commit of the files as they are now, or joins its twin.
func (q *Queue) Propose(ctx context.Context, request Request) (view action.View, joined bool, err error) {
	if request.By.Actor == "" {
		if err := checkMessage(request.Message); err != nil {
			return action.View{}, false, err
		}
	}
	draft, err := q.git.Draft(ctx, request.Paths)
	if err != nil {
		return action.View{}, false, err
	}
	var size int64
	for _, file := range draft.Files {
		size += int64(len(file.Before.Data) + len(file.After.Data))
	}
	if q.held.Load()+size > maxHeld { // before the diff, which is the costly part
		return action.View{}, false, errTooMany
	}
	if err := memory.Reserve(ctx, memoryCost*size); err != nil {
		return action.View{}, false, err
	}
	proposal, err := describe(draft, request.Message)
	if err != nil {
		return action.View{}, false, err
	}
	defer func() {
		if err != nil || joined {
			q.held.Add(-size)
		}
	}()
	if q.held.Add(size) > maxHeld {
		return action.View{}, false, errTooMany
	}
	if request.Fingerprint != "" { // the same call is another commit once a file has changed
		for _, file := range draft.Files {
			request.Fingerprint += file.After.ID
		}
	}
	return q.actions.Submit(action.Spec{
		Kind: action.KindCommit, Owner: request.Owner, ProposedBy: request.By, Proposal: proposal, Fingerprint: request.Fingerprint,
		Check: func(decision action.Decision) error { return checkMessage(cmp.Or(decision.Message, request.Message)) },
		Run: func(ctx context.Context, approval action.Approval) action.Outcome {
			return q.run(ctx, draft, request.Message, approval.Message)
		},
		Release: func(string) { q.held.Add(-size) },
	})
}

// Kept returns the memory that the waiting commits hold.
func (q *Queue) Kept() int64 { return q.held.Load() }

// Uncommitted returns those of some files that a commit could still name.
func (q *Queue) Uncommitted(ctx context.Context, paths []string) []string {
	return q.git.Uncommitted(ctx, paths)
}

func checkMessage(message string) error {
	if strings.TrimSpace(message) == "" || len(message) > maxMessage || strings.Contains(message, "\x00") {
		return errMessage
	}
	return nil
}

// describe returns what the operator is shown.
func describe(draft *git.Draft, message string) (proposal action.Proposal, err error) {
	var set change.Set
	for _, file := range draft.Files {
		set = append(set, change.File{Path: file.Path, Before: version(file.Before), After: version(file.After)})
		proposal.Audit.Paths = append(proposal.Audit.Paths, workspace.Spell(file.Path))
	}
	diffs, err := set.WithMoves().Diffs()
	detail := Detail{Message: message, Branch: draft.Branch, Author: draft.Author, Programs: draft.Programs}
	for _, diff := range diffs {
		detail.Files = append(detail.Files, diff.Summary)
	}
	for _, name := range draft.Secret {
		proposal.Warnings = append(proposal.Warnings, action.Warn(warnSecret, workspace.Spell(name), 0))
	}
	for _, name := range draft.Restaged {
		proposal.Warnings = append(proposal.Warnings, action.Warn(warnRestaged, workspace.Spell(name), 0))
	}
	// The title comes from the files, never from the message, which may lie.
	proposal.Title = change.Title(proposal.Audit.Paths)
	proposal.Detail, proposal.Body = detail, diffs
	return proposal, err
}

func version(blob git.Blob) change.Version {
	switch blob.Mode {
	case 0:
		return change.Version{}
	case git.ModeLink:
		return change.LinkTo(string(blob.Data))
	}
	return change.Bytes(blob.Data, fs.FileMode(blob.Mode).Perm())
}

func (q *Queue) run(ctx context.Context, draft *git.Draft, proposed, edited string) action.Outcome {
	q.running.Lock()
	defer q.running.Unlock()
	made, err := draft.Commit(ctx, cmp.Or(edited, proposed))
	outcome := action.Outcome{Status: action.Cancelled}
	if err == nil {
		message := strings.ToValidUTF8(strings.TrimSpace(made.Message), "\uFFFD")
		outcome = action.Outcome{Status: action.Done, Result: Result{made.ID, message}}
		outcome.Text = fmt.Sprintf("Committed %.10s on %s. Nothing was pushed.", made.ID, cmp.Or(draft.Branch, "a detached HEAD"))
		if message != strings.TrimSpace(proposed) {
			outcome.Text += "\nThe operator or a hook changed its message to:\n" + message
		}
	} else if ctx.Err() == nil {
		outcome = action.Failure(err)
	}
	if made.IndexErr != nil {
		outcome.Warnings = []action.Warning{action.Warn(warnIndex.Because(made.IndexErr), "", 0)}
	}
	outcome.Output = []byte(ansi.Strip(strings.ToValidUTF8(made.Output, "\uFFFD")))
	return outcome
}

// Diffs returns a commit's changeset as it was shown, or nil once that has been pruned.
func (q *Queue) Diffs(id string) (diffs []change.Diff, err error) {
	body, err := q.actions.Body(id)
	if err != nil || body == nil {
		return nil, err
	}
	err = json.Unmarshal(body, &diffs)
	return diffs, err
}

// Tail returns the end of what hooks printed, in whole lines of at most limit bytes together.
func Tail(output string, limit int) string {
	if len(output) <= limit {
		return output
	}
	_, end, _ := strings.Cut(output[len(output)-limit:], "\n")
	return "[…]\n" + end
}
