package secrets

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/platform/secrets/secretstest"
)

// newStore returns an empty store. Windows has only the user's own keyring, in
// which the store's scope is new.
func newStore(t *testing.T) (store Store, scope string) {
	t.Helper()
	if runtime.GOOS != "windows" {
		secretstest.Start(t)
	}
	scope = t.TempDir()
	return New(scope), scope
}

func set(t *testing.T, s Store, name, value string) {
	t.Helper()
	if err := s.Set(name, value); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Delete(name) })
}

func want(t *testing.T, s Store, name, value string) {
	t.Helper()
	if got, err := s.Get(name); got != value || err != nil {
		t.Errorf("Get(%q) = %.40q, %v; want %.40q", name, got, err, value)
	}
}

func TestSecretIsStoredReplacedAndDeleted(t *testing.T) {
	s, _ := newStore(t)
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
	for _, value := range []string{"first", " 密钥 'two'\r\n", strings.Repeat("k", MaxSize)} {
		set(t, s, "model/通义", value)
		want(t, s, "model/通义", value)
	}
	for range 2 {
		if err := s.Delete("model/通义"); err != nil {
			t.Error(err)
		}
	}
	if _, err := s.Get("model/通义"); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "model/通义") {
		t.Errorf("got %v, want ErrNotFound with the name", err)
	}
}

func TestScopesAndNamesAreKeptApart(t *testing.T) {
	s, scope := newStore(t)
	other := New(filepath.Join(scope, "other"))
	names := []string{"gpt", "GPT", "%47%50%54"}
	for _, name := range names {
		set(t, s, name, "key of "+name)
	}
	set(t, other, "gpt", "another bridge's")

	for _, name := range names {
		want(t, New(scope+string(filepath.Separator)), name, "key of "+name)
	}
	want(t, other, "gpt", "another bridge's")
}

func TestOversizedSecretIsRefusedAndTheOldOneKept(t *testing.T) {
	s, _ := newStore(t)
	set(t, s, "key", "old")
	err := s.Set("key", strings.Repeat("k", MaxSize+1))
	if !errors.Is(err, errTooLarge) || !strings.Contains(err.Error(), "2561 bytes") {
		t.Errorf("got %v", err)
	}
	want(t, s, "key", "old")
}
