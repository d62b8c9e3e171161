package client_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"arenabridge/internal/agent/pairing/client"
)

func TestTheSourceSurvivesAnyDownload(t *testing.T) {
	if i := bytes.IndexFunc(client.Source, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' }); i >= 0 {
		t.Errorf("client.py has %q at byte %d, and must be ASCII with LF endings", client.Source[i], i)
	}
	if size := len(client.Source); size > 24<<10 {
		t.Errorf("client.py has grown to %d bytes, and an agent should be able to read it first", size)
	}
}

func TestCommandsBecomeToolCalls(t *testing.T) {
	agent := newShell(t)
	bridge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			Params struct {
				Name      string
				Arguments map[string]any
			}
		}
		_ = json.NewDecoder(r.Body).Decode(&call)
		arguments, _ := json.Marshal(call.Params.Arguments)
		succeed(w, call.Params.Name+" "+string(arguments))
	}))
	defer bridge.Close()
	agent.pairedWith(bridge.URL).stdin = "\uFEFF{\"名\": 1}\r\n"

	for want, words := range map[string][]string{
		`bridge_health {}`:                       {"call", "bridge_health"},
		`x {"limit":"5"}`:                        {"call", "x", `{"limit": "5"}`},
		`工具 {"名":1}`:                             {"call", "工具", "-"},
		`list_directory {"depth":2,"path":"文档"}`: {"ls", "文档", "--depth", "2"},

		`find_files {"glob":"*.go","include_ignored":true}`:               {"find", "*.go", "--include-ignored"},
		`search_files {"path":"src","pattern":"-x","regex":true}`:         {"search", "--regex", "--", "-x", "src"},
		`apply_patch {"patch":"{\"名\": 1}\r\n","summary":"Mend"}`:         {"patch", "--summary", "Mend"},
		`apply_patch {"patch_id":"p"}`:                                    {"patch", "--patch-id", "p"},
		`run_command {"command":"ls -l | wc","timeout_seconds":60}`:       {"run", "ls -l | wc", "--timeout", "60"},
		`run_command {"command":"cat 'a b'"}`:                             {"run", "cat", "a b"},
		`run_command {"command":"ls -la","cwd":"a"}`:                      {"run", "--cwd", "a", "--", "ls", "-la"},
		`git {"action":"blame","path":"a"}`:                               {"git", "blame", "a"},
		`git {"action":"diff","path":"a","staged":true}`:                  {"git", "diff", "--staged", "--", "a"},
		`git {"action":"log","limit":3,"path":"a","ref":"x..y"}`:          {"git", "log", "--limit", "3", "x..y", "--", "a"},
		`git {"action":"commit","message":"修复","paths":["a","b"]}`:        {"git", "commit", "-m", "修复", "a", "b"},
		`read_files {"files":[{"as_image":true,"pages":"2","path":"a"}]}`: {"read", "a", "--pages", "2", "--as-image"},
		`wait_for {"id":"p","wait":0}`:                                    {"wait", "p", "--wait", "0"},

		`read_files {"files":[{"path":"a:b"},{"path":"c","start_line":2},{"end_line":4,"path":"d","start_line":3}]}`: {"read", "a:b", "c:2", "d:3-4"},
	} {
		agent.expect(0, want+"\n", words...)
	}
}

func TestWrongUsageFailsWithAHint(t *testing.T) {
	agent := newShell(t)
	for _, line := range []string{
		"", "dance", "read", "ls --depth deep", "search -x",
		"run ls -la", "run du -h", "run npm test --timeout 60",
	} {
		agent.expect(1, "run 'ls -la'", strings.Fields(line)...)
	}
	agent.expect(0, "--cwd", "run", "-h")
}

func TestMistakesAreExplained(t *testing.T) {
	agent := newShell(t)
	agent.expect(1, "Not paired yet", "ls")
	agent.expect(1, "not an address", "pair", "file:///etc/passwd", "CODE")
	agent.expect(1, "not JSON", "call", "x", "{path: 1}")
	agent.expect(1, "must be a JSON object", "call", "x", "[]")
	agent.stdin = "\xb5\xc4"
	agent.expect(1, "not UTF-8", "patch")
	agent.write(".arenabridge-client/grant.json", []byte("{"))
	agent.expect(1, "Not paired yet", "tools")
	agent.env = append(agent.env, "HOME=missing", "USERPROFILE=missing")
	agent.expect(1, "Set HOME", "pair", "http://127.0.0.1:1", "CODE")
}
