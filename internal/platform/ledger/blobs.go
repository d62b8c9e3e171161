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
