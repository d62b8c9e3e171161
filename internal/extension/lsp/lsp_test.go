package lsp_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"arenabridge/internal/change/patch"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/proc/proctest"
)

var outline = lsp.Query{Action: "symbols", Path: "a.x"}

func about(action, path string, line int, symbol string) lsp.Query {
	return lsp.Query{Action: action, Path: path, Line: line, Symbol: symbol}
}

func renaming(path string, line int, symbol, to string) lsp.Query {
	return lsp.Query{Action: "rename", Path: path, Line: line, Symbol: symbol, NewName: to}
}

func span(line, from, to int) string {
	return fmt.Sprintf(`"range": {"start": {"line": %d, "character": %d}, "end": {"line": %[1]d, "character": %[3]d}}`, line, from, to)
}

func place(uri string, line int) string { return fmt.Sprintf(`{"uri": %q, %s}`, uri, span(line, 0, 1)) }

// wantRename checks every byte that a rename's patch would write.
func (r *rig) wantRename(query lsp.Query, want files) {
	r.t.Helper()
	plan, err := r.answer(query).Patch.Plan(r.t.Context(), func(name string) (patch.File, error) {
		file, err := r.ws.Load(name)
		return patch.File{Path: file.Path, Exists: file.Exists, Data: file.Data, Mode: file.Mode}, err
	}, "")
	check(r.t, err)
	got := files{}
	for _, write := range plan.Set {
		data, err := write.After.Read()
		check(r.t, err)
		got[write.Path] = string(data)
	}
	if !maps.Equal(got, want) {
		r.t.Errorf("%+v writes\n%q\nwant\n%q", query, got, want)
	}
}

func (r *rig) awaitState(want lsp.State) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), proctest.Patience)
	defer cancel()
	for range r.changes.Watch(ctx) {
		if r.Statuses()[0].State == want {
			return
		}
	}
	r.t.Fatalf("the server is %+v, want %s", r.Statuses()[0], want)
}

func TestWithNoServerTheAnswerSaysHowToGetOne(t *testing.T) {
	r := scripted(t, files{"a.x": "", "a.y": "", "a.z": "", "private.x": ""}, nil)
	absent := lsp.Server{Name: "absent", Command: []string{"no-such-server"}, Languages: map[string]string{".y": "y"}, Install: "brew it"}
	r.choices.Store(&lsp.Choices{Custom: append(r.choices.Load().Custom, absent)})
	r.wantRefusal(outline, fault.Unavailable, "arenabridge lsp enable scripted")
	r.wantRefusal(about("symbols", "a.y", 0, ""), fault.Unavailable, "brew it")
	r.wantRefusal(about("symbols", "a.z", 0, ""), fault.Unavailable, "No language server")
	r.wantRefusal(about("symbols", "private.x", 0, ""), fault.Forbidden, "")
	r.wantRefusal(about("symbols", "../a.x", 0, ""), fault.Forbidden, "")
	r.wantRefusal(about("symbols", "b.x", 0, ""), fault.NotFound, "b.x")
	r.wantLives(0, 0)
}

func TestASymbolMustBeWholeAndOnItsLine(t *testing.T) {
	r := scripted(t, files{"a.x": "subtotal 总total\n\ntotal\n"}, nil)
	r.wantRefusal(about("definition", "a.x", 1, "total"), fault.NotFound, "Lines that have it: 3.")
	r.wantRefusal(about("definition", "a.x", 99, "total"), fault.NotFound, "Lines that have it: 3.")
	r.wantRefusal(about("definition", "a.x", 0, "total"), fault.Invalid, "needs a line")
	r.wantRefusal(about("definition", "a.x", 1, "sum"), fault.NotFound, "nowhere")
	r.wantRefusal(about("definition", "a.x", 1, ""), fault.Invalid, "needs a symbol")
	r.want(about("definition", "a.x", 3, "total"), `scripted found no definition of "total".`)
}

func TestOnlyReadableFilesAreShown(t *testing.T) {
	hidden := []string{place("ROOT/private.x", 0), place("ROOT/../outside.x", 0), place("jdt://contents/a.x", 0)}
	r := scripted(t, files{"a.x": "\tname\r\n", "private.x": "hunter2", "../outside.x": "hunter2"}, map[string]any{
		"textDocument/references": "[" + strings.Join(append(hidden, place("ROOT/a.x", 0), place("ROOT/link.x", 0)), ",") + "]",
		"textDocument/definition": hidden[0],
		"textDocument/hover":      `{"contents": "hunter2"}`,
		"textDocument/rename":     `{"changes": {"ROOT/private.x": [{"newText": "b", ` + span(0, 0, 1) + `}]}}`,
	})
	if err := os.Symlink(r.path("../outside.x"), r.path("link.x")); err != nil {
		t.Log("link.x is merely missing:", err)
	}
	references := about("references", "a.x", 1, "name")
	r.want(references, "a.x:1: name", "Protected source files count as empty: 1.", "Not shown: 4 outside the project folder, protected or unreadable.")
	if paths := r.answer(references).Paths; !slices.Equal(paths, []string{"a.x"}) {
		t.Errorf("paths are %v", paths)
	}
	r.want(about("hover", "a.x", 1, "name"), `"name" is not declared in a file of this project that you may read, so its description is not shown.`)
	r.wantRefusal(renaming("a.x", 1, "name", "b"), fault.Forbidden, "protected")
}

func TestALongAnswerIsCutAloud(t *testing.T) {
	var places []string
	for line := range 1000 {
		places = append(places, place("ROOT/a.x", line))
	}
	r := scripted(t, files{"a.x": strings.Repeat("name "+strings.Repeat("长", 300)+"\n", 1000)},
		map[string]any{"textDocument/references": "[" + strings.Join(places, ",") + "]"})
	got := r.answer(about("references", "a.x", 1, "name"))
	if len(got.Text) > 64<<10 || !got.Truncated || got.Total != 1000 || !strings.Contains(got.Text, "of 1000 fit") {
		t.Errorf("%d bytes, truncated %v, total %d", len(got.Text), got.Truncated, got.Total)
	}
}

func TestRenameKeepsEveryOtherByte(t *testing.T) {
	edits := `[{"newText": "新", ` + span(1, 4, 7) + `}, {"newText": "新", ` + span(0, 4, 7) + `}]`
	r := scripted(t, nil, map[string]any{"textDocument/rename": `{"changes": {"ROOT/a.x": ` + edits + `}}`})
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, form := range []string{"%s\n%[1]s\n", "\ufeff%s\r\n%[1]s\r\n", "%s\r\n%[1]s\nold", "%s\n%[1]s \r\n\n", "%s\r%[1]s\r", "%s\r%[1]s\nold\n", "%s\n%[1]s"} {
		before, after := fmt.Sprintf(form, "中😀 old"), fmt.Sprintf(form, "中😀 新")
		r.write(files{"a.x": before})
		r.wantRename(renaming("a.x", 1, "old", "新"), files{"a.x": after})

		wideBefore, _ := utf16.String(strings.TrimPrefix(before, "\ufeff"))
		wideAfter, _ := utf16.String(strings.TrimPrefix(after, "\ufeff"))
		r.write(files{"a.x": wideBefore})
		r.wantRename(renaming("a.x", 1, "old", "新"), files{"a.x": wideAfter})
	}
	r.write(files{"a.x": "\xd6\xd0 old\n"})
	r.wantRefusal(renaming("a.x", 1, "old", "新"), fault.Invalid, "not valid UTF-8")
}

func TestRenameRefusesWhatIsNoPlainEdit(t *testing.T) {
	for words, answer := range map[string]string{
		"move, create": `{"documentChanges": [{"kind": "rename"}]}`,
		"overlapping":  `{"changes": {"ROOT/a.x": [{"newText": "b", ` + span(0, 0, 2) + `}, {"newText": "c", ` + span(0, 1, 3) + `}]}}`,
		"can't rename": `null`,
		"protocol":     `[1]`,
	} {
		r := scripted(t, files{"a.x": "old"}, map[string]any{"textDocument/rename": answer})
		if _, err := r.ask(renaming("a.x", 1, "old", "b")); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s gave %v, want %q", answer, err, words)
		}
	}
}

func TestACrashedServerRestartsUntilItIsHopeless(t *testing.T) {
	r := scripted(t, files{"a.x": "name"}, map[string]any{"textDocument/references": "crash"})
	fatal := about("references", "a.x", 1, "name")
	r.wantRefusal(fatal, fault.Unavailable, "exited with code 7")
	if status := r.Statuses()[0]; status.State != lsp.Failed || !strings.Contains(status.Output, "out of cheese") {
		t.Errorf("status is %+v", status)
	}
	r.answer(outline)
	r.wantLives(3, 2)
	r.wantRefusal(fatal, fault.Unavailable, "keeps failing")
	r.wantRefusal(outline, fault.Unavailable, "keeps failing")
	r.wantLives(3, 3)
}

func TestASilentServerBlocksNeitherTheCallNorStop(t *testing.T) {
	r := scripted(t, files{"a.x": "name"}, map[string]any{"textDocument/references": "hang"})
	r.answer(outline)
	for _, query := range []lsp.Query{about("references", "a.x", 1, "name"), outline} {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		if _, err := r.Ask(ctx, query); fault.CodeOf(err) != fault.Busy {
			t.Errorf("got %v, want busy", err)
		}
		cancel()
		r.write(files{"a.x": strings.Repeat("more than a pipe holds\n", 100_000)})
	}
	r.Stop()
	r.wantLives(1, 1)
	r.answer(outline)
}

func TestAServerEndsOnceItIsNotPermitted(t *testing.T) {
	r := scripted(t, files{"a.x": ""}, nil)
	r.answer(outline)
	r.awaitState(lsp.Running)

	r.unattended.Store(true)
	r.changes.Publish(notify.Status)
	r.wantRefusal(outline, fault.Unavailable, "unattended")
	r.awaitState(lsp.Blocked)
	r.awaitEnds(1)

	r.unattended.Store(false)
	r.answer(outline)
	r.choices.Store(&lsp.Choices{Custom: r.choices.Load().Custom})
	r.changes.Publish(notify.Settings)
	r.awaitEnds(2)
	r.wantLives(2, 2)
}

func TestANewSecretOrPackageRestartsTheServer(t *testing.T) {
	r := scripted(t, files{"a.x": ""}, nil)
	for _, name := range []string{"b.x", ".env", "node_modules/left/index.x", "node_modules/.cache/entry"} {
		r.answer(outline)
		r.write(files{name: ""})
	}
	r.answer(outline)
	r.wantLives(3, 2)
}
