package settings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

func recorded() error { return nil }

func storeOf(t *testing.T, content string) *settings.Store {
	t.Helper()
	path := filepath.Join(t.TempDir(), settings.FileName)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return settings.NewStore(path, func(settings.Settings) error { return nil })
}

func TestAFileAsPeopleSaveItWorks(t *testing.T) {
	const clean = "{\n\"local_tier\": \"ask\",\n\"protected\": {\"secret\": [\"密码*\"]}\n}\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, content := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": utf16, "capitals": strings.ToUpper(clean),
	} {
		store := storeOf(t, content)
		if err := store.Load(); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := store.Get(); got.LocalTier != "ask" || got.Protected.Secret[0] != "密码*" || got.Retention.Days != 30 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestABrokenFileIsReportedWithItsLineAndNeverOverwritten(t *testing.T) {
	for line3, says := range map[string]string{
		`"language" "zh"`:            "not valid JSON",
		`"protectd": {}`:             `no setting named "protectd"`,
		`"shell": 5`:                 "wrong type",
		`"local_tier": "root"`:       "ask, plan, code, exec",
		`"retention": {"days": 0}`:   "from 1 to 3650",
		`"sandbox_read_only": ["x"]`: "not a full path",
		"\"shell\": \"\xc4\xe3\"":    "invalid UTF-8",
	} {
		content := "{\n\"theme\": \"dark\",\n" + line3 + "\n}\n"
		store := storeOf(t, content)
		for _, err := range []error{store.Load(), store.Update(func(*settings.Settings) error { return nil }, recorded)} {
			if err == nil || !strings.Contains(err.Error(), "line 3: ") || !strings.Contains(err.Error(), says) {
				t.Errorf("%s: got %v", line3, err)
			}
		}
		if after, _ := os.ReadFile(store.Path()); string(after) != content || store.Get().Theme != "system" {
			t.Errorf("%s: the file was overwritten, or half taken", line3)
		}
	}
}

func TestUpdateKeepsAHandEditAndRefusesABadValueByField(t *testing.T) {
	store := storeOf(t, `{"theme": "dark"}`)
	err := store.Update(func(s *settings.Settings) error { s.Tunnel.Via = "pigeon"; return nil }, recorded)
	if err == nil || fault.From(err).Args["field"] != "tunnel.via" {
		t.Errorf("got %v", err)
	}
	if err := store.Update(func(s *settings.Settings) error { s.Language = "zh"; return nil }, recorded); err != nil {
		t.Fatal(err)
	}
	if store.Update(func(s *settings.Settings) error { s.Theme = "light"; return nil }, func() error { return os.ErrClosed }) == nil {
		t.Error("a change that could not be recorded was made")
	}
	if err := store.Load(); err != nil || store.Get().Theme != "dark" || store.Get().Language != "zh" {
		t.Errorf("got %+v, %v", store.Get(), err)
	}
}

func TestAPublicURLIsAnOriginAndNothingAShellWouldRead(t *testing.T) {
	for given, want := range map[string]string{
		" Bridge.Example.com ": "https://bridge.example.com", "http://127.0.0.1:8080/": "http://127.0.0.1:8080",
		"https://a.example/mcp": "", "https://u@a.example": "", "ftp://a.example": "", "https://$(id).example": "", "https://a;b": "", "https://": "",
	} {
		if got, err := settings.ParsePublicURL(given); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", given, got, err)
		}
	}
}
