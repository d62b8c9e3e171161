// Package proxytest runs real proxy programs on loopback: tinyproxy for HTTP,
// and microsocks for SOCKS5. Each wants a password, and is the only one that
// can resolve [Host], so whatever reaches that name went through the proxy.
package proxytest

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/platform/proxy"
)

// Host leads to 127.0.0.1 for the proxies. No DNS knows a name under .invalid.
const Host = "behind-the-proxy.invalid"

// Schemes are the kinds of proxy that [Start] can run.
var Schemes = []string{"http", "socks5"}

// Hide returns a loopback URL or host:port under the name that only the proxies know.
func Hide(address string) string { return strings.Replace(address, "127.0.0.1", Host, 1) }

// Through returns a finder that is set to a proxy.
func Through(via *url.URL) proxy.Finder {
	return func() (proxy.Choice, error) { return proxy.Choice{Proxy: via}, nil }
}

// Start runs a proxy until the test ends, and returns its URL, password included.
func Start(t testing.TB, scheme string) *url.URL {
	t.Helper()
	const user, password = "operator", "open-sesame"
	dir, address := t.TempDir(), FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	hosts, config := filepath.Join(dir, "hosts"), filepath.Join(dir, "tinyproxy.conf")
	for name, text := range map[string]string{
		hosts:  "127.0.0.1 " + Host + "\n",
		config: fmt.Sprintf("Listen 127.0.0.1\nPort %s\nBasicAuth %s %s\nTimeout 600\nMaxClients 50\n", port, user, password),
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "tinyproxy", "-d", "-c", config)
	if scheme == "socks5" {
		cmd = exec.CommandContext(t.Context(), "microsocks", "-i", "127.0.0.1", "-p", port, "-u", user, "-P", password)
	}
	if cmd.Err != nil {
		t.Skip("this needs a proxy program, which `build/setup test` installs:", cmd.Err)
	}
	cmd.Env = []string{"LD_PRELOAD=libnss_wrapper.so", "NSS_WRAPPER_HOSTS=" + hosts}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		if err == nil {
			_ = conn.Close()
			return &url.URL{Scheme: scheme, User: url.UserPassword(user, password), Host: address}
		} else if time.Now().After(deadline) {
			t.Fatalf("%s did not start: %v", cmd.Path, err)
		}
	}
}

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}
