package proxy

import (
	"net/url"
	"strings"
	"testing"
)

func mustURL(t *testing.T, text string) *url.URL {
	t.Helper()
	parsed, err := url.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestAnAddressIsReadAsPeopleWriteIt(t *testing.T) {
	for given, want := range map[string]string{
		"127.0.0.1:7890":              "http://127.0.0.1:7890",
		" \"HTTP://Proxy.corp/\"\r\n": "http://proxy.corp:80",
		"127.0.0.1：7890":              "http://127.0.0.1:7890",
		"socks://[::1]":               "socks5://[::1]:1080",
		"socks5h://me:p%40ss@a:1":     "socks5://me:p%40ss@a:1",

		"": "", "socks4://me:hunter2@a:1": "", "http://a:0": "", "http://a:70000": "", "http://a/proxy.pac": "", "http://me:hunter2@a:port": "",
	} {
		got, err := Parse(given)
		if want == "" && (err == nil || strings.Contains(err.Error(), "hunter2")) || want != "" && (err != nil || got.String() != want) {
			t.Errorf("%q: got %v, %v; want %q", given, got, err, want)
		}
	}
}

func TestTheRouteFollowsSettingsThenTheEnvironment(t *testing.T) {
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"} {
		t.Setenv(name, "")
	}
	t.Setenv("HTTPS_PROXY", "me:hunter2@secure:1")
	t.Setenv("ALL_PROXY", "socks5h://all:2")
	t.Setenv("NO_PROXY", ".exempt.invalid")
	manual := Choice{Proxy: mustURL(t, "http://manual:3")}
	for _, c := range []struct {
		choice       Choice
		target, want string
	}{
		{Choice{}, "https://a.invalid:7844", "http://secure:1 (environment)"},
		{Choice{}, "http://a.invalid", "socks5://all:2 (environment)"},
		{Choice{}, "https://a.exempt.invalid", "direct"},
		{Choice{Direct: true}, "https://a.invalid", "direct"},
		{manual, "https://a.invalid", "http://manual:3 (settings)"},
		{manual, "http://192.168.1.9:11434", "direct"},
		{manual, "http://gpu-box:11434", "direct"},
		{manual, "http://Mac-mini.local:11434", "direct"},
		{manual, "https://a.exempt.invalid", "direct"},
		{manual, "http://127.8.9.1", "direct"},
		{manual, "http://[::ffff:127.0.0.1]", "direct"},
		{manual, "http://0.0.0.0:11434", "direct"},
		{manual, "http://LocalHost.:1", "direct"},
		{Choice{}, "http://app.localhost", "direct"},
		{manual, "http://localhost.invalid", "http://manual:3 (settings)"},
	} {
		finder := Finder(func() (Choice, error) { return c.choice, nil })
		if got, err := finder.Route(t.Context(), mustURL(t, c.target)); err != nil || got.String() != c.want {
			t.Errorf("%s under %+v: got %s, %v; want %s", c.target, c.choice, got, err, c.want)
		}
	}

	t.Setenv("HTTPS_PROXY", "socks4://old:1")
	if got, err := Finder(nil).Route(t.Context(), mustURL(t, "https://a.invalid")); err == nil {
		t.Errorf("an unusable proxy: got %s, want an error and no way round it", got)
	}
}

func TestWindowsNotation(t *testing.T) {
	const clashBypass = "localhost;127.*;192.168.*;*.Corp.invalid;<local>"
	for _, c := range []struct{ servers, target, want string }{
		{"127.0.0.1:7890", "https://a.invalid", "127.0.0.1:7890"},
		{"first:1; second:2", "https://a.invalid", "first:1"},
		{"http=web:1;https=secure:2;socks=s:3", "https://a.invalid", "secure:2"},
		{"socks=s:3;http=web:1", "http://a.invalid", "web:1"},
		{"http=web:1;socks=s:3", "https://a.invalid", "socks5://s:3"},
		{"http=web:1", "https://a.invalid", ""},
		{"p:1", "http://192.168.0.2:8080", ""},
		{"p:1", "https://wiki.corp.invalid", ""},
		{"p:1", "https://intranet", ""},
		{"", "https://a.invalid", ""},
	} {
		if got := (systemSettings{c.servers, clashBypass}).proxyFor(mustURL(t, c.target)); got != c.want {
			t.Errorf("%s by %q: got %q, want %q", c.target, c.servers, got, c.want)
		}
	}
}

func TestNoProxyForEverythingLeavesTheOneInSettings(t *testing.T) {
	t.Setenv("NO_PROXY", "*")
	finder := Finder(func() (Choice, error) { return Choice{Proxy: mustURL(t, "http://manual:3")}, nil })
	if got, err := finder.Route(t.Context(), mustURL(t, "https://a.invalid")); err != nil || got.Source != FromSettings {
		t.Errorf("got %v, %v; want the proxy in Settings", got, err)
	}
}
