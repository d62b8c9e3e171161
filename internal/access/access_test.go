package access_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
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

var operator = ledger.By{Actor: ledger.Operator, Door: ledger.DoorWindow}

func newRegistry(t *testing.T) (*access.Registry, *[]string) {
	var ended []string
	return access.NewRegistry(access.Config{
		Ledger: ledgertest.Open(t), WorkspaceID: "ws", Changes: &notify.Hub{},
		OnEnd: func(id string, _ ledger.By) { ended = append(ended, id) },
	}), &ended
}

func TestAScopeOnlyNarrows(t *testing.T) {
	tiers := []string{"ask", "plan", "code", "exec"}
	for i, ceiling := range tiers {
		scope, err := access.ParseScope(strings.ToUpper(ceiling), "")
		if err != nil {
			t.Fatal(err)
		}
		for j, asked := range tiers {
			got, err := scope.Narrow(asked)
			if j > i && fault.CodeOf(err) != fault.Forbidden || j <= i && (string(got.Tier) != asked || (got.Commands != "") != (asked == "exec")) {
				t.Errorf("%s under %s: got %+v, %v", asked, ceiling, got, err)
			}
		}
	}
	if _, err := access.ParseScope("code", "open"); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("a command mode below exec: got %v", err)
	}
}

func TestACodeWorksOnceAndForThirtyMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		registry, _ := newRegistry(t)
		_, first, _ := registry.IssueCode(access.Scope{Tier: access.TierPlan}, 0, operator)
		_, second, _ := registry.IssueCode(access.Scope{Tier: access.TierPlan}, 0, operator)
		redeem := func(text, holder, tier string) error {
			_, _, err := registry.Redeem(text, holder, tier)
			return err
		}
		if err := redeem(first, "a", "code"); fault.CodeOf(err) != fault.Forbidden || len(registry.OpenCodes()) != 2 {
			t.Errorf("above the ceiling: got %v, or the code was spent", err)
		}
		retyped := " " + strings.NewReplacer("-", " ", "O", "0").Replace(first) + "\r\n"
		if err := errors.Join(redeem(strings.ToLower(retyped), "a", ""), redeem(first, "a", "")); err != nil {
			t.Errorf("its holder was refused: %v", err)
		}
		if err := redeem(first, "b", ""); !errors.Is(err, access.ErrCodeSpent) {
			t.Errorf("a second holder: got %v", err)
		}
		time.Sleep(access.CodeLifetime + time.Second)
		if err := redeem(second, "c", ""); !errors.Is(err, access.ErrCodeExpired) || len(registry.OpenCodes()) != 0 {
			t.Errorf("after 30 minutes: got %v", err)
		}
	})
}

func TestAGrantEndsByExpiryOrRevocation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		registry, ended := newRegistry(t)
		issue := func(ttl time.Duration) (*access.Grant, string) {
			grant, err := registry.Issue(access.Terms{Origin: access.Paired, TTL: ttl}, operator)
			if err != nil {
				t.Fatal(err)
			}
			token := access.TokenGrant.New()
			registry.SetToken(grant, token)
			return grant, token
		}
		opens := func(token string) bool {
			_, err := registry.Authenticate(token)
			return err == nil
		}
		brief, briefToken := issue(time.Hour)
		lasting, lastingToken := issue(0)
		if !opens(briefToken) || opens("") || opens(access.TokenGrant.New()) {
			t.Error("the wrong tokens open")
		}
		time.Sleep(time.Hour + time.Second)
		synctest.Wait()
		if opens(briefToken) || brief.Context().Err() == nil || !opens(lastingToken) {
			t.Error("the wrong grant expired")
		}
		if err := registry.Revoke(lasting.ID, operator); err != nil || opens(lastingToken) || !slices.Equal(*ended, []string{brief.ID, lasting.ID}) {
			t.Errorf("after revoking: %v, ended %v", err, *ended)
		}
	})
}

func TestACredentialIsMadeOnceAndNeverOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "api.token")
	first, err := access.OpenCredential(access.TokenAPI, path)
	if err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
	if again, err := access.OpenCredential(access.TokenAPI, path); err != nil || again.Check(first.Token()) != nil {
		t.Errorf("it changed when opened again: %v", err)
	}
	if err := first.Check(access.TokenMCP.New()); err == nil || !strings.Contains(err.Error(), "mcp kind") {
		t.Errorf("another kind of token: got %v", err)
	}

	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = access.OpenCredential(access.TokenAPI, path)
	if after, _ := os.ReadFile(path); err == nil || len(after) > 0 {
		t.Errorf("an emptied file: got %v, and it holds %q", err, after)
	}
}
