package mcpserver

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"arenabridge/internal/access"
)

const (
	// smallAnswer is the size up to which the limit on requests in hand is bound enough.
	smallAnswer  = 64 << 10
	maxUnread    = 48 << 20 // of all grants; one may have half
	readPatience = 5 * time.Minute
)

// unread holds the large answers that are on their way to a client. The zero value is ready.
type unread struct {
	mu      sync.Mutex
	answers []*outgoing // oldest first
}

type outgoing struct {
	grant   *access.Grant
	bytes   int
	control *http.ResponseController
}

// send writes a reply. If there is no room for it, the oldest are cut off.
func (u *unread) send(w http.ResponseWriter, grant *access.Grant, r *reply) {
	answer := &outgoing{grant, r.Len(), http.NewResponseController(w)}
	_ = answer.control.SetWriteDeadline(time.Now().Add(readPatience)) // if the connection has closed, the write says so
	if answer.bytes > smallAnswer {
		u.add(answer)
		defer u.remove(answer)
	}
	r.send(w)
}

func (u *unread) add(answer *outgoing) {
	u.mu.Lock()
	defer u.mu.Unlock()
	total := answer.bytes
	for i, earlier := range slices.Backward(u.answers) {
		if total += earlier.bytes; total > maxUnread {
			_ = earlier.control.SetWriteDeadline(time.Now())
			u.answers = slices.Delete(u.answers, i, i+1)
		}
	}
	u.answers = append(u.answers, answer)
}

func (u *unread) remove(answer *outgoing) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.answers = slices.DeleteFunc(u.answers, func(other *outgoing) bool { return other == answer })
}

// behind reports whether a grant must read some of its answers before it asks for more.
func (u *unread) behind(grant *access.Grant) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	total := 0
	for _, answer := range u.answers {
		if answer.grant == grant {
			total += answer.bytes
		}
	}
	return total > maxUnread/2
}
