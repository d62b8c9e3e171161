package checkpoint_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/change"
	"arenabridge/internal/change/checkpoint"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/change/store"
	"arenabridge/internal/change/store/storetest"
	"arenabridge/internal/workspace"
)

type files = map[string]string

// A rig is a Tracker on a scratch workspace, in which the test plays the commands.
type rig struct {
	*checkpoint.Tracker
	tb        testing.TB
	root, dir string
	ws        *workspace.Workspace
	limits    checkpoint.Limits
	store     *store.Store
	journal   *journal.Journal
	forbidden func(path string, link bool) bool
	recorded  map[string][]change.Set // by command
}

func newRig(tb testing.TB, content files) *rig {
	tb.Helper()
	r := &rig{tb: tb, root: tb.TempDir(), dir: filepath.Join(tb.TempDir(), "objects"), limits: checkpoint.DefaultLimits, recorded: map[string][]change.Set{}}
	r.write(content)
	var err error
	r.ws, err = workspace.Open(r.root, workspace.Policy{SecretPaths: []string{filepath.Join(r.root, "state")}})
	r.check(err)
	r.start(&storetest.Disk{})
	tb.Cleanup(func() {
		r.Close()
		_ = r.ws.Close()
	})
	return r
}

// start replaces the tracker, as a restart does. A command that has not ended was killed with it.
func (r *rig) start(disk store.Disk) {
	if r.Tracker != nil {
		r.Close()
	}
	r.store = store.New(r.dir, disk)
	var err error
	r.journal, err = journal.Open(filepath.Dir(r.dir), r.ws, r.store)
	r.check(err)
	r.Tracker = checkpoint.New(checkpoint.Config{
		Workspace: r.ws, Dir: r.dir, Store: r.store, Disk: disk, Limits: r.limits,
		History: r, Forbidden: func() func(string, bool) bool { return r.forbidden },
	})
}

// The rig is its tracker's History: a real journal, which outlives a restart.

func (r *rig) Tick() time.Time { return r.journal.Tick() }

func (r *rig) Set(id string) (change.Set, error) { return r.journal.Set(id) }

func (r *rig) Record(id, inputID string, set change.Set, at time.Time) error {
	id = cmp.Or(inputID, id)
	r.recorded[id] = append(r.recorded[id], set)
	return r.journal.Record(fmt.Sprint(id, "-", len(r.recorded[id])), set, journal.Label{}, at)
}

func (r *rig) Since(at time.Time) []journal.Entry {
	entries := slices.DeleteFunc(r.journal.Entries(), func(e journal.Entry) bool { return !e.Time.After(at) })
	slices.SortFunc(entries, func(a, b journal.Entry) int { return a.Time.Compare(b.Time) })
	return entries
}

// patch writes some files and removes others, as a patch does.
func (r *rig) patch(id string, written files, removed ...string) {
	r.tb.Helper()
	var set change.Set
	for _, name := range slices.Concat(slices.Collect(maps.Keys(written)), removed) {
		before, err := r.journal.Now(name)
		r.check(err)
		f := change.File{Path: name, Before: before}
		if text, ok := written[name]; ok {
			f.After = change.Bytes([]byte(text), cmp.Or(before.Mode, 0o666))
		}
		set = append(set, f)
	}
	set.Sort()
	done := r.Exclude(id, set.AllPaths())
	err := r.journal.Apply(id, set, journal.Label{Patch: true})
	done(err == nil)
	r.check(err)
}

func (r *rig) check(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.root, name) }

func (r *rig) write(content files) {
	r.tb.Helper()
	for name, text := range content {
		r.check(cmp.Or(os.MkdirAll(filepath.Dir(r.path(name)), 0o755), os.WriteFile(r.path(name), []byte(text), 0o644)))
	}
}

func (r *rig) remove(names ...string) {
	r.tb.Helper()
	for _, name := range names {
		r.check(os.RemoveAll(r.path(name)))
	}
}

// begin starts a command, whose text is its id too unless it has spaces.
func (r *rig) begin(text string) *checkpoint.Run {
	r.tb.Helper()
	run, err := r.Begin(r.tb.Context(), checkpoint.Command{ID: strings.Fields(text)[0], Text: text, Terminal: text == "terminal"})
	r.check(err)
	return run
}

// command plays one that writes some files and removes others.
func (r *rig) command(id string, written files, removed ...string) checkpoint.Report {
	r.tb.Helper()
	run := r.begin(id)
	r.remove(removed...)
	r.write(written)
	return run.End()
}

// steps returns what was recorded of a command, with the contents that the store now gives.
func (r *rig) steps(id string) (lines []string) {
	r.tb.Helper()
	text := func(v change.Version) string {
		if v.Kind == change.Regular {
			v.Store = r.store
		}
		content, err := v.Read()
		r.check(err)
		return map[change.Kind]string{change.Absent: "none", change.Folder: "folder", change.Link: "->"}[v.Kind] + string(content)
	}
	for _, set := range r.recorded[id] {
		for _, f := range set {
			lines = append(lines, fmt.Sprintf("%s: %s to %s", f.Path, text(f.Before), text(f.After)))
		}
	}
	return lines
}

func (r *rig) wantSteps(id string, want ...string) {
	r.tb.Helper()
	if got := r.steps(id); !slices.Equal(got, want) {
		r.tb.Errorf("%s recorded\n got %q\nwant %q", id, got, want)
	}
}

func (r *rig) wantUncovered(report checkpoint.Report, want ...string) {
	r.tb.Helper()
	var got []string
	for _, c := range report.Changes {
		if !c.Covered {
			got = append(got, c.Path)
		}
	}
	if !slices.Equal(got, want) {
		r.tb.Errorf("uncovered\n got %q\nwant %q", got, want)
	}
}

func sizeOf(tb testing.TB, dir string) (bytes int64) {
	tb.Helper()
	err := filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += info.Size()
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return bytes
}
