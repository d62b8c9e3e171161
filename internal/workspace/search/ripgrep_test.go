package search

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// ripgrep runs rg in dir, set up to see the files that we see.
func ripgrep(t testing.TB, dir string, arguments ...string) string {
	t.Helper()
	common := []string{"--no-config", "--hidden", "--no-require-git", "--no-ignore-global", "--no-ignore-parent", "--path-separator=/"}
	command := exec.CommandContext(t.Context(), "rg", append(common, arguments...)...)
	command.Dir = dir
	out, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) {
		t.Skip("ripgrep is not installed")
	}
	const noMatch = 1
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && failed.ExitCode() != noMatch {
		t.Fatalf("rg %q: %s", arguments, failed.Stderr)
	}
	return string(out)
}

func ripgrepArguments(query GrepQuery) []string {
	arguments := []string{"--line-number", "--no-heading", "--regexp=" + query.Pattern}
	if !query.Regex {
		arguments = append(arguments, "--fixed-strings")
	}
	if query.IgnoreCase {
		arguments = append(arguments, "--ignore-case")
	}
	return append(arguments, ".")
}

var numbered = regexp.MustCompile(`^\d+:`)

// flatten respells an answer as ripgrep prints it.
func flatten(result Result) []string {
	var lines []string
	path := ""
	for line := range strings.Lines(result.Text) {
		if numbered.MatchString(line) {
			lines = append(lines, "./"+path+":"+line)
		} else {
			path = strings.TrimSpace(line)
		}
	}
	slices.Sort(lines)
	return lines
}

// A randomTree changes a workspace at random.
type randomTree struct {
	*rand.Rand
	searcher *Searcher
}

var words = []string{"alpha", "Alpha", "omega", "gamma", "delta", "KAPPA", "kappa", "f(x)", "a.b", "4711", "天地", "été", "ÉTÉ"}

func (r randomTree) pick(options ...string) string { return options[r.IntN(len(options))] }

func (r randomTree) change(t *testing.T) {
	t.Helper()
	name := r.pick("", "d/", "d/e/", ".f/") + r.pick("a", "b", "c", "g", "h") + r.pick(".txt", ".log")
	onDisk := filepath.Join(r.searcher.workspace.Root(), name)
	old, err := os.ReadFile(onDisk)
	switch kind := r.IntN(8); {
	case kind == 0 && err == nil:
		must(t, os.Remove(onDisk))
	case kind == 1:
		put(t, r.searcher, r.pick("", "d/")+".gitignore", r.pick("", "*.log", "!*.log", "e/", "/a.*"))
	case kind < 5 && err == nil: // at the same size
		put(t, r.searcher, name, strings.NewReplacer("alpha", "gamma", "gamma", "omega", "omega", "alpha").Replace(string(old)))
	default:
		text, ending := r.pick("", "", "\uFEFF"), r.pick("\n", "\r\n")
		for range 1 + r.IntN(6) {
			text += r.pick(words...) + r.pick(" ", ending)
		}
		put(t, r.searcher, name, text+r.pick("", "end"))
	}
}

func (r randomTree) query() GrepQuery {
	query := GrepQuery{Pattern: r.pick(words...), IgnoreCase: r.IntN(2) == 0, Regex: r.IntN(2) == 0, Limit: 1000}
	if query.Regex {
		word, other := regexp.QuoteMeta(query.Pattern), regexp.QuoteMeta(r.pick(words...))
		query.Pattern = r.pick("^"+word, word+"$", word+"|"+other, word+".*"+other, "("+word+" )?"+other, `[a-m]{3}[a-z] [0-9a-k]`)
	}
	return query
}

func TestMatchesEqualRipgrepsWhileTheTreeChanges(t *testing.T) {
	s := searcher(t, nil)
	tree, matches := randomTree{rand.New(rand.NewPCG(7, 8)), s}, 0
	for range 40 {
		tree.change(t)
	}
	for round := range 120 {
		if round%30 == 0 { // the rounds that follow change files that are indexed
			settle(t, s)
			warm(t, s, "")
		}
		tree.change(t)
		query := tree.query()
		got := grepFor(t, s, query)
		theirs := ripgrep(t, s.workspace.Root(), append(ripgrepArguments(query), "--crlf")...)
		want := slices.Sorted(strings.Lines(strings.ReplaceAll(theirs, "\r", "")))
		if diff := cmp.Diff(want, flatten(got)); diff != "" || got.Total != len(want) {
			t.Fatalf("round %d, %+v, total %d:\n%s", round, query, got.Total, diff)
		}
		matches += got.Total
	}
	if matches < 300 {
		t.Errorf("only %d matches were compared", matches)
	}
}
