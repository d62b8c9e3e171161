package lsp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
)

const renameByHand = "Nothing was proposed. Use references and edit_files instead."

// rename turns the server's edits into a patch.
func (q *question) rename(ctx context.Context) error {
	if q.NewName == "" || strings.ContainsFunc(q.NewName, unicode.IsSpace) {
		return fault.Newf(fault.Invalid, "rename needs a new_name, with no spaces.").Hintf("Give the symbol's new name alone.")
	}
	if q.busy {
		return fault.Newf(fault.Busy, "%s is still loading the project, and a rename could miss some uses.", q.server.Name).Hintf("Call again.")
	}
	params, err := q.target(ctx)
	if err != nil {
		return err
	}
	params["newName"] = q.NewName
	// Positions in a file that the server read itself may count a byte order
	// mark, or be stale. So it is asked until all that it edits is our text.
	for range 3 {
		byURI, err := q.renameEdits(ctx, params)
		if err != nil {
			return err
		}
		edits, certain, err := q.bind(byURI)
		if err != nil {
			return err
		}
		if certain {
			q.page.Patch, err = patch.FromEdits(edits)
			return err
		}
	}
	return fault.Newf(fault.Conflict, "The files kept changing during the rename.").Hintf("Call again.")
}

func (q *question) renameEdits(ctx context.Context, params object) (map[string][]textEdit, error) {
	var result struct {
		Changes         map[string][]textEdit
		DocumentChanges []struct {
			Kind         string
			TextDocument struct{ URI string }
			Edits        []textEdit
		}
	}
	if err := q.call(ctx, "textDocument/rename", params, &result); err != nil {
		return nil, err
	}
	byURI := result.Changes
	if len(result.DocumentChanges) > 0 {
		byURI = map[string][]textEdit{}
	}
	for _, c := range result.DocumentChanges {
		if c.Kind != "" {
			return nil, fault.Newf(fault.Invalid, "This rename would move, create or delete files.").Hintf("Nothing was proposed. Use apply_patch instead.")
		}
		byURI[c.TextDocument.URI] = append(byURI[c.TextDocument.URI], c.Edits...)
	}
	if len(byURI) == 0 {
		return nil, fault.Newf(fault.Invalid, "%s can't rename %.80q.", q.server.Name, q.Symbol).Hintf("Check with definition that this project declares it.")
	}
	if len(byURI) > patch.MaxFiles {
		return nil, fault.Newf(fault.TooLarge, "This rename touches %d files, and a patch may touch %d.", len(byURI), patch.MaxFiles).Hintf(renameByHand)
	}
	return byURI, nil
}

// bind returns one replacement of each file's whole text, so that the patch
// fits nothing else. They are certain if the server had those texts already.
func (q *question) bind(byURI map[string][]textEdit) (edits []patch.Edit, certain bool, err error) {
	certain = true
	size := 0
	for _, uri := range slices.Sorted(maps.Keys(byURI)) {
		doc := q.visible(uri)
		if doc != nil {
			size += len(doc.text)
		}
		switch {
		case size > maxOpenBytes:
			return nil, false, fault.Newf(fault.TooLarge, "This rename touches over %d MiB of files.", maxOpenBytes>>20).Hintf(renameByHand)
		case doc == nil:
			return nil, false, fault.Newf(fault.Forbidden, "This rename would change a file that is outside the project folder, protected or unreadable.").Hintf(renameByHand)
		case doc.lossy:
			return nil, false, fault.Newf(fault.Invalid, "This rename would change %s, which is not valid UTF-8.", doc.path).
				Hintf("Nothing was proposed. Use references, and edit_files with the file's encoding.")
		case q.show(doc):
			certain = false
		case pathOf(uri) != pathOf(q.uri(doc.path)):
			return nil, false, fault.Newf(fault.Invalid, "This rename would change %s through a link.", doc.path).Hintf(renameByHand)
		default:
			renamed, ok := doc.apply(byURI[uri])
			if !ok {
				return nil, false, fault.Newf(fault.Unavailable, "%s gave overlapping edits for %s.", q.server.Name, doc.path).Hintf(renameByHand)
			}
			if renamed != doc.text {
				edits = append(edits, patch.Edit{Path: doc.path, Old: doc.text, New: renamed})
			}
		}
	}
	if certain && len(edits) == 0 {
		return nil, false, fault.Newf(fault.Invalid, "This rename changes nothing.").Hintf("Give a new_name that differs from the old.")
	}
	return edits, certain, nil
}

// apply returns the text after edits, or false if they overlap.
func (d *document) apply(edits []textEdit) (string, bool) {
	slices.SortStableFunc(edits, func(a, b textEdit) int {
		return cmp.Or(cmp.Compare(a.Range.Start.Line, b.Range.Start.Line), cmp.Compare(a.Range.Start.Character, b.Range.Start.Character))
	})
	var text strings.Builder
	done := 0
	for _, edit := range slices.Compact(edits) {
		from, to := d.offset(edit.Range.Start), d.offset(edit.Range.End)
		if from < done || to < from {
			return "", false
		}
		text.WriteString(d.text[done:from] + edit.NewText)
		done = to
	}
	return text.String() + d.text[done:], true
}
