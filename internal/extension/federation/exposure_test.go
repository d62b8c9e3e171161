package federation

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/platform/settings"
)

func TestWhatLooksLikeASecretIsWarnedOf(t *testing.T) {
	for written, want := range map[string]int{
		"x --api-key abcdef":                                             1,
		"x --token=abcdef -e DB_PASSWORD=abcdef":                         2,
		"x --header Authorization:abcdef":                                1,
		"x postgresql://me:abcdef@db.test/app":                           1,
		"x https://a.test/sse?apiKey=abcdef":                             1,
		"x ghp_abcdefghijklmnop":                                         1,
		"x -y @modelcontextprotocol/server-memory mcp-server-sqlite3-v2": 0,
		"x --token ${TOKEN} postgresql://me:${PASSWORD}@db.test/app":     0,
		"x -e API_KEY image --no-key --use-token=false":                  0,
		"https://a.test/s/4f9a1c2e-77b0-4d5e-9a31-0c6e2b8d1f47/mcp":      1,
		"https://a.test/mcp?key=abcdef&team=${TEAM}":                     1,
		"https://a.test/${KEY}/mcp?key=abcdef":                           0,
	} {
		s := settings.Server{Command: strings.Fields(written)}
		if len(s.Command) == 1 {
			s = settings.Server{URL: written}
		}
		if got := exposures(s); len(got) != want {
			t.Errorf("%s gave %v", written, got)
		}
	}
}

func TestAMaskHidesSecretsAndLeavesSettings(t *testing.T) {
	data := filepath.Join(t.TempDir(), "memory.json")
	m := newMask(settings.Server{
		Env:     map[string]string{"DB": "postgres://me:p%40ss1@db.test/app", "PIN_KEY": "12345", "DEBUG": "true", "DATA": data, "A": "a b/c d/e", "B": "a b/c d/e-longer"},
		Headers: map[string]string{"Authorization": "Token abcdef", "Accept": "application/json"},
	}, nil, func(string, string) string { return masked })
	for _, secret := range []string{"p@ss1", "12345", "abcdef", "a+b%2Fc+d%2Fe", "a b/c d/e-longer"} {
		if got := m.hide(secret); got != masked {
			t.Errorf("%s became %s", secret, got)
		}
	}
	if plain := "true application/json " + data; m.hide(plain) != plain {
		t.Errorf("%s became %s", plain, m.hide(plain))
	}
}

func TestPlainHTTPIsForLoopbackOnly(t *testing.T) {
	for address, want := range map[string]error{
		"http://a.test/mcp": errPlainHTTP, "HTTP://localhost.a.test/${KEY}": errPlainHTTP, "https://me:${KEY}@a.test": errURL,
		"https://a.test": nil, "http://LOCALHOST:${PORT}": nil, "http://[::1]:1": nil, "http://${HOST}/mcp": nil,
	} {
		if err := CheckNew("s", settings.Server{Tier: "code", URL: address}); !errors.Is(err, want) {
			t.Errorf("%s gave %v, want %v", address, err, want)
		}
	}
	// One that was saved, or comes from a variable, is refused before anything is dialled.
	saved := settings.Server{Tier: "code", URL: "http://a.test/mcp"}
	if _, _, err := new(link).reach(saved); Check("s", saved) != nil || !errors.Is(err, errPlainHTTP) {
		t.Errorf("reaching it gave %v", err)
	}
	if err := CheckNew("s", settings.Server{Tier: "code", Command: []string{"x", "${input:key}"}}); !errors.Is(err, errReference) {
		t.Errorf("a placeholder that can't be filled gave %v", err)
	}
}

func TestAStatusMasksLikelySecrets(t *testing.T) {
	for written, want := range map[string]string{
		"x --api-key abcdef --token=ghijkl -y pkg":                  "x --api-key [secret] --token=[secret] -y pkg",
		"x postgresql://me:abcdef@db.test/app":                      "x postgresql://me:[secret]@db.test/app",
		"x postgresql://me:ab%40cd!@db.test/app":                    "x [secret]",
		"x https://a.test?key=abcd&token=abcdef --token ${TOKEN}":   "x https://a.test?key=[secret]&token=[secret] --token ${TOKEN}",
		"https://a.test/s/4f9a1c2e-77b0-4d5e-9a31-0c6e2b8d1f47/mcp": "https://a.test/s/[secret]/mcp",
		"https://a.test/mcp?${keyring:abc}":                         "https://a.test/mcp?[secret]",
	} {
		s := server{Command: strings.Fields(written)}
		if len(s.Command) == 1 {
			s.Server = settings.Server{URL: written}
		}
		status := s.status()
		if got := strings.Join(status.Command, " ") + status.URL; got != want || strings.Join(s.Command, " ")+s.URL != written {
			t.Errorf("%s is shown as %s, and kept as %v", written, got, s.Server)
		}
	}
}
