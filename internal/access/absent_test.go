package access_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/ledger/ledgertest"
	"arenabridge/internal/platform/notify"
)

// A folder is one workspace's registry, through its restarts.
type folder struct {
	*access.Registry
	t      *testing.T
	config access.Config
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFolder(t *testing.T) *folder {
	f := &folder{t: t, config: access.Config{
		Ledger: ledgertest.Open(t), WorkspaceID: "ws", Changes: &notify.Hub{}, OnEnd: func(string, ledger.By) {},
		File: filepath.Join(t.TempDir(), "state", "agents.json"),
	}}
	f.reopen()
	return f
}

// reopen with no Pause before it is what follows a kill.
func (f *folder) reopen() {
	registry := access.NewRegistry(f.config)
	f.Registry = registry
	f.t.Cleanup(func() { registry.RevokeAll(operator, "over", access.Paired, access.Local) })
}

func (f *folder) restart() {
	f.Pause(operator, "closed")
	f.reopen()
}

func (f *folder) issue(terms access.Terms) (*access.Grant, string) {
	f.t.Helper()
	grant, err := f.Issue(terms, operator)
	must(f.t, err)
	token := access.TokenGrant.New()
	f.SetToken(grant, token)
	return grant, token
}

var coder = access.Terms{Name: "coder", Origin: access.Paired, Scope: access.Scope{Tier: access.TierCode, Servers: []string{"db"}, Pins: []string{"pin"}}}

// comesBack presses Continue, and reports whether token then works.
func (f *folder) comesBack(token string) bool {
	f.t.Helper()
	_, err := f.Readmit(operator)
	must(f.t, err)
	_, err = f.Authenticate(token)
	return err == nil
}

func (f *folder) file() string {
	data, _ := os.ReadFile(f.config.File)
	return string(data)
}

func TestAnAbsentAgentWaitsForTheOperatorAndReturnsUnchanged(t *testing.T) {
	f := newFolder(t)
	terms := coder
	terms.TTL = time.Hour
	was, token := f.issue(terms)
	for _, reopen := range []func(){f.reopen, f.restart} {
		reopen()
		if _, err := f.Authenticate(token); fault.CodeOf(err) != fault.Unavailable || len(f.Grants()) > 0 {
			t.Fatalf("before anyone continued: got %v, want it kept out and not told to drop its token", err)
		}
		if !f.comesBack(token) {
			t.Fatal("it did not come back")
		}
		if got := f.Grants()[0]; got.ID != was.ID || !got.Equal(was.Scope) || !got.Expires.Equal(was.Expires) {
			t.Errorf("got %+v, want %+v", got, was)
		}
	}
	if text := f.file(); text == "" || strings.Contains(text, strings.TrimPrefix(token, "ab_grant_")) {
		t.Errorf("the file holds %q, want a hash and not the token", text)
	}
}

func TestWhoMayNotComeBack(t *testing.T) {
	for name, spoil := range map[string]func(f *folder, g *access.Grant){
		"revoked":              func(f *folder, g *access.Grant) { must(f.t, f.Revoke(g.ID, operator)) },
		"revoked while absent": func(f *folder, g *access.Grant) { f.restart(); must(f.t, f.Revoke(g.ID, operator)) },
		"disconnected":         func(f *folder, _ *access.Grant) { f.RevokeAll(operator, "disconnected", access.Paired) },
		"disconnected while absent": func(f *folder, _ *access.Grant) {
			f.restart()
			f.RevokeAll(operator, "disconnected", access.Paired)
		},
		"stopped in another folder": func(f *folder, _ *access.Grant) {
			f.restart()
			must(f.t, f.config.Ledger.Record(ledger.Event{Type: ledger.Stopped, By: operator}))
		},
		"stopped off the record, and resumed": func(f *folder, _ *access.Grant) {
			f.restart()
			must(f.t, f.config.Ledger.Record(ledger.Event{Type: ledger.Resumed, By: operator}))
		},
		"revoked, and the old file restored": func(f *folder, g *access.Grant) {
			old := f.file()
			must(f.t, f.Revoke(g.ID, operator))
			must(f.t, os.WriteFile(f.config.File, []byte(old), 0o600))
		},
		"revoked while the ledger is full": func(f *folder, g *access.Grant) {
			must(f.t, f.config.Ledger.Update(func(tx *sql.Tx) error {
				_, err := tx.Exec("CREATE TRIGGER full BEFORE INSERT ON event_log WHEN NEW.type = 'grant.ended' BEGIN SELECT RAISE(ABORT, 'disk full'); END")
				return err
			}))
			must(f.t, f.Revoke(g.ID, operator))
		},
		"its tier raised in the file": func(f *folder, _ *access.Grant) {
			must(f.t, os.WriteFile(f.config.File, []byte(strings.Replace(f.file(), `"code"`, `"exec"`, 1)), 0o600))
		},
		"the file taken to another folder": func(f *folder, _ *access.Grant) { f.config.WorkspaceID = "other" },
		"the file cut short":               func(f *folder, _ *access.Grant) { must(f.t, os.Truncate(f.config.File, 40)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			grant, token := f.issue(coder)
			spoil(f, grant)
			if f.reopen(); len(f.Absentees()) > 0 || f.comesBack(token) {
				t.Error("it came back")
			}
		})
	}
}

func TestOnlyAPairedAgentWithATokenIsKept(t *testing.T) {
	f := newFolder(t)
	f.issue(access.Terms{Origin: access.Local})
	_, err := f.Issue(coder, operator)
	must(t, err)
	if f.restart(); len(f.Absentees()) > 0 {
		t.Errorf("got %+v, want nobody", f.Absentees())
	}
}

func TestAbsenceHasItsLimits(t *testing.T) {
	const week = 7 * 24 * time.Hour
	for _, c := range []struct {
		name            string
		ttl, open, away time.Duration
		want            bool
	}{
		{"away for just under a week", 0, 0, week - time.Minute, true},
		{"away for just over", 0, 0, week + time.Minute, false},
		{"expired meanwhile", time.Hour, 0, 2 * time.Hour, false},
		{"killed after a day's work", 0, 24 * time.Hour, week - 2*time.Hour, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			f, terms := newFolder(t), coder
			terms.TTL = c.ttl
			_, token := f.issue(terms)
			time.Sleep(c.open)
			synctest.Wait()
			atKill := f.file()
			f.Pause(operator, "closed")
			must(t, os.WriteFile(f.config.File, []byte(atKill), 0o600))
			time.Sleep(c.away / 2)
			f.restart() // opening and closing the folder gains no time
			time.Sleep(c.away / 2)
			if offered, back := len(f.Absentees()) > 0, f.comesBack(token); offered != c.want || back != c.want {
				t.Errorf("%s: offered %t, came back %t; want %t", c.name, offered, back, c.want)
			}
		})
	}
}

func TestARefusalSaysHowTheGrantEnded(t *testing.T) {
	f := newFolder(t)
	grant, token := f.issue(coder)
	must(t, f.Revoke(grant.ID, operator))
	if _, err := f.Authenticate(token); err == nil || !strings.Contains(err.Error(), "The operator revoked") {
		t.Errorf("got %v, want it said in words", err)
	}
}

func TestAProofNeedsALiveGrantsTokenAndNamesOneAddress(t *testing.T) {
	f := newFolder(t)
	grant, token := f.issue(coder)
	sign := func(token, text string) string {
		key := sha256.Sum256([]byte(token))
		mac := hmac.New(sha256.New, key[:])
		mac.Write([]byte(text))
		return hex.EncodeToString(mac.Sum(nil))
	}
	want := []string{sign(token, "bridge\nnonce\nhttps://a.invalid")}
	if holder, got := f.Prove(sign(token, "agent\nnonce"), "nonce", "https://a.invalid"); holder != grant || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, got := f.Prove(sign("another", "agent\nnonce"), "nonce", "https://a.invalid"); got != nil {
		t.Errorf("a stranger got %v", got)
	}
	f.restart()
	if _, got := f.Prove(sign(token, "agent\nnonce"), "nonce", "https://a.invalid"); got != nil {
		t.Errorf("an absent agent got %v", got)
	}
}

func TestRevokingAllStopsEveryAgentBeforeItWaitsForAnything(t *testing.T) {
	f := newFolder(t)
	var grants []*access.Grant
	f.config.OnEnd = func(id string, _ ledger.By) {
		for _, g := range grants {
			if g.Context().Err() == nil {
				t.Errorf("%s could still work while %s was being ended", g.ID, id)
			} else if id == grants[0].ID && f.file() != "" {
				t.Errorf("%s could still come back after a kill", g.ID)
			}
		}
	}
	f.issue(coder)
	f.restart() // it is now absent
	for range 2 {
		grant, _ := f.issue(coder)
		grants = append(grants, grant)
	}
	f.RevokeAll(operator, "stopped", access.Paired)
}
