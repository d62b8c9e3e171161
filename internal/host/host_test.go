package host_test

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/settings"
)

type args = hosttest.Args

func TestMain(m *testing.M) { hosttest.Main(m) }

func propose(agent *hosttest.Agent) hosttest.Result {
	return agent.Call("write_file", args{"path": "a.txt", "content": "a", "wait": 0})
}

func TestEachListenerTakesOnlyItsOwnCredential(t *testing.T) {
	h := hosttest.Start(t, nil)
	remote := h.Pair("code")
	tokens := map[string]string{"api": h.APIToken.Token(), "mcp": h.Local().Token, "admin": h.AdminToken.Token(), "remote": remote.Token, "none": ""}
	urls := map[string]string{"api": h.URLs.API + "/v1/models", "mcp": h.URLs.MCP, "admin": h.URLs.Admin + "/admin/v1/status", "remote": remote.URL}
	for door, url := range urls {
		for kind, token := range tokens {
			header := map[string]string{"Authorization": "Bearer " + token}
			for _, path := range []string{"", "/no/such/route"} {
				if got := hosttest.Post(t, url+path, nil, header).Status; (got == 401) != (kind != door) {
					t.Errorf("%s%s answered %d to the %s token", door, path, got, kind)
				}
			}
			for name, foreign := range map[string]string{"Host": "elsewhere.example", "Origin": "https://elsewhere.example"} {
				if got := hosttest.Post(t, url, nil, map[string]string{"Authorization": "Bearer " + token, name: foreign}).Status; got != 403 {
					t.Errorf("%s answered %d to a foreign %s", door, got, name)
				}
			}
		}
	}
}

func TestOneHostHasAStateFolder(t *testing.T) {
	h := hosttest.Start(t, nil)
	if _, err := host.Start(h.Options); !errors.Is(err, host.ErrRunning) {
		t.Errorf("a second host: got %v", err)
	}
	if urls, token, err := host.Locate(h.StateDir); err != nil || urls != h.URLs || token != h.AdminToken.Token() {
		t.Errorf("located %+v, %v", urls, err)
	}
	listed, _ := os.ReadFile(filepath.Join(h.StateDir, "listeners.json"))
	h.Close()
	hosttest.Check(t, os.WriteFile(filepath.Join(h.StateDir, "listeners.json"), listed, 0o600)) // as a crash would leave it
	if _, _, err := host.Locate(h.StateDir); !errors.Is(err, host.ErrNotRunning) {
		t.Errorf("after its end: got %v", err)
	}
}

func TestADefaultPortGivesWayAndANamedOneDoesNot(t *testing.T) {
	if squatter, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(host.MCPPort)); err == nil { // else it is taken already
		defer squatter.Close()
	}
	h := hosttest.Start(t, nil, func(o *host.Options) { o.MCPPort = nil })
	if notices := h.Notices(); len(notices) != 1 || !strings.Contains(h.URLs.MCP, notices[0].Args["url"]) || h.Local().Call("bridge_health", nil).IsError {
		t.Errorf("at %s, with the notices %v", h.URLs.MCP, notices)
	}
	options := hosttest.Options(t.TempDir())
	options.MCPPort = new(host.MCPPort)
	if _, err := host.Start(options); err == nil || !strings.Contains(err.Error(), "--mcp-port") {
		t.Errorf("got %v", err)
	}
}

func TestSwitchingFoldersEndsTheOldBridgeOnlyIfTheNewOneOpens(t *testing.T) {
	h := hosttest.Start(t, nil)
	local, remote, other := h.Local(), h.Pair("code"), t.TempDir()
	id := propose(remote).ID
	if err := h.Operator.OpenWorkspace(filepath.Join(other, "missing")); fault.CodeOf(err) != fault.NotFound || h.Show(id).Status != action.Pending {
		t.Errorf("a missing folder: got %v", err)
	}
	hosttest.Check(t, h.Operator.OpenWorkspace(other))
	if got := local.Call("bridge_health", nil); got.HTTP != 401 {
		t.Errorf("the old workspace's token: %+v", got)
	}
	if _, err := remote.CallContext(t.Context(), "bridge_health", nil); err == nil {
		t.Error("the remote listener is still open")
	}
	hosttest.Check(t, h.Operator.OpenWorkspace(h.Dir))
	if local.Call("bridge_health", nil).IsError || h.Show(id).Status != action.Cancelled {
		t.Error("the workspace's token or history did not last")
	}
}

func TestTheLastFolderIsRestoredOrMissed(t *testing.T) {
	first := hosttest.Start(t, nil)
	first.Close()
	for _, exists := range []bool{true, false} {
		h, err := host.Start(first.Options)
		hosttest.Check(t, err)
		h.OpenInitial("")
		if _, err := h.Bridge(); (err == nil) != exists || (len(h.Notices()) == 0) != exists {
			t.Errorf("the folder exists: %t; got %v, with the notices %v", exists, err, h.Notices())
		}
		h.Close()
		hosttest.Check(t, os.RemoveAll(first.Dir))
	}
}

func TestNoFolderIsServedOnBrokenSettings(t *testing.T) {
	state := t.TempDir()
	path := filepath.Join(state, settings.FileName)
	hosttest.Check(t, os.WriteFile(path, []byte("{\n\"protected\": {\"secret\": [\"[\"]}}"), 0o600))
	h, err := host.Start(hosttest.Options(state))
	hosttest.Check(t, err)
	dir := t.TempDir()
	defer h.Close()
	if err := h.OpenWorkspace(dir, ledger.ByBridge); err == nil || !strings.Contains(err.Error(), "line 2") || len(h.Notices()) != 1 {
		t.Errorf("got %v", err)
	}
	hosttest.Check(t, os.WriteFile(path, []byte("{}"), 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for topics := range h.Changes.Watch(ctx) {
		if slices.Contains(topics, notify.Settings) {
			return
		}
		if err := h.OpenWorkspace(dir, ledger.ByBridge); err != nil || len(h.Notices()) != 0 {
			t.Fatalf("once mended: %v, with the notices %v", err, h.Notices())
		}
	}
	t.Error("the mended settings were not announced")
}

func TestStopHoldsUntilResumeAndRevivesNothing(t *testing.T) {
	h := hosttest.Start(t, nil)
	local := h.Local()
	h.Pair("code")
	id := propose(local).ID
	hosttest.Check(t, h.Operator.Stop())
	api := hosttest.Post(t, h.URLs.API+"/v1/models", nil, map[string]string{"Authorization": "Bearer " + h.APIToken.Token()})
	if got := local.Call("bridge_health", nil); got.HTTP != 503 || api.Status != 503 || h.Show(id).Status != action.Cancelled {
		t.Errorf("while stopped: %+v, and the api answers %d", got, api.Status)
	}
	hosttest.Check(t, h.Operator.Resume())
	if grants, _ := h.Operator.Grants(); len(grants) != 0 || local.Call("bridge_health", nil).IsError {
		t.Errorf("after resuming: %+v", grants)
	}
}

func TestSettingsTakeEffectAtOnce(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{"notes.txt": "n"})
	local := h.Local()
	id := propose(local).ID
	h.ChangeSettings(func(s *settings.Settings) { s.LocalTier, s.Protected.Secret = "ask", []string{"notes.*"} })
	if h.Show(id).Status != action.Cancelled || propose(local).Code != fault.Forbidden || local.Call("read_files", args{"files": "[\"notes.txt\"]"}).Code != fault.Forbidden {
		t.Error("the old tier or the old protected names still hold")
	}
}

func TestTheStateFolderIsSecretInsideAWorkspace(t *testing.T) {
	h := hosttest.Start(t, nil)
	hosttest.Check(t, h.Operator.OpenWorkspace(filepath.Dir(h.StateDir)))
	if got := h.Local().Call("read_files", args{"files": []string{"state/admin.token"}}); got.Code != fault.Forbidden {
		t.Errorf("got %+v", got)
	}
}

func TestRotatingATokenEndsWhatItStarted(t *testing.T) {
	h := hosttest.Start(t, nil)
	old := h.Local()
	id := propose(old).ID
	_, err := h.Operator.Token(operator.TokenRequest{Kind: "mcp", Rotate: true})
	hosttest.Check(t, err)
	if propose(old).HTTP != 401 || h.Show(id).Status != action.Cancelled || propose(h.Local()).Status != action.Pending {
		t.Error("the old token still counts, or the new one doesn't")
	}
}
