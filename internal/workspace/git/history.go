package git

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

const (
	defaultCommits = 20
	maxCommits     = 1000
)

// log lists commits, one on a line. It asks for one more than it shows, to know whether more follow.
func (r *repository) log(ctx context.Context, query Query) (report, error) {
	commits, err := commitsOf(query.Ref, true)
	if err != nil {
		return report{}, err
	}
	out, err := r.askHistory(ctx, query.Ref, append([]string{
		"log", "--no-color", "--date=short", "--format=%h %ad %an: %s%d",
		"--max-count=" + strconv.Itoa(query.Limit+1), "--skip=" + strconv.Itoa(query.Offset), commits,
	}, r.limitTo(query.Path)...))
	found := report{paged: true, cut: out.cut}
	found.add(query, cmp.Or(out.text[:strings.LastIndexByte(out.text, '\n')+1], r.nothing("No commits", query.Path)))
	return found, err
}

// show gives a commit's message, and its changes against its first parent.
func (r *repository) show(ctx context.Context, query Query) (report, error) {
	commit, err := commitsOf(query.Ref, false)
	if err != nil {
		return report{}, err
	}
	out, err := r.askHistory(ctx, query.Ref, slices.Concat([]string{
		"show", "--root", "-m", "--first-parent", "--format=commit %H%d%nParents: %p%nAuthor: %an <%ae>%nDate: %ai%n%n%w(0,4,4)%B%w(0,0,0)%x00", commit,
	}, r.asPatch(query.Path)))
	if err != nil {
		return report{}, err
	}
	message, patch, _ := strings.Cut(out.text, "\x00")
	found := report{cut: out.cut}
	found.add(query, strings.TrimSpace(message)+"\n\n")
	if r.addPatch(ctx, &found, query, parsePatch(patch)) == 0 && r.fromTop(query.Path) != "." {
		found.sections = nil // its message is about files that were not asked for, or lie outside
		found.add(query, r.nothing("That commit changed nothing here", query.Path))
	}
	return found, nil
}

// showFile gives a file, or a folder's names, as a commit has it. With no commit it asks the index.
func (r *repository) showFile(ctx context.Context, query Query) (report, error) {
	commit, err := commitsOf(query.Ref, false)
	if err != nil {
		return report{}, err
	} else if query.Ref == "" {
		commit = ":0"
	}
	object := commit + ":./" + r.fromTop(query.Path)
	kind, err := r.run(ctx, command{args: []string{"cat-file", "-t", object}})
	if err != nil {
		return report{}, err
	} else if kind.code != 0 {
		if _, err := r.askHistory(ctx, query.Ref, []string{"rev-list", "--max-count=0", cmp.Or(strings.TrimPrefix(commit, ":0"), "HEAD"), "--"}); err != nil {
			return report{}, err
		}
		return report{}, fault.Newf(fault.NotFound, "%s is not in %s, or was never fetched.", workspace.Spell(query.Path), cmp.Or(query.Ref, "the index")).
			Hintf("Write the path from the project folder. log with that path lists the commits that changed it.")
	}
	var found report
	if kind.text == "tree\n" {
		names, err := r.must(ctx, command{args: []string{"ls-tree", "-z", "--name-only", object}})
		for _, name := range records(names) {
			found.add(query, workspace.Spell(path.Join(query.Path, name))+"\n")
		}
		return found, err
	}
	data, err := r.must(ctx, command{args: []string{"cat-file", "blob", object}})
	if err != nil {
		return report{}, err
	}
	if encoding := charset.UTF8.For([]byte(data[:min(len(data), 4)])); !encoding.IsUTF8() {
		data, _ = encoding.NewDecoder().String(data[len(encoding.BOM):]) // it replaces what it can't decode
	}
	if strings.Contains(data, "\x00") {
		return report{}, notText(query.Path)
	}
	text := strings.TrimSuffix(strings.TrimPrefix(data, "\uFEFF"), "\n") + "\n"
	found.sections = []section{{query.Path, strings.Count(text, "\n"), func() string { return query.Hide(query.Path, text) }}}
	return found, nil
}

func notText(rel string) error {
	return fault.Newf(fault.Invalid, "%s is a binary file to git.", workspace.Spell(rel)).Hintf("log with that path lists the commits that changed it.")
}

// blame gives each line of a file with the commit that last changed it.
func (r *repository) blame(ctx context.Context, query Query) (report, error) {
	if r.fromTop(query.Path) == "." {
		return report{}, fault.Newf(fault.Invalid, "blame needs the path of a file.").Hintf("Pass path.")
	}
	// A setting may name any file as a list of revisions, and git quotes its first line.
	args := []string{"blame", "--porcelain", "--no-textconv", "--no-ignore-revs-file"}
	commit, err := commitsOf(query.Ref, false)
	if query.Ref != "" {
		args = append(args, commit)
	}
	if err = cmp.Or(err, r.disablePrograms(ctx)); err != nil {
		return report{}, err
	}
	out, err := r.askHistory(ctx, query.Ref, append(args, r.limitTo(query.Path)...))
	if strings.Contains(out.complaint, "no such path") {
		return report{}, fault.Newf(fault.NotFound, "%s is not a file in %s.", workspace.Spell(query.Path), cmp.Or(query.Ref, "HEAD")).Hintf("Only a committed file has a history.")
	} else if err != nil {
		return report{}, err
	} else if strings.Contains(out.text, "\x00") {
		return report{}, notText(query.Path)
	}
	labels, content := parseBlame(out.text)
	return report{cut: out.cut, sections: []section{{query.Path, len(labels), func() string {
		var text strings.Builder
		lines, labels := strings.Split(query.Hide(query.Path, content), "\n"), strings.Split(query.Hide("", strings.Join(labels, "\n")), "\n")
		for i := range min(len(lines)-1, len(labels)) {
			fmt.Fprintf(&text, "%s %d) %s\n", labels[i], i+1, lines[i])
		}
		return text.String()
	}}}}, nil
}

// parseBlame reads git's porcelain form, which describes a commit only at its first line.
func parseBlame(text string) (labels []string, content string) {
	var lines strings.Builder
	var id, author string
	var when int64
	known := map[string]string{}
	for line := range strings.Lines(text[:strings.LastIndexByte(text, '\n')+1]) {
		switch key, value, _ := strings.Cut(line[:len(line)-1], " "); {
		case line[0] == '\t':
			labels, id = append(labels, known[id]), ""
			lines.WriteString(line[1:])
		case id == "":
			id = key
		case key == "author":
			author = value
		case key == "author-time":
			when, _ = strconv.ParseInt(value, 10, 64)
		case key == "author-tz":
			zone, _ := time.Parse("-0700", value) // without one, UTC
			known[id] = fmt.Sprintf("%.8s %s %s", id, time.Unix(when, 0).In(zone.Location()).Format(time.DateOnly), author)
		}
	}
	return labels, lines.String()
}
