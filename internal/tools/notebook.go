package tools

import (
	"context"
	"path"
	"strings"

	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/workspace/document"
)

// maxCellSearch bounds the bytes that one call searches, since each edit goes through its whole notebook.
const maxCellSearch = 128 << 20

// editsInCells turns edits that quote a notebook's cells, as read_files shows
// them, into edits of its JSON. Every other edit stays as it is.
func (c *call) editsInCells(ctx context.Context, edits []patch.Edit) ([]patch.Edit, error) {
	notebooks := map[string]string{} // by real path, as the edits so far leave them
	searched := 0
	for i, e := range edits {
		if !strings.EqualFold(path.Ext(e.Path), ".ipynb") || e.Old == e.New {
			continue
		}
		name, err := c.Workspace.Resolve(e.Path)
		if err != nil {
			continue // the patch says why
		}
		before, ok := notebooks[name]
		if !ok {
			if err := memory.Reserve(ctx, documentCost*c.Workspace.LoadSize(e.Path)); err != nil {
				return nil, err
			}
			file, err := c.Workspace.Load(e.Path)
			if err != nil {
				continue
			}
			before = string(c.hideBytes(file.Path, file.Data))
		}
		if searched += len(before); ctx.Err() != nil {
			return nil, patch.ErrAbandoned
		} else if searched > maxCellSearch {
			return nil, fault.Newf(fault.TooLarge, "That many edits of %s, which is large, would take too long.", name).Hintf("Send at most %d at a time.", maxCellSearch/len(before))
		}
		// Plain words fit both forms, but what replaces them is written for the one that was read.
		raw, wasRead := c.session.rawNotebooks.Load(name)
		after, found := document.ReplaceInCells(before, e.Old, e.New)
		switch {
		case found == 0, strings.Contains(before, e.Old) && (!wasRead || raw == true):
			after = strings.ReplaceAll(before, e.Old, e.New) // without replace_all, the patch takes only one
		case found > 1 && !e.All:
			return nil, fault.Newf(fault.Invalid, "old_string occurs %d times in the cells of %s.", found, name).Hintf("Quote more lines, or pass replace_all.")
		default:
			edits[i] = smallestEdit(e.Path, before, after)
		}
		notebooks[name] = after
	}
	return edits, nil
}

// smallestEdit returns an edit of whole lines that turns before into after, and fits one place only.
func smallestEdit(name, before, after string) patch.Edit {
	head, tail, shorter := 0, 0, min(len(before), len(after))
	for head < shorter && before[head] == after[head] {
		head++
	}
	for head+tail < shorter && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for margin := 1; ; margin *= 2 {
		from := strings.LastIndexByte(before[:max(head-margin, 0)], '\n') + 1
		_, rest, _ := strings.Cut(before[len(before)-max(tail-margin, 0):], "\n")
		if old := before[from : len(before)-len(rest)]; strings.Index(before, old) == strings.LastIndex(before, old) {
			// Copies, or each edit would keep two whole notebooks in memory.
			return patch.Edit{Path: name, Old: strings.Clone(old), New: strings.Clone(after[from : len(after)-len(rest)])}
		}
	}
}
