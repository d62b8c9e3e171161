package ledger

import (
	"errors"
	"io/fs"
	"os"

	"arenabridge/internal/platform/fault"
)

var errDamaged = fault.Define(fault.Unavailable, "ledger.damaged",
	"The ledger {path} is damaged: {cause}.",
	"Close ArenaBridge and move the file aside, with any -wal and -shm file beside it. A new one will be started, and changes can still be undone.")

var errEmptied = fault.DefineReason("ledger.emptied", "it is empty")

// Check examines the ledger at path, if there is one, without writing to it:
// its format, the database's own structure, and the chain of events.
func Check(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	err := check(path)
	if err == nil || errors.Is(err, errNewer) || errors.Is(err, errBroken) {
		return err
	}
	return errDamaged.With("path", path).Because(err)
}

func check(path string) error {
	if version, err := formatVersion(path); err != nil {
		return err
	} else if version == 0 {
		return errEmptied
	}
	db, err := connect(path, "mode=ro", 1)
	if err != nil {
		return err
	}
	defer db.Close()
	var finding string
	if err := db.QueryRow("PRAGMA integrity_check(1)").Scan(&finding); err != nil {
		return err
	} else if finding != "ok" {
		return errors.New(finding)
	}
	l := Ledger{DB: db}
	if l.head, err = lastLink(db); err == nil {
		_, err = l.Verify()
	}
	return err
}
