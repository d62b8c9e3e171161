package cli

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

// results is what the reference promises of each command's JSON.
var results = map[string]string{
	"connect": "{code, prompt, tier, expires, listen_url, public_url}",
	"pair":    "{code, prompt, tier, expires, listen_url, public_url}",
	"grants":  "[{id, name, tier, created}]",
	"pending": "[{id, kind, status, title, agent, digest}]",
	"show":    "{id, kind, status, title, agent, digest, diff}",
	"approve": "{id, kind, status}",
	"deny":    "{id, kind, status, reason}",
	"undo":    "{id, kind, status}",
	"redo":    "{id, kind, status}",
	"changes": "{files, diff}",
	"seen":    "[{path, reads, last}]",
	"log":     "[{seq, time, type, actor, hash}]",
	"status":  "{version, state_dir, mcp_url, api_url, admin_url, stopped, grants, pending}",
	"token":   "{token}",
}

func membersOf(result string) []string { return regexp.MustCompile(`\w+`).FindAllString(result, -1) }

func TestEachCommandGivesWhatTheReferencePromises(t *testing.T) {
	h := hosttest.Start(t, nil)
	unchecked := len(results)
	check := func(words ...string) {
		t.Helper()
		unchecked--
		var stdout, stderr bytes.Buffer
		status := App{Stdout: &stdout, Stderr: &stderr}.Run(t.Context(), append([]string{"--json", "--state", h.StateDir}, words...))
		promised, printed := results[words[0]], stdout.String()
		if !strings.HasPrefix(promised, "[") {
			printed = "[" + printed + "]"
		}
		var got []map[string]any
		if err := json.Unmarshal([]byte(printed), &got); status != 0 || err != nil || len(got) == 0 {
			t.Fatalf("%s: got status %d and %s%s, want %s", words, status, &stdout, &stderr, promised)
		}
		for _, member := range membersOf(promised) {
			if value := got[0][member]; value == nil || value == "" {
				t.Errorf("%s: got %v, want it to have %s", words, got[0], member)
			}
		}
	}
	check("connect", "--tier", "code", "--via", "external", "--confirm")
	check("pair", "--tier", "ask")
	agent := h.Pair("code")
	propose := func(path string) string {
		return agent.Call("write_file", hosttest.Args{"path": path, "content": "text\n", "wait": 0}).ID
	}
	wanted, unwanted := propose("a.txt"), propose("b.txt")
	check("grants")
	check("pending")
	check("show", wanted)
	check("approve", wanted)
	check("deny", unwanted, "--reason", "no")
	check("undo", wanted)
	check("redo", wanted)
	check("changes")
	agent.Call("read_files", hosttest.Args{"files": []string{"a.txt"}})
	check("seen")
	check("log")
	check("status")
	check("token", "mcp")
	if unchecked != 0 {
		t.Errorf("%d of the promised results are not checked here", unchecked)
	}
}
