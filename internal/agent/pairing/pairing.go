package pairing

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"math/big"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

const maxNameLen = 80

var (
	errChallenge = fault.Newf(fault.Invalid, "challenge must be the unpadded base64url SHA-256 of a secret verifier.").
			Hintf("GET /client.py does this for you.")
	errNoSuchPairing = fault.Newf(fault.Forbidden, "No pairing has that id and verifier.").Hintf("Pair again with a new code.")
	errClaimed       = fault.Newf(fault.Forbidden, "That pairing's token has been used, so it is not given out again.").
				Hintf("Use the token that you have, or pair again with a new code.")

	// ErrTooManyFailures is the answer to an unknown code when there have been many.
	ErrTooManyFailures = fault.Define(fault.Busy, "remote.too_many_failures",
		"That pairing code can't be used, and there have been too many such attempts.", "Check the code, or ask the operator for a new one.")
	// ErrNotPaired says that a pairing was denied, expired or was cancelled.
	ErrNotPaired = fault.Define(fault.Forbidden, "remote.not_paired",
		"The pairing was {status}. {reason}", "Ask the operator for a new code.")
)

// A Pairing turns a one-time code and the operator's approval into a grant.
// /pair and OAuth are two doors to it. It lasts as long as one connection.
type Pairing struct {
	config   Config
	failures *rate.Limiter
	secret   string // with a verifier, it gives that pairing's token

	mu       sync.Mutex
	requests map[string]*request // by pair id
}

type request struct {
	Ticket
	codeID    string
	challenge string
	grant     *access.Grant // set once approved
}

// A Request is an agent's wish to pair.
type Request struct {
	Code      string `json:"code"`
	Name      string `json:"name"`
	Tier      string `json:"tier"` // "" is the code's ceiling
	Challenge string `json:"challenge"`

	// For OAuth: where the browser will be sent, and whether that is a client we don't know.
	RedirectHost string `json:"-"`
	Unfamiliar   bool   `json:"-"`
}

// A Ticket names a pairing that waits for the operator.
type Ticket struct {
	PairID string `json:"pair_id"`
	Check  string `json:"check"` // digits that both sides show
}

// A PairingDetail is what the operator is shown of a pairing.
type PairingDetail struct {
	Name         string             `json:"name"`
	Check        string             `json:"check"`
	Tier         access.Tier        `json:"tier"` // asked for
	Commands     access.CommandMode `json:"commands,omitempty"`
	GrantTTL     string             `json:"grant_ttl,omitempty"`
	RedirectHost string             `json:"redirect_host,omitempty"`
	Unfamiliar   bool               `json:"unfamiliar,omitzero"`
}

// NewPairing returns a Pairing with no requests.
func NewPairing(config Config) *Pairing {
	return &Pairing{config: config, failures: rate.NewLimiter(rate.Every(time.Minute), 10), secret: rand.Text(), requests: map[string]*request{}}
}

// Request spends a code and puts the pairing before the operator. The same
// code and challenge again get the same ticket.
func (p *Pairing) Request(asked Request) (Ticket, error) {
	if digest, err := base64.RawURLEncoding.DecodeString(asked.Challenge); err != nil || len(digest) != sha256.Size {
		return Ticket{}, errChallenge
	}
	asked.Name = cmp.Or(strings.TrimSpace(fmt.Sprintf("%.*s", maxNameLen, asked.Name)), "agent")
	p.mu.Lock()
	defer p.mu.Unlock()
	code, scope, err := p.config.Registry.Redeem(asked.Code, asked.Challenge, asked.Tier)
	if err != nil {
		return Ticket{}, p.refuse(asked, err)
	}
	for _, earlier := range p.requests {
		if earlier.codeID == code.ID {
			return earlier.Ticket, nil
		}
	}
	return p.submit(asked, code, scope)
}

// refuse records a failed attempt. Only failures are limited, so that a flood
// of them can neither fill the ledger nor lock out the holder of a good code.
func (p *Pairing) refuse(asked Request, cause error) error {
	if recorded := p.failures.Allow(); !recorded && errors.Is(cause, access.ErrCodeUnknown) {
		return ErrTooManyFailures
	} else if !recorded {
		return cause
	}
	refusal := fault.From(cause)
	err := p.config.Ledger.Note(ledger.Event{
		Type: ledger.PairingRefused, By: ledger.ByAgent, WorkspaceID: p.config.WorkspaceID,
		Name: asked.Name, Code: string(refusal.Code), Reason: refusal.Message,
	})
	if err != nil {
		slog.Error("recording a refused pairing", "error", err)
	}
	return cause
}

func (p *Pairing) submit(asked Request, code *access.Code, scope access.Scope) (Ticket, error) {
	digits, err := rand.Int(rand.Reader, big.NewInt(1e6))
	if err != nil {
		return Ticket{}, err
	}
	r := &request{Check: fmt.Sprintf("%06d", digits), codeID: code.ID, challenge: asked.Challenge}
	detail := PairingDetail{
		Name: asked.Name, Check: r.Check, Tier: scope.Tier, Commands: scope.Commands,
		RedirectHost: asked.RedirectHost, Unfamiliar: asked.Unfamiliar,
	}
	if code.GrantTTL > 0 {
		detail.GrantTTL = code.GrantTTL.String()
	}
	view, _, err := p.config.Actions.Submit(action.Spec{
		Kind:  action.KindPairing,
		Owner: action.Owner{ID: code.ID, Name: asked.Name, Tier: string(scope.Tier), Context: code.Context()},
		Title: asked.Name, Detail: detail, Audit: ledger.Details{
			Target: code.ID, Tier: string(scope.Tier), Commands: string(scope.Commands), URL: asked.RedirectHost,
		},
		Check: func(decision action.Decision) error {
			_, err := scope.Narrow(decision.Tier)
			return err
		},
		Run: func(ctx context.Context, approval action.Approval) action.Outcome {
			return p.grant(ctx, r, access.Terms{Name: asked.Name, Scope: scope, Origin: access.Paired, TTL: code.GrantTTL, Predecessor: code.Predecessor}, approval)
		},
	})
	if err != nil {
		return Ticket{}, err
	}
	r.PairID = view.ID
	p.requests[r.PairID] = r
	return r.Ticket, nil
}

func (p *Pairing) grant(ctx context.Context, r *request, terms access.Terms, approval action.Approval) action.Outcome {
	var err error
	if terms.Scope, err = terms.Scope.Narrow(approval.Tier); err != nil {
		return action.Failure(err)
	}
	grant, err := p.config.Registry.Issue(terms, approval.By)
	if err != nil {
		return action.Failure(err)
	}
	if ctx.Err() != nil {
		p.config.Registry.End(grant, ledger.ByBridge, "its pairing was cancelled")
		return action.Outcome{Status: action.Cancelled}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	r.grant = grant
	return action.Outcome{Status: action.Done, Result: grant.ID, Text: fmt.Sprintf("Paired as %s at the %s tier.", grant.ID, grant.Tier)}
}

// Await waits for the operator's decision until ctx ends. It returns a nil
// grant and no error while the pairing is still pending.
func (p *Pairing) Await(ctx context.Context, pairID string) (*access.Grant, error) {
	if p.find(pairID).PairID == "" {
		return nil, errNoSuchPairing
	}
	view, err := p.config.Actions.Wait(ctx, pairID, action.View.Finished)
	if err == nil && view.Status == action.Running { // approved: the grant is a moment away
		view, err = p.config.Actions.Wait(context.WithoutCancel(ctx), pairID, action.View.Finished)
	}
	if err != nil || !view.Finished() {
		return nil, err
	}
	grant := p.find(pairID).grant
	if grant == nil {
		return nil, ErrNotPaired.With("status", view.Status).With("reason", view.Reason)
	}
	if !grant.Live() {
		return nil, ErrNotPaired.With("status", "revoked").With("reason", "")
	}
	return grant, nil
}

// Claim is Await for the holder of the verifier, and gives the grant's token
// too. It gives the same token again until that has been used.
func (p *Pairing) Claim(ctx context.Context, pairID, verifier string) (*access.Grant, string, error) {
	digest := sha256.Sum256([]byte(verifier))
	if !access.SameSecret(base64.RawURLEncoding.EncodeToString(digest[:]), p.find(pairID).challenge) {
		return nil, "", errNoSuchPairing
	}
	grant, err := p.Await(ctx, pairID)
	if grant == nil {
		return nil, "", err
	}
	if !grant.LastUse().IsZero() {
		return nil, "", errClaimed
	}
	token := access.TokenGrant.Derive(p.secret, pairID+verifier)
	p.config.Registry.SetToken(grant, token)
	return grant, token, nil
}

// find returns a copy of a request, or the zero one.
func (p *Pairing) find(pairID string) request {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r, ok := p.requests[pairID]; ok {
		return *r
	}
	return request{}
}
