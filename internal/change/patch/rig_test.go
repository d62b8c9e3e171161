package patch_test

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
)

// A tree maps paths to contents. A name that ends in ".sh" is executable.
type tree map[string]string

// load answers as a workspace does.
func (files tree) load(name string) (patch.File, error) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if data, ok := files[name]; ok {
		mode := fs.FileMode(0o640)
		if strings.HasSuffix(name, ".sh") {
			mode = 0o750
		}
		return patch.File{Path: name, Exists: true, Data: []byte(data), Mode: mode}, nil
	}
	for other := range files {
		if strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/") {
			return patch.File{}, fault.Newf(fault.Invalid, "%s is a folder, or below a file.", name).Hintf("Name a file.")
		}
	}
	return patch.File{Path: name}, nil
}

func (files tree) fs() fs.FS {
	all := fstest.MapFS{}
	for name, data := range files {
		all[name] = &fstest.MapFile{Data: []byte(data)}
	}
	return all
}

func (files tree) after(plan patch.Plan) tree {
	result := tree{}
	maps.Copy(result, files)
	for _, w := range plan.Set {
		if delete(result, w.Path); w.After.Exists() {
			result[w.Path] = contentOf(w.After)
		}
	}
	return result
}

func contentOf(v change.Version) string {
	data, _ := v.Read() // it is in memory
	return string(data)
}

// A request makes a patch in one of the three ways.
type request func() (patch.Patch, error)

func parsed(text string) request { return func() (patch.Patch, error) { return patch.Parse(text) } }

// hunks is a unified diff of the file f.
func hunks(text string) request { return parsed("--- a/f\n+++ b/f\n" + text) }

func envelope(text string) request { return parsed("*** Begin Patch\n" + text + "*** End Patch\n") }

// chunks is an envelope that updates the file f.
func chunks(text string) request { return envelope("*** Update File: f\n" + text) }

func edits(list ...patch.Edit) request {
	return func() (patch.Patch, error) { return patch.FromEdits(list) }
}

func replace(old, fresh string) request { return edits(patch.Edit{Path: "f", Old: old, New: fresh}) }

func replaceAll(old, fresh string) request {
	return edits(patch.Edit{Path: "f", Old: old, New: fresh, All: true})
}

func whole(content string) request {
	return func() (patch.Patch, error) { return patch.FromContent("f", content), nil }
}

func (r request) plan(files tree, encoding string) (patch.Plan, error) {
	p, err := r()
	if err != nil {
		return patch.Plan{}, err
	}
	return p.Plan(context.Background(), files.load, encoding)
}

func (r request) mustPlan(t testing.TB, files tree, encoding string) patch.Plan {
	t.Helper()
	plan, err := r.plan(files, encoding)
	if err != nil {
		t.Fatal(err)
	}
	if diff := change.Unified(plan.Diffs); !utf8.ValidString(diff) {
		t.Errorf("the diff is not UTF-8: %q", diff)
	}
	return plan
}

func (r request) gives(t testing.TB, files tree, encoding string, want tree) patch.Plan {
	t.Helper()
	plan := r.mustPlan(t, files, encoding)
	if diff := cmp.Diff(want, files.after(plan)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	return plan
}

func (r request) refused(t *testing.T, files tree, encoding string, words string) {
	t.Helper()
	plan, err := r.plan(files, encoding)
	if err == nil {
		t.Fatalf("it gave %q", files.after(plan))
	}
	if got := fault.From(err); got.Code == fault.Internal || got.Hint == "" || !strings.Contains(got.Error(), words) {
		t.Errorf("got %s %q, want %q and a hint", got.Code, got, words)
	}
}

// An outcome is what a request makes of the file f.
type outcome struct {
	before  string
	request request
	after   string
}

func check(t *testing.T, encoding string, cases map[string]outcome) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { c.request.gives(t, tree{"f": c.before}, encoding, tree{"f": c.after}) })
	}
}

// A refusal is a request that the file f can't take, and words of the answer.
type refusal struct {
	before  string
	request request
	words   string
}

func checkRefused(t *testing.T, encoding string, cases map[string]refusal) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { c.request.refused(t, tree{"f": c.before}, encoding, c.words) })
	}
}
