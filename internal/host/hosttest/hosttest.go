// Package hosttest starts a whole real ArenaBridge inside a test: its ledger,
// listeners and workspace, with an operator and agents that speak HTTP.
package hosttest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/agent/tunnel/edgetest"
	"arenabridge/internal/command/shell/sandbox"
	"arenabridge/internal/host"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/operator"
	"arenabridge/internal/operator/admin"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/proc/proctest"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/workspace/document"
)

// Main is the TestMain of a package that starts hosts. The test binary must be
// able to play our helper processes.
func Main(m *testing.M) {
	edgetest.RunIfChild()
	if len(os.Args) > 2 && os.Args[1] == sandbox.RelayArg {
		log.Fatal(sandbox.RunRelay(os.Args[2]))
	}
	if len(os.Args) > 1 && os.Args[1] == document.ChildArg { // else the child would run the tests again
		log.Fatal("a test that reads documents needs a TestMain that calls convert.RunChild")
	}
	proctest.Main(m)
}

// WorkspaceName is that of the workspace, which stands beside the state folder.
const WorkspaceName = "my 项目"

// Files maps slash-separated paths to their content.
type Files map[string]string

// A Host is a running host with a workspace open.
type Host struct {
	*host.Host
	Operator *operator.Operator // at the window's door
	Dir      string             // the workspace

	t testing.TB
}

// Start serves a new workspace holding files, until the test ends.
func Start(t testing.TB, files Files, adjust ...func(*host.Options)) *Host {
	t.Helper()
	scratch := t.TempDir()
	h := &Host{Dir: filepath.Join(scratch, WorkspaceName), t: t}
	Check(t, os.Mkdir(h.Dir, 0o755))
	for name, content := range files {
		h.Write(name, content)
	}
	options := Options(filepath.Join(scratch, "state"))
	for _, change := range adjust {
		change(&options)
	}
	h.start(options)
	return h
}

// Options returns options that take free ports, and can't reach Cloudflare.
func Options(stateDir string) host.Options {
	console := fstest.MapFS{"index.html": {Data: []byte("<!doctype html>")}}
	return host.Options{
		Version: "test", StateDir: stateDir, APIPort: new(0), MCPPort: new(0), AdminPort: new(0),
		Edge:  tunnel.Edge{Scheme: "http"},
		Admin: func(h *host.Host) http.Handler { return admin.New(h, console) },
	}
}

func (h *Host) start(options host.Options) {
	h.t.Helper()
	started, err := host.Start(options)
	Check(h.t, err)
	h.t.Cleanup(started.Close)
	h.Host, h.Operator = started, operator.New(started, ledger.DoorWindow)
	Check(h.t, h.Operator.OpenWorkspace(h.Dir))
}

// Restart closes the host, and starts another on the same state and workspace.
func (h *Host) Restart() {
	h.t.Helper()
	h.Close()
	h.start(h.Options)
}

// UsePlainShell has commands run in sh, or on Windows in cmd: Wine's PowerShell is a stub that runs nothing.
func (h *Host) UsePlainShell() {
	h.t.Helper()
	h.ChangeSettings(func(s *settings.Settings) {
		if s.Shell = "sh"; runtime.GOOS == "windows" {
			s.Shell = "cmd"
		}
	})
}

// ChangeSettings saves a change of the settings, as a form in the window would.
func (h *Host) ChangeSettings(change func(*settings.Settings)) {
	h.t.Helper()
	edit := operator.SettingsEdit{From: h.Settings.Get(), To: h.Settings.Get()}
	change(&edit.To)
	_, err := h.Operator.EditSettings(edit)
	Check(h.t, err)
}

// Check ends the test if err is not nil.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write puts a file in the workspace, as a person would.
func (h *Host) Write(name, content string) {
	h.t.Helper()
	path := filepath.Join(h.Dir, filepath.FromSlash(name))
	Check(h.t, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(h.t, os.WriteFile(path, []byte(content), 0o644))
}

// Tree returns every regular file in the workspace.
func (h *Host) Tree() Files {
	h.t.Helper()
	files, root := Files{}, os.DirFS(h.Dir)
	Check(h.t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	}))
	return files
}

// Events returns the ledger's events whose type begins with prefix.
func (h *Host) Events(prefix ledger.Type) []ledger.Event {
	h.t.Helper()
	events, err := h.Ledger.Events(ledger.Query{Type: string(prefix)})
	Check(h.t, err)
	return events
}

// Approve approves an action, and returns it as it is afterwards.
func (h *Host) Approve(id string) operator.Action {
	h.t.Helper()
	approved, err := h.Operator.Approve(operator.ApproveRequest{ID: id})
	Check(h.t, err)
	return approved
}

// Show returns an action.
func (h *Host) Show(id string) operator.Action {
	h.t.Helper()
	shown, err := h.Operator.Show(id)
	Check(h.t, err)
	return shown
}

// Invite issues a pairing code, opening the remote listener with no tunnel if it is not open.
func (h *Host) Invite(terms operator.PairRequest) operator.Invitation {
	h.t.Helper()
	status, err := h.Operator.Status()
	Check(h.t, err)
	var invitation operator.Invitation
	if status.Connection.State == bridge.Off {
		invitation, err = h.Operator.Connect(operator.ConnectRequest{PairRequest: terms, Confirm: true, Via: "external"})
	} else {
		invitation, err = h.Operator.Pair(terms)
	}
	Check(h.t, err)
	return invitation
}

// PKCE returns a new verifier and its challenge.
func PKCE() (verifier, challenge string) {
	verifier = rand.Text() + rand.Text()
	digest := sha256.Sum256([]byte(verifier))
	return verifier, base64.RawURLEncoding.EncodeToString(digest[:])
}

// Pair returns a remote agent of the given tier, whose pairing was approved.
func (h *Host) Pair(tier string) *Agent {
	h.t.Helper()
	return h.PairOn(operator.PairRequest{Tier: tier})
}

// PairOn is Pair with all of a code's terms.
func (h *Host) PairOn(terms operator.PairRequest) *Agent {
	h.t.Helper()
	invitation := h.Invite(terms)
	verifier, challenge := PKCE()
	asked := Post(h.t, invitation.PublicURL+"/pair/request", Args{"code": invitation.Code, "name": "tester", "challenge": challenge}, nil)
	h.Approve(asked.Field("pair_id"))
	claimed := Post(h.t, invitation.PublicURL+"/pair/claim", Args{"pair_id": asked.Field("pair_id"), "verifier": verifier}, nil)
	grants, err := h.Operator.Grants()
	Check(h.t, err)
	return &Agent{URL: invitation.ConnectorURL, Token: claimed.Field("token"), GrantID: grants[len(grants)-1].ID, t: h.t}
}

// Local returns a client of the mcp listener.
func (h *Host) Local() *Agent {
	h.t.Helper()
	local, err := h.Operator.LocalMCP()
	Check(h.t, err)
	return NewAgent(h.t, local.URL, local.Token)
}
