package access

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
)

// Prove shows an agent that this bridge, at these addresses, knows its token,
// without either side sending it. The agent names itself with who, which is
// the signature of "agent\n" and its nonce. Each proof signs "bridge\n", the
// nonce, "\n" and one address, so a stranger who relays it proves the wrong one.
// The grant is nil if none that is live has that token.
func (r *Registry) Prove(who, nonce string, addresses ...string) (holder *Grant, proofs []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, g := range r.grants {
		if g.couldReturn() && SameSecret(g.token.sign("agent\n"+nonce), who) {
			for _, address := range addresses {
				proofs = append(proofs, g.token.sign("bridge\n"+nonce+"\n"+address))
			}
			return g, proofs
		}
	}
	return nil, nil
}

// sign returns the HMAC-SHA256 of text under the digest, in hexadecimal.
func (d digest) sign(text string) string {
	mac := hmac.New(sha256.New, d[:])
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}
