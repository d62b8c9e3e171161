package oauth

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

func TestOnlySafeRedirectsCanBeRegistered(t *testing.T) {
	f := newFixture(t)
	for _, good := range []string{callback, "http://127.0.0.1/cb", "http://[::1]:80/", "http://localhost:1", "cursor://a.b/cb", "com.example.app:/cb"} {
		f.expect(f.register("", good), http.StatusCreated, `"token_endpoint_auth_method":"none"`)
	}
	for _, bad := range []string{
		"", "/cb", "//claude.ai/", "https:///cb", "http://claude.ai/", "http://localhost.other.example/",
		"https://claude.ai@other.example/", `https://other.example\.claude.ai/`, "https://claude.ai/#", "https://claude.ai/\nhttps://b.example/",
		"https://cl\u0430ude.ai/", "https://cl%D0%B0ude.ai/", "JavaScript://a/%0Aalert(1)", "javascript:alert(1)", "data:text/html,a", "file:///a",
	} {
		f.expect(f.register("a", callback, bad), http.StatusBadRequest, "invalid_redirect_uri")
	}
}

func TestARegistrationIsBounded(t *testing.T) {
	f := newFixture(t)
	f.expect(f.register("a"), http.StatusBadRequest, "invalid_redirect_uri")
	f.expect(f.register("a", slices.Repeat([]string{callback}, 100)...), http.StatusBadRequest, "too long")
	for _, name := range []string{strings.Repeat("名", maxClientName+1), strings.Repeat("a", maxRegistration), "a\nb", "a\u202eb"} {
		f.expect(f.register(name, callback), http.StatusBadRequest, "invalid_client_metadata")
	}
}

func TestARegistrationOutlivesTheBridge(t *testing.T) {
	request, restarted := newFixture(t).request(callback), newFixture(t)
	restarted.expect(restarted.submit(request, restarted.pairingCode(0)), http.StatusOK, "Claude")
}

func TestRedirectsMatchExactlyButForALoopbackPort(t *testing.T) {
	for _, test := range []struct {
		registered, given string
		want              bool
	}{
		{"http://127.0.0.1/cb", "http://127.0.0.1:5000/cb", true},
		{"http://[::1]:1/cb", "http://[::1]:2/cb", true},
		{"http://127.0.0.1:1/cb", "http://localhost:1/cb", false},
		{"http://127.0.0.1:1/cb", "http://127.0.0.1:2/cb/", false},
		{"https://a.example/cb", "https://a.example:8443/cb", false},
		{"https://a.example/cb", "https://A.example/cb", false},
		{"https://a.example/cb", "https://a.example/cb?a", false},
		{"app://localhost:1/cb", "app://localhost:2/cb", false},
	} {
		if matches(test.registered, test.given) != test.want {
			t.Errorf("%+v does not hold", test)
		}
	}
}
