package slip_test

import (
	"flag"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"arenabridge/internal/change/patch"
	"arenabridge/internal/change/slip"
)

var (
	repository = flag.String("repository", "", "a git `folder` whose history is sent as patches")
	commits    = flag.Int("commits", 1000, "how many of its latest commits")
)

// TestRealCommitsAreRarelyWarnedOf measures the false alarms on work that people accepted.
func TestRealCommitsAreRarelyWarnedOf(t *testing.T) {
	if *repository == "" {
		t.Skip("it needs -repository")
	}
	git := func(args ...string) ([]byte, error) {
		return exec.CommandContext(t.Context(), "git", append([]string{"-C", *repository}, args...)...).Output()
	}
	ids, err := git("rev-list", "--no-merges", "--min-parents=1", "--max-count="+strconv.Itoa(*commits), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	sent, warned := 0, 0
	for id := range strings.FieldsSeq(string(ids)) {
		diff, _ := git("diff", "--no-ext-diff", "--no-color", id+"^", id) // without it, the parse fails
		parsed, err := patch.Parse(string(diff))
		if err != nil {
			continue // binary or empty
		}
		plan, err := parsed.Plan(t.Context(), func(name string) (patch.File, error) {
			data, err := git("cat-file", "blob", id+"^:"+name)
			return patch.File{Path: name, Exists: err == nil, Data: data, Mode: 0o644}, nil
		}, "")
		if err != nil {
			continue
		}
		var found []string
		for _, note := range plan.Notes {
			if note.Key == patch.NoteForEmptyFile.Key {
				found = append(found, note.Message)
			}
		}
		for _, d := range plan.Diffs {
			for _, s := range slip.In(d, d.Overwrites) {
				found = append(found, s.Notice.With("path", d.Path).With("line", s.Line).Message)
			}
		}
		if sent++; len(found) > 0 {
			warned++
			t.Logf("%.8s: %s", id, found)
		}
	}
	t.Logf("%d of %d commits were warned of", warned, sent)
	if sent < 500 || 100*warned >= sent {
		t.Errorf("got %d of %d, want under 1%% of at least 500", warned, sent)
	}
}
