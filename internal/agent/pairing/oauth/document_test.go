package oauth

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/platform/proxy"
)

const (
	documentURL = "https://example.com/client.json" // httptest's certificate is for this host
	publicAddr  = "93.184.215.14"
)

// A web is the internet as the server sees it: its resolver gives set answers,
// and whatever it dials is one loopback server. Nothing leaves this machine.
type web struct {
	*fixture
	serve    http.HandlerFunc
	resolved []string
	proxied  bool
	dialled  []string
}

func newWeb(t *testing.T) *web {
	w := &web{fixture: newFixture(t), resolved: []string{publicAddr}, serve: describes(documentURL, callback)}
	site := httptest.NewTLSServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) { w.serve(rw, r) }))
	t.Cleanup(site.Close)
	w.server.documents = documents{
		tls: &tls.Config{RootCAs: site.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs},
		proxy: func() (proxy.Choice, error) {
			return proxy.Choice{Direct: !w.proxied, Proxy: &url.URL{Scheme: "http", Host: "proxy.invalid:1"}}, nil
		},
		lookup: func(context.Context, string, string) (addrs []netip.Addr, _ error) {
			for _, text := range w.resolved {
				addrs = append(addrs, netip.MustParseAddr(text))
			}
			return addrs, nil
		},
		dial: func(ctx context.Context, _ *url.URL, address string) (net.Conn, error) {
			w.dialled = append(w.dialled, address)
			return new(net.Dialer).DialContext(ctx, "tcp", site.Listener.Addr().String())
		},
	}
	return w
}

func describes(id, redirect string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"client_id": %q, "client_name": "Helper", "redirect_uris": [%q], "logo_uri": "x"}`, id, redirect)
	}
}

func (w *web) requestAs(id string) url.Values { return changed(w.request(callback), "client_id", id) }

func TestAClientMayBeKnownByItsDocument(t *testing.T) {
	w := newWeb(t)
	request, code := w.requestAs(documentURL), w.pairingCode(0)
	w.expect(w.send(serverMetadataPath, ""), http.StatusOK, `"client_id_metadata_document_supported":true`)
	w.expect(w.send(authorizePath+"?"+request.Encode(), ""), http.StatusOK, "example.com")
	w.expect(w.submit(request, "AAAA-AAAA-AAAA-AAAA"), http.StatusForbidden, "")
	if got := w.send(authorizePath+"?"+changed(request, "response_type", "token").Encode(), ""); len(w.dialled) > 0 || got.next() != "" {
		t.Fatalf("with no good code, it dialled %v and redirected to %q; want neither", w.dialled, got.next())
	}

	waiting := w.expect(w.submit(request, code), http.StatusOK, "example.com: Helper")
	w.expect(w.submit(request, code), http.StatusOK, "example.com: Helper")
	w.approve("")
	exchange := exchangeOf(request, w.send(waiting.next(), "").next())
	w.expect(w.use(w.refresh(exchange, w.token(exchange))), http.StatusOK, "code")
	if want := []string{publicAddr + ":443"}; !slices.Equal(w.dialled, want) {
		t.Errorf("dialled %v, want %v", w.dialled, want)
	}
}

func TestADocumentIsNeverFetchedFromAPrivateAddress(t *testing.T) {
	w := newWeb(t)
	code := w.pairingCode(0)
	for _, id := range []string{
		"http://example.com/c", "https://127.0.0.1/c", "https://[::1]/c", "https://2130706433/c", "https://127.1/c", "https://0x7f.0.0.0xa/c",
		"https://localhost/c", "https://a.localhost/c", "https://intranet/c", "https://example.com:8443/c", "https://example.com",
		"https://me@example.com/c", "https://example.com/a/../c", "https://example.com/c#d",
	} {
		w.expect(w.submit(w.requestAs(id), code), http.StatusBadRequest, "public host name")
	}
	for _, w.proxied = range []bool{false, true} {
		for _, w.resolved = range [][]string{
			{}, {"127.0.0.1"}, {"10.0.0.1"}, {"172.16.0.1"}, {"192.168.1.1"}, {"169.254.0.1"}, {"100.64.0.1"}, {"0.0.0.0"}, {"198.18.0.1"}, {"224.0.0.1"},
			{"::1"}, {"fd00::1"}, {"fe80::1"}, {"::ffff:10.0.0.1"}, {"64:ff9b::a00:1"}, {"2002:a00:1::"}, {publicAddr, "10.0.0.1"},
		} {
			if got := w.submit(w.requestAs(documentURL), code); !strings.Contains(got.Body.String(), "no public address") {
				t.Fatalf("resolved to %v: got %d, want a refusal", w.resolved, got.Code)
			}
		}
	}
	if len(w.dialled) > 0 {
		t.Errorf("dialled %v, want nothing", w.dialled)
	}
}

func TestAFamiliarHostIsReachedWhereDNSTellsNothing(t *testing.T) {
	w := newWeb(t)
	w.resolved = []string{"198.18.0.9"}
	for proxied, want := range map[bool]string{true: "claude.ai", false: "198.18.0.9"} {
		if got, refused := w.server.documents.resolve(t.Context(), "claude.ai", proxied); !slices.Equal(got, []string{want}) {
			t.Errorf("proxied %t: got %v, %v; want %s", proxied, got, refused, want)
		}
	}
}

func TestABadDocumentIsRefusedAndSpendsNoCode(t *testing.T) {
	w := newWeb(t)
	request, code := w.requestAs(documentURL), w.pairingCode(0)
	for want, serve := range map[string]http.HandlerFunc{
		"its own URL":         describes("https://example.com/other.json", callback),
		"not in the metadata": describes(documentURL, "https://other.example/callback"),
		"HTTP 302":            http.RedirectHandler("/elsewhere", http.StatusFound).ServeHTTP,
		"JSON object":         func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"over the limit": func(w http.ResponseWriter, r *http.Request) {
			describes(documentURL, callback)(w, r)
			_, _ = io.WriteString(w, strings.Repeat(" ", maxDocument))
		},
	} {
		w.serve = serve
		w.expect(w.submit(request, code), http.StatusBadRequest, want)
	}
	w.expect(w.submit(w.requestAs("https://another.invalid/client.json"), code), http.StatusBadRequest, "could not be fetched") // the certificate is not its
	if !w.registry.IsOpen(code) {
		t.Error("the code was spent")
	}
}

func TestASilentHostIsGivenUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent := documents{
			proxy: func() (proxy.Choice, error) { return proxy.Choice{Direct: true}, nil },
			lookup: func(context.Context, string, string) ([]netip.Addr, error) {
				return []netip.Addr{netip.MustParseAddr(publicAddr)}, nil
			},
			dial: func(context.Context, *url.URL, string) (net.Conn, error) {
				ours, theirs := net.Pipe()
				t.Cleanup(func() { _ = theirs.Close() })
				return ours, nil
			},
		}
		address, _ := parseDocumentURL(documentURL)
		began := time.Now()
		if _, refused := silent.fetch(t.Context(), address); refused == nil || time.Since(began) != documentWait {
			t.Errorf("got %v after %v, want a refusal after %v", refused, time.Since(began), documentWait)
		}
	})
}
