package pairing

import (
	"net/http"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
)

const minNonceLen = 16

var (
	errNonce    = fault.Newf(fault.Invalid, "nonce must be at least %d random characters.", minNonceLen).Hintf("`client.py move` does this for you.")
	errStranger = fault.Newf(fault.Forbidden, "This bridge has no live grant with your token: it is another bridge or folder, or the grant was revoked or has expired.").
			Hintf("Ask the operator for a new pairing code.")
)

// serveProof lets an agent find out whether a new address is the bridge that it
// paired with, before it sends its token there.
func (p *Pairing) serveProof(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Who   string `json:"who"`
		Nonce string `json:"nonce"`
	}
	if err := httpguard.ReadJSON(w, r, maxPairingBody, &asked); err != nil {
		httpguard.WriteError(w, err)
		return
	}
	if len(asked.Nonce) < minNonceLen {
		httpguard.WriteError(w, errNonce)
		return
	}
	grant, proofs := p.config.Registry.Prove(asked.Who, asked.Nonce, p.config.Addresses()...)
	if grant == nil {
		httpguard.WriteError(w, errStranger)
		return
	}
	p.config.OnMove(grant)
	httpguard.WriteJSON(w, http.StatusOK, map[string]any{"proofs": proofs})
}

// MovePrompt returns the line that the operator pastes to a paired agent when the address has changed.
func MovePrompt(language, publicURL string) string {
	command := "`python3 ~/client.py move " + publicURL + "`"
	if language == "zh" {
		return "ArenaBridge 换了新地址。请运行 " + command + "，然后继续。"
	}
	return "ArenaBridge has a new address. Run " + command + " and carry on."
}
