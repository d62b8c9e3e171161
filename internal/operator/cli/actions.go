package cli

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/operator"
)

func actionTable(actions []operator.Action, empty string) string {
	return table(actions, empty, []string{"ID", "KIND", "STATUS", "AGENT", "WHAT"}, func(a operator.Action) []string {
		what := a.Title
		if a.Pairing != nil {
			what = fmt.Sprintf("check digits %s, tier %s", a.Pairing.Check, a.Pairing.Tier)
		} else if a.Patch != nil {
			what = patchLine(a)
		}
		return []string{a.ID, string(a.Kind), string(a.Status), a.Agent, what}
	})
}

// patchLine tells a patch from others at a glance.
func patchLine(a operator.Action) string {
	added, removed := 0, 0
	for _, file := range a.Patch.Files {
		added, removed = added+file.Added, removed+file.Removed
	}
	line := fmt.Sprintf("%s (+%d -%d)", a.Title, added, removed)
	if len(a.Patch.Stale) > 0 {
		line += " (stale)"
	} else if a.Revision > 0 && a.Status == action.Pending {
		line += " (computed again)"
	}
	if len(a.Warnings)+len(a.Patch.Warnings) > 0 || a.Patch.Sensitive || a.Patch.Hidden {
		line += " (has a warning)"
	}
	if a.Patch.Summary != "" {
		line += fmt.Sprintf(" %.60q", a.Patch.Summary)
	}
	return line
}

func outcomeText(a operator.Action) string {
	text := fmt.Sprintf("The %s %s is %s.", a.Kind, a.ID, a.Status)
	if a.Status == action.Approved {
		text += " It is a preview, so it waits for the agent to apply it."
	}
	return text
}

func actionText(a operator.Action) string {
	pairs := []string{
		"Action", a.ID + " (" + string(a.Kind) + ")", "Status", string(a.Status), "Agent", a.Agent + " (" + a.Tier + ")",
		"Proposed", localTime(a.Created, ""), "Expires", localTime(a.Expires, ""), "Digest", a.Digest, "Reason", a.Reason,
	}
	if a.DecidedBy != nil {
		pairs = append(pairs, "Decided by", words(" through the ", string(a.DecidedBy.Actor), string(a.DecidedBy.Door)))
	}
	if a.Error != nil {
		pairs = append(pairs, "Error", a.Error.Error())
	}
	for _, warning := range a.Warnings {
		pairs = append(pairs, "Warning", warning.Notice.Message)
	}
	pairs = append(pairs, "Note", a.Note)
	for _, comment := range a.Comments {
		pairs = append(pairs, "Comment", fmt.Sprintf("%s:%d: %s", comment.Path, comment.Line, comment.Text))
	}
	if a.BackupsPruned {
		pairs = append(pairs, "Undo", "no longer possible: its backups were pruned")
	}
	var body string
	switch {
	case a.Pairing != nil:
		p := a.Pairing
		pairs = append(pairs, "Check digits", p.Check, "Commands", string(p.Commands), "Lasts", p.GrantTTL, "Redirects to", p.RedirectHost)
		if p.Unfamiliar {
			pairs = append(pairs, "Warning", "that host is not a client that ArenaBridge knows")
		}
	case a.Patch != nil:
		pairs, body = append(pairs, patchFacts(a)...), patchBody(a)
	case a.Command != nil:
		reach := "all that you can do"
		if a.Command.Sandboxed {
			reach = "the project's files, in the sandbox"
		}
		pairs = append(pairs, "Command", a.Command.Command, "Folder", a.Command.Cwd, "Reach", reach)
		for line := range strings.SplitSeq(a.Text, "\n") {
			pairs = append(pairs, "Outcome", line)
		}
		if len(a.Diff) > 0 {
			body = "Changed while it ran:\n" + a.Diff
		}
		if a.Command.Terminal {
			pairs = append(pairs, "Terminal", "yes, with no time limit")
		} else {
			pairs = append(pairs, "Time limit", strconv.Itoa(a.Command.TimeoutSeconds)+" s")
		}
	case a.Commit != nil:
		pairs, body = append(pairs, commitFacts(a.Commit)...), a.Diff
	case a.Input != nil:
		pairs = append(pairs, "Types", a.Input.Text, "Into", a.Input.Command, "Folder", a.Input.Cwd)
	case a.Call != nil:
		pairs, body = append(pairs, "Calls", a.Title, "Server's claim", a.Call.Description), a.Call.Arguments
	}
	return words("\n", facts(pairs...), body)
}

// outputText sets a command's output off by a margin, so that none of it passes for a line of ours.
func outputText(output operator.Output) string {
	printed, _ := base64.StdEncoding.DecodeString(output.Base64) // the bridge encoded it
	var text strings.Builder
	for line := range strings.Lines(ansi.Strip(string(printed))) {
		text.WriteString("| " + strings.TrimRight(line, "\r\n") + "\n")
	}
	return text.String()
}

func patchFacts(a operator.Action) []string {
	pairs := []string{"Agent's claim", a.Patch.Summary, "Stale", strings.Join(a.Patch.Stale, ", ")}
	for _, file := range a.Patch.Files {
		pairs = append(pairs, "File", file.String())
	}
	for _, left := range a.Patch.Left {
		pairs = append(pairs, "Not written", left.String())
	}
	pairs = append(pairs, "Edited by you", strings.Join(a.Patch.Edited, ", "))
	for _, note := range a.Patch.Notes {
		pairs = append(pairs, "Note", note)
	}
	return pairs
}

func patchBody(a operator.Action) string {
	if a.Patch.Pruned {
		return "Its diff was pruned."
	}
	diffs := []string{a.Diff}
	for _, diverged := range a.Patch.Diverged {
		diffs = append(diffs, "From the patch's version of "+oneLine(diverged.Path)+" to what is on disk now:", change.Unified([]change.Diff{diverged}))
	}
	return strings.Join(diffs, "\n")
}
