package client_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/agent/pairing/client"
)

// A shell is an agent's sandbox: a home folder, and client.py in it.
type shell struct {
	t            *testing.T
	python, home string
	env          []string
	stdin        string
}

func newShell(t *testing.T) *shell {
	t.Helper()
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("client.py needs python3:", err)
	}
	t.Parallel()
	s := &shell{t: t, python: python, home: t.TempDir()}
	// An ASCII locale, as in a bare container, and none of this machine's proxies.
	s.env = []string{"HOME=" + s.home, "USERPROFILE=" + s.home, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "LC_ALL=C"}
	s.write("client.py", client.Source)
	return s
}

func (s *shell) write(name string, data []byte) {
	s.t.Helper()
	path := filepath.Join(s.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// pairedWith gives the shell a grant, as if it had paired with url.
func (s *shell) pairedWith(url string) *shell {
	s.write(".arenabridge-client/grant.json", fmt.Appendf(nil, `{"url":%q,"token":"secret"}`, url))
	return s
}

// impatient makes client.py stop trying after one second, not 25.
func (s *shell) impatient() *shell {
	s.write("client.py", bytes.Replace(client.Source, []byte("PATIENCE = 25.0"), []byte("PATIENCE = 1.0"), 1))
	return s
}

// expect runs client.py, and checks its exit status and what it printed.
func (s *shell) expect(status int, text string, words ...string) string {
	s.t.Helper()
	command := exec.CommandContext(s.t.Context(), s.python, append([]string{"client.py"}, words...)...)
	command.Dir, command.Env, command.Stdin = s.home, s.env, strings.NewReader(s.stdin)
	output, err := command.CombinedOutput()
	said := string(output)
	if command.ProcessState.ExitCode() != status || !strings.Contains(said, text) || strings.Contains(said, "Traceback") {
		s.t.Errorf("%q: got %v, %q; want status %d with %q", words, err, said, status, text)
	}
	return said
}

// succeed answers a tool call.
func succeed(w http.ResponseWriter, text string) {
	_ = json.NewEncoder(w).Encode(map[string]any{"result": map[string]any{"content": []any{map[string]string{"text": text}}}})
}
