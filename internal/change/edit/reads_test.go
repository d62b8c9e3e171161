package edit_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

func TestAWholeFileFormOverUnseenBytesWaitsForAPerson(t *testing.T) {
	envelope := func(sections string) args { return args{"patch": "*** Begin Patch\n" + sections + "*** End Patch\n"} }
	add, remove, write := envelope("*** Add File: a\n+new\n"), envelope("*** Delete File: a\n"), args{"path": "a", "content": "new\n"}
	const waits, lands = action.Pending, action.Done
	for name, c := range map[string]struct {
		past    []string
		request args
		want    action.Status
	}{
		"add, after a hand edit":         {[]string{"read", "hand"}, add, waits},
		"add, unread":                    {nil, add, waits},
		"add, read":                      {[]string{"read"}, add, lands},
		"from /dev/null":                 {[]string{"read", "hand"}, args{"patch": "--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+new\n"}, waits},
		"move onto it":                   {[]string{"read", "hand"}, envelope("*** Update File: b\n*** Move to: a\n"), waits},
		"move it":                        {[]string{"read", "hand"}, envelope("*** Update File: a\n*** Move to: c\n"), lands},
		"move it, and add over it":       {[]string{"read", "hand"}, envelope("*** Update File: a\n*** Move to: c\n*** Add File: c\n+new\n"), waits},
		"move it read, and add over it":  {[]string{"read"}, envelope("*** Update File: a\n*** Move to: c\n*** Add File: c\n+new\n"), lands},
		"delete, after a hand edit":      {[]string{"read", "hand"}, remove, waits},
		"delete, after its own edit":     {[]string{"read", "hand", "edit"}, remove, waits},
		"delete, partly read again":      {[]string{"read", "hand", "head"}, remove, waits},
		"delete, unread and being used":  {[]string{"hand"}, remove, waits},
		"delete, unread and old":         {nil, remove, lands},
		"delete, read":                   {[]string{"hand", "read"}, remove, lands},
		"delete, edited unread":          {[]string{"hand", "edit"}, remove, waits},
		"delete, every line quoted":      {[]string{"hand"}, args{"patch": "--- a/a\n+++ /dev/null\n@@ -1,4 +0,0 @@\n-1\n-2\n-3\n-mine\n"}, lands},
		"write, unread and old":          {nil, write, waits},
		"write, unread and binary":       {nil, args{"path": "binary", "content": "new\n"}, waits},
		"from /dev/null, unread":         {nil, args{"patch": "--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+new\n"}, waits},
		"write, unread, over both edits": {[]string{"hand", "edit"}, write, waits},
		"write, both edits read":         {[]string{"hand", "edit", "read"}, write, lands},
		"write, partly read again":       {[]string{"read", "hand", "head"}, write, waits},
		"write, read again in parts":     {[]string{"read", "hand", "tail", "head"}, write, lands},
		"write, after its own edit":      {[]string{"read", "edit"}, write, lands},
	} {
		t.Run(name, func(t *testing.T) {
			h := hosttest.Start(t, files{"a": "1\n2\n3\n", "b": "b\n", "binary": "\x00\x01"})
			agent := h.Local()
			agent.Call("list_directory", nil)
			unattended(t, h)
			for _, event := range c.past {
				switch lines := map[string][2]int{"read": {1, 0}, "head": {1, 2}, "tail": {3, 4}}[event]; event {
				case "hand":
					h.Write("a", "1\n2\n3\nmine\n")
					hosttest.Check(t, os.Chtimes(filepath.Join(h.Dir, "a"), time.Time{}, time.Now().Add(time.Second))) // a disk's clock is coarse
				case "edit":
					agent.Outcome(replace(agent, "a", "1", "one").ID)
				default:
					agent.Call("read_files", args{"files": []args{{"path": "a", "start_line": lines[0], "end_line": lines[1]}}})
				}
			}
			tool := "write_file"
			if c.request["patch"] != nil {
				tool = "apply_patch"
			}
			c.request["wait"] = 0
			got := agent.Call(tool, c.request)
			if got.Status == action.Running {
				got = agent.Outcome(got.ID)
			}
			if got.Status != c.want || c.want == waits && h.Show(got.ID).Warnings[0].Code != "unseen" {
				t.Errorf("got %+v, want %s", got, c.want)
			}
		})
	}
}

func TestAFileThatAnAgentsCommandMadeIsItsOwnButNotOneThatItMoved(t *testing.T) {
	h := hosttest.Start(t, files{"old": "a person's\n"})
	h.UsePlainShell()
	agent := h.PairOn(operator.PairRequest{Tier: "exec", Commands: "open"})
	unattended(t, h)
	move := "mv"
	if runtime.GOOS == "windows" {
		move = "move"
	}
	for _, command := range []string{"echo x>made", move + " old moved"} {
		agent.Outcome(agent.Call("run_command", args{"command": command}).ID)
	}
	for path, want := range map[string]action.Status{"made": action.Done, "moved": action.Pending} {
		if got := agent.Call("write_file", args{"path": path, "content": "new\n", "wait": map[action.Status]int{action.Done: 25}[want]}); got.Status != want {
			t.Errorf("%s: got %s, want %s", path, got.Status, want)
		}
	}
}

func TestWhatASensitiveLinkLeadsToIsSensitiveUnderItsOwnName(t *testing.T) {
	h := hosttest.Start(t, files{"docs/rules.md": "a\n", "docs/other.md": "a\n", "pkg/code": ""})
	link := filepath.Join(h.Dir, "pkg", "AGENTS.md")
	_ = os.Symlink(filepath.Join("..", "docs", "rules.md"), link)
	if _, err := os.Readlink(link); err != nil {
		t.Skip("links can't be made here")
	}
	agent := h.Pair("code")
	unattended(t, h)
	if got := replace(agent, "docs/rules.md", "a", "b"); got.Status != action.Pending || !h.Show(got.ID).Patch.Sensitive {
		t.Errorf("got %+v, want it waiting and marked sensitive", got)
	}
	if got := agent.Outcome(replace(agent, "docs/other.md", "a", "b").ID); got.Status != action.Done {
		t.Errorf("got %+v, want another file's patch done", got)
	}
}
