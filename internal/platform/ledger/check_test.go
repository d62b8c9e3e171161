package ledger_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

func TestCheckFindsEachKindOfDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), ledger.FileName)
	l, err := ledger.Open(path, &notify.Hub{})
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(l.Record(ledger.Event{Type: ledger.Stopped, Name: "the original"}), ledger.Check(path), l.Close(), ledger.Check(path+"-missing"))
	sound, failed := os.ReadFile(path)
	if err != nil || failed != nil {
		t.Fatal(err, failed)
	}
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"emptied":       {nil, "ledger.damaged"},
		"no database":   {bytes.Repeat([]byte("text"), 2000), "ledger.damaged"},
		"cut short":     {sound[:len(sound)/2], "ledger.damaged"},
		"a page zeroed": {append(bytes.Clone(sound[:len(sound)-4096]), make([]byte, 4096)...), "ledger.damaged"},
		"an event":      {bytes.ReplaceAll(sound, []byte("original"), []byte("0riginal")), "ledger.broken"},
	} {
		damaged := filepath.Join(t.TempDir(), ledger.FileName)
		if err := os.WriteFile(damaged, c.data, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := ledger.Check(damaged); err == nil || fault.From(err).Key != c.want {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}
