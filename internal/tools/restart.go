package tools

import (
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"log/slog"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/idempotency"
)

var errMadeBefore = fault.Newf(fault.Conflict, "This call reached the bridge before it was restarted, so it is not made a second time.").
	Hintf("bridge_health shows where your work stands. If the call is still needed, make it anew, with a new Idempotency-Key.")

// A storedAttempt is what outlasts a restart of a call that had a side effect.
type storedAttempt struct {
	Fingerprint []byte `json:"fingerprint"` // hashed
	ActionID    string `json:"action_id,omitempty"`
	NoEffect    bool   `json:"no_effect,omitzero"` // it was refused, and may be tried again
}

// runOnceEver runs a keyed call with a side effect, unless its grant made it
// before a restart. A paired agent that lost the answer to a kill sends it again after Continue.
func (c *call) runOnceEver(fingerprint string, waiting arguments, run func() Result) Result {
	if c.grant.Origin != access.Paired {
		return run()
	}
	name := fmt.Sprintf("%s/key/%x", c.grant.ID, sha256.Sum256([]byte(c.request.IdempotencyKey)))
	digest := sha256.Sum256([]byte(fingerprint))
	if c.grant.Continued {
		var earlier storedAttempt
		data, err := c.Ledger.Blob(name)
		if err == nil && data != nil {
			err = json.Unmarshal(data, &earlier)
		}
		switch {
		case err != nil:
			return c.record(failure(err))
		case data == nil, earlier.NoEffect:
		case string(earlier.Fingerprint) != string(digest[:]):
			return c.record(failure(idempotency.ErrReused))
		case earlier.ActionID == "":
			return c.record(failure(errMadeBefore))
		default:
			result, _ := follow{id: earlier.ActionID, wait: maxWait}.result() // it has no error to give
			return c.record(result.waiting(waiting))
		}
	}

	attempt := storedAttempt{Fingerprint: digest[:]}
	if err := c.store(name, attempt); err != nil {
		return c.record(failure(err))
	}
	result := run()
	if attempt.NoEffect = result.IsError; result.follow != nil {
		attempt.ActionID = result.follow.id
	}
	if err := c.store(name, attempt); err != nil { // a repeat is then refused, which is safe
		slog.Error("storing the outcome of a keyed call", "error", err)
	}
	return result
}

func (c *call) store(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.Ledger.NoteBlob(name, data)
}
