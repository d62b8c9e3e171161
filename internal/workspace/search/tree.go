package search

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// Tree lists a folder to the given depth, where 0 and 1 mean its own entries.
// It marks secret, ignored and linked folders, and stays out of them. When not
// all fits, the deepest levels are the ones left out.
func (s *Searcher) Tree(ctx context.Context, path string, depth int) (Result, error) {
	if depth < 0 {
		return Result{}, fault.Newf(fault.Invalid, "depth can't be negative.").Hintf("1 lists the folder's own entries.")
	}
	top, entries, err := s.workspace.List(path)
	if err != nil {
		return Result{}, err
	}
	t := tree{below: map[string][]workspace.Entry{}, unreadable: map[string]bool{}}
	folders := t.add(top, entries)
	for level := 2; level <= depth && len(folders) > 0; level++ {
		if folders, err = s.deepen(ctx, &t, folders); err != nil {
			return Result{}, err
		}
	}
	var text strings.Builder
	t.write(&text, top)
	if t.total == 0 {
		fmt.Fprintf(&text, "%s is an empty folder.", workspace.Spell(top))
	} else if t.cutAt != "" {
		fmt.Fprintf(&text, "Cut short at %s/: it and the folders after or below it are not fully listed. List one folder at a time, or page with find_files.", workspace.Spell(t.cutAt))
	}
	return Result{Text: strings.TrimSuffix(text.String(), "\n"), Total: t.total, Truncated: t.cutAt != ""}, nil
}

// deepen lists one more level, and returns the folders of the next.
func (s *Searcher) deepen(ctx context.Context, t *tree, folders []string) (next []string, err error) {
	for _, dir := range folders {
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil, ctx.Err()
		} else if ctx.Err() != nil && t.cutAt == "" {
			t.cutAt = dir
		}
		if t.cutAt != "" {
			return nil, nil
		}
		_, entries, err := s.workspace.List(dir)
		if err != nil {
			t.unreadable[dir] = true
			t.size += len(unreadableMark)
		}
		next = append(next, t.add(dir, entries)...)
	}
	return next, nil
}

const unreadableMark = " (unreadable)"

type tree struct {
	below       map[string][]workspace.Entry // the entries to show, by folder
	unreadable  map[string]bool
	size, total int
	cutAt       string // the first folder that did not fit
}

// add keeps as many entries as fit, and returns the folders to go into.
func (t *tree) add(dir string, entries []workspace.Entry) (folders []string) {
	t.total += len(entries)
	for _, entry := range entries {
		if t.size += len(describe(entry)) + 1; t.size > bodyBytes {
			t.cutAt = dir
			break
		}
		t.below[dir] = append(t.below[dir], entry)
		if entry.Dir && !entry.Link && !entry.Ignored && entry.Class != workspace.Secret {
			folders = append(folders, entry.Path)
		}
	}
	return folders
}

func (t *tree) write(text *strings.Builder, dir string) {
	for _, entry := range t.below[dir] {
		text.WriteString(describe(entry))
		if t.unreadable[entry.Path] {
			text.WriteString(unreadableMark)
		}
		text.WriteByte('\n')
		t.write(text, entry.Path)
	}
}

func describe(entry workspace.Entry) string {
	line := workspace.Spell(entry.Path)
	if entry.Dir {
		line += "/"
	}
	var marks []string
	switch {
	case entry.Class == workspace.Secret:
		marks = append(marks, "secret")
	case entry.Link:
		marks = append(marks, "link")
	case entry.Special:
		marks = append(marks, "special")
	case !entry.Dir:
		marks = append(marks, size(entry.Size))
	}
	if entry.Ignored {
		marks = append(marks, "ignored")
	}
	if len(marks) > 0 {
		line += " (" + strings.Join(marks, ", ") + ")"
	}
	return line
}

func size(bytes int64) string {
	switch {
	case bytes < 10<<10:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 10<<20:
		return fmt.Sprintf("%d KiB", bytes>>10)
	default:
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
}
