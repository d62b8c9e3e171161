//go:build bench && linux

package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/workspace/git/gittest"
)

// The bounds that the manual promises.
const (
	mostMegabytes = 400
	controlTime   = time.Second
)

// chat is what the tables call a request to the model gateway, which is no tool.
const chat = "chat/completions"

// A lab is a server on which every tool has something to work with: a git
// repository, a folder of skills, a language server, another MCP server and a model.
type lab struct {
	*server
	state, dir, skills string
	apiToken           string
	remote             string // the agents' address
}

func newLab(b *testing.B, budgetMegabytes int, adjust ...func(*exec.Cmd)) *lab {
	l := &lab{state: b.TempDir(), dir: b.TempDir(), skills: b.TempDir()}
	self, err := os.Executable()
	hosttest.Check(b, err)
	settings, err := json.Marshal(args{"retention": args{"megabytes": budgetMegabytes}, "sandbox_read_only": []string{filepath.Dir(self)}})
	hosttest.Check(b, err)
	gittest.Write(b, l.state, map[string]string{"settings.json": string(settings)})
	gittest.Run(b, l.dir, "init")
	gittest.Run(b, l.dir, "config", "user.name", "Benchmark")
	gittest.Run(b, l.dir, "config", "user.email", "benchmark@example.com")
	gittest.Run(b, l.dir, "config", "gc.auto", "0")
	gittest.Commit(b, l.dir, "Begin", map[string]string{"README.md": "A project.\n"})

	l.server = serve(b, l.state, l.dir, adjust...)
	tools, model := httptest.NewServer(http.HandlerFunc(serveTools)), httptest.NewServer(http.HandlerFunc(serveModel))
	b.Cleanup(func() { l.close(); tools.Close(); model.Close() })
	l.addSkill("notes")
	operate[any](l.server, "MountSkills", l.skills)
	operate[any](l.server, "SaveLanguageServer", args{"name": "names", "command": []string{self, languageServerArg}, "languages": args{".names": "names"}})
	operate[any](l.server, "EnableLanguageServer", "names")
	operate[any](l.server, "AddServer", args{"name": "other", "tier": "code", "url": tools.URL})
	operate[any](l.server, "AlwaysAllow", args{"server": "other", "tool": "say"})
	operate[any](l.server, "AddModel", args{"alias": "model", "model": "model", "base_url": model.URL + "/v1"})
	l.apiToken = operate[operator.Token](l.server, "Token", args{"kind": "api"}).Token
	l.remote = l.connect()
	return l
}

// write puts a file into the project, and returns its name.
func (l *lab) write(name, content string) string {
	gittest.Write(l.b, l.dir, map[string]string{name: content})
	return name
}

func (l *lab) addSkill(name string) {
	gittest.Write(l.b, l.skills, map[string]string{name + "/SKILL.md": fmt.Sprintf("---\nname: %s\ndescription: How to do it.\n---\nTake care.\n", name)})
}

// ask calls a tool, or the gateway.
func (l *lab) ask(agent *hosttest.Agent, tool string, arguments args) hosttest.Result {
	if tool != chat {
		return agent.Call(tool, arguments)
	}
	header := map[string]string{"Authorization": "Bearer " + l.apiToken, "Idempotency-Key": ledger.NewID("key")}
	reply := hosttest.Post(l.b, l.urls.API+"/v1/"+chat, arguments, header)
	end := strings.Clone(reply.Body[max(0, len(reply.Body)-500):])
	return hosttest.Result{HTTP: reply.Status, Text: end, IsError: reply.Status != http.StatusOK || strings.Contains(end, `{"error":`)}
}

// complete makes a call and sees its action to the end, unless the call said not to wait. The operator approves.
func (l *lab) complete(agent *hosttest.Agent, tool string, arguments args) hosttest.Result {
	if _, given := arguments["wait"]; given || arguments["preview"] == true {
		return l.ask(agent, tool, arguments)
	}
	if slices.Contains([]string{"edit_files", "write_file", "apply_patch", "git"}, tool) {
		arguments["wait"] = 0
	}
	got := l.ask(agent, tool, arguments)
	for ; got.Status.Waiting() || got.Status == action.Running; got = agent.Call("wait_for", args{"id": got.ID}) {
		if got.Status == action.Pending {
			operate[any](l.server, "Approve", args{"id": got.ID})
		}
	}
	return got
}

// requireEveryTool fails if the server offers a tool that is not among those used.
func requireEveryTool(b *testing.B, offered []string, used func(tool string) bool) {
	if len(offered) == 0 {
		b.Error("the server lists no tools")
	}
	for _, tool := range offered {
		if !used(tool) {
			b.Errorf("the tool %s is left out", tool)
		}
	}
}

// require is [row] for a bound, which fails the benchmark if it doesn't hold.
func require(b *testing.B, work, measured, target string, met bool) {
	b.Helper()
	if row(work, measured, target, met); !met {
		b.Errorf("%s: got %s, want %s", work, measured, target)
	}
}
