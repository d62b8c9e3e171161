package tools

import (
	"context"

	"arenabridge/internal/access"
)

// maxNotices is how many go in one answer, so that they fit beside a full one.
const maxNotices = 3

// Tell adds a line to the grant's next answer, whichever the tool.
func (g *Gate) Tell(grant *access.Grant, notice string) {
	s := g.sessions.of(grant)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unheard = append(s.unheard, "[ArenaBridge] "+notice)
}

// deliver is the layer that adds what the grant has yet to be told. What is
// handed over only once must not go to a caller that has gone.
func (c *call) deliver(ctx context.Context, result Result) Result {
	if ctx.Err() != nil || c.request.Connection != nil && c.request.Connection.Err() != nil {
		return result
	}
	if notices := c.session.takeNotices(c.attempt); notices != "" {
		result.Content = result.Content.With(Part{Text: notices})
	}
	if result.delivered != nil {
		result.delivered()
	}
	return result
}

// takeNotices returns the next notices. A repeat of a call gets that call's
// again, as the first answer may have been lost.
func (s *session) takeNotices(a *attempt) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	told := min(len(s.unheard), maxNotices)
	notices := paragraphs(s.unheard[:told]...)
	s.unheard = s.unheard[told:]
	if a == nil {
		return notices
	}
	a.notices = paragraphs(a.notices, notices)
	return a.notices
}
