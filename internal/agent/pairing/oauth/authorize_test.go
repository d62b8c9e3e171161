package oauth

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/platform/ledger"
)

func TestTheWholeWayIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		challenge := f.expect(f.send("/mcp", ""), http.StatusUnauthorized, "").Header().Get("WWW-Authenticate")
		f.expect(f.send(strings.Split(challenge, `"`)[1], ""), http.StatusOK, `"resource":"`+issuer+`/mcp"`)
		f.expect(f.send(serverMetadataPath, ""), http.StatusOK, `"code_challenge_methods_supported":["S256"]`)

		request, code := f.request(callback+"?kept=1"), f.pairingCode(0)
		f.expect(f.send(authorizePath+"?"+request.Encode(), ""), http.StatusOK, `<dd class="place">claude.ai</dd>`)
		waiting := f.submit(request, code)
		if again := f.submit(request, code); again.Body.String() != waiting.Body.String() || len(f.actions.Unfinished()) != 1 {
			t.Error("a form that was sent twice did not give one pairing")
		}
		var shown pairing.PairingDetail
		if err := json.Unmarshal(f.actions.Unfinished()[0].Detail, &shown); err != nil || shown.Name != "Claude" || shown.RedirectHost != "claude.ai" || shown.Unfamiliar {
			t.Errorf("the operator sees %+v, %v", shown, err)
		}
		f.expect(waiting, http.StatusOK, ">"+shown.Check+"<")
		f.expect(f.send(waiting.next(), ""), http.StatusOK, ">"+shown.Check+"<")
		f.expect(f.token(exchangeOf(request, "?code=")), http.StatusBadRequest, "invalid_grant")

		f.approve("plan")
		back := f.expect(f.send(waiting.next(), ""), http.StatusSeeOther, "").next()
		if got := queryOf(back); !strings.HasPrefix(back, callback+"?kept=1&") || got.Get("iss") != issuer || got.Get("state") != "s&t" {
			t.Errorf("the browser is sent to %s", back)
		}
		f.expect(f.use(f.token(exchangeOf(request, back))), http.StatusOK, "plan")
		f.expect(f.send(waiting.next(), ""), http.StatusNotFound, english.Stale)
	})
}

func TestADenialIsShownAndCanBeTakenBack(t *testing.T) {
	f := newFixture(t)
	waiting := f.submit(f.request(callback), f.pairingCode(0))
	if _, err := f.actions.Deny(f.actions.Unfinished()[0].ID, "", ledger.ByBridge); err != nil {
		t.Fatal(err)
	}
	back := queryOf(f.expect(f.send(waiting.next(), ""), http.StatusForbidden, english.NotApproved).button())
	if back.Get("error") != "access_denied" || back.Get("iss") != issuer || back.Has("code") {
		t.Errorf("the button leads to %v", back)
	}
}

func TestAPairingCodeWorksOnceAndIsNeverLockedOut(t *testing.T) {
	f := newFixture(t)
	request, code := f.request(callback), f.pairingCode(0)
	f.expect(f.submit(request, code), http.StatusOK, english.WaitHeading)
	f.expect(f.submit(f.request("https://other.example/"), code), http.StatusForbidden, english.CodeSpent)
	f.expect(f.submit(request, "wrong"), http.StatusForbidden, english.CodeUnknown)
	for range 20 {
		f.submit(request, "wrong")
	}
	f.expect(f.submit(request, "wrong"), http.StatusTooManyRequests, english.TooManyAttempts)
	f.expect(f.submit(request, f.pairingCode(0)), http.StatusOK, english.WaitHeading)
}

func TestAnAppsOwnSchemeGetsALink(t *testing.T) {
	f := newFixture(t)
	request := f.request("workbuddy://workbuddy/oauth/callback")
	waiting := f.submit(request, f.pairingCode(0))
	f.approve("")
	approved := f.expect(f.send(waiting.next(), ""), http.StatusOK, english.ApprovedHeading)
	if link := approved.button(); !strings.HasPrefix(link, "workbuddy://workbuddy/oauth/callback?") || link != approved.next() {
		t.Errorf("the button leads to %s, and the page to %s", link, approved.next())
	}
	f.expect(f.use(f.token(exchangeOf(request, approved.button()))), http.StatusOK, "code")
}

func TestABadRequestSpendsNoCode(t *testing.T) {
	f := newFixture(t)
	good, code := f.request(callback), f.pairingCode(0)
	madeUp := base64.RawURLEncoding.EncodeToString([]byte("nonce\nClaude\njavascript://claude.ai/%0Aalert(1)"))
	for _, test := range []struct {
		request  url.Values
		sentBack string // the error that the client is sent, if the browser may go there
	}{
		{changed(good, "client_id", "unknown"), ""},
		{changed(changed(good, "client_id", madeUp), "redirect_uri"), ""},
		{changed(good, "redirect_uri", callback+"/"), ""},
		{changed(good, "redirect_uri", callback, "https://other.example/"), ""},
		{changed(f.request("https://other.example/"), "response_type", "token"), ""},
		{changed(good, "response_type", "token"), "unsupported_response_type"},
		{changed(good, "code_challenge"), "invalid_request"},
		{changed(good, "code_challenge_method"), "invalid_request"},
		{changed(good, "code_challenge_method", "plain"), "invalid_request"},
		{changed(good, "resource", issuer+"/mcp", "https://other.example/mcp"), "invalid_target"},
	} {
		got := f.submit(test.request, code)
		if test.sentBack == "" {
			f.expect(got, http.StatusBadRequest, english.BadRequest)
		}
		if back := queryOf(got.next() + got.button()); back.Get("error") != test.sentBack || (back.Get("iss") == issuer) != (test.sentBack != "") {
			t.Errorf("%v: the client is sent %v", test.request, back)
		}
	}
	if len(f.registry.OpenCodes()) != 1 {
		t.Error("the code was spent")
	}
}

func TestThePageWarnsOfWhereAccessGoes(t *testing.T) {
	f := newFixture(t)
	for redirect, want := range map[string][2]string{
		callback:                           {"claude.ai", ""},
		"https://claude.ai.other.example/": {"claude.ai.other.example", english.Unfamiliar},
		"https://claude.ai:8443/":          {"claude.ai:8443", english.Unfamiliar},
		"other://claude.ai/":               {"other://", english.Unfamiliar},
		"http://localhost:3000/":           {"localhost:3000", english.Loopback},
	} {
		shown := f.expect(f.send(authorizePath+"?"+f.request(redirect).Encode(), ""), http.StatusOK, ">"+want[0]+"<")
		if body := shown.Body.String(); !strings.Contains(body, want[1]) || strings.Contains(body, `class="warning"`) != (want[1] != "") {
			t.Errorf("%s: want the warning %q", redirect, want[1])
		}
	}
}

func TestThePageKeepsTextAsText(t *testing.T) {
	f := newFixture(t)
	const markup = `"><script>`
	request := changed(f.request(callback), "client_id", f.register(markup, callback).field("client_id"))
	shown := f.expect(f.submit(changed(request, "state", markup), markup), http.StatusForbidden, "&lt;script&gt;")
	if strings.Contains(shown.Body.String(), "<script") {
		t.Error("markup reached the page")
	}
	policy := shown.Header().Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") {
		t.Errorf("the policy is %q", policy)
	}
}

func TestThePageSpeaksTheBrowsersLanguage(t *testing.T) {
	f := newFixture(t)
	address := authorizePath + "?" + f.request(callback).Encode()
	for accepted, want := range map[string]*words{"": english, "zh-CN,en;q=0.8": chinese, "de,zh-TW;q=0.5": chinese, "en,zh;q=0.5": english, "?": english} {
		f.expect(f.send(address, "", "Accept-Language", accepted), http.StatusOK, want.AskHeading)
		f.expect(f.send(address+"&ui_locales=zh-Hans+en", "", "Accept-Language", accepted), http.StatusOK, chinese.AskHeading)
	}
	for _, say := range []*words{english, chinese} {
		for field, text := range reflect.ValueOf(*say).Fields() {
			if text.IsZero() {
				t.Errorf("%s lacks %s", say.Language, field.Name)
			}
		}
	}
}
