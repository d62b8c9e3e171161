//go:build e2e && linux

package e2e

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"arenabridge/internal/platform/proxy/proxytest"
)

// A connector is the official SDK's client, which signs in with OAuth.
type connector struct {
	t       *testing.T
	url     string
	handler auth.OAuthHandler
	signIns atomic.Int32
}

// addConnector returns one that will give code when it is sent to sign in, and call approve once it has.
func addConnector(t *testing.T, address, code string, approve func()) *connector {
	c := &connector{t: t, url: address + "/mcp"}
	browser := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	signIn := func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		c.signIns.Add(1)
		waiting, err := browser.PostForm(args.URL, url.Values{"pairing_code": {code}})
		if err != nil {
			return nil, err
		}
		defer waiting.Body.Close()
		approve()
		_, next, _ := strings.Cut(waiting.Header.Get("Refresh"), "url=")
		approved, err := browser.Get(address + next)
		if err != nil {
			return nil, err
		}
		defer approved.Body.Close()
		back, err := approved.Location()
		if err != nil {
			return nil, err
		}
		return &auth.AuthorizationResult{Code: back.Query().Get("code"), State: back.Query().Get("state"), Iss: back.Query().Get("iss")}, nil
	}
	var err error
	c.handler, err = auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Go SDK", RedirectURIs: []string{"http://127.0.0.1/callback"}},
		},
		AuthorizationCodeFetcher: signIn,
	})
	check(t, err)
	return c
}

func (c *connector) expectHealth(want string) {
	c.t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: c.url, OAuthHandler: c.handler}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil).Connect(c.t.Context(), transport, nil)
	check(c.t, err)
	defer session.Close()
	result, err := session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "bridge_health"})
	check(c.t, err)
	if got := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(got, want) || c.signIns.Load() != 1 {
		c.t.Fatalf("got %q after %d sign-ins, want %q after one", got, c.signIns.Load(), want)
	}
}

// killAndServe kills a bridge, and opens its successor's console in the same browser.
func (m *machine) killAndServe(bridge *process, workspace string, p *page) (*process, *page) {
	check(m.t, bridge.cmd.Process.Kill())
	bridge.exitCode()
	bridge, link := m.serve(workspace)
	p.call("Page.navigate", object{"url": link}, nil)
	p.until(`location.port === ` + toJSON(regexp.MustCompile(`:(\d+)/`).FindStringSubmatch(link)[1]))
	p = newPage(p.devtools, p.screen)
	p.loadAxe()
	return bridge, p
}

func TestACommandThatACrashCutShortIsNamedUntilItsAgentIsBack(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.useEdge()
	project := m.copyPackage("encoding/csv")
	bridge, p := m.openConsole(project.root)
	p.pair(m.run(binary, "connect", "--tier", "exec", "--commands", "open", "--confirm")).propose("run_command", object{"command": "sleep 600"})
	p.see("sleep 600")
	bridge, p = m.killAndServe(bridge, project.root, p)
	p.see("ended unexpectedly while this ran", "sleep 600")
	m.run(binary, "connect", "--continue", "--confirm")

	_, p = m.killAndServe(bridge, project.root, p)
	p.see("Pick up where you left off")
	p.await(`probe.call("Events", {}).then(() => probe.call("Events", {})).then(() => probe.call("Events", {})).then(probe.frame)`, nil) // as many calls as the page makes
	p.seeNo("ended unexpectedly")
}

func TestAgentsCarryOnAfterAKillWithOneClick(t *testing.T) {
	m := newMachine(t)
	token, address := m.useEdge().NamedTunnel()
	m.env = append(m.env, "ARENABRIDGE_TUNNEL_TOKEN="+token)
	project := m.copyPackage("encoding/csv")
	bridge, p := m.openConsole(project.root)
	killAndReopen := func() { bridge, p = m.killAndServe(bridge, project.root, p) }

	t.Log("with a named tunnel, neither client.py nor a connector has anything to do")
	a := p.pair(m.run(binary, "connect", "--tier", "code", "--via", "named", "--public-url", address, "--confirm"))
	a.expect(0, "Shown", "call", "report_progress", `{"message": "halfway there"}`)
	code := regexp.MustCompile(`\w{4}(-\w{4}){3}`).FindString(m.run(binary, "pair", "--tier", "ask"))
	hosted := addConnector(t, address, code, func() {
		p.see("asks to pair", "Go SDK")
		p.click("Approve")
	})
	hosted.expectHealth("tier: ask")
	killAndReopen()
	p.see("Pick up where you left off", "Agent with client.py", "Code", "Go SDK", "Ask", "It needs no new prompt")
	p.look("continue")
	p.click("Continue")
	p.see("Your agents can carry on")
	a.expect(0, "halfway there", "call", "bridge_health")
	hosted.expectHealth("was restarted")

	t.Log("a successor is told where the work stands")
	p.click("Grants")
	p.confirm("Hand over…", "Issue code")
	p.pair(p.prompt()).expect(0, "halfway there", "call", "bridge_health")

	t.Log("with a quick tunnel, one line moves the agent")
	m.run(binary, "disconnect")
	a.expect(1, "press Continue", "ls")
	a = p.pair(m.run(binary, "connect", "--tier", "ask", "--confirm"))
	killAndReopen()
	// A browser lets a page copy only for a few seconds after a click, and a tunnel may take longer.
	p.call("Browser.grantPermissions", object{"permissions": []string{"clipboardReadWrite", "clipboardSanitizedWrite"}}, nil)
	p.see("You will paste it one line")
	if said, err := m.command(binary, "connect", "--tier", "ask").CombinedOutput(); err == nil || !strings.Contains(string(said), "To keep them, add --continue") {
		t.Errorf("connecting afresh from the command line: got %q and %v, want a warning and no connection", said, err)
	}
	p.seeNo("Go SDK")
	p.click("Continue")
	p.see("This line is on your clipboard")
	p.look("moved")
	var line string
	p.eval(`document.querySelector(".banners .mono").innerText`, &line)
	m.run(binary, "pair", "--tier", "ask") // inviting another leaves the line for the first
	p.reloadPage()
	p.see(line)
	a.expect(0, "Moved", "move", regexp.MustCompile("move (\\S+)`").FindStringSubmatch(line)[1])
	a.expect(0, "reader.go", "ls")
	p.seeNo("The address is new")

	t.Log("a proxy is checked as it is entered")
	p.click("Settings")
	p.click("Proxy")
	p.click("This proxy")
	p.fill("Proxy address", "socks5://me:hunter2@127.0.0.1:1080")
	p.click("Save")
	p.see("keeps no secret")
	p.fill("Proxy address", proxytest.FreeAddress(t))
	p.fill("User name", "me")
	p.click("Save")
	p.seeNo("keeps no secret")
	p.seeNo("Not saved")
	p.fill("Password", "hunter2")
	p.click("Save")
	p.until(`document.querySelector("[type=password][aria-invalid=true]")`) // this machine has no keyring, and nothing says that it was saved
	p.see("Not saved")
	p.look("proxy")
}
