package proxy

import (
	"net/url"
	"path"
	"strings"
)

// systemSettings are Windows' proxy settings for the user, in its own notation.
type systemSettings struct {
	servers string // "host:port", or "http=host:port;https=host:port;socks=host:port"
	bypass  string // "*.example.com;10.*;<local>"
}

// proxyFor returns the address of the proxy for target, or "".
func (s systemSettings) proxyFor(target *url.URL) string {
	host := strings.ToLower(target.Hostname())
	for _, rule := range entries(s.bypass) {
		rule = strings.TrimPrefix(rule, target.Scheme+"://")
		byName, _ := path.Match(rule, host) // a malformed rule matches nothing
		withPort, _ := path.Match(rule, strings.ToLower(target.Host))
		if byName || withPort || rule == "<local>" && !strings.ContainsAny(host, ".:") {
			return ""
		}
	}
	var socks string
	for _, entry := range entries(s.servers) {
		switch scheme, address, labelled := strings.Cut(entry, "="); {
		case !labelled:
			return entry
		case scheme == target.Scheme:
			return address // "https=" names the traffic: the proxy itself speaks plain HTTP
		case scheme == "socks":
			socks = "socks5://" + address[strings.LastIndex(address, "/")+1:]
		}
	}
	return socks
}

func entries(list string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(list), ";", " "))
}
