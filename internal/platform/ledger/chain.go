package ledger

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json/v2"
	"fmt"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
)

var errBroken = fault.Define(fault.Conflict, "ledger.broken",
	"The ledger's hash chain is broken at event {seq}: that event was changed or removed.",
	"Events before it can be trusted. Keep a copy of the ledger, and find out what else writes to the state folder.")

const (
	eventColumns = "seq, time, type, actor, door, workspace_id, run_id, action_id, details, hash"
	insertEvent  = "INSERT INTO event_log (" + eventColumns + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
)

// A link is one end of the chain so far.
type link struct {
	seq  int64
	hash string
}

// A row is an event with its details as they are stored. The hash covers that
// text, so that fields added later don't change it.
type row struct {
	Event
	details string
}

func (r *row) fields() []any {
	return []any{&r.Seq, &r.Time, &r.Type, &r.Actor, &r.Door, &r.WorkspaceID, &r.RunID, &r.ActionID, &r.details, &r.Hash}
}

// digest hashes the previous hash and each column, every one as "length:text".
func (r *row) digest(previous string) string {
	hash := sha256.New()
	for _, field := range []string{
		previous, fmt.Sprint(r.Seq), r.Time, string(r.Type), string(r.Actor), string(r.Door),
		r.WorkspaceID, r.RunID, r.ActionID, r.details,
	} {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(field), field) // a hash never fails to write
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func (last link) append(insert *sql.Stmt, event Event) (link, error) {
	details, err := json.Marshal(event.Details, jsonform.Stable)
	if err != nil {
		return last, err
	}
	r := row{event, string(details)}
	r.Seq, r.Time = last.seq+1, Timestamp(time.Now())
	r.Hash = r.digest(last.hash)
	_, err = insert.Exec(r.fields()...)
	return link{r.Seq, r.Hash}, err
}

// lastLink takes its seq from SQLite's counter rather than the last row, so
// that the gap left by a cut tail stays visible.
func lastLink(db *sql.DB) (last link, err error) {
	err = db.QueryRow(`SELECT
		max(coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'event_log'), 0), coalesce((SELECT max(seq) FROM event_log), 0)),
		coalesce((SELECT hash FROM event_log ORDER BY seq DESC LIMIT 1), '')`).Scan(&last.seq, &last.hash)
	return last, err
}

// A Verification is the result of a check that found the chain whole.
type Verification struct {
	Events int64  `json:"events"`
	Head   string `json:"head"` // keep it elsewhere to expose a wholesale rewrite
}

// Verify recomputes the chain, and names the first event that doesn't fit.
func (l *Ledger) Verify() (Verification, error) {
	l.mu.Lock()
	head := l.head
	l.mu.Unlock()

	rows, err := l.DB.Query("SELECT "+eventColumns+" FROM event_log WHERE seq <= ? ORDER BY seq", head.seq)
	if err != nil {
		return Verification{}, err
	}
	defer rows.Close()
	var last link
	for rows.Next() {
		var r row
		if err := rows.Scan(r.fields()...); err != nil {
			return Verification{}, err
		}
		if r.Seq != last.seq+1 || r.Hash != r.digest(last.hash) {
			break
		}
		last = link{r.Seq, r.Hash}
	}
	if err := rows.Err(); err != nil {
		return Verification{}, err
	}
	if last != head {
		return Verification{}, errBroken.With("seq", min(last.seq+1, head.seq))
	}
	return Verification{Events: head.seq, Head: head.hash}, nil
}
