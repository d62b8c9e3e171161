package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"arenabridge/internal/change"
	"arenabridge/internal/change/history"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/operator"
)

type undoCmd struct {
	ID      string `arg:"" optional:"" help:"The id of a patch or a command."`
	Since   string `placeholder:"ID" help:"Undo that action and every later one, of any agent, as one change."`
	Grant   string `placeholder:"ID" help:"Undo all that this grant changed, as one change."`
	File    string `placeholder:"PATH" help:"Undo only the changes to this file. Alone, it takes those that the changes command lists."`
	Preview bool   `help:"Print the diff, and write nothing."`
}

func (c undoCmd) Validate() error {
	given := 0
	for _, id := range []string{c.ID, c.Since, c.Grant} {
		given += min(len(id), 1)
	}
	if given > 1 || given == 0 && c.File == "" {
		return errors.New("give one of an action's id, --since and --grant")
	}
	return nil
}

func (c undoCmd) Run(e *env) error {
	request := operator.UndoRequest{ID: cmp.Or(c.ID, c.Since), Since: c.Since != "", Grant: c.Grant, Path: c.File}
	return e.takeBack(request, c.Preview)
}

type redoCmd struct {
	ID      actionID `arg:"" help:"The id of an action that was undone."`
	Preview bool     `help:"Print the diff, and write nothing."`
}

func (c redoCmd) Run(e *env) error {
	return e.takeBack(operator.UndoRequest{ID: string(c.ID), Redo: true}, c.Preview)
}

func (e *env) takeBack(request operator.UndoRequest, preview bool) error {
	if preview {
		shown, err := e.bridge.PreviewUndo(request)
		if err != nil {
			return err
		}
		text := words("\n", shownText(shown.Diffs, "No file would change."), conflictsText(shown.Conflicts), uncoveredText(shown.Uncovered))
		shown.Diffs = nil // they are for the window; the diff is here
		return e.print(shown, text)
	}
	actions, err := e.bridge.TakeBack(request)
	if errors.Is(err, history.ErrOverlap) && !e.json {
		if shown, failed := e.bridge.PreviewUndo(request); failed == nil {
			_ = e.print(nil, conflictsText(shown.Conflicts)) // the refusal is what matters
		}
	}
	if err != nil {
		return err
	}
	var answer any = actions
	text := actionTable(actions, "")
	var uncovered []string
	for _, a := range actions {
		uncovered = append(uncovered, a.Uncovered()...)
		if a.ID != request.ID || request.Since {
			continue
		}
		if answer = a; len(actions) == 1 {
			text = outcomeText(a)
		}
	}
	if request.Path != "" {
		text = fmt.Sprintf("The changes to %s are undone. `arenabridge redo %s` brings them back.", oneLine(request.Path), actions[0].ID)
	} else if !request.Redo {
		slices.Sort(uncovered)
		text = words("\n", text, uncoveredText(slices.Compact(uncovered)))
	} else if len(actions) == 1 {
		text = fmt.Sprintf("The changes of %s %s are back.", actions[0].Kind, actions[0].ID)
	}
	return e.print(answer, text)
}

func uncoveredText(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	return "Not taken back, because no copy was kept: " + shell.List(paths)
}

func conflictsText(conflicts []operator.UndoConflict) string {
	var text strings.Builder
	for _, c := range conflicts {
		fmt.Fprintf(&text, "Conflict in %s, so nothing can be written. This is what would be done to it:\n%sBut this has been done since:\n%s",
			oneLine(c.Path), change.Unified([]change.Diff{c.Undo}), change.Unified([]change.Diff{c.Since}))
	}
	return text.String()
}

// shownText lists the files of a changeset, and then its diff.
func shownText(diffs []change.Diff, empty string) string {
	if len(diffs) == 0 {
		return empty
	}
	var text strings.Builder
	for _, d := range diffs {
		text.WriteString(oneLine(d.String()) + "\n")
	}
	return text.String() + "\n" + change.Unified(diffs)
}

type changesCmd struct {
	Grant string `placeholder:"ID" help:"Only this grant's changes, also from before the folder was last opened."`
}

func (c changesCmd) Run(e *env) error {
	net, err := e.bridge.Changes(c.Grant)
	if err != nil {
		return err
	}
	none := "No change of that grant stands."
	if c.Grant == "" {
		none = "No change stands that an agent made since the folder was opened. For earlier ones, add --grant ID."
	}
	text := shownText(net.Diffs, none)
	net.Diffs = nil // they are for the window; the diff is here
	return e.print(net, text)
}
