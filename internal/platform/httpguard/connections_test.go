package httpguard_test

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/platform/httpguard"
)

func TestRequestsAndConnectionsAreBounded(t *testing.T) {
	const limit = 384
	listener, err := httpguard.Listen("test", 0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	arrived, finish := make(chan struct{}, 2*limit), make(chan struct{})
	listener.Serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			arrived <- struct{}{}
			<-finish
		}
	}))
	host := strings.TrimPrefix(listener.URL(), "http://")
	dial := func() net.Conn {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", host)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	get := func(conn net.Conn, path string) net.Conn {
		fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", path, host)
		return conn
	}
	want := func(what string, conn net.Conn, status int) {
		t.Helper()
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatalf("%s: %v", what, err)
		}
		defer response.Body.Close()
		if retry := response.Header.Get("Retry-After"); response.StatusCode != status || (retry != "") != (status == http.StatusTooManyRequests) {
			t.Errorf("%s: got %d with Retry-After %q, want %d", what, response.StatusCode, retry, status)
		}
	}

	var busy, silent []net.Conn
	for range limit {
		busy = append(busy, get(dial(), "/slow"))
		<-arrived
	}
	for range limit {
		silent = append(silent, dial())
	}
	last := get(dial(), "/")
	want("one request too many", last, http.StatusTooManyRequests)
	_ = silent[0].SetReadDeadline(time.Now().Add(5 * time.Second))
	if _, err := silent[0].Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the longest unused connection: got %v, want it closed", err)
	}
	close(finish)
	want("the oldest request", busy[0], http.StatusOK)
	want("a request once there is room", get(last, "/"), http.StatusOK)
}
