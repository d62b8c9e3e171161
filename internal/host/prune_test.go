package host

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"arenabridge/internal/platform/settings"
)

func TestNothingIsPrunedOnBrokenSettings(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	state := t.TempDir()
	path := filepath.Join(state, settings.FileName)
	check(os.WriteFile(path, []byte(`{"retention": {"days": 3000},}`), 0o600))
	h, err := Start(Options{
		StateDir: state, APIPort: new(0), MCPPort: new(0), AdminPort: new(0),
		Admin: func(*Host) http.Handler { return http.NotFoundHandler() },
	})
	check(err)
	defer h.Close()
	_, err = h.Ledger.DB.ExecContext(t.Context(), "INSERT INTO blobs (key, created_at, data) VALUES ('old', date('now', '-1 year'), x'00')")
	check(err)
	survives := func() bool {
		h.prune()
		data, err := h.Ledger.Blob("old")
		check(err)
		return data != nil
	}

	if !survives() {
		t.Fatal("it was pruned by the default age")
	}
	check(os.WriteFile(path, []byte(`{"retention": {"days": 30}}`), 0o600))
	if survives() {
		t.Error("it was kept past the mended setting's age")
	}
}
