package history_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

type (
	args  = hosttest.Args
	files = hosttest.Files
	undo  = operator.UndoRequest
)

var check = hosttest.Check

func TestMain(m *testing.M) { hosttest.Main(m) }

// A rig is a whole bridge, and an agent whose patches are written at once.
type rig struct {
	*hosttest.Host
	t     *testing.T
	agent *hosttest.Agent
}

func start(t *testing.T, tree files) *rig {
	h := hosttest.Start(t, tree)
	return &rig{h, t, h.Local()}
}

func (r *rig) restart() {
	r.Restart()
	r.agent = r.Local()
}

func (r *rig) path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

func (r *rig) edit(path, old, fresh string) string {
	r.t.Helper()
	return r.Approve(r.agent.Call("edit_files", args{"edits": []args{{"path": path, "old_string": old, "new_string": fresh}}, "wait": 0}).ID).ID
}

func (r *rig) patch(sections string) string {
	r.t.Helper()
	return r.Approve(r.agent.Call("apply_patch", args{"patch": "*** Begin Patch\n" + sections + "*** End Patch\n", "wait": 0}).ID).ID
}

// A picture is every entry of the workspace.
type picture map[string]change.Version

func (r *rig) picture() picture {
	found := picture{}
	check(r.t, filepath.Walk(r.Dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == r.Dir {
			return err
		}
		name := filepath.ToSlash(path[len(r.Dir)+1:])
		switch {
		case info.IsDir():
			found[name] = change.FolderWith(info.Mode().Perm())
		case info.Mode().IsRegular():
			data, failed := os.ReadFile(path)
			found[name], err = change.Bytes(data, info.Mode().Perm()), failed
		default:
			target, failed := os.Readlink(path)
			found[name], err = change.LinkTo(target), failed
		}
		return err
	}))
	return found
}

func (r *rig) expect(want picture, when string) {
	r.t.Helper()
	spelled := cmp.Transformer("", func(v change.Version) string {
		data, _ := v.Read()
		return fmt.Sprintf("%s %o %q", v.Kind, v.Mode, data)
	})
	if diff := cmp.Diff(want, r.picture(), spelled); diff != "" {
		r.t.Fatalf("%s (-want +got):\n%s", when, diff)
	}
}

func (r *rig) expectFile(name, want string) {
	r.t.Helper()
	if got := r.Tree()[name]; got != want {
		r.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

// command runs each step as part of one command action, and records what it
// did. It stands in for a shell and its checkpoints, which have their own tests.
func (r *rig) command(ending action.Status, steps ...func()) string {
	r.t.Helper()
	b, err := r.Bridge()
	check(r.t, err)
	finished := make(chan struct{})
	view, _, err := b.Actions.Submit(action.Spec{
		Kind: action.KindCommand, Owner: action.Owner{ID: "shell", Context: r.t.Context()}, AllowedBy: ledger.AutoOpen, Detail: struct{}{},
		Run: func(context.Context, action.Approval) action.Outcome {
			<-finished
			return action.Outcome{Status: ending}
		},
	})
	check(r.t, err)
	for _, step := range steps {
		before := r.picture()
		step()
		var set change.Set
		for name, after := range r.picture() {
			set = append(set, change.File{Path: name, Before: before[name], After: after})
			delete(before, name)
		}
		for name, gone := range before {
			set = append(set, change.File{Path: name, Before: gone})
		}
		check(r.t, b.History.Record(view.ID, "", set.Tidy().WithMoves(), b.History.Tick()))
	}
	close(finished)
	_, err = b.Actions.Wait(r.t.Context(), view.ID, action.View.Finished)
	check(r.t, err)
	return view.ID
}

func (r *rig) takeBack(request undo) {
	r.t.Helper()
	_, err := r.Operator.TakeBack(request)
	check(r.t, err)
}

// refused checks that a request fails for the given reason, and changes nothing.
func (r *rig) refused(request undo, key string) {
	r.t.Helper()
	before := r.picture()
	if _, err := r.Operator.TakeBack(request); err == nil || fault.From(err).Key != key {
		r.t.Fatalf("%+v: got %v, want %s", request, err, key)
	}
	r.expect(before, "after a refusal")
}

func (r *rig) expectStatus(want action.Status, ids ...string) {
	r.t.Helper()
	for _, id := range ids {
		if got := r.Show(id).Status; got != want {
			r.t.Fatalf("%s is %s, want %s", id, got, want)
		}
	}
}

func (r *rig) expectChanges(grant, want string) {
	r.t.Helper()
	net, err := r.Operator.Changes(grant)
	check(r.t, err)
	var got []string
	for _, f := range net.Files {
		got = append(got, f.Change+" "+f.Path)
	}
	if strings.Join(got, ", ") != want {
		r.t.Fatalf("the changes are %q, want %q", got, want)
	}
}

func needUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs symbolic links and permission bits")
	}
}
