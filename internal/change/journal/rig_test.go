package journal

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// A tree maps paths to contents. A path that ends in a slash is a folder.
type tree map[string]string

// A rig is a real workspace and its journal, in temporary folders.
type rig struct {
	*Journal
	t           testing.TB
	root, state string
	ws          *workspace.Workspace
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t testing.TB, files tree) *rig {
	t.Helper()
	top := t.TempDir()
	r := &rig{t: t, root: filepath.Join(top, "project"), state: filepath.Join(top, "journal")}
	must(t, os.Mkdir(r.root, 0o750))
	r.write(files)
	var err error
	r.ws, err = workspace.Open(r.root, workspace.Policy{})
	must(t, err)
	t.Cleanup(func() { _ = r.ws.Close() })
	r.restart()
	return r
}

// restart opens the journal anew, with nothing interposed.
func (r *rig) restart() {
	var err error
	r.Journal, err = Open(r.state, r.ws, nil)
	must(r.t, err)
}

// Apply writes a set as an agent's patch.
func (r *rig) Apply(id string, set change.Set) error {
	return r.Journal.Apply(id, set, Label{Patch: true})
}

// inverse returns the set that undoes a record.
func (r *rig) inverse(id string) change.Set {
	r.t.Helper()
	set, err := r.Set(id)
	must(r.t, err)
	return set.Invert()
}

func (r *rig) Undo(id string) error { return r.Journal.Apply(id+"-undo", r.inverse(id), Label{}) }

func (r *rig) path(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

func (r *rig) write(files tree) {
	for name, content := range files {
		folder, base := filepath.Split(name)
		must(r.t, os.MkdirAll(r.path(folder), 0o750))
		if base != "" {
			must(r.t, os.WriteFile(r.path(name), []byte(content), 0o600))
		}
	}
}

// tree returns the workspace's files and empty folders.
func (r *rig) tree() tree {
	found := tree{}
	root := os.DirFS(r.root)
	must(r.t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		delete(found, filepath.ToSlash(filepath.Dir(name))+"/")
		if entry.IsDir() {
			found[name+"/"] = ""
			return nil
		}
		data, err := fs.ReadFile(root, name)
		found[name] = string(data)
		return err
	}))
	return found
}

func (r *rig) expect(want tree) {
	r.t.Helper()
	if diff := cmp.Diff(want, r.tree()); diff != "" {
		r.t.Fatalf("the workspace (-want +got):\n%s", diff)
	}
}

func (r *rig) expectState(id string, want State) {
	r.t.Helper()
	if got := r.State(id); got != want {
		r.t.Fatalf("the state of %s is %s, want %s", id, got, want)
	}
}

func (r *rig) refused(err error, want *fault.Error, words string) {
	r.t.Helper()
	if !errors.Is(err, want) || !strings.Contains(err.Error(), words) {
		r.t.Fatalf("got %v, want %s with %q", err, want.Key, words)
	}
}

// writesTo returns the writes that turn the workspace into want.
func (r *rig) writesTo(want tree) change.Set {
	have, all := r.tree(), tree{}
	maps.Copy(all, have)
	maps.Copy(all, want)
	var writes change.Set
	for _, name := range slices.Sorted(maps.Keys(all)) {
		old, existed := have[name]
		fresh, exists := want[name]
		if strings.HasSuffix(name, "/") || existed == exists && old == fresh {
			continue
		}
		mode := fs.FileMode(0o644)
		if existed {
			info, err := os.Stat(r.path(name))
			must(r.t, err)
			mode = info.Mode()
		}
		writes = append(writes, change.File{
			Path:   name,
			Before: patch.File{Path: name, Exists: existed, Data: []byte(old), Mode: mode}.Version(),
			After:  patch.File{Path: name, Exists: exists, Data: []byte(fresh), Mode: mode}.Version(),
		})
	}
	return writes
}

// interpose has hook called before every step in the workspace or the private
// folder. If it returns an error, the step fails with that.
func (r *rig) interpose(hook func(step, name string) error) {
	var mu sync.Mutex
	both := interposed{Files: r.ws, hook: func(step, name string) error {
		mu.Lock()
		defer mu.Unlock()
		return hook(step, name)
	}}
	r.files, r.store.disk = both, both
}

type interposed struct {
	Files
	hook func(step, name string) error
}

func (i interposed) do(step, name string, do func() error) error {
	if err := i.hook(step, name); err != nil {
		return err
	}
	return do()
}

func (i interposed) Inspect(name string) (seen workspace.Sighting, err error) {
	err = i.do("look", name, func() error { seen, err = i.Files.Inspect(name); return err })
	return seen, err
}

// CreateSynced leaves half a file when it fails, as a crash would.
func (i interposed) CreateSynced(name string, content io.Reader, traits workspace.Traits) error {
	err := i.hook("create", name)
	if err == nil {
		return i.Files.CreateSynced(name, content, traits)
	}
	if errors.Is(err, errInjected) {
		_ = i.Files.CreateSynced(name, io.LimitReader(content, 1), traits)
	}
	return err
}

func (i interposed) Rename(from, to string) error {
	return i.do("stage", to, func() error { return i.Files.Rename(from, to) })
}

// RenameNew is the step "rename" into place, or "take" away.
func (i interposed) RenameNew(from, to string) error {
	step, name := "rename", to
	if strings.HasSuffix(to, ".swap") {
		step, name = "take", from
	}
	return i.do(step, name, func() error { return i.Files.RenameNew(from, to) })
}

func (i interposed) Exchange(staged, target, spare string) error {
	return i.do("rename", target, func() error { return i.Files.Exchange(staged, target, spare) })
}

func (i interposed) Symlink(target, name string) error {
	return i.do("create", name, func() error { return i.Files.Symlink(target, name) })
}

func (i interposed) ChmodFolder(name string, mode fs.FileMode) error {
	return i.do("chmod", name, func() error { return i.Files.ChmodFolder(name, mode) })
}

func (i interposed) Remove(name string) error {
	return i.do("remove", name, func() error { return i.Files.Remove(name) })
}

func (i interposed) Mkdir(name string, mode fs.FileMode) error {
	return i.do("mkdir", name, func() error { return i.Files.Mkdir(name, mode) })
}

func (i interposed) SyncDir(name string) error { return i.hook("sync", name) }

func (i interposed) writeSynced(name string, fill func(io.Writer) error) error {
	err := i.hook("record", name)
	if err == nil {
		return osDisk{}.writeSynced(name, fill)
	}
	return errors.Join(err, os.WriteFile(name, []byte("PK"), 0o600))
}

func (i interposed) rename(from, to string) error {
	return i.do("mark", to, func() error { return osDisk{}.rename(from, to) })
}

func (i interposed) remove(name string) error {
	return i.do("forget", name, func() error { return osDisk{}.remove(name) })
}

func (i interposed) syncDir(name string) error { return i.hook("sync records", name) }
