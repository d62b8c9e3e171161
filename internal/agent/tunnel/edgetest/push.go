package edgetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cloudflare/cloudflared/connection"
)

// PushRoute tells the newest connector to send its traffic to service, as a
// change in Cloudflare's dashboard would. It returns the version that the
// connector acknowledged.
func (e *Edge) PushRoute(version int, service string) int {
	e.t.Helper()
	update := fmt.Sprintf(`{"version": %d, "config": {"ingress": [{"service": %q}], "warp-routing": {"enabled": true}}}`, version, service)
	response, err := e.newestLink().send("edge.invalid", connection.InternalUpgradeHeader, connection.ConfigurationUpdate, strings.NewReader(update))
	if err != nil {
		e.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	var answer struct {
		Version int `json:"lastAppliedVersion"`
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		e.t.Fatal(err)
	}
	return answer.Version
}

// DialTCP asks the newest connector for a TCP stream to addr, as Cloudflare's
// private networking would, and reports whether it agreed.
func (e *Edge) DialTCP(addr string) bool {
	e.t.Helper()
	response, err := e.newestLink().send(addr, connection.InternalTCPProxySrcHeader, "warp", nil)
	if err != nil {
		e.t.Fatal(err)
	}
	_ = response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// Features returns what the newest connector offered when it registered.
func (e *Edge) Features() []string {
	e.t.Helper()
	return e.newestLink().features
}

func (e *Edge) newestLink() *link {
	e.t.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range slices.Backward(e.sites) {
		if s.link != nil {
			return s.link
		}
	}
	e.t.Fatal("no connector is registered")
	return nil
}
