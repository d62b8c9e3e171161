package interop

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

const modern, legacy = "2026-07-28", "2025-11-25"

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func overHTTP(_ *testing.T, h *hosttest.Host) mcp.Transport {
	agent := h.Pair("code")
	return &mcp.StreamableClientTransport{Endpoint: agent.URL, HTTPClient: &http.Client{Transport: bearer(agent.Token)}}
}

func overStdio(t *testing.T, h *hosttest.Host) mcp.Transport {
	words := stdioCommand(t, h)
	return &mcp.CommandTransport{Command: exec.Command(words[0], words[1:]...), TerminateDuration: patience}
}

func connect(t *testing.T, transport mcp.Transport, version string) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "interop", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	hosttest.Check(t, err)
	t.Cleanup(func() { hosttest.Check(t, session.Close()) })
	if got := session.InitializeResult().ProtocolVersion; got != version {
		t.Fatalf("asked for version %s, and got %s", version, got)
	}
	return session
}

// expectRead reads hello.txt, and checks that the answer or the error holds want.
func expectRead(t *testing.T, session *mcp.ClientSession, want string) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "read_files", Arguments: json.RawMessage(`{"files": [{"path": "hello.txt"}]}`)})
	if err != nil && !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %q, want %q", err, want)
	} else if err == nil && !strings.Contains(result.Content[0].(*mcp.TextContent).Text, want) {
		t.Fatalf("got %+v, want %q", result.Content[0], want)
	}
}

func TestTheGoSDKListsCallsAndCancels(t *testing.T) {
	for name, transport := range map[string]func(*testing.T, *hosttest.Host) mcp.Transport{"http": overHTTP, "stdio": overStdio} {
		for _, version := range []string{modern, legacy, "2025-06-18", "2025-03-26"} {
			t.Run(name+" "+version, func(t *testing.T) {
				h := startBridge(t)
				session := connect(t, transport(t, h), version)
				listed, err := session.ListTools(t.Context(), nil)
				if err != nil || len(listed.Tools) != len(h.Local().Tools()) {
					t.Fatalf("listed %+v, %v", listed, err)
				}
				expectRead(t, session, greeting)

				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				failed := make(chan error, 1)
				go func() {
					_, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "apply_patch", Arguments: hosttest.Args{"patch": farewellPatch}})
					failed <- err
				}()
				patch := awaitPending(t, h, 1)[0]
				expectRead(t, session, greeting) // while the other call waits
				cancel()
				awaitPending(t, h, 0)
				if err, status := <-failed, h.Show(patch.ID).Status; !errors.Is(err, context.Canceled) || status != action.Cancelled {
					t.Errorf("the call ended with %v, and its patch is %s", err, status)
				}
			})
		}
	}
}

func TestTheRelayOutlivesItsBridge(t *testing.T) {
	for _, version := range []string{modern, legacy} {
		t.Run(version, func(t *testing.T) {
			h := startBridge(t)
			session := connect(t, overStdio(t, h), version)
			h.Restart()
			expectRead(t, session, greeting)

			h.Close()
			expectRead(t, session, "running")
			h.Restart()
			expectRead(t, session, greeting)

			hosttest.Check(t, h.Operator.Stop())
			expectRead(t, session, "resume")
			hosttest.Check(t, h.Operator.Resume())
			expectRead(t, session, greeting)

			hosttest.Check(t, h.Operator.OpenWorkspace(t.TempDir()))
			expectRead(t, session, "another folder")
			hosttest.Check(t, h.Operator.OpenWorkspace(h.Dir))
			expectRead(t, session, greeting)
		})
	}
}

func TestTheGoSDKSignsInWithOAuth(t *testing.T) {
	h := startBridge(t)
	invitation := h.Invite(operator.PairRequest{Tier: "ask"})
	// In place of a browser, this sends the page's form and follows its refresh.
	browser := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	signIn := func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		waiting, err := browser.PostForm(args.URL, url.Values{"pairing_code": {invitation.Code}})
		if err != nil {
			return nil, err
		}
		defer waiting.Body.Close()
		h.Approve(awaitPending(t, h, 1)[0].ID)
		_, next, _ := strings.Cut(waiting.Header.Get("Refresh"), "url=")
		approved, err := browser.Get(invitation.PublicURL + next)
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
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Go SDK", RedirectURIs: []string{"http://127.0.0.1/callback"}},
		},
		AuthorizationCodeFetcher: signIn,
	})
	hosttest.Check(t, err)
	expectRead(t, connect(t, &mcp.StreamableClientTransport{Endpoint: invitation.ConnectorURL, OAuthHandler: handler}, modern), greeting)
}
