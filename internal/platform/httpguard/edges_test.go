package httpguard_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
)

// These requests are written by hand, because Go's client would tidy them.
func TestTheEdgesOfARequest(t *testing.T) {
	listener, err := httpguard.Listen("test", 0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	listener.AllowOrigin("https://public.example")
	listener.Serve(httpguard.Authenticate(func(ctx context.Context, token string) (context.Context, error) {
		if token != "good" {
			return nil, fault.Newf(fault.Unauthorized, "No.")
		}
		return ctx, nil
	}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		}
	})))
	own := strings.TrimPrefix(listener.URL(), "http://")
	const get, token = "GET / HTTP/1.1\n", "Authorization: Bearer good\n"
	host := "Host: " + own + "\n"
	length := func(n int) string { return fmt.Sprintf("POST / HTTP/1.1\n%s%sContent-Length: %d\n", host, token, n) }

	for _, c := range []struct {
		name, head string
		body, want int
	}{
		{"a plain request", get + host + token, 0, 200},
		{"no Host", "GET / HTTP/1.0\n" + token, 0, 403},
		{"an empty Host", get + "Host:\n" + token, 0, 403},
		{"two Hosts", get + host + "Host: other.example\n" + token, 0, 400},
		{"a foreign host in the request line", "GET http://other.example/ HTTP/1.1\n" + host + token, 0, 403},
		{"our name without its port", get + "Host: 127.0.0.1\n" + token, 0, 403},
		{"a name under the public one", get + "Host: a.public.example\n" + token, 0, 403},
		{"a forwarded host", get + "Host: other.example\nX-Forwarded-Host: public.example\n" + token, 0, 403},
		{"an empty Origin", get + host + token + "Origin:\n", 0, 403},
		{"two Origins", get + host + token + "Origin: https://public.example\nOrigin: https://other.example\n", 0, 403},
		{"an Origin whose user is our name", get + host + token + "Origin: https://public.example@other.example\n", 0, 403},
		{"a preflight", "OPTIONS / HTTP/1.1\n" + host + "Origin: https://other.example\n", 0, 403},
		{"no token", get + host, 0, 401},
		{"a token in the query", "GET /?access_token=good HTTP/1.1\n" + host, 0, 401},
		{"another scheme", get + host + "Authorization: Basic good\n", 0, 401},
		{"a scheme in lower case", get + host + "Authorization: bearer  good\n", 0, 200},
		{"the largest body", length(httpguard.MaxBody), httpguard.MaxBody, 200},
		{"a byte more", length(httpguard.MaxBody + 1), httpguard.MaxBody + 1, 413},
	} {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", own)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(conn, strings.ReplaceAll(c.head+"\n", "\n", "\r\n")+strings.Repeat(" ", c.body)) // the answer tells
		answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if answer.StatusCode != c.want || answer.Header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%s: got %d %v, want %d and no CORS", c.name, answer.StatusCode, answer.Header, c.want)
		}
		_, _ = conn.Close(), answer.Body.Close()
	}
}
