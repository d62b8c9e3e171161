package journal

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/change"
)

func TestAFileThatIsOpenForWritingStaysInPlace(t *testing.T) {
	for name, c := range map[string]struct {
		end      tree
		openedAt string // the step, if it isn't open from the start
	}{
		"open already":             {tree{"a": "2", "b": "2"}, ""},
		"opened as it is replaced": {tree{"a": "2", "b": "2"}, "rename"},
		"opened as it is deleted":  {tree{}, "take"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, tree{"a": "1", "b": "1"})
			var writer *os.File
			open := func() (err error) {
				writer, err = os.OpenFile(r.path("b"), os.O_WRONLY|os.O_APPEND, 0)
				return err
			}
			if c.openedAt == "" {
				must(t, open())
			}
			swapped := false
			r.interpose(func(step, name string) error {
				if swapped = swapped || step == "rename"; step == c.openedAt && name == "b" && writer == nil {
					return open()
				}
				return nil
			})
			r.refused(r.Apply("p", r.writesTo(c.end)), errOpenForWriting, "b")
			if swapped && c.openedAt == "" {
				t.Error("got files swapped and put back, want none touched")
			}
			_, err := writer.WriteString(" and mine")
			must(t, errors.Join(err, writer.Close()))
			r.expect(tree{"a": "1", "b": "1 and mine"})

			must(t, r.Apply("again", r.writesTo(c.end)))
			r.expect(c.end)
		})
	}
}

// Each save adds a line, and so does each patch. None of the saves' lines may vanish.
func TestNoSaveOfABusyEditorIsLost(t *testing.T) {
	r := newRig(t, tree{"f": ""})
	const saves = 600
	done := make(chan error)
	go func() {
		var failed error
		for n := range saves {
			file, err := os.OpenFile(r.path("f"), os.O_WRONLY|os.O_APPEND, 0)
			if err == nil {
				_, err = fmt.Fprintf(file, "save %d.\n", n)
				err = errors.Join(err, file.Close())
			}
			failed = errors.Join(failed, err)
			time.Sleep(time.Duration(n%40) * 200 * time.Microsecond)
		}
		done <- failed
	}()
	r.interpose(func(string, string) error { return nil }) // which skips the syncs of folders
	landed := 0
	for n, saving := 0, true; saving; n++ {
		data, err := os.ReadFile(r.path("f"))
		must(t, err)
		set := change.Set{{Path: "f", Before: change.Bytes(data, 0o600), After: change.Bytes([]byte("patch\n"+string(data)), 0o600)}}
		if err := r.Apply(fmt.Sprint("p", n), set); err == nil {
			landed++
		} else if !errors.Is(err, ErrStale) && !errors.Is(err, errOpenForWriting) {
			t.Error(err)
		}
		select {
		case err := <-done:
			must(t, err)
			saving = false
		default:
		}
	}
	all := fmt.Sprint(r.tree())
	for n := range saves {
		if !strings.Contains(all, fmt.Sprintf("save %d.\n", n)) {
			t.Errorf("save %d is lost", n)
		}
	}
	t.Logf("%d patches landed among %d saves, and left %d files", landed, saves, len(r.tree()))
}
