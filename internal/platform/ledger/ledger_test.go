package ledger_test

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/ledger/ledgertest"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/workspace/mask"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(path string) ledger.Event {
	return ledger.Event{Type: ledger.ToolCalled, By: ledger.ByAgent, RunID: "run", Paths: []string{path}}
}

func open(t *testing.T, path string) *ledger.Ledger {
	t.Helper()
	l, err := ledger.Open(path, &notify.Hub{})
	check(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func TestConcurrentWritersMakeOneChainThatOutlastsARestart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "状态 #1 100%")
	check(t, os.Mkdir(dir, 0o700))
	path := filepath.Join(dir, ledger.FileName)
	l := open(t, path)
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			if err := errors.Join(l.Record(read("a")), l.Note(read("b"))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	check(t, l.Close())

	l = open(t, path)
	check(t, l.Record(read("c")))
	if got, err := l.Verify(); err != nil || got.Events != 41 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTriggersRefuseRewritingHistory(t *testing.T) {
	l := ledgertest.Open(t)
	check(t, l.StartRun(ledger.Run{ID: "run", WorkspaceID: "ws", Owner: ledger.OwnerRemote}, read("a")))
	for _, statement := range []string{
		"DELETE FROM event_log",
		"UPDATE event_log SET actor = 'operator'",
		"INSERT OR REPLACE INTO event_log SELECT * FROM event_log",
		"UPDATE runs SET execution_owner = 'client'",
		"UPDATE runs SET workspace_id = 'other'",
		"DELETE FROM runs",
		"INSERT OR REPLACE INTO runs VALUES ('run', 'other', 'client', '', '', '', NULL)",
	} {
		if _, err := l.DB.Exec(statement); err == nil || !strings.Contains(err.Error(), "constraint failed") {
			t.Errorf("%s: got %v", statement, err)
		}
	}
	check(t, l.EndRun("run"))
}

func TestVerifyNamesTheFirstEventThatWasTamperedWith(t *testing.T) {
	for statement, seq := range map[string]string{
		"UPDATE event_log SET details = '{}' WHERE seq = 2":   "2",
		"UPDATE event_log SET actor = 'bridge' WHERE seq = 3": "3",
		"DELETE FROM event_log WHERE seq = 1":                 "1",
		"DELETE FROM event_log WHERE seq >= 3":                "3",
	} {
		path := filepath.Join(t.TempDir(), ledger.FileName)
		l := open(t, path)
		check(t, l.Update(nil, read("a"), read("b"), read("c"), read("d")))
		_, err := l.DB.Exec("DROP TRIGGER event_log_is_never_updated; DROP TRIGGER event_log_is_never_deleted; " + statement)
		check(t, errors.Join(err, l.Close()))

		l = open(t, path)
		check(t, l.Record(read("later"))) // a later event must not paper over it
		if _, err := l.Verify(); err == nil || fault.From(err).Args["seq"] != seq {
			t.Errorf("%s: got %v, want event %s named", statement, err, seq)
		}
	}
}

func TestANewerOrDamagedLedgerIsRefusedUntouched(t *testing.T) {
	newer, damaged := filepath.Join(t.TempDir(), "newer.db"), filepath.Join(t.TempDir(), "damaged.db")
	l := open(t, newer)
	_, err := l.DB.Exec("PRAGMA user_version = 999")
	check(t, errors.Join(err, l.Close(), os.WriteFile(damaged, bytes.Repeat([]byte("not SQLite "), 999), 0o600)))

	for path, key := range map[string]string{newer: "ledger.newer", damaged: "ledger.unreadable"} {
		before, _ := os.ReadFile(path)
		if _, err := ledger.Open(path, &notify.Hub{}); err == nil || fault.From(err).Key != key {
			t.Errorf("got %v, want %s", err, key)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestAFailedChangeRecordsNoEvent(t *testing.T) {
	l := ledgertest.Open(t)
	if err := l.Update(func(*sql.Tx) error { return errors.New("no") }, read("a")); fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("got %v", err)
	}
	check(t, l.Record(read("b")))
	if got, err := l.Verify(); err != nil || got.Events != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnAgentsTextIsBoundedAndHoldsNoToken(t *testing.T) {
	l := ledgertest.Open(t)
	secret := strings.Repeat("A", 26)
	l.SetMask(mask.New(mask.Key("key"), new(mask.Known), nil))
	check(t, l.Note(ledger.Event{Command: "curl -H ab_grant_" + secret, Refused: []string{strings.Repeat("汉", 1e5)}}))
	got := ledgertest.Events(t, l, "")[0]
	if !regexp.MustCompile(`^curl -H \[secret:\d+]$`).MatchString(got.Command) || len(got.Refused[0]) > 1100 || strings.ContainsRune(got.Refused[0], '\ufffd') {
		t.Errorf("got %q, and a path of %d bytes", got.Command, len(got.Refused[0]))
	}
}

func TestQueries(t *testing.T) {
	l := ledgertest.Open(t)
	finished := ledger.Event{Type: ledger.ActionFinished, RunID: "run", ActionID: "act", Paths: []string{"b.go"}}
	check(t, l.Update(nil, read("a.go"), read(`100%<'"设计.md`), finished, ledger.Event{Type: ledger.Stopped}, read("a.go")))
	for _, tc := range []struct {
		query ledger.Query
		want  []int64
	}{
		{ledger.Query{Since: 1, Limit: 2}, []int64{2, 3}},
		{ledger.Query{Latest: true, Limit: 2}, []int64{4, 5}},
		{ledger.Query{Latest: true, Limit: 2, Before: 4}, []int64{2, 3}},
		{ledger.Query{Type: "action."}, []int64{3}},
		{ledger.Query{ActionID: "act"}, []int64{3}},
		{ledger.Query{RunID: "run", Text: "A.GO"}, []int64{1, 5}},
		{ledger.Query{Text: `%<'"设计`}, []int64{2}},
	} {
		events, err := l.Events(tc.query)
		check(t, err)
		var got []int64
		for _, event := range events {
			got = append(got, event.Seq)
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%+v: got %v, want %v", tc.query, got, tc.want)
		}
	}
}

func TestBlobsArePrunedByAgeAndSize(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := ledgertest.Open(t)
		keys := []string{"ancient", "old", "recent", "fresh"}
		for i, key := range keys {
			time.Sleep([]time.Duration{0, 72 * time.Hour, time.Hour, 2 * time.Hour}[i])
			check(t, l.Update(func(tx *sql.Tx) error { return ledger.PutBlob(tx, key, make([]byte, 100)) }))
		}
		for i, maxBytes := range []int64{1000, 250, 1} {
			check(t, l.PruneBlobs(48*time.Hour, maxBytes))
			kept := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
				data, err := l.Blob(key)
				check(t, err)
				return data == nil
			})
			if !slices.Equal(kept, keys[i+1:]) {
				t.Errorf("within %d bytes, kept %v", maxBytes, kept)
			}
		}
	})
}
