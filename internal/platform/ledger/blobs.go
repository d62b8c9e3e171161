package ledger

import (
	"database/sql"
	"errors"
	"time"
)

// PutBlob stores data, such as a diff or a command's output, until it is pruned.
func PutBlob(tx *sql.Tx, key string, data []byte) error {
	_, err := tx.Exec("INSERT OR REPLACE INTO blobs (key, created_at, data) VALUES (?, ?, ?)", key, Timestamp(time.Now()), data)
	return err
}

// Blob returns what was stored under key, or nil if it was pruned or never stored.
func (l *Ledger) Blob(key string) (data []byte, err error) {
	err = l.DB.QueryRow("SELECT data FROM blobs WHERE key = ?", key).Scan(&data)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return data, err
}

// BlobSize returns the length of what [Ledger.Blob] would, without reading it.
func (l *Ledger) BlobSize(key string) (bytes int64, err error) {
	err = l.DB.QueryRow("SELECT coalesce(sum(length(data)), 0) FROM blobs WHERE key = ?", key).Scan(&bytes)
	return bytes, err
}

// PruneBlobs removes the blobs older than maxAge, and the oldest of the rest
// until they fit in maxBytes. It spares the last hour's, which may belong to
// an action that is still waiting.
func (l *Ledger) PruneBlobs(maxAge time.Duration, maxBytes int64) error {
	var pruned int64
	err := l.Update(func(tx *sql.Tx) error {
		deleted, err := tx.Exec(`DELETE FROM blobs WHERE created_at < ? AND (created_at < ? OR rowid IN (
			SELECT id FROM (SELECT rowid AS id, sum(length(data)) OVER (ORDER BY rowid DESC) AS total FROM blobs) WHERE total > ?))`,
			Timestamp(time.Now().Add(-time.Hour)), Timestamp(time.Now().Add(-maxAge)), maxBytes)
		if err == nil {
			pruned, err = deleted.RowsAffected()
		}
		return err
	})
	if err != nil || pruned == 0 {
		return err
	}
	// Until then, the file holds the pruned pages as they were, and its write-ahead log may too.
	_, err = l.DB.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}
