package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/host"
	"arenabridge/internal/platform/proxy"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
)

// A setup is how this machine is configured, as far as that explains a failure.
type setup struct {
	config   Config
	settings settings.Settings
	proxy    proxy.Finder
}

func readSetup(config Config) setup {
	store := host.NewSettings(config.StateDir)
	_ = store.Load() // that has its own check, and leaves the defaults
	return setup{config, store.Get(), host.NewProxySetting(store, secrets.New(config.StateDir)).Choice}
}

func (s setup) checkShell() error {
	_, err := shell.Describe(s.settings.Shell)
	return err
}

// describe returns what a maintainer would ask next.
func (s setup) describe(ctx context.Context) string {
	path, _ := shell.Describe(s.settings.Shell) // checkShell tells why there is none
	text := fmt.Sprintf("\nShell: %s\nTunnel: %s\nProxy setting: %s\n", path, s.settings.Tunnel.Via, s.settings.Proxy.Mode)
	if !s.config.Offline { // a proxy script is fetched from the network
		if route, err := tunnel.RouteToEdge(ctx, s.config.Edge, s.proxy); err == nil {
			text += fmt.Sprintf("Way to Cloudflare: %s\n", route)
		}
	}
	if log := tunnel.ReadLog(filepath.Join(s.config.StateDir, tunnel.LogName)); log != "" {
		text += "\nThe last tunnel's log (UTC):\n" + log
	}
	return text
}

// private matches what an error or a log may quote, and a public report must not.
var private = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`(://)[^/\s]*@`), "${1}…@"},                          // a URL's user and password
	{regexp.MustCompile(`(https?://[^\s?"]*\?)[^\s"]+`), "${1}…"},            // and its query
	{regexp.MustCompile(`(ab_[a-z]+_|eyJ|sk-)[\w+/=-]{12,}`), "${1}…"},       // our tokens, a tunnel's, a model's key
	{regexp.MustCompile(`\b(\w+-)+\w+(\.trycloudflare\.com)`), "…${2}"},      // a quick tunnel's name
	{regexp.MustCompile(`"[^"\n]*"( is not (a usable|a value))`), `"…"${1}`}, // whatever was pasted into the wrong setting
}

// forPublic removes secrets, the public address and the home folder's name from a report.
func (s setup) forPublic(text string) string {
	for _, p := range private {
		text = p.pattern.ReplaceAllString(text, p.replacement)
	}
	if _, name, ok := strings.Cut(s.settings.Tunnel.PublicURL, "://"); ok {
		text = strings.ReplaceAll(text, name, "…")
	}
	if home, err := os.UserHomeDir(); err == nil && filepath.Dir(home) != home {
		text = strings.ReplaceAll(text, home, "~")
	}
	return text
}
