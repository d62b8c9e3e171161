// Package pairing is all that a tunnel reaches: the agent's client, pairing,
// and MCP for those who have paired. It also writes the prompt that tells an
// agent how to get there.
package pairing

import (
	"context"
	"net/http"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/agent/pairing/client"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/ledger"
)

const (
	maxPairingBody = 4 << 10 // anyone may send one, so it is read sparingly
	maxClaimWait   = 25 * time.Second
)

// Config is what a [Pairing] needs.
type Config struct {
	Ledger      *ledger.Ledger
	WorkspaceID string
	Registry    *access.Registry
	Actions     *action.Engine
	// Addresses returns the URLs at which the remote listener is reached.
	Addresses func() []string
	// OnMove hears of an agent that has asked for proof of a new address.
	OnMove func(*access.Grant)
}

// A Door is a further way to the same pairing: OAuth.
type Door interface {
	// Register adds the routes that need no credential.
	Register(*http.ServeMux)
	// Challenge returns the WWW-Authenticate value that points a client to them.
	Challenge() string
}

// Handler returns the remote listener's routes.
func Handler(pairing *Pairing, mcp http.Handler, doors ...Door) http.Handler {
	granted := http.NewServeMux()
	granted.Handle("/mcp", mcp)
	granted.HandleFunc("/", httpguard.NotFound)

	mux := http.NewServeMux()
	mux.HandleFunc("GET /client.py", serveClient)
	mux.HandleFunc("POST /pair/request", pairing.serveRequest)
	mux.HandleFunc("POST /pair/claim", pairing.serveClaim)
	mux.HandleFunc("POST /pair/proof", pairing.serveProof)
	for _, door := range doors {
		door.Register(mux)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		grant, err := pairing.config.Registry.Authenticate(httpguard.BearerToken(r))
		if fault.CodeOf(err) == fault.Unauthorized {
			for _, door := range doors {
				w.Header().Add("WWW-Authenticate", door.Challenge())
			}
		}
		if err != nil {
			httpguard.WriteError(w, err)
			return
		}
		granted.ServeHTTP(w, r.WithContext(access.NewContext(r.Context(), grant)))
	})
	return mux
}

func serveClient(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/x-python; charset=utf-8")
	_, _ = w.Write(client.Source) // if the client has gone, there is nobody to tell
}

func (p *Pairing) serveRequest(w http.ResponseWriter, r *http.Request) {
	var asked Request
	if err := httpguard.ReadJSON(w, r, maxPairingBody, &asked); err != nil {
		httpguard.WriteError(w, err)
		return
	}
	ticket, err := p.Request(asked)
	if err != nil {
		httpguard.WriteError(w, err)
		return
	}
	httpguard.WriteJSON(w, http.StatusOK, ticket)
}

func (p *Pairing) serveClaim(w http.ResponseWriter, r *http.Request) {
	claim := struct {
		PairID   string  `json:"pair_id"`
		Verifier string  `json:"verifier"`
		Wait     float64 `json:"wait"`
	}{Wait: maxClaimWait.Seconds()}
	if err := httpguard.ReadJSON(w, r, maxPairingBody, &claim); err != nil {
		httpguard.WriteError(w, err)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Duration(min(claim.Wait, maxClaimWait.Seconds())*float64(time.Second)))
	defer cancel()
	switch grant, token, err := p.Claim(ctx, claim.PairID, claim.Verifier); {
	case err != nil:
		httpguard.WriteError(w, err)
	case grant == nil:
		httpguard.WriteJSON(w, http.StatusAccepted, map[string]any{"status": action.Pending})
	default:
		httpguard.WriteJSON(w, http.StatusOK, map[string]any{"token": token, "tier": grant.Tier})
	}
}
