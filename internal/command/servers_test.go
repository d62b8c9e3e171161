package command_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
)

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}

// serve starts a server on port 8123 of the agent's private localhost, and returns its grant's id.
func serve(t *testing.T, h *hosttest.Host, agent *hosttest.Agent) string {
	t.Helper()
	need(t, "python3")
	h.Write("index.html", `<script>document.write("ser" + "ved")</script>`)
	grant := h.Show(run(agent, "python3 -m http.server 8123 --bind 127.0.0.1", "terminal", true).ID).OwnerID
	eventually(t, "the server listens", func() bool {
		ports, err := h.Operator.SandboxServers(grant)
		return err == nil && slices.Equal(ports, []int{8123})
	})
	return grant
}

func fetch(agent *hosttest.Agent, port int) string {
	return finish(agent, run(agent, fmt.Sprintf(`python3 -c "import urllib.request as u; print(u.urlopen('http://127.0.0.1:%d').read())"`, port))).Text
}

// browse gets a page as a browser does, which takes any name below localhost for the loopback.
func browse(url string) (string, error) {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		_, port, _ := strings.Cut(address, ".localhost:")
		return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+port)
	}}}
	reply, err := client.Get(url)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	return string(page), err
}

func TestAGrantsSandboxedCommandsShareOneLocalhost(t *testing.T) {
	h, agent := startSandbox(t)
	grant := serve(t, h, agent)
	wantText(t, fetch(agent, 8123), "document.write")
	wantText(t, fetch(h.PairOn(operator.PairRequest{Tier: "exec", Commands: "sandbox"}), 8123), "Connection refused")

	onHost, err := net.Listen("tcp", "127.0.0.1:0")
	hosttest.Check(t, err)
	defer onHost.Close()
	go func() { _ = http.Serve(onHost, http.NotFoundHandler()) }()
	wantText(t, fetch(agent, onHost.Addr().(*net.TCPAddr).Port), "Connection refused")
	if _, text := ran(t, agent, "ls -l /proc/self/fd/; grep CapEff /proc/self/status"); strings.Contains(text, "net:") || !strings.Contains(text, "0000000000000000") {
		t.Errorf("got %q, want no namespace's descriptor and no capability", text)
	}

	if _, err := h.Operator.BrowseSandbox(operator.BrowseRequest{Grant: grant, Port: 8124}); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("for a port with no server: got %v, want not found", err)
	}
	opened, err := h.Operator.BrowseSandbox(operator.BrowseRequest{Grant: grant, Port: 8123})
	hosttest.Check(t, err)
	page, err := browse(opened.URL)
	hosttest.Check(t, err)
	wantText(t, page, "document.write")
	if events := h.Events("sandbox."); len(events) != 1 || events[0].Target != "8123" {
		t.Errorf("got the events %+v, want one for port 8123", events)
	}
	h.Restart()
	eventually(t, "the address ends with its grant", func() bool {
		_, err := browse(opened.URL)
		return err != nil && strings.Contains(err.Error(), "refused")
	})
}

func TestHeadlessChromiumReachesADevServerInTheSandbox(t *testing.T) {
	if need(t, "chromium"); testing.Short() {
		t.Skip("it starts a browser")
	}
	h, agent := startSandbox(t)
	serve(t, h, agent)
	// Chromium's own sandbox refuses to run as root, as in a container.
	_, text := ran(t, agent, `chromium --headless $(test "$(id -u)" = 0 && echo --no-sandbox) --dump-dom http://localhost:8123/`)
	wantText(t, text, "<body>served</body>")
}
