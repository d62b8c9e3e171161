package mcpserver

import (
	"encoding/json/jsontext"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/access"
)

var update = flag.Bool("update", false, "rewrite the answers in testdata/*.wire")

// TestWire replays the transcripts in testdata. In one, "> VERB BODY" is a
// request, each "+ Name: value" before it is a header, and the lines after it
// that start with "<" are its answer. SESSION stands for the latest session's
// id, and META for a modern request's _meta.
func TestWire(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.wire")
	if len(paths) == 0 {
		t.Fatal("there are no transcripts")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				want, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				got := replay(newFixture(t).caller(access.TierExec), string(want))
				if *update {
					if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
						t.Fatal(err)
					}
				} else if diff := cmp.Diff(string(want), got); diff != "" {
					t.Errorf("the wire has changed (-want +got); -update accepts it:\n%s", diff)
				}
			})
		})
	}
}

func replay(base caller, transcript string) string {
	var out strings.Builder
	c, session := base, ""
	for line := range strings.Lines(transcript) {
		if !strings.HasPrefix(line, "<") {
			out.WriteString(line)
		}
		line = strings.NewReplacer("SESSION", session, "META", modernMeta).Replace(strings.TrimSpace(line))
		if header, ok := strings.CutPrefix(line, "+ "); ok {
			c = c.with(header)
		}
		request, ok := strings.CutPrefix(line, "> ")
		if !ok {
			continue
		}
		verb, body, _ := strings.Cut(request, " ")
		got := c.send(c.t.Context(), verb, body)
		c = base
		fmt.Fprintln(&out, "<", strings.TrimSpace(fmt.Sprint(got.Code, " ", got.Header().Get("Content-Type"))))
		if opened := got.Header().Get("Mcp-Session-Id"); opened != "" {
			session = opened
			fmt.Fprintln(&out, "< Mcp-Session-Id: SESSION")
		}
		if answer := jsontext.Value(got.Body.Bytes()); len(answer) > 0 {
			if err := answer.Canonicalize(); err != nil {
				c.t.Errorf("%s: the answer is not JSON: %s", line, answer)
			}
			fmt.Fprintf(&out, "< %s\n", answer)
		}
	}
	return out.String()
}
