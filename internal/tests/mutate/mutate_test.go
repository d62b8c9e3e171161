// Package mutate proves that the tests notice a broken guard. It holds only tests.
//
// `build/task mutate` breaks each security decision in turn, and wants some
// test to fail. Every other run only checks that each guard still stands where
// its entry says.
package mutate

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var breakGuards = flag.Bool("break", false, "break each guard in turn, and run the tests that should notice")

// internal is the folder from which a guard names its file and its package.
const internal = "../.."

// A guard is one security decision, and a way to break it.
type guard struct {
	name           string
	file           string
	intact, broken string // text inside one function
	// noticedBy is the package whose tests must fail. After a space it may name
	// the one test that does, which spares running the others.
	noticedBy string
}

func TestEachGuardIsWhereItsEntrySays(t *testing.T) { withMutants(t) }

var failedTest = regexp.MustCompile(`(?m)^--- FAIL: (\S+)`)

func TestEachBrokenGuardIsNoticed(t *testing.T) {
	if !*breakGuards {
		t.Skip("it takes minutes: run `build/task mutate`")
	}
	overlay := writeOverlay(t, withMutants(t))
	byPackage := map[string][]int{}
	for i, g := range guards {
		pkg, _, _ := strings.Cut(g.noticedBy, " ")
		byPackage[pkg] = append(byPackage[pkg], i)
	}
	for pkg, numbers := range byPackage {
		t.Run(strings.ReplaceAll(pkg, "/", "."), func(t *testing.T) {
			t.Parallel()
			checkPackage(t, overlay, filepath.Join(internal, pkg), numbers)
		})
	}
}

// checkPackage builds a package's tests once, and runs them with each of the numbered guards broken.
func checkPackage(t *testing.T, overlay, dir string, numbers []int) {
	binary := filepath.Join(t.TempDir(), "intact.test")
	if output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary, dir).CombinedOutput(); err != nil {
		t.Fatalf("a mutant doesn't compile:\n%s", output)
	}
	run := func(binary, tests string) (string, error) {
		cmd := exec.CommandContext(t.Context(), binary, "-test.failfast", "-test.short", "-test.timeout=5m", "-test.run", tests)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	var all []string
	for _, i := range numbers {
		all = append(all, guards[i].tests())
	}
	if output, err := run(binary, strings.Join(all, "|")); err != nil {
		t.Fatalf("the tests fail with every guard intact, so their failing would prove nothing:\n%s", output)
	}
	for _, i := range numbers {
		t.Run(guards[i].name, func(t *testing.T) {
			t.Parallel() // many are noticed by a wait that runs out
			mutant := filepath.Join(filepath.Dir(binary), mutantName(i))
			if err := os.Link(binary, mutant); err != nil {
				t.Fatal(err)
			}
			// A mutant that hangs fails no test, and so doesn't count.
			output, _ := run(mutant, guards[i].tests())
			failed := failedTest.FindStringSubmatch(output)
			if failed == nil {
				t.Fatalf("no test noticed:\n%s", output)
			}
			t.Logf("%q is noticed by %s", guards[i].name, failed[1])
		})
	}
}

// tests is the pattern of the tests that should notice.
func (g guard) tests() string {
	if _, name, ok := strings.Cut(g.noticedBy, " "); ok {
		return "^" + name + "$"
	}
	return "^Test"
}

func mutantName(number int) string { return fmt.Sprintf("mutant-%d.test", number) }
