package mutate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Compiling once for each guard would take half an hour. So one build holds
// every mutant: a guard's function starts by asking whether it is the broken
// one, and if so runs a broken copy of its body. The answer comes from the
// program's file name, which unlike the environment reaches its child processes.
const switchSource = `package %s

import (
	"os"
	"path/filepath"
)

var runningMutant = func() string { self, _ := os.Executable(); return filepath.Base(self) }()
`

type insertion struct {
	at   int
	text string
}

// withMutants returns the sources that differ in that build, by absolute path.
func withMutants(t *testing.T) map[string]string {
	t.Helper()
	sources, insertions := map[string]string{}, map[string][]insertion{}
	for i, g := range guards {
		path, err := filepath.Abs(filepath.Join(internal, g.file))
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(path)
		if count := strings.Count(string(text), g.intact); err != nil || count != 1 {
			t.Errorf("%s holds %q %d times (%v), want once: update the entry for %q", g.file, g.intact, count, err, g.name)
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		added, ok := g.brokenCopy(file, string(text), i)
		if !ok {
			t.Errorf("%s: %q is in no function: update the entry for %q", g.file, g.intact, g.name)
			continue
		}
		sources[path], insertions[path] = string(text), append(insertions[path], added)
		sources[filepath.Join(filepath.Dir(path), "running_mutant.go")] = fmt.Sprintf(switchSource, file.Name)
	}
	for path, all := range insertions {
		slices.SortFunc(all, func(a, b insertion) int { return cmp.Compare(b.at, a.at) })
		for _, added := range all {
			sources[path] = sources[path][:added.at] + added.text + sources[path][added.at:]
		}
	}
	return sources
}

// brokenCopy returns what to put at the start of the outermost function that holds the guard.
func (g guard) brokenCopy(file *ast.File, text string, number int) (added insertion, ok bool) {
	offset := func(pos token.Pos) int { return int(pos - file.FileStart) }
	at := strings.Index(text, g.intact)
	for node := range ast.Preorder(file) {
		var signature *ast.FuncType
		var body *ast.BlockStmt
		switch function := node.(type) {
		case *ast.FuncDecl:
			signature, body = function.Type, function.Body
		case *ast.FuncLit:
			signature, body = function.Type, function.Body
		}
		if body == nil || at < offset(body.Pos()) || at+len(g.intact) > offset(body.End()) {
			continue
		}
		broken := strings.Replace(text[offset(body.Pos()):offset(body.End())], g.intact, g.broken, 1)
		call := "func() " + broken + "(); return"
		if results := signature.Results; results != nil {
			call = "return func() " + text[offset(results.Pos()):offset(results.End())] + " " + broken + "()"
		}
		return insertion{offset(body.Pos()) + 1, fmt.Sprintf("\nif runningMutant == %q {\n%s\n}\n", mutantName(number), call)}, true
	}
	return insertion{}, false
}

// writeOverlay returns the file for go's -overlay flag, which leaves the checkout alone.
func writeOverlay(t *testing.T, sources map[string]string) string {
	t.Helper()
	dir, replace := t.TempDir(), map[string]string{}
	write := func(name string, data []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for path, source := range sources {
		replace[path] = write(fmt.Sprintf("%d.go", len(replace)), []byte(source))
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replace}) // it holds only strings
	return write("overlay.json", overlay)
}
