package access_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/access"
)

func TestOfManyWhoRedeemACodeAtOnceOneWins(t *testing.T) {
	registry, _ := newRegistry(t)
	_, text, err := registry.IssueCode(access.Scope{Tier: access.TierAsk}, 0, operator)
	must(t, err)
	var winners atomic.Int32
	var racing sync.WaitGroup
	for i := range 32 {
		racing.Go(func() {
			if _, _, err := registry.Redeem(text, fmt.Sprint("holder ", i), ""); err == nil {
				winners.Add(1)
			}
		})
	}
	if racing.Wait(); winners.Load() != 1 {
		t.Errorf("%d won, want 1", winners.Load())
	}
}

func TestTheEdgesOfACode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		registry, _ := newRegistry(t)
		code, text, err := registry.IssueCode(access.Scope{Tier: access.TierAsk}, 0, operator)
		must(t, err)
		expect := func(what, text, holder string, want error) {
			t.Helper()
			if _, _, got := registry.Redeem(text, holder, ""); !errors.Is(got, want) {
				t.Errorf("%s: got %v, want %v", what, got, want)
			}
		}
		expect("no code", "", "a", access.ErrCodeUnknown)
		expect("most of it", text[:len(text)-1], "a", access.ErrCodeUnknown)
		expect("its id", code.ID, "a", access.ErrCodeUnknown)
		expect("no holder", text, "", access.ErrCodeUnknown)
		time.Sleep(access.CodeLifetime - time.Nanosecond)
		expect("at its last instant", text, "a", nil)
		time.Sleep(time.Hour)
		expect("its holder, later", text, "a", nil)
		must(t, registry.Revoke(code.ID, operator))
		expect("its holder, once it is revoked", text, "a", access.ErrCodeUnknown)
		if code.Context().Err() == nil {
			t.Error("its pairing would outlive it")
		}
	})
}

func TestTheEdgesOfAToken(t *testing.T) {
	f := newFolder(t)
	_, err := f.Issue(coder, operator) // it has no token yet
	must(t, err)
	grant, replaced := f.issue(coder)
	token := access.TokenGrant.New()
	f.SetToken(grant, token)
	for _, given := range []string{"", replaced, token[:len(token)-1], token + " ", grant.ID} {
		if got, err := f.Authenticate(given); err == nil {
			t.Errorf("%q opened %s", given, got.ID)
		}
	}
	must(t, f.Revoke(grant.ID, operator))
	f.SetToken(grant, token)
	if _, err := f.Authenticate(token); err == nil || f.Revoke(grant.ID, operator) == nil {
		t.Error("a new token revived a revoked grant")
	}
}

func TestAnUnknownTierIncludesNothingAndIsInNothing(t *testing.T) {
	for _, pair := range [][2]access.Tier{{"", access.TierAsk}, {"root", access.TierAsk}, {access.TierExec, ""}, {"", ""}, {access.TierExec, "EXEC"}} {
		if pair[0].Includes(pair[1]) {
			t.Errorf("%q includes %q", pair[0], pair[1])
		}
	}
}

func TestAConsoleTicketWorksOnce(t *testing.T) {
	var console access.Console
	ticket, unused := console.NewTicket(), console.NewTicket()
	token, err := console.SignIn(ticket)
	must(t, err)
	if _, err := console.SignIn(ticket); err == nil || !console.Knows(token) || console.Knows(ticket) || console.Knows("") {
		t.Errorf("a second use gave %v, or the wrong token is known", err)
	}
	console.SignOutAll()
	if _, err := console.SignIn(unused); err == nil || console.Knows(token) {
		t.Error("a ticket or token outlived signing out")
	}
}

func TestATokenFileAsNotepadSavesIt(t *testing.T) {
	path, token := filepath.Join(t.TempDir(), "api.token"), access.TokenAPI.New()
	must(t, os.WriteFile(path, []byte("\ufeff"+token+"\r\n"), 0o600))
	credential, err := access.OpenCredential(access.TokenAPI, path)
	must(t, err)
	must(t, credential.Check(token))
	must(t, credential.Rotate())
	if credential.Check(token) == nil || credential.Check("") == nil {
		t.Error("the old token, or none, still works")
	}
}
