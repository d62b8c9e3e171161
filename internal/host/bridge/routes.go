package bridge

import (
	"io"
	"net/http"

	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/agent/pairing/oauth"
	"arenabridge/internal/agent/tunnel"
)

// routes returns all that a link's listener serves.
func (b *Bridge) routes(l *link) http.Handler {
	pairings := pairing.NewPairing(pairing.Config{
		Ledger: b.config.Ledger, WorkspaceID: b.Info.ID, Registry: b.Registry, Actions: b.Actions,
		Addresses: func() []string { return []string{b.Connection().PublicURL, l.listener.URL()} },
		OnMove:    b.arrived,
	})
	signIn := oauth.New(oauth.Config{
		PublicURL: func() string { return b.Connection().PublicURL },
		Pairing:   pairings, Registry: b.Registry, Proxy: b.config.Proxy, OnStranded: b.signInStranded,
	})
	mux := http.NewServeMux()
	mux.Handle("/", pairing.Handler(pairings, b.noteReached(l, b.MCP), signIn))
	mux.HandleFunc("GET "+tunnel.MarkPath, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, l.mark) })
	return mux
}
