package bridge_test

import (
	"strings"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/agent/tunnel/edgetest"
	"arenabridge/internal/host"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

func behind(t *testing.T, edge tunnel.Edge) *hosttest.Host {
	return hosttest.Start(t, nil, func(o *host.Options) { o.Edge = edge })
}

func connect(h *hosttest.Host, via, publicURL string) (operator.Invitation, error) {
	return h.Operator.Connect(operator.ConnectRequest{Tier: "code", Confirm: true, Via: via, PublicURL: publicURL})
}

// await returns the connection once it satisfies holds.
func await(t *testing.T, h *hosttest.Host, holds func(bridge.Connection) bool) (connection bridge.Connection) {
	for range h.Changes.Watch(t.Context()) {
		if status, _ := h.Operator.Status(); holds(status.Connection) {
			return status.Connection
		}
	}
	return connection
}

func TestAQuickTunnelCarriesAGrantUntilDisconnect(t *testing.T) {
	edge := edgetest.Start(t)
	h := behind(t, edge.Config())
	invitation, err := connect(h, "", "")
	hosttest.Check(t, err)
	if _, err := connect(h, "", ""); fault.CodeOf(err) != fault.Conflict || invitation.PublicURL == invitation.ListenURL {
		t.Errorf("connecting twice: %v", err)
	}
	agent := h.Pair("code")
	id := agent.Call("write_file", hosttest.Args{"path": "a", "content": "a", "wait": 0}).ID

	edge.SetDown(true)
	await(t, h, func(c bridge.Connection) bool { return c.State == bridge.Reconnecting })
	edge.SetDown(false)
	if back := await(t, h, func(c bridge.Connection) bool { return c.State == bridge.Online }); back.AddressChanged {
		t.Error("the address changed")
	}
	if got := agent.Call("wait_for", hosttest.Args{"id": id, "wait": 0}); got.Status != action.Pending {
		t.Errorf("after reconnecting: %+v", got)
	}

	hosttest.Check(t, h.Operator.Disconnect())
	status, _ := h.Operator.Status()
	if codes, _ := h.Operator.Codes(); status.Connection.State != bridge.Off || status.Grants+len(codes) != 0 || h.Show(id).Status != action.Cancelled {
		t.Errorf("after disconnecting: %+v, with the codes %+v", status, codes)
	}
}

func TestNoAddressOrCodeIsGivenWhileTheNameSettles(t *testing.T) {
	config := edgetest.Start(t).Config()
	config.Settle = time.Hour
	h := behind(t, config)
	outcome := make(chan error)
	go func() {
		_, err := connect(h, "quick", "")
		outcome <- err
	}()
	settling := await(t, h, func(c bridge.Connection) bool { return c.Step == tunnel.Settling })
	if _, err := h.Operator.Pair(operator.PairRequest{Tier: "ask"}); err == nil || settling.PublicURL != "" || settling.ReadyAt == "" {
		t.Errorf("got %v, while %+v", err, settling)
	}
	hosttest.Check(t, h.Operator.Disconnect())
	if err := <-outcome; fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("Connect returned %v", err)
	}
}

func TestARefusedTunnelSaysWhyAndCanBeTriedAgain(t *testing.T) {
	edge := edgetest.Start(t)
	edge.SetRateLimited(true)
	h := behind(t, edge.Config())
	_, err := connect(h, "", "")
	if status, _ := h.Operator.Status(); err == nil || status.Connection.State != bridge.Failed || status.Connection.Error.Hint == "" || status.Connection.ListenURL != "" {
		t.Fatalf("got %v, and %+v", err, status.Connection)
	}
	edge.SetRateLimited(false)
	_, err = connect(h, "", "")
	hosttest.Check(t, err)
}

func TestAReplacedTunnelAsksForANewPrompt(t *testing.T) {
	edge := edgetest.Start(t)
	h := behind(t, edge.Config())
	first, err := connect(h, "", "")
	hosttest.Check(t, err)
	edge.Forget()
	await(t, h, func(c bridge.Connection) bool { return c.AddressChanged })
	second := h.Invite(operator.PairRequest{Tier: "ask"})
	oldName := map[string]string{"Host": strings.TrimPrefix(first.PublicURL, "http://")}
	if hosttest.Post(t, second.PublicURL+"/client.py", nil, nil).Status != 200 || hosttest.Post(t, second.ListenURL+"/client.py", nil, oldName).Status != 403 {
		t.Error("the listener does not answer to exactly the new name")
	}
	if status, _ := h.Operator.Status(); status.Connection.AddressChanged {
		t.Error("it still asks for a new prompt")
	}
}

func TestANamedTunnelTakesItsTokenFromTheEnvironment(t *testing.T) {
	edge := edgetest.Start(t)
	token, url := edge.NamedTunnel()
	t.Setenv(bridge.TunnelTokenVariable, token)
	h := behind(t, edge.Config())
	if _, err := connect(h, "named", ""); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("with no address: got %v", err)
	}
	_, err := connect(h, "named", url)
	hosttest.Check(t, err)
	if agent := h.Pair("ask"); agent.URL != url+"/mcp" || agent.Call("bridge_health", nil).IsError {
		t.Errorf("the agent at %s is not served", agent.URL)
	}
}

func TestAnExternalTunnelsNameIsAllowed(t *testing.T) {
	invitation, err := connect(hosttest.Start(t, nil), "external", "Bridge.example")
	hosttest.Check(t, err)
	if got := hosttest.Post(t, invitation.ListenURL+"/client.py", nil, map[string]string{"Host": "bridge.example"}); got.Status != 200 ||
		!strings.Contains(invitation.Prompt, "https://bridge.example/client.py") {
		t.Errorf("got %d, and the prompt %s", got.Status, invitation.Prompt)
	}
}
