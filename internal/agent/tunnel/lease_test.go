package tunnel

import (
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/cloudflare/cloudflared/connection"
	"github.com/google/uuid"
)

const someID = "8a6e0804-2bd0-4672-b79d-d97027f9071a"

func encode(json string) string { return base64.StdEncoding.EncodeToString([]byte(json)) }

var someToken = encode(`{"a":"account","t":"` + someID + `","s":"c2VjcmV0"}`)

func TestTokenIsReadHoweverItWasPasted(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	for size := 1; size < 50; size++ { // for every kind of padding
		want := connection.TunnelToken{AccountTag: strings.Repeat("a", size), TunnelID: uuid.MustParse(someID), TunnelSecret: make([]byte, 32)}
		_, _ = random.Read(want.TunnelSecret)
		token, err := want.Encode()
		if err != nil {
			t.Fatal(err)
		}
		for _, pasted := range []string{
			token,
			"\ufeff " + token + "\r\n",
			"\u3000“" + token + "”",
			strings.TrimRight(token, "="),
			token[:60] + "\r\n  " + token[60:],
			"cloudflared.exe service install " + token,
			"brew install cloudflared && \n\nsudo cloudflared service install " + token,
			"docker run cloudflare/cloudflared:latest tunnel --no-autoupdate run --token " + token + " x",
			"TUNNEL_TOKEN='" + token + "'",
		} {
			if got, err := parseToken(pasted); err != nil || !reflect.DeepEqual(got, want.Credentials()) {
				t.Fatalf("%q gave %+v, %v", pasted, got, err)
			}
		}
	}
}

func TestMalformedTokenIsRefusedUnquoted(t *testing.T) {
	for _, token := range []string{
		"", " ", someID, "cloudflared service install", someToken[:len(someToken)-8], someToken[:12] + "...",
		encode(`{"a":"account","t":"` + someID + `"}`),
		encode(`{"a":"account","s":"c2VjcmV0"}`),
		encode(`{"a":"account","t":"no id","s":"c2VjcmV0"}`),
		encode(`{"a":"account","t":"` + someID + `","s":"c2VjcmV0","e":"not.a/region"}`),
	} {
		if err := CheckToken(token); !errors.Is(err, errBadToken) || err.Error() != errBadToken.Error() {
			t.Errorf("%q gave %v", token, err)
		}
	}
}

func TestPublicAddressOfANamedTunnel(t *testing.T) {
	for address, want := range map[string]string{
		"https://bridge.example.com":        "https://bridge.example.com",
		" HTTPS://Bridge.Example.com:443/ ": "https://bridge.example.com",
		"bridge.example.com:8443":           "https://bridge.example.com:8443",
		"桥.example":                         "https://xn--6yv.example",
		"":                                  "",
		"bridge":                            "",
		"http://bridge.example.com":         "",
		"https://bridge.example.com/mcp":    "",
		"https://me@bridge.example.com":     "",
		"https://$(bridge).example.com":     "",
	} {
		got, err := namedLease(someToken, address, "https")
		if want == "" && !errors.Is(err, errBadURL) || want != "" && (err != nil || got.url != want) {
			t.Errorf("%q gave %+v, %v; want %q", address, got, err, want)
		}
	}
}

func TestOriginMustBeALoopbackPort(t *testing.T) {
	for origin, want := range map[string]bool{
		"http://127.0.0.1:8080": true, "http://[::1]:8080": true,
		"": false, "127.0.0.1:8080": false, "http://127.0.0.1": false, "http://127.0.0.1:0": false,
		"http://192.0.2.1:8080": false, "http://localhost:8080": false, "tcp://127.0.0.1:22": false,
	} {
		if isLoopbackOrigin(origin) != want {
			t.Errorf("isLoopbackOrigin(%q) is not %v", origin, want)
		}
	}
}

func TestStartRefusesABadConfig(t *testing.T) {
	nowhere := Edge{Scheme: "https"}
	for _, config := range []Config{
		{Edge: nowhere},
		{Edge: nowhere, Origin: "http://127.0.0.1:8080", Token: "eyJ", PublicURL: "bridge.example"},
		{Edge: nowhere, Origin: "http://127.0.0.1:8080", Token: someToken},
	} {
		if tunnel, err := Start(config); err == nil {
			tunnel.Close()
			t.Errorf("%+v was accepted", config)
		}
	}
}

func TestOnlyTheZeroEdgeIsCloudflare(t *testing.T) {
	if got := (Edge{}).orCloudflare("fed"); got.Addrs[1] != "fed-region2.v2.argotunnel.com:7844" || got.Settle.Seconds() < 25 {
		t.Errorf("got %+v", got)
	}
	for _, partial := range []Edge{{API: "a"}, {Addrs: []string{"a"}}, {RootCA: "a"}, {Scheme: "a"}, {Settle: 1}, {Timeout: 1}, {Patience: 1}} {
		if got := partial.orCloudflare(""); !reflect.DeepEqual(got, partial) {
			t.Errorf("%+v became %+v", partial, got)
		}
	}
}
