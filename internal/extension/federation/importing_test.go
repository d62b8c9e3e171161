package federation

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"arenabridge/internal/platform/settings"
)

func TestEachImportedEntrySucceedsOrFailsAlone(t *testing.T) {
	entries, err := ParseImport([]byte("\ufeff"+`{"theme": 1, "MCPServers": {
		"a files.v2": {"command": "npx", "args": ["-y", 8080], "env": {"DEBUG": true}, "autoApprove": ["x"]},
		"b": {"type": "sse", "serverUrl": "https://example.com/sse?key=1", "headers": {"Authorization": "Bearer ${env:KEY}"}},
		"c": {"command": "x", "args": "-y"},
		"d": {"command": "x", "disabled": true},
		"e": {"url": "ftp://example.com"},
		"f": {"command": "x", "env": {"KEY": "${input:key}"}},
		"g": {},
		"地图": {"command": "x"}}}`), "code")
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []error{nil, nil, errEntry, errDisabled, errURL, errReference, errKind, nil} {
		if got := entries[i].Error; (got == nil) != (want == nil) || got != nil && !errors.Is(got, want) {
			t.Errorf("%s gave %v, want %v", entries[i].Original, got, want)
		}
	}
	want := settings.Server{Tier: "code", Command: []string{"npx", "-y", "8080"}, Env: map[string]string{"DEBUG": "true"}, Headers: map[string]string{}}
	if diff := cmp.Diff(want, entries[0].Server); diff != "" || entries[0].Name != "a-files-v2" || len(entries[0].Warnings) != 1 {
		t.Errorf("read %+v\n%s", entries[0], diff)
	}
	if web := entries[1]; !web.Server.SSE || web.URL != "https://example.com/sse" {
		t.Errorf("read %+v", web)
	}
	if _, err := ParseImport([]byte("{\r\n// mine\r\n}"), "code"); !errors.Is(err, errImport) || !strings.Contains(err.Error(), "Line 2") {
		t.Errorf("a comment gave %v", err)
	}
}

func TestAPreviewShowsAllThatDecidesWhatRuns(t *testing.T) {
	entries, err := ParseImport([]byte(`{"mcpServers": {
		"a": {"command": "sh", "args": ["-c", "$RUN_KEY", "--token", "a-package", "-e", "API_KEY"], "cwd": "/project", "env": {
			"API_KEY": "abcdef", "DB": "postgres://me:abcdef@db.test", "LENT_KEY": "${CLOUD}", "NODE_OPTIONS": "-r ./x.js",
			"RUN_KEY": "./other", "npm_config_package": "sk-abcdefghijklmnop"}},
		"b": {"url": "https://a.test/ghp_abcdefghijklmnop?q=${ONE}", "headers": {"X-A": "${env:TWO} ${ONE}", "X-B": "abcdef"}}}}`), "code")
	want := []Entry{{
		Command: []string{"sh", "-c", "$RUN_KEY", "--token", "a-package", "-e", "API_KEY"}, Cwd: "/project", References: []string{"${CLOUD}"},
		Env: []string{
			"API_KEY=[secret]", "DB=postgres://me:[secret]@db.test", "LENT_KEY=${CLOUD}", "NODE_OPTIONS=-r ./x.js",
			"RUN_KEY=./other", "npm_config_package=sk-abcdefghijklmnop",
		},
	}, {URL: "https://a.test/[secret]", Headers: []string{"X-A", "X-B"}, References: []string{"${ONE}", "${env:TWO}"}}}
	if diff := cmp.Diff(want, entries, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(Entry{}, "Name", "Original", "Error", "Warnings", "Server")); diff != "" {
		t.Error(err, diff)
	}
}

func TestWeAreNotOurOwnServer(t *testing.T) {
	for _, c := range []struct {
		server settings.Server
		self   bool
	}{
		{settings.Server{Command: []string{`C:\Apps\ArenaBridge-cli.EXE`, "--state", "x", "stdio"}}, true},
		{settings.Server{Command: []string{"cmd", "/c", "arenabridge", "stdio"}}, true},
		{settings.Server{URL: "http://LOCALHOST:48271/mcp"}, true},
		{settings.Server{URL: "https://example.com", Headers: map[string]string{"Authorization": "Bearer ab_mcp_" + strings.Repeat("A", 26)}}, true},
		{settings.Server{URL: "http://localhost:3000/mcp"}, false},
		{settings.Server{Command: []string{"other", "stdio"}}, false},
	} {
		if err := CheckNotSelf("s", c.server, "", "http://127.0.0.1:48271/mcp"); errors.Is(err, errSelf) != c.self {
			t.Errorf("%+v gave %v", c.server, err)
		}
	}
}
