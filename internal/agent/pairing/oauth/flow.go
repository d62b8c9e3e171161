package oauth

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/platform/ledger"
)

const (
	// flowLifetime outlasts the pairing's wait in Pending.
	flowLifetime = time.Hour
	// codeLifetime is how long a client has to exchange its authorization code.
	codeLifetime = 5 * time.Minute
	// strandedAfter is far longer than a hosted client takes to do so.
	strandedAfter = 20 * time.Second

	ticketKind  access.TokenKind = "ticket"
	codeKind    access.TokenKind = "authorization"
	refreshKind access.TokenKind = "refresh"
)

// A flow is one authorization, from a good pairing code to the end of its grant.
type flow struct {
	request

	ticket  string // names it to the browser
	pairing pairing.Ticket
	begun   time.Time

	// Guarded by the server's lock.
	grant   *access.Grant // nil until approved
	code    string
	refresh *refreshChain // nil until the code is exchanged
}

// begin spends a pairing code on a request. A form that is sent twice gets the same flow.
func (s *Server) begin(ctx context.Context, asked request, code string) (*flow, error) {
	if asked.document != nil && s.config.Registry.IsOpen(code) { // else it is a repeat, or is refused below
		var err error
		if asked.client, err = s.documents.clientFor(ctx, asked); err != nil {
			return nil, err
		}
	}
	ticket := ticketKind.Derive(s.secret, strings.Join([]string{asked.clientID, asked.redirectURI, asked.challenge, asked.state, code}, "\n"))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flows = slices.DeleteFunc(s.flows, (*flow).isOver)
	if f := s.find(func(f *flow) bool { return access.SameSecret(f.ticket, ticket) }); f != nil {
		return f, nil
	}
	pairing, err := s.config.Pairing.Request(pairing.Request{
		Code: code, Name: asked.client.Name,
		RedirectHost: asked.redirect.place(), Unfamiliar: !asked.redirect.isFamiliar(),
		// Nobody keeps this verifier, so the pairing can't be claimed at /pair as well.
		Challenge: challengeOf(rand.Text()),
	})
	if err != nil {
		return nil, err
	}
	f := &flow{request: asked, ticket: ticket, pairing: pairing, begun: time.Now()}
	s.flows = append(s.flows, f)
	return f, nil
}

func (f *flow) isOver() bool {
	if f.grant == nil {
		return time.Since(f.begun) > flowLifetime
	}
	return !f.grant.Live()
}

// find returns the live flow that matches, or nil. The caller holds s.mu.
func (s *Server) find(match func(*flow) bool) *flow {
	for _, f := range s.flows {
		if match(f) && !f.isOver() {
			return f
		}
	}
	return nil
}

// awaited returns the flow that ticket names, unless its code has been exchanged.
func (s *Server) awaited(ticket string) *flow {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(func(f *flow) bool { return access.SameSecret(f.ticket, ticket) && f.refresh == nil })
}

// approve notes a flow's grant, and returns its one authorization code.
func (s *Server) approve(f *flow, grant *access.Grant) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.grant == nil {
		f.grant, f.code = grant, codeKind.New()
		time.AfterFunc(codeLifetime, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if f.refresh == nil {
				s.end(f, "its authorization code was never exchanged")
			}
		})
		if s.config.OnStranded != nil && f.redirect.isWeb() && !f.redirect.isLoopback() {
			time.AfterFunc(strandedAfter, func() {
				if s.awaited(f.ticket) != nil {
					s.config.OnStranded()
				}
			})
		}
	}
	return f.code
}

func (s *Server) end(f *flow, reason string) { s.config.Registry.End(f.grant, ledger.ByBridge, reason) }
