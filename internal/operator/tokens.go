package operator

import (
	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

var errTokenKind = fault.Define(fault.Invalid, "operator.token_kind",
	"There is no token named \"{kind}\".", "Use api, mcp or admin.")

// A TokenRequest asks for a local listener's token.
type TokenRequest struct {
	Kind   string `json:"kind"` // api, mcp or admin
	Rotate bool   `json:"rotate,omitzero"`
}

// A Token opens one local listener.
type Token struct {
	Token string `json:"token"`
}

// Token returns a local listener's token, or replaces it and ends what the old one had started.
func (o *Operator) Token(request TokenRequest) (Token, error) {
	credential, signOut, err := o.credential(access.TokenKind(request.Kind))
	if err != nil {
		return Token{}, err
	}
	if request.Rotate {
		if err := o.host.Ledger.Record(ledger.Event{Type: ledger.TokenRotated, By: o.by, Name: request.Kind}); err != nil {
			return Token{}, err
		}
		if err := credential.Rotate(); err != nil {
			return Token{}, err
		}
		signOut()
		o.host.Changes.Publish(notify.Settings)
	}
	return Token{credential.Token()}, nil
}

func (o *Operator) credential(kind access.TokenKind) (credential *access.Credential, signOut func(), err error) {
	switch kind {
	case access.TokenAPI:
		return o.host.APIToken, o.host.Gateway.Interrupt, nil
	case access.TokenAdmin:
		return o.host.AdminToken, o.host.Console.SignOutAll, nil
	case access.TokenMCP:
		b, err := o.host.Bridge()
		if err != nil {
			return nil, nil, err
		}
		return b.Credential, func() { b.RetireLocalGrant(access.Scope{}, o.by) }, nil
	}
	return nil, nil, errTokenKind.With("kind", kind)
}

// A Console is a link to the browser console.
type Console struct {
	URL string `json:"console_url"`
}

// Console returns a new link that signs one browser in.
func (o *Operator) Console() (Console, error) { return Console{o.host.ConsoleURL()}, nil }

// A LocalMCP is how a client on this machine reaches the open workspace.
type LocalMCP struct {
	URL       string `json:"url"`
	Token     string `json:"token"`
	Workspace string `json:"workspace"`
}

// LocalMCP returns the mcp listener's address and token, with the workspace that the token is for.
func (o *Operator) LocalMCP() (LocalMCP, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return LocalMCP{}, err
	}
	return LocalMCP{URL: o.host.URLs.MCP, Token: b.Credential.Token(), Workspace: b.Info.Path}, nil
}
