package ledger

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

const (
	// freshBytes is how much of the last hour's diffs and output is spared on any budget, as their agents may not have read them yet.
	freshBytes = 8 << 20
	// pruneBatch bounds one transaction, during which nothing else is recorded.
	pruneBatch = 8 << 20

	// The body of an action that is unfinished is never pruned: it is what the operator decides on.
	prunable = `SELECT id, size FROM (
			SELECT rowid AS id, key, created_at, length(data) AS size, sum(length(data)) OVER (ORDER BY rowid DESC) AS total FROM blobs)
		WHERE key NOT IN (SELECT id || '/body' FROM actions WHERE status IN ('pending', 'approved', 'running')) AND `
	ofAction = "key GLOB 'act_*'"
)

// BlobBytes returns the size of all blobs, and of those that [Ledger.DropBlobs] would remove.
func (l *Ledger) BlobBytes() (all, droppable int64, err error) {
	err = l.DB.QueryRow("SELECT (SELECT coalesce(sum(length(data)), 0) FROM blobs), coalesce(sum(size), 0) FROM ("+prunable+ofAction+")").Scan(&all, &droppable)
	return all, droppable, err
}

// PruneBlobs removes the blobs older than maxAge, and the oldest of the rest
// until they fit in maxBytes. Of the last hour's, it spares the newest few
// megabytes, and those by which an agent goes on after a restart.
func (l *Ledger) PruneBlobs(maxAge time.Duration, maxBytes int64) error {
	return l.removeBlobs("(created_at < ?1 AND (created_at < ?2 OR total > ?3) OR total > ?3 AND total - size > ?4 AND "+ofAction+")",
		Timestamp(time.Now().Add(-time.Hour)), Timestamp(time.Now().Add(-maxAge)), maxBytes, freshBytes)
}

// DropBlobs removes the diffs and the output of every action that has finished.
func (l *Ledger) DropBlobs() error { return l.removeBlobs(ofAction) }

func (l *Ledger) removeBlobs(condition string, args ...any) error {
	type row struct{ id, size int64 }
	doomed, err := Collect(l.DB, func(rows *sql.Rows) (r row, err error) {
		err = rows.Scan(&r.id, &r.size)
		return r, err
	}, prunable+condition+" ORDER BY id", args...)
	for err == nil && len(doomed) > 0 {
		l.lingering.Store(true)
		err = l.update(l.quick, func(tx *sql.Tx) error {
			for room := int64(pruneBatch); room > 0 && len(doomed) > 0; doomed = doomed[1:] {
				room -= max(doomed[0].size, 4<<10)
				if _, err := tx.Exec("DELETE FROM blobs WHERE rowid = ?", doomed[0].id); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err != nil || !l.lingering.Load() {
		return err
	}
	return l.emptyLog()
}

// emptyLog takes what was pruned out of the file and its write-ahead log.
// Writers wait while it waits for readers, so it soon gives up, until the next pruning.
func (l *Ledger) emptyLog() error {
	ctx := context.Background()
	conn, err := l.DB.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.ExecContext(ctx, "PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(PASSIVE)")
	for try := 0; err == nil && try < 10 && l.lingering.Load(); try++ {
		time.Sleep(time.Duration(try) * 10 * time.Millisecond)
		var busy bool
		l.mu.Lock()
		if err = conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int)); err == nil {
			l.lingering.Store(busy)
		}
		l.mu.Unlock()
	}
	_, restored := conn.ExecContext(ctx, "PRAGMA busy_timeout = "+busyTimeout)
	return errors.Join(err, restored)
}
