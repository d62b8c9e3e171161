//go:build bench && linux

package bench

import (
	"encoding/json"

	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

type args = hosttest.Args

// A server is the real program under `serve`, and its operator.
type server struct {
	process
	ready time.Duration // from its start to its first line

	b       *testing.B
	command *exec.Cmd
	urls    host.URLs
	token   string
}

func serve(b *testing.B, state, workspace string, adjust ...func(*exec.Cmd)) *server {
	b.Helper()
	s := &server{b: b, command: exec.Command(*program, "--json", "--state", state, "serve", "--workspace", workspace,
		"--api-port", "0", "--mcp-port", "0", "--admin-port", "0")}
	s.command.Stderr = os.Stderr
	for _, change := range adjust {
		change(s.command)
	}
	out, err := s.command.StdoutPipe()
	hosttest.Check(b, err)
	start := time.Now()
	hosttest.Check(b, s.command.Start())
	b.Cleanup(s.close)
	hosttest.Check(b, json.NewDecoder(out).Decode(&s.urls))
	s.ready, s.process = time.Since(start), process(s.command.Process.Pid)

	token, err := os.ReadFile(filepath.Join(state, string(access.TokenAdmin)+".token"))
	hosttest.Check(b, err)
	s.token = strings.TrimSpace(string(token))
	return s
}

func (s *server) close() {
	if s.command.Process.Signal(syscall.SIGTERM) == nil {
		hosttest.Check(s.b, s.command.Wait())
	}
}

// operate calls one of the operator's methods, as the console does.
func operate[T any](s *server, method string, argument any) (result T) {
	s.b.Helper()
	if argument == nil {
		argument = args{}
	}
	reply := hosttest.Post(s.b, s.urls.Admin+"/admin/v1/call/"+method, argument, map[string]string{"Authorization": "Bearer " + s.token})
	if reply.Status != http.StatusOK {
		s.b.Fatalf("%s: %s", method, reply.Body)
	}
	hosttest.Check(s.b, json.Unmarshal([]byte(reply.Body), &result))
	return result
}

func (s *server) local() *hosttest.Agent {
	local := operate[operator.LocalMCP](s, "LocalMCP", nil)
	return hosttest.NewAgent(s.b, local.URL, local.Token)
}

// connect opens the remote listener with no tunnel, and returns its address.
func (s *server) connect() string {
	return operate[operator.Invitation](s, "Connect", args{"tier": "ask", "confirm": true, "via": "external"}).ListenURL
}

// pair returns a new remote agent, whose commands and patches need no approval.
func (s *server) pair() *hosttest.Agent {
	agent := s.pairIn("open")
	operate[any](s, "UnattendedOn", args{"confirm": true})
	return agent
}

// pairIn returns a new remote agent at the exec tier, in a command mode.
func (s *server) pairIn(mode string) *hosttest.Agent {
	invitation := operate[operator.Invitation](s, "Pair", args{"tier": "exec", "commands": mode})
	verifier, challenge := hosttest.PKCE()
	id := hosttest.Post(s.b, invitation.ListenURL+"/pair/request", args{"code": invitation.Code, "name": challenge, "challenge": challenge}, nil).Field("pair_id")
	operate[any](s, "Approve", args{"id": id})
	token := hosttest.Post(s.b, invitation.ListenURL+"/pair/claim", args{"pair_id": id, "verifier": verifier}, nil).Field("token")
	agent := hosttest.NewAgent(s.b, invitation.ConnectorURL, token)
	for _, grant := range operate[[]operator.Grant](s, "Grants", nil) {
		if grant.Name == challenge {
			agent.GrantID = grant.ID
		}
	}
	return agent
}

// succeed makes a call that must not fail. It may be used from any goroutine.
func succeed(b *testing.B, agent *hosttest.Agent, tool string, arguments args) hosttest.Result {
	b.Helper()
	result := agent.Call(tool, arguments)
	if result.IsError {
		b.Errorf("%s: %.300s", tool, result.Text)
	}
	return result
}

func reading(paths ...string) args {
	var files []args
	for _, path := range paths {
		files = append(files, args{"path": path})
	}
	return args{"files": files}
}

// goSource returns a new workspace that holds copies of Go's source tree.
func goSource(b *testing.B, copies int) string {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	hosttest.Check(b, err)
	dir, source := b.TempDir(), os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	for i := range copies {
		hosttest.Check(b, os.CopyFS(filepath.Join(dir, strconv.Itoa(i)), source))
	}
	syscall.Sync() // or the writing would go on behind the measurements
	return dir
}
