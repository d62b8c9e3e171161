package ledger

import (
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"arenabridge/internal/platform/fault"
)

// Migration N takes the format from version N-1 to N. A released one is never edited.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

var errNewer = fault.Define(fault.Conflict, "ledger.newer",
	"The ledger {path} was written by a newer ArenaBridge (format {found}; this one reads up to {known}). It was left untouched.",
	"Update ArenaBridge, or name another state folder with --state.")

func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is valid
	return names
}

// formatVersion reads the version through a read-only connection, so that a
// newer ledger is refused without even a checkpoint.
func formatVersion(path string) (int, error) {
	db, err := connect(path, "mode=ro", 1)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return 0, err
	}
	if known := len(migrations()); version > known {
		return 0, errNewer.With("path", path).With("found", version).With("known", known)
	}
	return version, nil
}

func migrate(db *sql.DB, version int) error {
	for i, name := range migrations() {
		if i < version {
			continue
		}
		script, err := migrationFiles.ReadFile(name)
		if err != nil {
			return err
		}
		err = inTransaction(db, func(tx *sql.Tx) error {
			_, err := tx.Exec(fmt.Sprintf("%s\nPRAGMA user_version = %d;", script, i+1))
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	var shrinks bool
	if err := db.QueryRow("PRAGMA auto_vacuum").Scan(&shrinks); err == nil && !shrinks {
		// An older file kept what was pruned in its free pages, and never shrank. If the disk is too full for this, the next start tries again.
		_, _ = db.Exec("VACUUM")
	}
	return nil
}
