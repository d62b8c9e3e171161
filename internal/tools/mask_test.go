package tools_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/workspace/mask/masktest"
)

// A tool fails here until it has a call that would show a secret, were it not for the mask.
func TestNoToolCanSkipTheMask(t *testing.T) {
	d := masktest.New(1)
	token, password := d.Token(), d.Password()
	key, keyLines := d.PrivateKey()
	config := "debug = 1\npassword = '" + password + "'\ntoken = '" + token + "'\n" + key
	h := hosttest.Start(t, files{
		"config.py": config, token + ".txt": "",
		"skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Uses " + token + "\n---\n" + config,
	})
	h.UsePlainShell()
	hosttest.Check(t, h.UpdateSettings(ledger.ByBridge, "skills", func(s *settings.Settings) error {
		s.Skills.Mounts = []string{filepath.Join(h.Dir, "skills")}
		return nil
	}))
	agent := h.PairOn(operator.PairRequest{Tier: "exec", Commands: "open"})
	b, err := h.Bridge()
	hosttest.Check(t, err)
	grant, err := b.Registry.Grant(agent.GrantID)
	hosttest.Check(t, err)
	show := "cat config.py"
	if runtime.GOOS == "windows" {
		show = "type config.py"
	}
	ran := agent.Call("run_command", args{"command": show}).ID
	calls := map[string]args{
		"bridge_health":  nil,
		"list_directory": nil,
		"find_files":     {"glob": "*.txt"},
		"search_files":   {"pattern": "debug", "context": 20},
		"read_files":     {"files": []string{"config.py"}},
		"edit_files":     {"edits": args{"path": "config.py", "old_string": "password = '?'\ntoken", "new_string": ""}},
		"write_file":     {"path": "config.py", "content": "", "preview": true},
		"apply_patch":    {"patch": "*** Begin Patch\n*** Delete File: config.py\n*** End Patch", "preview": true},
		"run_command":    {"command": show},
		"wait_for":       {"id": ran, "offset": 0},
		"list_skills":    nil,
		"read_skill":     {"name": "deploy"},
		// These quote what they were given. Their packages test what they bring from elsewhere.
		"lsp":             {"action": "symbols", "path": token + ".py"},
		"git":             {"action": token},
		"send_input":      {"id": token, "text": "x"},
		"cancel_action":   {"id": token},
		"finish_task":     {"id": token, "result": "x"},
		"next_task":       {token: 1},
		"report_progress": {token: 1},
	}
	for _, tool := range agent.Tools() {
		arguments, listed := calls[tool]
		if !listed {
			t.Errorf("%s has no call here", tool)
			continue
		}
		got := agent.Call(tool, arguments)
		if piece := masktest.Leaked(got.Text, append(keyLines, token, password)...); piece != "" || got.Masked == nil || *got.Masked == 0 {
			t.Errorf("%s: got %q, want masks and no secret (it has %q)", tool, got.Text, piece)
		}
		// Whatever is added to its answer passes the mask too.
		b.Gate.Tell(grant, "see "+token)
		if got := agent.Call(tool, arguments).Text; !strings.Contains(got, "see [secret:") {
			t.Errorf("%s: got %q, want a masked notice", tool, got)
		}
	}
}

func startShell(t *testing.T, project files) (*hosttest.Host, *hosttest.Agent) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("these commands are written for a POSIX shell")
	}
	h := hosttest.Start(t, project)
	h.UsePlainShell()
	return h, h.PairOn(operator.PairRequest{Tier: "exec", Commands: "open"})
}

// awaitOutput reads a running command until it has said something, and returns all that it said.
func awaitOutput(t *testing.T, agent *hosttest.Agent, id, want string) (said string) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(said, want); {
		if time.Now().After(deadline) {
			t.Fatalf("got %q, want %q", said, want)
		}
		said += agent.Call("wait_for", args{"id": id, "wait": 0.05}).Text
	}
	return said
}

func TestASecretThatIsPrintedInTwoHalvesIsHidden(t *testing.T) {
	d := masktest.New(1)
	token, phrase := d.Token(), "correct-horse-"+d.Of("abcdef", 8)
	h, agent := startShell(t, files{".env": "DB_PASSWORD=" + phrase + "\n"})
	for i, value := range []string{token, phrase, token} {
		h.Write("first", "with "+value[:18])
		h.Write("second", value[18:]+" done\n")
		gate := filepath.Join(t.TempDir(), "go")
		first := agent.Call("run_command", args{"command": "cat first; until [ -e " + gate + " ]; do sleep 0.02; done; cat second", "wait": 0, "terminal": i == 2})
		said := first.Text
		if !strings.Contains(said, "held back") {
			said += awaitOutput(t, agent, first.ID, "held back")
		}
		hosttest.Check(t, os.WriteFile(gate, nil, 0o600))
		if said += agent.Outcome(first.ID).Text; masktest.Leaked(said, value) != "" || !strings.Contains(said, "] done") {
			t.Errorf("got %q, want a mask and then done", said)
		}
	}
}

func TestASecretThatACutWouldSplitIsHidden(t *testing.T) {
	token := masktest.New(1).Token()
	filler := func(n int) string { return strings.Repeat("\n", n) }
	_, agent := startShell(t, files{"out": filler(32<<10-20) + token + filler(300<<10) + token + filler(32<<10-20)})
	if got := agent.Call("run_command", args{"command": "cat out"}); masktest.Leaked(got.Text, token) != "" || len(masktest.Mask.FindAllString(got.Text, -1)) != 2 {
		t.Errorf("got %q, want a mask on each side of the cut", strings.Fields(got.Text))
	}
}

func TestNoEncodingDisguisesASecretInOutput(t *testing.T) {
	token := masktest.New(1).Token()
	_, agent := startShell(t, files{"out": "令" + token + " \n"})
	for _, name := range []string{"utf-16le", "utf-16be", "gbk"} {
		set, err := charset.Named(name)
		hosttest.Check(t, err)
		plain := agent.Call("run_command", args{"command": "cat out"}).ID
		for _, got := range []hosttest.Result{
			agent.Call("run_command", args{"command": "cat out", "encoding": name}), agent.Call("wait_for", args{"id": plain, "encoding": name}),
		} {
			printed, _ := encoding.ReplaceUnsupported(set.NewEncoder()).String(got.Text)
			if masktest.Leaked(printed, token) != "" {
				t.Errorf("in %s: got %q, want no part of the token", name, printed)
			}
		}
	}
}

func TestASecretFileThatACommandMakesIsKnownAtOnce(t *testing.T) {
	password := masktest.New(1).Password()
	_, agent := startShell(t, files{"a": password[:5], "b": password[5:]})
	if got := agent.Call("run_command", args{"command": "mkdir api; echo X=$(cat a b) > api/.env; cat a b"}); masktest.Leaked(got.Text, password) != "" || *got.Masked != 1 {
		t.Errorf("got %q, want a mask", got.Text)
	}
}

func TestOurRecordsKeepNoSecret(t *testing.T) {
	d := masktest.New(1)
	token, typed, pin := d.Token(), d.Of("abcdefghijklmnopqrstuvwxyz", 16), "%&*7"
	key, keyLines := d.PrivateKey()
	h, open := startShell(t, files{"key.txt": key})
	asking := h.PairOn(operator.PairRequest{Tier: "exec", Commands: "approve"})
	id := asking.Call("run_command", args{"command": "cat key.txt; echo " + token, "wait": 0}).ID
	if got := h.Show(id).Title; !strings.Contains(got, token) {
		t.Errorf("the reviewer sees %q, want the whole command", got)
	}
	h.Approve(id)
	asking.Outcome(id)
	open.Call("search_files", args{"pattern": open.Token})
	open.Call("report_progress", args{"message": "trying " + token})
	open.Call("write_file", args{"path": "new.txt", "content": token + "\n" + key, "preview": true, "summary": token})
	id = open.Call("run_command", args{"command": "stty -echo; echo ready; read a; read b; echo got ${#a} ${#b}", "terminal": true, "wait": 0}).ID
	open.Call("wait_for", args{"id": id, "offset": 0})
	for _, text := range []string{typed, pin} {
		open.Call("send_input", args{"id": id, "text": text + "\n", "wait": 0})
	}
	if open.Outcome(id); !strings.Contains(open.Call("wait_for", args{"id": id, "offset": 0}).Text, "got 16 4") {
		t.Error("the terminal did not get what was typed")
	}

	records, err := filepath.Glob(filepath.Join(h.StateDir, ledger.FileName+"*"))
	hosttest.Check(t, err)
	escapedPIN, _ := json.Marshal(pin + "\n")
	for _, name := range records {
		data, err := os.ReadFile(name)
		hosttest.Check(t, err)
		if piece := masktest.Leaked(string(data), append(keyLines, token, typed, open.Token[9:], pin+`\n`, string(escapedPIN))...); piece != "" {
			t.Errorf("%s holds %q", filepath.Base(name), piece)
		}
	}
}

func TestAnOldEventIsMaskedAsItIsRead(t *testing.T) {
	password := masktest.New(1).Password()
	h := hosttest.Start(t, nil)
	h.Pair("ask").Call("search_files", args{"pattern": password})
	h.Known.Add(password)
	if got := h.Events(ledger.ToolCalled)[0].Query; !masktest.Mask.MatchString(got) {
		t.Errorf("got %q, want a mask", got)
	}
}

func TestWhatIsPrunedLeavesTheFile(t *testing.T) {
	h, agent := startShell(t, files{"out": strings.Repeat("private prose\n", 1000)})
	agent.Call("run_command", args{"command": "cat out"})
	_, err := h.Ledger.DB.Exec("UPDATE blobs SET created_at = '2000'")
	hosttest.Check(t, err)
	hosttest.Check(t, h.Ledger.PruneBlobs(time.Hour, 0))
	for _, suffix := range []string{"", "-wal"} {
		data, err := os.ReadFile(filepath.Join(h.StateDir, ledger.FileName+suffix))
		hosttest.Check(t, err)
		if got := strings.Count(string(data), "private prose"); got != 0 {
			t.Errorf("ledger.db%s holds the output %d times, want 0", suffix, got)
		}
	}
}
