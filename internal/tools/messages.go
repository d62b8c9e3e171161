package tools

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

const (
	maxMessage     = 8 << 10 // also the most that one answer carries
	maxUndelivered = 20      // for one grant
	maxRemembered  = 200     // delivered messages, for the operator to look back on
	// lastChance lets an action that is about to end do so, before a message ends the wait for it.
	lastChance = 200 * time.Millisecond
)

var (
	errMessageEmpty   = fault.Define(fault.Invalid, "tools.message_empty", "The message is empty.", "Write what the agent should know.")
	errMessageTooLong = fault.Define(fault.TooLarge, "tools.message_too_long",
		"The message is over the limit of 8 KiB.", "Shorten it, or put the text in a file of the project and name that.")
	errUnread = fault.Define(fault.Busy, "tools.messages_unread",
		"{name} has {count} messages that it has not picked up. An agent gets them when it next calls a tool.", "If it has stopped, tell it in its own chat to go on.")
)

// A Message is the operator's words for one agent. It goes with that agent's next answer.
type Message struct {
	ID        string `json:"id"`
	GrantID   string `json:"grant_id"`
	Agent     string `json:"agent"`
	Text      string `json:"text"`
	Sent      string `json:"sent"`
	Delivered string `json:"delivered,omitempty"`
	Lost      bool   `json:"lost,omitzero"` // its grant ended first

	grant *access.Grant
}

// An outbox holds the operator's messages for as long as the folder is open.
type outbox struct {
	mu       sync.Mutex
	messages []*Message    // oldest first
	sent     chan struct{} // closed and forgotten at each new message
}

// undelivered returns a grant's waiting messages. The caller holds the lock.
func (o *outbox) undelivered(grant *access.Grant) (waiting []*Message) {
	for _, m := range o.messages {
		if m.grant == grant && m.Delivered == "" {
			waiting = append(waiting, m)
		}
	}
	return waiting
}

// Say sends a message to each of the grants, or else to none. The ledger says that it was sent, but not its text.
func (g *Gate) Say(grants []*access.Grant, text string, by ledger.By) ([]Message, error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, errMessageEmpty
	} else if len(text) > maxMessage {
		return nil, errMessageTooLong
	}
	o := &g.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	var sent []Message
	var events []ledger.Event
	for _, grant := range grants {
		if len(o.undelivered(grant)) >= maxUndelivered {
			return nil, errUnread.With("name", grant.Name).With("count", maxUndelivered)
		}
		m := Message{ID: ledger.NewID("msg"), GrantID: grant.ID, Agent: grant.Name, Text: text, Sent: ledger.Timestamp(time.Now()), grant: grant}
		sent, events = append(sent, m), append(events, g.messageEvent(ledger.MessageSent, by, &m))
	}
	if err := g.parts.Ledger.Update(nil, events...); err != nil {
		return nil, err
	}
	for _, m := range sent {
		o.messages = append(o.messages, &m)
	}
	surplus := len(o.messages) - maxRemembered
	o.messages = slices.DeleteFunc(o.messages, func(m *Message) bool {
		over := surplus > 0 && (m.Delivered != "" || !m.grant.Live())
		if over {
			surplus--
		}
		return over
	})
	if o.sent != nil {
		close(o.sent)
		o.sent = nil
	}
	g.parts.Changes.Publish(notify.Grants)
	return sent, nil
}

// Messages returns the latest messages, oldest first.
func (g *Gate) Messages() []Message {
	g.outbox.mu.Lock()
	defer g.outbox.mu.Unlock()
	messages := make([]Message, len(g.outbox.messages))
	for i, m := range g.outbox.messages {
		messages[i] = *m
		messages[i].Lost = m.Delivered == "" && !m.grant.Live()
	}
	return messages
}

// takeMessages returns the texts of a grant's next messages, and records their
// delivery. If that can't be recorded, they go on waiting.
func (g *Gate) takeMessages(grant *access.Grant) (texts []string) {
	g.outbox.mu.Lock()
	defer g.outbox.mu.Unlock()
	waiting, room := g.outbox.undelivered(grant), maxMessage
	var events []ledger.Event
	for _, m := range waiting {
		if room -= len(m.Text); room < 0 {
			break
		}
		texts, events = append(texts, m.Text), append(events, g.messageEvent(ledger.MessageDelivered, ledger.ByBridge, m))
	}
	if len(texts) == 0 || !grant.Live() || g.parts.Ledger.Update(nil, events...) != nil {
		return nil
	}
	for _, m := range waiting[:len(texts)] {
		m.Delivered = ledger.Timestamp(time.Now())
	}
	g.parts.Changes.Publish(notify.Grants)
	return texts
}

func (g *Gate) messageEvent(what ledger.Type, by ledger.By, m *Message) ledger.Event {
	return ledger.Event{Type: what, By: by, WorkspaceID: g.parts.WorkspaceID, RunID: m.GrantID, Name: m.Agent, Target: m.ID}
}

// UntilMessage returns a context for waiting, which also ends soon after a message waits for the grant.
func (g *Gate) UntilMessage(ctx context.Context, grant *access.Grant) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for sent := g.outbox.next(grant); sent != nil; sent = g.outbox.next(grant) {
			select {
			case <-sent:
			case <-ctx.Done():
				return
			}
		}
		select {
		case <-time.After(lastChance):
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// next returns a channel that closes at the next message, or nil if one waits for the grant already.
func (o *outbox) next(grant *access.Grant) <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.undelivered(grant)) > 0 {
		return nil
	}
	if o.sent == nil {
		o.sent = make(chan struct{})
	}
	return o.sent
}
