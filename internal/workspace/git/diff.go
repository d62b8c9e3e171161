package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"arenabridge/internal/workspace"
)

// asPatch returns the arguments that end a command, and ask for a plain patch of a path, made by git alone.
func (r *repository) asPatch(rel string) []string {
	return append([]string{
		"--patch", "--no-ext-diff", "--no-textconv", "--submodule=short", "--ignore-submodules=dirty",
		"--no-color", "--full-index", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/",
	}, r.limitTo(rel)...)
}

func (r *repository) diff(ctx context.Context, query Query) (report, error) {
	args, what := []string{"diff"}, "No differences"
	if query.Staged {
		args, what = append(args, "--cached"), "Nothing is staged"
	}
	if query.Ref != "" {
		commits, err := commitsOf(query.Ref, !query.Staged)
		if err != nil {
			return report{}, err
		}
		args = append(args, commits)
	} else if !query.Staged {
		args, what = append(args, "--ours"), "No unstaged changes to tracked files" // a conflict too is then a plain patch
	}
	onDisk := !query.Staged && !strings.Contains(query.Ref, "..")
	if err := r.disablePrograms(ctx); err != nil {
		return report{}, err
	}
	out, err := r.askHistory(ctx, query.Ref, slices.Concat(args, r.asPatch(query.Path)))
	if err != nil {
		return report{}, err
	}
	files := parsePatch(out.text)
	var filters map[string]string
	if onDisk {
		if files, filters, err = r.withoutUnchangedLFS(ctx, files); err != nil {
			return report{}, err
		}
	}
	found := report{cut: out.cut}
	r.addPatch(ctx, &found, query, files)
	if len(found.sections) == 0 {
		found.add(query, r.nothing(what, query.Path))
	}
	if onDisk {
		r.noteBlindSpots(&found, query, filters)
	}
	return found, nil
}

// A filePatch is one file's part of what git printed.
type filePatch struct {
	from, to     string   // git's names; "" if they could not be read
	oldID, newID string   // of the two contents
	facts        []string // lines such as "new file mode 100644"
	hunks        string
}

// parsePatch can trust a line's start, since git puts a mark before each line of content.
func parsePatch(text string) (files []filePatch) {
	text = text[:strings.LastIndexByte(text, '\n')+1]
	at, hunksAt := 0, -1
	for line := range strings.Lines(text) {
		start := at
		at += len(line)
		line = line[:len(line)-1]
		if names, ok := strings.CutPrefix(line, "diff "); ok {
			name := sameName(strings.TrimPrefix(names, "--git "))
			files, hunksAt = append(files, filePatch{from: name, to: name}), -1
		} else if name, ok := strings.CutPrefix(line, "* Unmerged path "); ok {
			files, hunksAt = append(files, filePatch{from: name, to: name, facts: []string{"in conflict"}}), -1
		} else if len(files) > 0 {
			if hunksAt < 0 && strings.HasPrefix(line, "@@") {
				hunksAt = start
			}
			if file := &files[len(files)-1]; hunksAt >= 0 {
				file.hunks = text[hunksAt:at]
			} else {
				file.readHeader(line)
			}
		}
	}
	return files
}

// sameName reads "a/NAME b/NAME". A name may hold " b/", so only the middle tells where it ends.
func sameName(pair string) string {
	half := len(pair) / 2
	name, ok := strings.CutPrefix(unquote(pair[:half]), "a/")
	if !ok || unquote(pair[half+1:]) != "b/"+name {
		return ""
	}
	return name
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

func (f *filePatch) readHeader(line string) {
	switch word, rest, _ := strings.Cut(line, " "); word {
	case "rename", "copy":
		if name, ok := strings.CutPrefix(rest, "from "); ok {
			f.from = unquote(name)
		} else {
			f.to = unquote(strings.TrimPrefix(rest, "to "))
		}
	case "index":
		ids, _, _ := strings.Cut(rest, " ")
		f.oldID, f.newID, _ = strings.Cut(ids, "..")
	case "Binary":
		f.facts = append(f.facts, binaryFact)
	case "new", "old", "deleted":
		f.facts = append(f.facts, line)
	}
}

const binaryFact = "[A binary file: its content is not shown.]"

// addPatch adds the files of a patch that lie in the workspace, and returns how many do.
func (r *repository) addPatch(ctx context.Context, found *report, query Query, files []filePatch) (added int) {
	for _, file := range files {
		from, fromInside := r.fromRoot(file.from)
		to, toInside := r.fromRoot(file.to)
		if file.from == "" || file.to == "" {
			found.add(query, "[A file is left out, as git's name for it could not be read.]\n")
			continue
		} else if !fromInside || !toInside {
			continue
		}
		added++
		if r.workspace.Classify(from) == workspace.Secret || r.workspace.Classify(to) == workspace.Secret ||
			r.check(ctx, to) != nil || from != to && r.check(ctx, from) != nil {
			file.hunks, file.facts = "", append(file.facts, "[A secret file: its content is not shown.]")
		} else if strings.Contains(file.hunks, "\x00") { // an attribute can make git print any file as text
			file.hunks, file.facts = "", append(file.facts, binaryFact)
		}
		found.add(query, file.heading(from, to))
		if file.hunks != "" {
			found.sections = append(found.sections, section{to, strings.Count(file.hunks, "\n"), func() string {
				return r.maskHunks(ctx, file, from, to, query.Hide)
			}})
		}
	}
	return added
}

// heading sets the lines above the hunks, with the workspace's names.
func (f filePatch) heading(from, to string) string {
	before, after := workspace.Spell("a/"+from), workspace.Spell("b/"+to)
	lines := append([]string{fmt.Sprintf("diff --git %s %s", before, after)}, f.facts...)
	if from != to {
		lines = append(lines, "rename from "+workspace.Spell(from), "rename to "+workspace.Spell(to))
	}
	if isAbsent(f.oldID) {
		before = "/dev/null"
	} else if isAbsent(f.newID) {
		after = "/dev/null"
	}
	if f.hunks != "" {
		lines = append(lines, "--- "+before, "+++ "+after)
	}
	return strings.Join(lines, "\n") + "\n"
}

// isAbsent reports whether id is git's for a file that doesn't exist.
func isAbsent(id string) bool { return strings.Trim(id, "0") == "" }
