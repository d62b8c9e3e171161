package access

import (
	"slices"

	"arenabridge/internal/platform/fault"
)

// maxEnded bounds the memory of ended grants. Older ones are refused like any wrong token.
const maxEnded = 256

// errPaused answers an absent agent while a listener is closing or starting. It is not
// Unauthorized, on which a client would throw away the token that it can come back with.
var errPaused = fault.Newf(fault.Unavailable, "The bridge is not serving your grant just now.").
	Hintf("Keep your token, and ask the operator to press Continue in ArenaBridge.")

// endedGrants remembers why grants ended, so that their holders can be told in words.
type endedGrants []endedGrant

type endedGrant struct {
	token  digest
	reason string
}

func (e *endedGrants) add(token digest, reason string) {
	if token != (digest{}) {
		*e = append((*e)[max(0, len(*e)+1-maxEnded):], endedGrant{token, reason})
	}
}

// refusal returns the answer to a token that used to work, or nil for any other.
func (e endedGrants) refusal(token digest) error {
	i := slices.IndexFunc(e, func(g endedGrant) bool { return g.token == token })
	if i < 0 {
		return nil
	}
	why := map[string]string{
		"revoked":      "The operator revoked this grant",
		"disconnected": "The operator disconnected, which revoked this grant",
		"stopped":      "The operator stopped everything, which revoked this grant",
		"expired":      "This grant has expired",
	}[e[i].reason]
	if why == "" {
		why = "This grant has ended: " + e[i].reason
	}
	return fault.Newf(fault.Unauthorized, "%s.", why).Hintf("Stop, and tell the operator. Only a new pairing code lets you in again.")
}
