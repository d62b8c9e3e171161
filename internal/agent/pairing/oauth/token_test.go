package oauth

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/ledger"
)

func TestACodeIsBoundToItsRequest(t *testing.T) {
	f := newFixture(t)
	good := f.authorized(0)
	for _, test := range []struct {
		form url.Values
		want string
	}{
		{changed(good, "code", "other"), "invalid_grant"},
		{changed(good, "code_verifier"), "invalid_grant"},
		{changed(good, "code_verifier", challengeOf(verifier)), "invalid_grant"},
		{changed(good, "client_id", f.request(callback).Get("client_id")), "invalid_grant"},
		{changed(good, "redirect_uri", callback+"2"), "invalid_grant"},
		{changed(good, "resource", "https://other.example/mcp"), "invalid_target"},
		{changed(good, "code", good.Get("code"), "other"), "invalid_request"},
		{changed(good, "grant_type"), "invalid_request"},
		{changed(good, "grant_type", "client_credentials"), "unsupported_grant_type"},
	} {
		f.expect(f.token(test.form), http.StatusBadRequest, test.want)
	}
	basic := "Basic " + base64.StdEncoding.EncodeToString([]byte(good.Get("client_id")+":"))
	f.expect(f.use(f.send(tokenPath, changed(good, "client_id").Encode(), "Authorization", basic)), http.StatusOK, "code")
}

func TestACodeUsedTwiceEndsItsGrantOnceItsTokensHaveBeenUsed(t *testing.T) {
	f := newFixture(t)
	exchange := f.authorized(0)
	issued := f.token(exchange)
	f.token(changed(exchange, "code_verifier", "whoever only saw the code can't do this"))
	f.expect(f.token(exchange), http.StatusBadRequest, "invalid_grant")
	f.expect(f.use(issued), http.StatusOK, "")
	f.expect(f.token(exchange), http.StatusBadRequest, "revoked")
	f.expect(f.use(issued), http.StatusUnauthorized, "")

	exchange = f.authorized(0)
	f.expect(f.refresh(exchange, f.token(exchange)), http.StatusOK, "")
	f.expect(f.token(exchange), http.StatusBadRequest, "revoked")
}

func TestACodeNeverUsedEndsItsGrant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		issued, late := f.token(f.authorized(0)), f.authorized(0)
		time.Sleep(codeLifetime + time.Second)
		f.expect(f.token(late), http.StatusBadRequest, "expired")
		f.expect(f.use(issued), http.StatusOK, "")
		if live := len(f.registry.Grants()); live != 1 {
			t.Errorf("%d grants are live, want 1", live)
		}
	})
}

func TestRefreshTokensRotate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		exchange := f.authorized(0)
		first := f.token(exchange)
		f.expect(f.refresh(f.request(callback), first), http.StatusBadRequest, "client_id")
		f.expect(f.send("/mcp", "", "Authorization", "Bearer "+first.field("refresh_token")), http.StatusUnauthorized, "")

		second := f.refresh(exchange, first)
		f.expect(f.use(first), http.StatusUnauthorized, "")
		f.expect(f.use(second), http.StatusOK, "code")
		f.expect(f.refresh(exchange, first), http.StatusBadRequest, "just been replaced")

		time.Sleep(raceWindow)
		f.expect(f.refresh(exchange, first), http.StatusBadRequest, "revoked")
		f.expect(f.use(second), http.StatusUnauthorized, "")
		f.expect(f.refresh(exchange, second), http.StatusBadRequest, "has ended")
	})
}

func TestALostRefreshIsRepeatedUntilItsTokensAreUsed(t *testing.T) {
	for name, use := range map[string]func(f *fixture, exchange url.Values, issued answer) answer{
		"the access token":  func(f *fixture, _ url.Values, issued answer) answer { return f.use(issued) },
		"the refresh token": (*fixture).refresh,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := newFixture(t)
				exchange := f.authorized(0)
				first := f.token(exchange)
				f.expect(f.use(first), http.StatusOK, "code")
				lost := f.refresh(exchange, first)
				time.Sleep(time.Hour)
				f.use(first) // shows only that the client still holds the old pair
				again := f.expect(f.refresh(exchange, first), http.StatusOK, lost.Body.String())

				f.expect(use(f, exchange, again), http.StatusOK, "")
				f.expect(f.refresh(exchange, first), http.StatusBadRequest, "just been replaced")
				time.Sleep(raceWindow)
				f.expect(f.refresh(exchange, first), http.StatusBadRequest, "revoked")
			})
		})
	}
}

func TestRefreshingNeverOutlastsTheGrant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		timed, lasting := f.authorized(time.Hour), f.authorized(0)
		issued, other := f.expect(f.token(timed), http.StatusOK, `"expires_in":3600`), f.token(lasting)
		time.Sleep(59 * time.Minute)
		issued = f.expect(f.refresh(timed, issued), http.StatusOK, `"expires_in":60}`)
		time.Sleep(2 * time.Minute)
		f.expect(f.refresh(timed, issued), http.StatusBadRequest, "has ended")

		other = f.expect(f.refresh(lasting, other), http.StatusOK, "")
		f.registry.RevokeAll(ledger.ByBridge, "disconnected", access.Paired)
		f.expect(f.refresh(lasting, other), http.StatusBadRequest, "has ended")
	})
}
