package tools

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
)

// Patching holds the arguments that the three ways to patch share.
type Patching struct {
	Summary  string `json:"summary,omitzero" help:"One line for the operator"`
	Preview  bool   `json:"preview,omitzero" help:"Only return the diff"`
	Encoding string `json:"encoding,omitzero"`
	Waiting
}

type replacement struct {
	Path       string `json:"path"`
	OldString  string `json:"old_string"`
	NewString  string `json:"new_string"`
	ReplaceAll bool   `json:"replace_all,omitzero"`
}

type editArgs struct {
	Edits []replacement `json:"edits"`
	Patching
}

var editFiles = define(tool{
	Name: "edit_files",
	Description: "Replaces exact text, in one or many files, all or nothing, once the operator approves. " +
		"old_string must occur once unless replace_all. Line endings and encoding are kept.",
	Destructive: true,
	tier:        access.TierPlan,
}, func(ctx context.Context, c *call, args editArgs) (Result, error) {
	var edits []patch.Edit
	for _, e := range args.Edits {
		edits = append(edits, patch.Edit{Path: e.Path, Old: e.OldString, New: e.NewString, All: e.ReplaceAll})
	}
	edits, err := c.editsInCells(ctx, edits)
	if err != nil {
		return Result{}, err
	}
	parsed, err := patch.FromEdits(edits)
	if err != nil {
		return Result{}, err
	}
	return c.propose(ctx, edit.Request{Patch: parsed}, args.Patching)
})

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	Patching
}

var writeFile = define(tool{
	Name:        "write_file",
	Description: "Creates a file or replaces it whole, once the operator approves. To change part of one, use edit_files. For a binary file, pass encoding base64.",
	Destructive: true,
	tier:        access.TierPlan,
}, func(ctx context.Context, c *call, args writeArgs) (Result, error) {
	if isBase64(args.Encoding) {
		return c.writeBase64(ctx, args)
	}
	return c.propose(ctx, edit.Request{Patch: patch.FromContent(args.Path, args.Content), Whole: true}, args.Patching)
})

type applyArgs struct {
	Patch   string `json:"patch,omitzero"`
	PatchID string `json:"patch_id,omitzero" help:"Of a preview, in place of patch"`
	Patching
}

var applyPatch = define(tool{
	Name: "apply_patch",
	Description: "Applies a unified diff or a \"*** Begin Patch\" block, all or nothing, once the operator approves. " +
		"It can create, delete and rename files. Line numbers need not be exact.",
	Destructive: true,
	tier:        access.TierPlan,
}, func(ctx context.Context, c *call, args applyArgs) (Result, error) {
	if (args.Patch == "") == (args.PatchID == "") {
		return Result{}, fault.Newf(fault.Invalid, "apply_patch takes either patch or patch_id.").Hintf("Pass exactly one of them.")
	}
	if args.PatchID != "" {
		return c.applyPreview(args)
	}
	parsed, err := patch.Parse(args.Patch)
	if err != nil {
		return Result{}, err
	}
	return c.propose(ctx, edit.Request{Patch: parsed}, args.Patching)
})

func (c *call) propose(ctx context.Context, request edit.Request, args Patching) (Result, error) {
	request.Tool, request.Fingerprint, request.Mask = c.audit.Tool, c.fingerprint, c.Mask
	request.Summary, request.Encoding, request.Preview = args.Summary, args.Encoding, args.Preview
	view, joined, err := c.Edits.Propose(ctx, c.grant, request)
	if failed, ok := errors.AsType[*edit.PlanError](err); ok {
		// A miss quotes the nearest lines, so it counts as a read.
		c.audit.Paths, c.audit.Refused = failed.Quoted, failed.Refused
		if len(failed.Quoted) > 0 {
			refusal := failure(err)
			refusal.Content[0].masked = true // they are lines of the masked text
			return refusal, nil
		}
	}
	if err != nil {
		return Result{}, err
	}
	if detail, err := edit.DetailOf(view); err == nil {
		c.pointOutInstructions(detail.Paths())
	}
	if args.Preview {
		return follow{id: view.ID, diff: true, started: !joined}.result()
	}
	return follow{id: view.ID, wait: args.duration(), started: !joined}.result()
}

func (c *call) applyPreview(args applyArgs) (Result, error) {
	view, err := c.own(args.PatchID)
	if err != nil {
		return Result{}, err
	}
	if _, err := edit.DetailOf(view); err != nil {
		return Result{}, err
	}
	if args.Preview {
		return follow{id: view.ID, diff: true}.result()
	}
	if view.Status == action.Previewed {
		return Result{}, fault.Newf(fault.Forbidden, "This grant is of the plan tier: its previews can never be applied.").
			Hintf("Ask the operator for a pairing code of the code tier.")
	}
	if _, err := c.Actions.Ask(view.ID); err != nil {
		return Result{}, err
	}
	return follow{id: view.ID, wait: args.duration()}.result()
}

func (c *call) patchAnswer(ctx context.Context, view action.View, f follow) (Result, error) {
	detail, err := edit.DetailOf(view)
	if err != nil {
		return Result{}, err
	}
	if err := c.noteCommented(view, detail); err != nil {
		return Result{}, err
	}
	var files string
	if view.Status.Waiting() || view.Status == action.Previewed {
		files = paragraphs(detail.String(), warningsOn(view))
	}
	result := answer(view, files)
	result.Meta.Partial = len(detail.Left) > 0
	text, cut := clip(result.Content.String(), maxText/2)
	if cut {
		result.Content = Text(text + "\n[The list of files is cut here.]")
	}
	if !f.diff && view.Status != action.Previewed {
		amendment, err := c.amendmentOf(view, detail)
		result.Content = result.Content.With(amendment...)
		return result, err
	}
	size, err := c.Actions.BodySize(view.ID)
	if err != nil {
		return Result{}, err
	}
	if err := c.claim.Grow(ctx, diffCost*size); err != nil { // the patch itself stands
		result.Content = result.Content.With(Part{Text: tooBusyToShow("diff", err, "apply_patch with patch_id "+view.ID+" and preview")})
		return result, nil
	}
	memory.MakeRoom(size)
	diffs, err := c.Edits.Diffs(view)
	if err != nil {
		return Result{}, err
	} else if diffs == nil {
		result.Content = result.Content.With(Part{Text: "[Its diff is no longer kept.]"})
		return result, nil
	}
	texts := make([]string, len(diffs))
	for i, diff := range diffs {
		texts[i] = c.hideIn(cmp.Or(diff.OldPath, diff.Path), change.Unified(diffs[i:i+1]))
		if diff.Overwrites && diff.OldPath != "" { // it shows the lost file too
			texts[i] = c.hideIn(diff.Path, texts[i])
		}
	}
	shown := pageOf(strings.Join(texts, ""), f.offset, maxText-len(text)-600)
	diff := shown.result("wait_for with id " + view.ID + " and")
	result.Content, result.Meta.Truncated = result.Content.With(masked(diff.Content.String())), diff.Meta.Truncated
	return result, c.noteShown(view.ID, quotedIn(shown, detail, texts))
}
