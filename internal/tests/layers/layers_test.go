// Package layers checks that the folders under internal show the layers: a
// package imports from its own folder or a lower one. It holds only tests.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

// order lists the folders under internal, the highest first.
var order = []string{
	"operator", "host", "agent", "tools", "extension", "command", "change", "access", "action", "workspace", "platform",
}

func TestImportsPointDown(t *testing.T) {
	for _, problem := range problems(t, os.DirFS("../..")) {
		t.Error(problem)
	}
}

func TestTheCheckNoticesEachFault(t *testing.T) {
	got := problems(t, fstest.MapFS{
		"host/a.go":         {Data: []byte("// Package host is fine.\npackage host\nimport _ \"arenabridge/internal/tools\"")},
		"misc/a.go":         {Data: []byte("// Package misc has no layer.\npackage misc")},
		"platform/low/a.go": {Data: []byte("package low\nimport _ \"arenabridge/internal/host/bridge\"")},
	})
	want := []string{
		"misc/a.go is in no layer",
		"platform/low has no package comment",
		"platform/low/a.go imports host/bridge, which is above it",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// problems reads the source of every system and build tag, which the compiler would not.
func problems(t *testing.T, internal fs.FS) (found []string) {
	t.Helper()
	commented := map[string]bool{}
	err := fs.WalkDir(internal, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "tests" || entry.Name() == "testdata" || strings.HasSuffix(name, "test")):
			return fs.SkipDir // tests and their helpers may import anything
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(internal, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		commented[path.Dir(name)] = commented[path.Dir(name)] || file.Doc != nil
		if layer(name) < 0 {
			found = append(found, name+" is in no layer")
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if ours, ok := strings.CutPrefix(imported, "arenabridge/internal/"); ok && layer(ours) < layer(name) {
				found = append(found, name+" imports "+ours+", which is above it")
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for dir, has := range commented {
		if !has {
			found = append(found, dir+" has no package comment")
		}
	}
	slices.Sort(found)
	return found
}

func layer(name string) int {
	top, _, _ := strings.Cut(name, "/")
	return slices.Index(order, top)
}
