package oauth

import (
	"net/url"
	"slices"
	"strings"
)

// A redirect is an address to which the browser may be sent with a code.
type redirect struct{ *url.URL }

var (
	loopbackHosts = []string{"127.0.0.1", "::1", "localhost"}
	// browserSchemes would run or show something instead of reaching an app.
	browserSchemes = []string{"about", "blob", "data", "file", "filesystem", "ftp", "javascript", "vbscript", "view-source", "ws", "wss"}
	// familiarPlaces are where the clients in the manual receive their codes.
	familiarPlaces = []string{
		"chatgpt.com", "claude.ai", "claude.com", "vscode.dev", "insiders.vscode.dev",
		"workbuddy://", "trae://", "trae-cn://", "cursor://", "vscode://",
	}
)

// parseRedirect accepts HTTPS, HTTP on loopback, and an app's own scheme. It
// takes plain ASCII only, so that the host shown to a person has no look-alikes
// from other alphabets.
func parseRedirect(address string) (redirect, bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User != nil || parsed.Opaque != "" || strings.Contains(parsed.Host, "%") ||
		!plain(address) || !plain(parsed.Host) {
		return redirect{}, false
	}
	to := redirect{parsed}
	switch parsed.Scheme {
	case "https":
		return to, parsed.Hostname() != ""
	case "http":
		return to, to.isLoopback()
	}
	return to, parsed.Scheme != "" && !slices.Contains(browserSchemes, parsed.Scheme)
}

func plain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '\\' })
}

func (r redirect) isWeb() bool { return r.Scheme == "https" || r.Scheme == "http" }

func (r redirect) isLoopback() bool {
	return r.isWeb() && slices.Contains(loopbackHosts, r.Hostname())
}

func (r redirect) isFamiliar() bool { return slices.Contains(familiarPlaces, r.place()) }

// place names who receives the code. For an app that is its scheme: what
// follows the scheme is anyone's to choose, and may well read "claude.ai".
func (r redirect) place() string {
	if r.isWeb() {
		return strings.ToLower(r.Host)
	}
	return r.Scheme + "://"
}

// matches reports whether a request may use given where registered was
// registered. They must be the same text, but for the port on loopback, which a
// program learns only as it starts listening (RFC 8252, section 7.3).
func matches(registered, given string) bool {
	portless := func(address string) string {
		if to, ok := parseRedirect(address); ok && to.isLoopback() && to.Port() != "" {
			return strings.Replace(address, to.Host, strings.TrimSuffix(to.Host, ":"+to.Port()), 1)
		}
		return address
	}
	return portless(registered) == portless(given)
}

// with returns the address with values added to its query.
func (r redirect) with(values url.Values) string {
	to := *r.URL
	to.RawQuery = strings.TrimPrefix(to.RawQuery+"&"+values.Encode(), "&")
	return to.String()
}
