package tools_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

func TestASubfoldersInstructionsArePointedOutOnce(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{"AGENTS.md": "", "web/AGENTS.md": "", "web/src/CLAUDE.md": "", "web/src/a.js": "", "api/CLAUDE.md": "", "cli/AGENTS.md": ""})
	agent := h.Pair("code")
	for _, step := range []struct {
		tool string
		args hosttest.Args
		want string
	}{
		{"read_files", hosttest.Args{"files": []string{"web/src/a.js"}}, "web/src/CLAUDE.md and web/AGENTS.md"},
		{"read_files", hosttest.Args{"files": []string{"web/src/a.js"}}, ""},
		{"write_file", hosttest.Args{"path": "api/new/b.go", "content": "b", "wait": 0}, "api/CLAUDE.md"},
		{"read_files", hosttest.Args{"files": []string{"cli/AGENTS.md"}}, ""},
	} {
		_, got, _ := strings.Cut(agent.Call(step.tool, step.args).Text, "of its own. Read ")
		if got, _, _ = strings.Cut(got, " before"); got != step.want {
			t.Errorf("%v: got %q, want %q", step.args, got, step.want)
		}
	}
}

func TestNumberedLinesStillFitAnAnswer(t *testing.T) {
	agent := hosttest.Start(t, hosttest.Files{"a": strings.Repeat("x\n", 100_000)}).Pair("ask")
	got := agent.Call("read_files", hosttest.Args{"files": []hosttest.Args{{"path": "a", "start_line": 9}}, "line_numbers": true}).Text
	if !strings.Contains(got, "<==\n9\tx\n10\tx\n") || len(got) > 64<<10 || !strings.Contains(got, "Go on with start_line") {
		t.Errorf("got %d bytes that begin %.60q, want one numbered page", len(got), got)
	}
}

func TestBytesAreWrittenExactlyShownHonestlyAndUndone(t *testing.T) {
	const old, fresh = "\x89PNG\r\n\x1a\n\x00old", "\x89PNG\r\n\x1a\n\x00new\n"
	h := hosttest.Start(t, hosttest.Files{"logo.png": old, "dos.txt": "\uFEFFa\r\n"})
	agent := h.Pair("code")
	put := func(path, content string) operator.Action {
		t.Helper()
		asked := agent.Call("write_file", hosttest.Args{"path": path, "content": base64.StdEncoding.EncodeToString([]byte(content)) + "\n", "encoding": "base64", "wait": 0})
		if asked.Status != action.Pending {
			t.Fatalf("%s: got %+v, want a pending patch", path, asked)
		}
		shown := h.Show(asked.ID)
		if h.Approve(asked.ID); h.Tree()[path] != content {
			t.Errorf("%s: got %q, want %q", path, h.Tree()[path], content)
		}
		return shown
	}
	put("dos.txt", "a\nb\n")
	if got := put("run.sh", "#!/bin/sh\nrm -r x\n\x00\xff").Diff; !strings.Contains(got, "+rm -r x") {
		t.Errorf("got %q, want the script's lines", got)
	}
	logo := put("logo.png", fresh)
	if got := logo.Diffs[0]; got.Pictures == nil || !strings.HasPrefix(got.Pictures.Before, "data:image/png;") || got.Pictures.After == got.Pictures.Before || got.Hunks != nil {
		t.Errorf("got %+v, want two pictures and no lines", got)
	}
	if _, err := h.Operator.Undo(logo.ID); err != nil || h.Tree()["logo.png"] != old {
		t.Errorf("after undo: got %q and %v, want %q", h.Tree()["logo.png"], err, old)
	}
	if got := agent.Call("write_file", hosttest.Args{"path": "a", "content": "not base64!", "encoding": "base64"}); !strings.Contains(got.Text, "not base64") {
		t.Errorf("got %q, want a refusal", got.Text)
	}
}

func TestANameThatIsNotUTF8CanBeReadEditedAndViewed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux keeps a name that is not Unicode")
	}
	const name = "\xc3\xfb\xd7\xd6.txt"
	h := hosttest.Start(t, hosttest.Files{name: "old\n"})
	agent := h.Pair("code")
	listed, _, _ := strings.Cut(agent.Call("find_files", hosttest.Args{"glob": "*.txt"}).Text, "\n")
	if got := agent.Call("read_files", hosttest.Args{"files": []hosttest.Args{{"path": listed}}}).Text; !strings.Contains(got, listed+" (lines 1-1) <==\nold") {
		t.Errorf("got %q, want the file under the name %s", got, listed)
	}
	asked := agent.Call("edit_files", hosttest.Args{"edits": []hosttest.Args{{"path": listed, "old_string": "old", "new_string": "new"}}, "wait": 0})
	if asked.Status != action.Pending {
		t.Fatalf("got %+v, want a pending patch", asked)
	}
	if got := h.Approve(asked.ID); got.Status != action.Done {
		t.Fatalf("got %+v, want it written", got.Error)
	}
	entries, err := h.Operator.ListFolder(".")
	hosttest.Check(t, err)
	if got, err := h.Operator.ViewFile(operator.FileRequest{Path: entries[0].Path}); err != nil || got.Text != "new\n" {
		t.Errorf("got %+v and %v, want the new text", got, err)
	}
	_, err = h.Operator.Undo(asked.ID)
	if got, _ := os.ReadFile(filepath.Join(h.Dir, name)); err != nil || string(got) != "old\n" {
		t.Errorf("after undo: got %q and %v, want the old text", got, err)
	}
}
