package command_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

// picture returns every entry of the workspace, with its mode and its content or target.
func picture(t *testing.T, h *hosttest.Host) map[string]string {
	t.Helper()
	entries := map[string]string{}
	hosttest.Check(t, filepath.Walk(h.Dir, func(name string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(name)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(name)
			content = string(data)
		}
		entries[strings.TrimPrefix(name, h.Dir)] = fmt.Sprint(info.Mode(), " ", content)
		return nil
	}))
	return entries
}

func wantPicture(t *testing.T, h *hosttest.Host, when string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, picture(t, h)); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", when, diff)
	}
}

func takeBack(t *testing.T, h *hosttest.Host, request operator.UndoRequest) {
	t.Helper()
	_, err := h.Operator.TakeBack(request)
	hosttest.Check(t, err)
}

func TestACommandIsUndoneAndRedoneAfterARestart(t *testing.T) {
	h, agent := start(t, "open")
	writeAll(h, hosttest.Files{".gitignore": ".env\n", ".env": "A=1\r\n"})
	before := picture(t, h)
	id, _ := ran(t, agent, "echo A=2>.env && mkdir made && echo x>sub/a.txt")
	after := picture(t, h)
	h.Restart()
	wantText(t, h.Show(id).Diff, "-A=1", "+x")
	takeBack(t, h, operator.UndoRequest{ID: id})
	wantPicture(t, h, "after the undo", before)
	takeBack(t, h, operator.UndoRequest{ID: id, Redo: true})
	wantPicture(t, h, "after the redo", after)
}

func TestATerminalAndAPatchInTurnAreEachCountedOnce(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	h.Write("f", "a\n\n\n\nb\n\n\n\nc\n")
	before := picture(t, h)
	terminal := run(agent, "sed s/a/A/ f >g; mv g f; touch ready; read go; sed s/c/C/ f >g; mv g f; touch again; sleep 1000", "terminal", true)
	eventually(t, "it has written", func() bool { return exists(h, "ready") })
	patch := agent.Call("edit_files", args{"edits": []args{{"path": "f", "old_string": "b", "new_string": "B"}}, "wait": 0})
	h.Approve(patch.ID)
	agent.Call("send_input", args{"id": terminal.ID, "text": "\n", "wait": 0})
	eventually(t, "it has written again", func() bool { return exists(h, "again") })
	h.Restart()

	if diff := h.Show(terminal.ID).Diff; !strings.Contains(diff, "+A") || !strings.Contains(diff, "+C") || strings.Contains(diff, "+B") {
		t.Errorf("got the diff %q, want the terminal's two changes and not the patch's", diff)
	}
	takeBack(t, h, operator.UndoRequest{ID: terminal.ID})
	if got := h.Tree()["f"]; got != "a\n\n\n\nB\n\n\n\nc\n" {
		t.Errorf("got %q, want only the patch left", got)
	}
	takeBack(t, h, operator.UndoRequest{ID: patch.ID})
	wantPicture(t, h, "after both undos", before)
}

func TestPruningSparesWhatAnUndoNeeds(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	before := picture(t, h)
	id, _ := ran(t, agent, "rm -r sub")
	_, err := h.Operator.FreeStorage("undo")
	hosttest.Check(t, err)
	takeBack(t, h, operator.UndoRequest{ID: id})
	wantPicture(t, h, "after the undo", before)
}

// A scribbler makes random shell commands. Each content that they write is new.
type scribbler struct {
	*rand.Rand
	written int
}

func (s *scribbler) name() string {
	names := []string{"a", "b", "深", ".env", "d", "d/a", "d/e", "d/e/a", "x y", "x y/a"}
	return "'" + names[s.IntN(len(names))] + "'"
}

func (s *scribbler) command() string {
	var steps []string
	for range 1 + s.IntN(5) {
		s.written++
		forms := []string{
			`printf 'text %[3]d\r\n' >%[1]s`, `printf '\0\377%[3]d' >%[1]s`, `echo more %[3]d >>%[1]s`, `true >%[1]s`, `rm -rf %[1]s`, `mkdir -p %[1]s`, `mkdir -p %[1]s`,
			`mv %[1]s %[2]s`, `cp -RP %[1]s %[2]s`, `rm -rf %[1]s; ln -s nowhere/%[3]d %[1]s`, `chmod 750 %[1]s`, `chmod 711 %[1]s`,
		}
		steps = append(steps, fmt.Sprintf(forms[s.IntN(len(forms))], s.name(), s.name(), s.written))
	}
	return strings.Join(steps, "; ") + "; true" // a step may not fit the tree
}

// For random trees, commands, patches and hand edits: an undo of the last
// action gives back the tree before it, one of any action loses nothing that a
// redo can't bring back, and one that is refused writes nothing.
func TestRandomWorkIsUndoneAndRedone(t *testing.T) {
	undos := 0
	for seed := range uint64(6) {
		h, agent := startPOSIX(t, "open")
		s, ids := &scribbler{Rand: rand.New(rand.NewPCG(seed, 0))}, []string(nil)
		byHand(t, h, "set +e; "+s.command()+"; "+s.command())
		for step := range 14 {
			before, what, id := picture(t, h), s.command(), ""
			switch s.IntN(5) {
			case 0:
				byHand(t, h, "set +e; "+what)
				continue
			case 1:
				what = strings.Trim(s.name(), "'")
				if proposed := agent.Call("write_file", args{"path": what, "content": fmt.Sprintln("patch", step), "wait": 0}); proposed.Status == action.Pending {
					id = h.Approve(proposed.ID).ID
				}
			default:
				id, _ = ran(t, agent, what)
			}
			after, when := picture(t, h), fmt.Sprintf("seed %d, step %d, %s", seed, step, what)
			if maps.Equal(before, after) {
				continue
			}
			ids = append(ids, id)
			takeBack(t, h, operator.UndoRequest{ID: id})
			wantPicture(t, h, when+": after its undo", before)
			takeBack(t, h, operator.UndoRequest{ID: id, Redo: true})
			wantPicture(t, h, when+": after its redo", after)

			earlier := operator.UndoRequest{ID: ids[s.IntN(len(ids))], Since: s.IntN(2) == 0}
			if _, err := h.Operator.TakeBack(earlier); err == nil {
				takeBack(t, h, operator.UndoRequest{ID: earlier.ID, Redo: true})
				undos++
			} else if fault.CodeOf(err) != fault.Conflict {
				t.Fatalf("%s: got %v, want an undo or a conflict", when, err)
			}
			wantPicture(t, h, fmt.Sprintf("%s: after %+v, the action %d, and back", when, earlier, slices.Index(ids, earlier.ID)), after)
		}
	}
	if undos < 20 {
		t.Errorf("only %d earlier actions could be undone, want 20 or more", undos)
	}
}

func TestWhatATypedCommandDestroysComesBack(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	first := picture(t, h)
	terminal := run(agent, "touch ready; read go; rm notes; sleep 1000", "terminal", true)
	eventually(t, "it has begun", func() bool { return exists(h, "ready") })
	h.Write("notes", "written by hand while the terminal waited\n")
	before := picture(t, h)
	agent.Call("send_input", args{"id": terminal.ID, "text": "\n", "wait": 0})
	eventually(t, "it has deleted the notes", func() bool { return !exists(h, "notes") })
	after := picture(t, h)
	h.Restart()

	events := h.Events("action.")
	input := events[slices.IndexFunc(events, func(e ledger.Event) bool { return e.Details.Tool == "send_input" })].ActionID
	if shown := h.Show(input); !shown.CanUndo || !strings.Contains(shown.Diff, "-written by hand") {
		t.Fatalf("got %+v and the diff %q, want the deletion, to undo", shown, shown.Diff)
	}
	for _, since := range []bool{false, true} {
		takeBack(t, h, operator.UndoRequest{ID: input, Since: since})
		wantPicture(t, h, "after the input's undo", before)
		if got, whole := h.Show(input).Status, h.Show(terminal.ID).Status; got != action.Undone || whole == action.Undone {
			t.Errorf("the input is %s and its terminal %s, want only the input undone", got, whole)
		}
		_, err := h.Operator.Redo(input)
		hosttest.Check(t, err)
		wantPicture(t, h, "after its redo", after)
	}
	takeBack(t, h, operator.UndoRequest{ID: terminal.ID})
	wantPicture(t, h, "after the terminal's undo", first)
}

func TestGoingBackToACommandTakesWhatLandedWhileItRan(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	write := func(path string) {
		h.Approve(agent.Call("write_file", args{"path": path, "content": "x", "wait": 0}).ID)
	}
	write("earlier")
	before := picture(t, h)
	terminal := run(agent, "touch ready; sleep 1000", "terminal", true)
	eventually(t, "it has begun", func() bool { return exists(h, "ready") })
	write("later")
	h.Restart()
	takeBack(t, h, operator.UndoRequest{ID: terminal.ID, Since: true})
	wantPicture(t, h, "after going back", before)
}

func TestGoingBackToAPatchKeepsWhatCameBeforeItInATerminalsTime(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	run(agent, "touch ready; sleep 1000", "terminal", true)
	eventually(t, "it has begun", func() bool { return exists(h, "ready") })
	h.Write("mine", "a morning's work\n")
	before := picture(t, h)
	patch := h.Approve(agent.Call("write_file", args{"path": "new", "content": "x", "wait": 0}).ID)
	h.Restart()
	takeBack(t, h, operator.UndoRequest{ID: patch.ID, Since: true})
	wantPicture(t, h, "after going back", before)
}

func TestAFileThatACommandGrowsPastTheLimitIsBroughtBack(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	h.Write("data", "earlier\n")
	id, _ := ran(t, agent, "dd if=/dev/zero of=data bs=1048576 count=65")
	takeBack(t, h, operator.UndoRequest{ID: id})
	if got := h.Tree()["data"]; got != "earlier\n" {
		t.Errorf("got %d bytes, want the earlier content", len(got))
	}
}

func TestChangesHoldsARunningTerminalsLatestWrites(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	terminal := run(agent, "echo x >made; touch ready; sleep 1000", "terminal", true)
	eventually(t, "it has written", func() bool { return exists(h, "ready") })
	eventually(t, "Changes has its file", func() bool {
		net, err := h.Operator.Changes("")
		hosttest.Check(t, err)
		return strings.Contains(net.Diff, "b/made")
	})
	wantText(t, h.Show(terminal.ID).Diff, "+x")
}
