package httpguard_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"arenabridge/internal/platform/httpguard"
)

func TestTheGuard(t *testing.T) {
	listener, err := httpguard.Listen("test", 0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	listener.AllowOrigin("https://old.example")
	listener.AllowOrigin("https://public.example")
	listener.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := httpguard.ReadJSON(w, r, 1<<30, new(any)); err != nil {
			httpguard.WriteError(w, err)
		}
	}))
	own := strings.TrimPrefix(listener.URL(), "http://")
	port := strings.TrimPrefix(own, "127.0.0.1:")
	huge := strings.Repeat(" ", httpguard.MaxBody) + "1"

	for _, tc := range []struct {
		host, origin string
		body         io.Reader
		want         int
	}{
		{host: own, want: 200},
		{host: "localhost:" + port, origin: "http://localhost:" + port, want: 200},
		{host: "PUBLIC.example:443", origin: "https://public.example", want: 200},
		{host: "old.example", want: 403},
		{host: "public.example.evil.example", want: 403},
		{host: "public.example:8443", want: 403},
		{host: "rebound.example:" + port, want: 403},
		{host: own, origin: "null", want: 403},
		{host: own, origin: "http://127.0.0.1:1", want: 403},
		{host: own, origin: "http://public.example", want: 403},
		{host: own, body: strings.NewReader("{"), want: 400},
		{host: own, body: strings.NewReader(huge), want: 413},
		{host: own, body: io.MultiReader(strings.NewReader(huge)), want: 413}, // chunked, with no length to go by
	} {
		if tc.body == nil {
			tc.body = strings.NewReader("{}")
		}
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, listener.URL(), tc.body)
		request.Host = tc.host
		request.Header.Set("Expect", "100-continue")
		if tc.origin != "" {
			request.Header.Set("Origin", tc.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != tc.want {
			t.Errorf("Host %q, Origin %q: got %d, want %d", tc.host, tc.origin, response.StatusCode, tc.want)
		}
	}

	// A simple client writes its whole request before it reads.
	connection, err := net.Dial("tcp", own)
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	_, err = fmt.Fprintf(connection, "POST / HTTP/1.1\r\nHost: %s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s%[3]s", own, 2*len(huge), huge)
	if answer, _ := io.ReadAll(connection); err != nil || !strings.Contains(string(answer), "8 MiB") {
		t.Errorf("got %q, %v", answer, err)
	}

	taken, _ := strconv.Atoi(port)
	if _, err := httpguard.Listen("mcp", taken); err == nil || !strings.Contains(err.Error(), "--mcp-port") {
		t.Errorf("a taken port: got %v", err)
	}
}
