package tools

import (
	"context"
	"slices"

	"arenabridge/internal/access"
)

// maxNotices is how many go in one answer, so that they fit beside a full one.
const maxNotices = 3

const noticeMark = "[ArenaBridge] "

// Tell adds a line to the grant's next answer, whichever the tool.
func (g *Gate) Tell(grant *access.Grant, notice string) {
	s := g.sessions.of(grant)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unheard = append(s.unheard, noticeMark+notice)
}

// Retract takes back a line that the grant has yet to hear, and reports whether there was one.
func (g *Gate) Retract(grant *access.Grant, notice string) bool {
	s := g.sessions.of(grant)
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.unheard, noticeMark+notice)
	if i >= 0 {
		s.unheard = slices.Delete(s.unheard, i, i+1)
	}
	return i >= 0
}

// deliver is the layer that adds what the grant has yet to be told. What is
// handed over only once must not go to a caller that has gone.
func (c *call) deliver(ctx context.Context, result Result) Result {
	result.Content = result.Content.unmarked().With(result.remarks...)
	if ctx.Err() != nil || c.request.Connection != nil && c.request.Connection.Err() != nil {
		return result
	}
	messages := c.gate.takeMessages(c.grant)
	result.Meta.Messages = len(messages)
	if notices := c.session.takeNotices(c.attempt, messages); notices != "" {
		result.Content = result.Content.With(Part{Text: notices})
	}
	if result.delivered != nil {
		result.delivered()
	}
	return result
}

// takeNotices returns the next notices, and then the messages. A repeat of a
// call gets that call's again, as the first answer may have been lost.
func (s *session) takeNotices(a *attempt, messages []string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	told := min(len(s.unheard), maxNotices)
	notices, _ := unmark(paragraphs(s.unheard[:told]...))
	for _, message := range messages {
		notices = paragraphs(notices, OperatorMark+" "+message)
	}
	s.unheard = s.unheard[told:]
	if a == nil {
		return notices
	}
	a.notices = paragraphs(a.notices, notices)
	return a.notices
}
