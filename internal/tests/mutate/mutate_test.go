// Package mutate proves that the tests notice a broken guard. It holds only tests.
//
// `build/task mutate` breaks each security decision in turn, through a build
// overlay that leaves the source alone, and wants some test to fail. Every
// other run only checks that each guard still stands where its entry says.
package mutate

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var breakGuards = flag.Bool("break", false, "break each guard in turn, and run the tests that should notice")

// A guard is one security decision, and a way to break it.
type guard struct {
	name           string
	file           string // under internal
	intact, broken string
	noticedBy      string // the package, under internal, whose tests must fail
}

// source returns the path of the guard's file, and its text with the guard broken.
func (g guard) source(t *testing.T) (path, broken string) {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../..", g.file))
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if count := strings.Count(string(text), g.intact); err != nil || count != 1 {
		t.Fatalf("%s holds %q %d times (%v): update the entry for %q", g.file, g.intact, count, err, g.name)
	}
	return path, strings.Replace(string(text), g.intact, g.broken, 1)
}

func TestEachGuardIsWhereItsEntrySays(t *testing.T) {
	for _, g := range guards {
		g.source(t)
	}
}

var failedTest = regexp.MustCompile(`(?m)^--- FAIL: (\S+)`)

func TestEachBrokenGuardIsNoticed(t *testing.T) {
	if !*breakGuards {
		t.Skip("it takes minutes: run `build/task mutate`")
	}
	var packages []string
	for _, g := range guards {
		packages = append(packages, "../../"+g.noticedBy)
	}
	slices.Sort(packages)
	if output, err := goTest(t, slices.Compact(packages)...); err != nil {
		t.Fatalf("the tests fail with every guard intact, so their failing would prove nothing:\n%s", output)
	}

	for _, g := range guards {
		t.Run(g.name, func(t *testing.T) {
			path, broken := g.source(t)
			mutant, overlay := filepath.Join(t.TempDir(), "mutant.go"), filepath.Join(t.TempDir(), "overlay.json")
			replace, _ := json.Marshal(map[string]any{"Replace": map[string]string{path: mutant}})
			for name, data := range map[string][]byte{mutant: []byte(broken), overlay: replace} {
				if err := os.WriteFile(name, data, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			// A mutant that doesn't compile, or hangs, fails no test and so doesn't count.
			output, _ := goTest(t, "-overlay", overlay, "../../"+g.noticedBy)
			failed := failedTest.FindStringSubmatch(output)
			if failed == nil {
				t.Fatalf("no test noticed:\n%s", output)
			}
			t.Logf("noticed by %s.%s", g.noticedBy, failed[1])
		})
	}
}

func goTest(t *testing.T, args ...string) (string, error) {
	flags := []string{"test", "-count=1", "-failfast", "-short", "-vet=off", "-timeout=3m"}
	output, err := exec.CommandContext(t.Context(), "go", append(flags, args...)...).CombinedOutput()
	return string(output), err
}
