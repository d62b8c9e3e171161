package access

import (
	"context"
	"crypto/rand"
	"log/slog"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// CodeLifetime is how long a pairing code can be used.
const CodeLifetime = 30 * time.Minute

// The ways in which a code is refused. They are shown on the OAuth page too.
var (
	ErrCodeUnknown = fault.Define(fault.Forbidden, "access.code_unknown",
		"That pairing code is wrong, or was revoked.", "Check it for typing errors, or ask the operator for a new one.")
	ErrCodeExpired = fault.Define(fault.Forbidden, "access.code_expired",
		"That pairing code has expired: a code lasts 30 minutes.", "Ask the operator for a new one.")
	ErrCodeSpent = fault.Define(fault.Forbidden, "access.code_spent",
		"That pairing code has been used already: a code works once.", "Ask the operator for a new one. If it wasn't you who used it, tell them.")
)

// A Code is an invitation to pair. Its exported fields never change.
type Code struct {
	ID string
	Scope
	GrantTTL time.Duration
	Expires  time.Time
	// Predecessor, if set, is the grant whose notes the new one takes over.
	Predecessor string

	ctx    context.Context
	cancel context.CancelFunc
	secret digest
	holder string // who redeemed it; guarded by the registry's lock
}

// Context returns a context that ends when the code is revoked.
func (c *Code) Context() context.Context { return c.ctx }

// IssueCode makes a code with the given ceiling. Its text is returned once and not kept.
func (r *Registry) IssueCode(ceiling Scope, grantTTL time.Duration, by ledger.By) (*Code, string, error) {
	return r.IssueSuccessorCode("", ceiling, grantTTL, by)
}

// IssueSuccessorCode is IssueCode for an agent that takes over an earlier grant's notes.
func (r *Registry) IssueSuccessorCode(predecessor string, ceiling Scope, grantTTL time.Duration, by ledger.By) (*Code, string, error) {
	random := rand.Text() // 16 characters of it are 80 bits, too many to guess at any rate
	text := strings.Join([]string{random[:4], random[4:8], random[8:12], random[12:16]}, "-")
	code := &Code{
		ID: ledger.NewID("code"), Scope: ceiling, GrantTTL: grantTTL, Predecessor: predecessor,
		Expires: time.Now().Add(CodeLifetime).Round(0), secret: codeDigest(text),
	}
	if err := r.config.Ledger.Record(r.codeEvent(code, ledger.CodeIssued, by)); err != nil {
		return nil, "", err
	}
	code.ctx, code.cancel = context.WithCancel(context.Background())
	r.mu.Lock()
	r.codes = append(r.codes, code)
	r.mu.Unlock()
	r.config.Changes.Publish(notify.Grants)
	return code, text, nil
}

// retyped undoes what people do to a code when they type it.
var retyped = strings.NewReplacer("-", "", "0", "O", "1", "I", "8", "B")

func codeDigest(text string) digest {
	return digestOf(retyped.Replace(strings.ToUpper(strings.Join(strings.Fields(text), ""))))
}

func (r *Registry) codeEvent(c *Code, what ledger.Type, by ledger.By) ledger.Event {
	return ledger.Event{Type: what, By: by, WorkspaceID: r.config.WorkspaceID,
		Target: c.ID, Tier: string(c.Tier), Commands: string(c.Commands), Until: ledger.Timestamp(c.Expires)}
}

// Redeem spends a code for holder, and returns the scope that it asked for.
// The same holder may redeem it again; a refusal leaves it unspent.
func (r *Registry) Redeem(text, holder, tier string) (*Code, Scope, error) {
	given := codeDigest(text)
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.codes, func(c *Code) bool { return c.secret == given })
	if i < 0 || holder == "" {
		return nil, Scope{}, ErrCodeUnknown
	}
	code := r.codes[i]
	if code.holder != "" && code.holder != holder {
		return nil, Scope{}, ErrCodeSpent
	}
	if code.holder == "" && time.Now().After(code.Expires) {
		return nil, Scope{}, ErrCodeExpired
	}
	scope, err := code.Narrow(tier)
	if err != nil {
		return nil, Scope{}, err
	}
	code.holder = holder
	r.config.Changes.Publish(notify.Grants)
	return code, scope, nil
}

// IsOpen reports whether text is a code that can still be redeemed. It spends nothing.
func (r *Registry) IsOpen(text string) bool {
	given := codeDigest(text)
	return slices.ContainsFunc(r.OpenCodes(), func(c *Code) bool { return c.secret == given })
}

// OpenCodes returns the codes that can still be redeemed, oldest first.
func (r *Registry) OpenCodes() []*Code {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.codes), func(c *Code) bool { return !c.open() })
}

func (c *Code) open() bool { return c.holder == "" && time.Now().Before(c.Expires) }

func (r *Registry) revokeCodes(by ledger.By, match func(*Code) bool) int {
	var ended []*Code
	var events []ledger.Event
	r.mu.Lock()
	r.codes = slices.DeleteFunc(r.codes, func(c *Code) bool {
		if !match(c) {
			return false
		}
		c.cancel()
		ended = append(ended, c)
		if c.open() {
			events = append(events, r.codeEvent(c, ledger.CodeRevoked, by))
		}
		return true
	})
	r.mu.Unlock()
	for _, code := range ended {
		r.config.OnEnd(code.ID, by)
	}
	if len(events) > 0 {
		if err := r.config.Ledger.Update(nil, events...); err != nil {
			slog.Error("recording revoked codes", "error", err)
		}
		r.config.Changes.Publish(notify.Grants)
	}
	return len(ended)
}
