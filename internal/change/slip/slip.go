// Package slip finds the mistakes that models make when they write a file: a
// placeholder in place of code, escaped newlines, or the wrapping of a tool's
// answer or of an edit format pasted in as content.
//
// Only the lines that a patch adds are judged, and none that the file held
// before, so a file about such things can still be edited. A slip that can
// only be a mistake is certain, and refuses the patch. Any other is put before
// a person.
package slip

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

// mostOfAKind bounds the slips that one detector reports in one file.
const mostOfAKind = 3

// A run is a stretch of changed lines, between two that stay.
type run struct {
	Line    int // of its first added line in the new text, from 1
	Added   int
	Removed int
}

// A Slip is one likely mistake.
type Slip struct {
	Notice  *fault.Notice // with {path} and {line} still to fill
	Line    int           // in the new text; 0 if it concerns the whole file
	Certain bool
}

var detectors = []func(*text) []Slip{placeholders, escapes, toolOutput, lineNumbers, markers, fence, doubling, dropping}

// In returns the slips in one file of a patch, by line. rewritten says that the
// patch gave the file's whole new text, without quoting the old.
func In(d change.Diff, rewritten bool) []Slip {
	if d.Texts == nil || d.Op == change.Delete || len(d.Hunks) == 0 {
		return nil
	}
	t := &text{
		Texts: *d.Texts, Path: d.Path, Runs: runsOf(d.Hunks), Rewritten: rewritten,
		old: splitLines(d.Texts.Before), lines: splitLines(d.Texts.After), ext: strings.ToLower(path.Ext(d.Path)),
	}
	var slips []Slip
	for _, detect := range detectors {
		found := detect(t)
		slips = append(slips, found[:min(len(found), mostOfAKind)]...)
	}
	slices.SortStableFunc(slips, func(a, b Slip) int { return cmp.Compare(a.Line, b.Line) })
	return slips
}

func runsOf(hunks []change.Hunk) (runs []run) {
	for _, hunk := range hunks {
		current := run{Line: hunk.New}
		for i, lines := range hunk.Runs {
			switch lines.Kind {
			case change.Removed:
				current.Removed = len(lines.Lines)
			case change.Added:
				current.Added = len(lines.Lines)
			}
			if (lines.Kind == change.Kept || i == len(hunk.Runs)-1) && current.Added+current.Removed > 0 {
				runs = append(runs, current)
			}
			if lines.Kind == change.Kept {
				current = run{Line: current.Line + current.Added + len(lines.Lines)}
			}
		}
	}
	return runs
}

// A text is one changed file, as the detectors see it.
type text struct {
	change.Texts
	Path      string
	Runs      []run
	Rewritten bool

	ext        string
	old, lines []string
	oldSet     map[string]bool // made when first needed: most patches never need it
}

// An addition is one added line.
type addition struct {
	number int
	text   string
	run    run
}

func splitLines(text string) []string {
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n␍")) // a diff may show a CR as ␍
	}
	return lines
}

func (t *text) additions() iter.Seq[addition] {
	return func(yield func(addition) bool) {
		for _, run := range t.Runs {
			for number := run.Line; number < run.Line+run.Added; number++ {
				if !yield(addition{number, t.lines[number-1], run}) {
					return
				}
			}
		}
	}
}

// where reports each added line that is new to the file and passes the test.
func (t *text) where(notice *fault.Notice, test func(addition) bool) []Slip {
	var slips []Slip
	for line := range t.additions() {
		if test(line) && !t.held(line.text) {
			if slips = append(slips, Slip{Notice: notice, Line: line.number}); len(slips) == mostOfAKind {
				break
			}
		}
	}
	return slips
}

// held reports whether the file had this line before, at any indentation.
func (t *text) held(line string) bool {
	if t.oldSet == nil {
		t.oldSet = setOf(t.old)
	}
	return t.oldSet[strings.TrimSpace(line)]
}

// setOf returns the lines that are not blank, without their indentation.
func setOf(lines []string) map[string]bool {
	set := map[string]bool{}
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			set[line] = true
		}
	}
	return set
}

// share returns how much of the old text, from 0 to 1, is among lines.
func (t *text) share(lines []string) float64 {
	found := 0
	for line := range setOf(lines) {
		if t.held(line) {
			found++
		}
	}
	return float64(found) / float64(max(len(t.oldSet), 1))
}

// span returns the numbers of the first and last lines that are not blank, or zeros.
func (t *text) span() (first, last int) {
	filled := func(line string) bool { return strings.TrimSpace(line) != "" }
	first = slices.IndexFunc(t.lines, filled) + 1
	for last = len(t.lines); last > 0 && !filled(t.lines[last-1]); {
		last--
	}
	return first, last
}

func (t *text) added(number int) bool {
	return slices.ContainsFunc(t.Runs, func(r run) bool { return r.Line <= number && number < r.Line+r.Added })
}

func (t *text) is(extensions string) bool { return slices.Contains(strings.Fields(extensions), t.ext) }

// Kinds of file, by extension.
const (
	markdown = ".md .markdown .mdx .mdc .rmd .qmd"
	prose    = markdown + " .rst .txt .adoc .org .tex"
	tables   = ".csv .tsv .tab .dat .log"
	diffs    = ".diff .patch .rej"
	source   = ".c .cc .cpp .cs .css .dart .go .h .hpp .html .java .js .json .jsx .kt .lua .mjs .php .ps1 .py .rb .rs " +
		".scala .scss .sh .sql .svelte .swift .toml .ts .tsx .vue .xml .yaml .yml"
)
