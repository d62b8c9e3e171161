package access

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base32"
	"strings"

	"arenabridge/internal/platform/fault"
)

// A TokenKind names the listener that a token opens. It is the token's prefix,
// so that a refusal can say which kind was pasted by mistake.
type TokenKind string

// The kinds of token.
const (
	TokenAPI     TokenKind = "api"
	TokenMCP     TokenKind = "mcp"
	TokenAdmin   TokenKind = "admin"
	TokenConsole TokenKind = "console"
	TokenGrant   TokenKind = "grant"
)

const tokenSecretLen = 26 // base32 characters: 130 bits

func (k TokenKind) prefix() string { return "ab_" + string(k) + "_" }

// New returns a random token of this kind.
func (k TokenKind) New() string { return k.prefix() + rand.Text()[:tokenSecretLen] }

// Derive returns the token of this kind that follows from two secrets. It lets
// the same token be handed out twice without being kept.
func (k TokenKind) Derive(ours, theirs string) string {
	mac := hmac.New(sha256.New, []byte(ours))
	mac.Write([]byte(theirs))
	return k.prefix() + base32.StdEncoding.EncodeToString(mac.Sum(nil))[:tokenSecretLen]
}

var (
	errNoToken = fault.Define(fault.Unauthorized, "access.no_token",
		"This listener needs its {kind} token.", "Send it as `Authorization: Bearer TOKEN`.")
	errOtherKind = fault.Define(fault.Unauthorized, "access.other_kind",
		"That token is of the {given} kind, and this listener takes only its {kind} token.", "Each listener has its own.")
	errWrongToken = fault.Define(fault.Unauthorized, "access.wrong_token",
		"That is not the current {kind} token.", "It may have been rotated, or belong to another folder or an earlier launch.")
)

// Refuse explains why a listener that takes this kind won't take given.
func (k TokenKind) Refuse(given string) error {
	refusal := errWrongToken
	for _, other := range []TokenKind{TokenAPI, TokenMCP, TokenAdmin, TokenConsole, TokenGrant} {
		if other != k && strings.HasPrefix(given, other.prefix()) {
			refusal = errOtherKind.With("given", other)
		}
	}
	if given == "" {
		refusal = errNoToken
	}
	refusal = refusal.With("kind", k)
	switch k {
	case TokenGrant:
		return fault.Newf(fault.Unauthorized, "%s", refusal.Message).
			Hintf("A grant comes from pairing, and ends when it expires or is revoked. Ask the operator for a new pairing code.")
	case TokenAPI, TokenMCP, TokenAdmin:
		return refusal.Hintf("%s `arenabridge token %s` prints it.", refusal.Hint, k)
	}
	return refusal
}

type digest [sha256.Size]byte

func digestOf(secret string) digest { return sha256.Sum256([]byte(secret)) }

// SameSecret compares two secrets in constant time.
func SameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
