package oauth

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/platform/ledger"
)

func TestASignInOutlastsARestartAndStillCatchesTheft(t *testing.T) {
	f := newFixture(t)
	exchange := f.authorized(0)
	first := f.token(exchange)
	second := f.refresh(exchange, first)
	kept, err := os.ReadFile(f.access.File)
	family, _, _ := strings.Cut(second.field("refresh_token"), ".")
	if err != nil || strings.Contains(string(kept), family) || strings.Contains(string(kept), second.field("access_token")) {
		t.Fatalf("got %s, %v; want hashes only", kept, err)
	}

	restart := func(readmit bool) {
		f.registry.Pause(ledger.ByBridge, "closed")
		f.open(readmit)
	}
	restart(false)
	f.expect(f.refresh(exchange, second), http.StatusBadRequest, "has ended")
	restart(true)
	f.expect(f.use(second), http.StatusOK, "code")
	f.expect(f.token(changed(exchange, "code", "")), http.StatusBadRequest, "unknown")
	f.expect(f.refresh(changed(exchange, "client_id", "another"), second), http.StatusBadRequest, "client_id")
	third := f.expect(f.refresh(exchange, second), http.StatusOK, "access_token")

	restart(true)
	f.expect(f.use(second), http.StatusUnauthorized, "")
	f.expect(f.use(third), http.StatusOK, "code")
	f.expect(f.refresh(exchange, first), http.StatusBadRequest, "revoked")
	restart(true)
	f.expect(f.use(third), http.StatusUnauthorized, "")
}

func TestAHostedClientThatNeverComesForItsTokensIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.token(f.authorized(0))
		f.authorized(0)
		time.Sleep(strandedAfter)
		if synctest.Wait(); f.stranded.Load() != 1 {
			t.Errorf("%d were reported, want the one that did not come", f.stranded.Load())
		}
	})
}
