package proxy

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080"}

// Parse reads a proxy's address as people write it: a bare host:port is an HTTP
// proxy, and socks:// and socks5h:// are SOCKS5. The result has a port. An
// error never quotes the address, which may hold a password.
func Parse(address string) (*url.URL, error) {
	address = strings.ReplaceAll(strings.Trim(address, "\"' \t\r\n"), "：", ":") // the colon of a Chinese keyboard
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || strings.Trim(parsed.Path, "/") != "" || parsed.RawQuery+parsed.Fragment != "" {
		return nil, errAddress
	}
	if parsed.Scheme == "socks" || parsed.Scheme == "socks5h" {
		parsed.Scheme = "socks5"
	}
	port := cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme])
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || defaultPorts[parsed.Scheme] == "" {
		return nil, errAddress
	}
	return &url.URL{Scheme: parsed.Scheme, User: parsed.User, Host: net.JoinHostPort(strings.ToLower(parsed.Hostname()), port)}, nil
}

func withoutUser(via *url.URL) string { return via.Scheme + "://" + via.Host }
