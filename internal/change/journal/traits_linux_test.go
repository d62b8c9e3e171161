package journal

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"arenabridge/internal/change/patch"
)

// applyText applies the sections of an envelope as the patch "p".
func (r *rig) applyText(sections string) {
	r.t.Helper()
	p, err := patch.Parse("*** Begin Patch\n" + sections + "*** End Patch\n")
	must(r.t, err)
	plan, err := p.Plan(r.t.Context(), func(name string) (patch.File, error) {
		file, err := r.ws.Load(name)
		return patch.File{Path: file.Path, Exists: file.Exists, Data: file.Data, Mode: file.Mode}, err
	}, "")
	must(r.t, err)
	must(r.t, r.Apply("p", plan.Set))
}

func TestOwnerAndAttributesOutlastEditsMovesDeletesAndUndo(t *testing.T) {
	r := newRig(t, tree{"edited": "a\n", "moved": "b\n", "deleted": "c\n"})
	owner, group := os.Getuid(), os.Getgid()
	if owner == 0 {
		owner, group = 1234, 5678
	}
	for _, name := range []string{"edited", "moved", "deleted"} {
		if err := unix.Setxattr(r.path(name), "user.tag", []byte(name), 0); err != nil {
			t.Skipf("this file system keeps no extended attributes: %v", err)
		}
		must(t, os.Chown(r.path(name), owner, group))
	}
	kept := func(name, tag string) {
		t.Helper()
		var status unix.Stat_t
		must(t, unix.Stat(r.path(name), &status))
		value := make([]byte, 20)
		n, err := unix.Getxattr(r.path(name), "user.tag", value)
		if must(t, err); string(value[:n]) != tag || int(status.Uid) != owner || int(status.Gid) != group {
			t.Errorf("%s has the tag %q and belongs to %d:%d", name, value[:n], status.Uid, status.Gid)
		}
	}
	r.applyText("*** Update File: edited\n-a\n+A\n*** Update File: moved\n*** Move to: d/there\n*** Delete File: deleted\n")
	kept("edited", "edited")
	kept("d/there", "moved")
	r.restart()
	must(t, r.Undo("p"))
	kept("edited", "edited")
	kept("moved", "moved")
	kept("deleted", "deleted")
}

func TestTheUmaskNarrowsOnlyNewFiles(t *testing.T) {
	r := newRig(t, tree{"edited": "a\n", "moved": "b\n", "deleted": "c\n"})
	for name := range r.tree() {
		must(t, unix.Chmod(r.path(name), 0o664))
	}
	defer unix.Umask(unix.Umask(0o077))
	r.applyText("*** Update File: edited\n-a\n+A\n*** Update File: moved\n*** Move to: there\n*** Delete File: deleted\n*** Add File: new\n+n\n")
	if r.mode("new") != 0o600 || r.mode("edited") != 0o664 || r.mode("there") != 0o664 {
		t.Errorf("new is %v, edited %v and moved %v", r.mode("new"), r.mode("edited"), r.mode("there"))
	}
	must(t, r.Undo("p"))
	for name := range r.tree() {
		if r.mode(name) != 0o664 {
			t.Errorf("%s came back as %v", name, r.mode(name))
		}
	}
}
