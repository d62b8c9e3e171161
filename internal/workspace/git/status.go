package git

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"arenabridge/internal/workspace"
)

// A statusEntry is one line of git's short status.
type statusEntry struct {
	state      string // two letters: in the index, and in the working tree
	name, from string // git's names; from is set for a rename
}

// statusCommand stays out of submodules, where git would run again under settings that we haven't looked at.
func (r *repository) statusCommand(rel string, options ...string) command {
	return command{args: slices.Concat([]string{"status", "--porcelain", "-z", "--ignore-submodules=dirty"}, options, r.limitTo(rel))}
}

func parseStatus(text string) (entries []statusEntry) {
	for items := records(text); len(items) > 0; items = items[1:] {
		entry := statusEntry{state: items[0][:2], name: items[0][3:]}
		if strings.ContainsAny(entry.state, "RC") && len(items) > 1 {
			items = items[1:]
			entry.from = items[0]
		}
		entries = append(entries, entry)
	}
	return entries
}

// editedIn returns git's names for the files that differ from the index.
func editedIn(entries []statusEntry) (names []string) {
	for _, entry := range entries {
		if entry.state[1] == 'M' {
			names = append(names, entry.name)
		}
	}
	return names
}

func (r *repository) status(ctx context.Context, query Query) (report, error) {
	if err := r.disablePrograms(ctx); err != nil {
		return report{}, err
	}
	out, err := r.run(ctx, r.statusCommand(query.Path, "--branch", "--untracked-files=normal"))
	if err = cmp.Or(err, out.failure()); err != nil {
		return report{}, err
	}
	entries, filters, err := r.settleLFS(ctx, parseStatus(out.text))
	if err != nil {
		return report{}, err
	}
	var text strings.Builder
	files := 0
	for _, entry := range entries {
		if entry.state == "##" {
			fmt.Fprintf(&text, "## %s\n", entry.name)
			continue
		}
		rel, inside := r.fromRoot(entry.name)
		if !inside {
			continue
		}
		line := workspace.Spell(rel)
		if from, inside := r.fromRoot(entry.from); inside && entry.from != "" {
			line = workspace.Spell(from) + " -> " + line
		}
		if r.workspace.Classify(rel) == workspace.Secret {
			line += " (secret)"
		}
		files++
		fmt.Fprintf(&text, "%s %s\n", entry.state, line)
	}
	if files == 0 {
		text.WriteString(r.nothing("Nothing has changed", query.Path))
	}
	found := report{cut: out.cut}
	found.add(query, text.String())
	if operation := r.underWay(); operation != "" {
		found.notef("A %s is under way.", operation)
	}
	r.noteBlindSpots(&found, query, filters)
	return found, nil
}

// underWay names the operation that git is in the middle of, if any.
func (r *repository) underWay() string {
	for _, sign := range []struct{ file, operation string }{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Lstat(filepath.Join(r.Dir, sign.file)); err == nil {
			return sign.operation
		}
	}
	return ""
}

// noteBlindSpots says where our guards make the answer differ from plain git's.
func (r *repository) noteBlindSpots(found *report, query Query, filters map[string]string) {
	if _, err := os.Lstat(filepath.Join(r.Top, ".gitmodules")); err == nil && r.fromTop(query.Path) == "." {
		found.notef("Uncommitted work inside a submodule is not shown. Pass its folder as path.")
	}
	if maps.DeleteFunc(filters, func(_, filter string) bool { return filter == lfs }); len(filters) > 0 {
		found.notef("Git filters are not run. %d of these files have one, and may show as changed for that alone.", len(filters))
	}
}

// nothing words an empty answer, which may be due to a mistyped path.
func (r *repository) nothing(what, rel string) string {
	if rel == "." {
		return what + ".\n"
	}
	if _, err := os.Lstat(filepath.Join(r.workspace.Root(), rel)); err != nil {
		return fmt.Sprintf("%s in %s, which does not exist. path is one file or folder, not a glob.\n", what, workspace.Spell(rel))
	}
	return fmt.Sprintf("%s in %s.\n", what, workspace.Spell(rel))
}
