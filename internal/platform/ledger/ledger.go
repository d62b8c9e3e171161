// Package ledger is the bridge's record: one SQLite database whose heart is
// event_log, an append-only table in which each row's hash covers the row
// before it.
//
// The ledger owns the connection and the migrations. A package that stores
// something else owns its queries: it reads through [Ledger.DB], and writes
// through [Ledger.Update], which commits a change and the events that explain
// it together or not at all.
package ledger

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	_ "modernc.org/sqlite" // the "sqlite" driver

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/notify"
)

// FileName is the ledger's name in the state folder.
const FileName = "ledger.db"

const busyTimeout = "5000" // milliseconds

var (
	errUnreadable = fault.Define(fault.Unavailable, "ledger.unreadable",
		"The ledger {path} can't be opened: {cause}.",
		"Check the file's permissions and the free disk space. If it is damaged, move it aside and a new one will be started.")
	errUnwritable = fault.Define(fault.Unavailable, "ledger.unwritable",
		"The ledger can't be written, and nothing runs off the record: {cause}.",
		"Free some disk space, then try again.")
)

// A Ledger is an open database. It must be the only writer of its file.
type Ledger struct {
	// DB serves queries. The writers have connections of their own, so that slow queries can't hold them up.
	DB *sql.DB
	// quick's commits survive a crash of the process. durable's are synced, and survive a power cut too.
	quick, durable writer
	changes        *notify.Hub
	mask           atomic.Pointer[Mask]
	lingering      atomic.Bool // something pruned may still be in the write-ahead log

	mu   sync.Mutex // one transaction at a time, so that the chain has one end
	head link
}

// A writer is one connection that appends events.
type writer struct {
	db     *sql.DB
	insert *sql.Stmt // compiling it, with its triggers, takes longer than running it
}

// Open opens the ledger at path, creating or migrating it as needed.
func Open(path string, changes *notify.Hub) (*Ledger, error) {
	l := &Ledger{changes: changes}
	if err := l.open(path); err != nil {
		_ = l.Close()
		if errors.Is(err, errNewer) {
			return nil, err
		}
		return nil, errUnreadable.With("path", path).Because(err)
	}
	return l, nil
}

func (l *Ledger) open(path string) error {
	// SQLite would create the file readable by everyone.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	version, err := formatVersion(path)
	if err != nil {
		return err
	}
	// With secure_delete, what is pruned is overwritten, and doesn't linger in the file's free pages.
	const writable = "_txlock=immediate&_pragma=secure_delete(ON)&_pragma=journal_size_limit(4194304)&_pragma=journal_mode(WAL)&_pragma=synchronous"
	// With auto_vacuum, the file gets smaller too.
	const shrinking = "_pragma=auto_vacuum(FULL)&"
	if l.durable.db, err = connect(path, shrinking+writable+"(FULL)", 1); err != nil {
		return err
	}
	if l.quick.db, err = connect(path, writable+"(NORMAL)", 1); err != nil {
		return err
	}
	if l.DB, err = connect(path, writable+"(NORMAL)", 8); err != nil {
		return err
	}
	if err := migrate(l.durable.db, version); err != nil {
		return err
	}
	for _, w := range []*writer{&l.quick, &l.durable} {
		if w.insert, err = w.db.Prepare(insertEvent); err != nil {
			return err
		}
	}
	l.head, err = lastLink(l.durable.db)
	return err
}

func connect(path, options string, connections int) (*sql.DB, error) {
	// A Windows path needs a slash before its drive letter.
	name := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: "_pragma=busy_timeout(" + busyTimeout + ")&" + options}
	if !strings.HasPrefix(name.Path, "/") {
		name.Path = "/" + name.Path
	}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	return db, nil
}

// Close closes the database.
func (l *Ledger) Close() error {
	var errs []error
	for _, db := range []*sql.DB{l.DB, l.quick.db, l.durable.db} {
		if db != nil {
			errs = append(errs, db.Close())
		}
	}
	return errors.Join(errs...)
}

// Record appends an event and syncs it to disk. Call it before a side effect,
// and don't go on if it fails.
func (l *Ledger) Record(event Event) error { return l.Update(nil, event) }

// Note appends an event without waiting for the disk. It is for reads.
func (l *Ledger) Note(event Event) error {
	event = l.fit(event)[0]
	return l.advance(func(head link) (link, error) { return head.append(l.quick.insert, event) })
}

// Update runs change and appends events in one synced transaction.
func (l *Ledger) Update(change func(*sql.Tx) error, events ...Event) error {
	return l.update(l.durable, change, events...)
}

func (l *Ledger) update(w writer, change func(*sql.Tx) error, events ...Event) error {
	events = l.fit(events...)
	return l.advance(func(head link) (link, error) {
		err := inTransaction(w.db, func(tx *sql.Tx) (err error) {
			if change != nil {
				if err := change(tx); err != nil {
					return err
				}
			}
			insert := tx.Stmt(w.insert)
			for _, event := range events {
				if head, err = head.append(insert, event); err != nil {
					return err
				}
			}
			return nil
		})
		return head, err
	})
}

// advance moves the end of the chain to where commit has taken it.
func (l *Ledger) advance(commit func(head link) (link, error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	head, err := commit(l.head)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	} else if err != nil {
		return errUnwritable.Because(err)
	}
	l.head = head
	l.changes.Publish(notify.Events)
	return nil
}

func inTransaction(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // work's error is the one that matters
		return err
	}
	return tx.Commit()
}

// NewID returns an id that is short enough to type and too random to repeat.
func NewID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:10]) }

// Timestamp formats t for storage. The fixed width makes text order time order.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

// Collect runs a query and turns each row into a value with scan.
func Collect[T any](db *sql.DB, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	values := []T{}
	for rows.Next() {
		value, err := scan(rows)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}
