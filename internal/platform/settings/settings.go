// Package settings keeps the operator's choices in settings.json, a file that
// people also edit by hand. A broken one is reported with its line and never
// overwritten. It holds no secret: those are in the OS keyring.
package settings

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/userpath"
)

// Settings is the content of settings.json. A field left out has its default.
type Settings struct {
	Language      string `json:"language"`       // system, en or zh
	Theme         string `json:"theme"`          // system, light or dark
	LocalTier     string `json:"local_tier"`     // of clients on the mcp listener
	LocalCommands string `json:"local_commands"` // their command mode, at the exec tier
	// AllowCommandLine lets the command line and the console approve, and
	// otherwise widen reach, while a window is open.
	AllowCommandLine bool `json:"allow_command_line"`

	Protected Protected `json:"protected"`
	Tunnel    Tunnel    `json:"tunnel"`
	Proxy     Proxy     `json:"proxy"`
	Retention Retention `json:"retention"`
	Gateway   Gateway   `json:"gateway"`

	Navigation Navigation `json:"navigation"`

	Shell           string   `json:"shell"`             // "" is the system's
	SandboxReadOnly []string `json:"sandbox_read_only"` // more folders that a sandboxed command may read

	Skills  Skills            `json:"skills,omitzero"`
	Servers map[string]Server `json:"servers,omitempty"`
}

// Protected adds to the built-in protected names, and exempts from them.
type Protected struct {
	Secret    []string `json:"secret"`
	Sensitive []string `json:"sensitive"`
	Exempt    []string `json:"exempt"`
	// NotSecret holds the ids of masks that the operator has called false alarms.
	NotSecret []string `json:"not_secret"`
}

// Tunnel is how Connect reaches the outside unless told otherwise.
type Tunnel struct {
	Via       string `json:"via"`        // quick, named or external
	PublicURL string `json:"public_url"` // of a named or external tunnel
}

// Retention bounds all that the state folder holds, but for the last day's undo and the ledger's events.
type Retention struct {
	Days      int `json:"days"`
	Megabytes int `json:"megabytes"`
}

// Limits returns the bounds as an age and a size in bytes.
func (r Retention) Limits() (time.Duration, int64) {
	return time.Duration(r.Days) * 24 * time.Hour, int64(r.Megabytes) << 20
}

// Default returns the settings of a first run.
func Default() Settings {
	return Settings{
		Language: "system", Theme: "system", LocalTier: "code", LocalCommands: "approve",
		Protected:       Protected{Secret: []string{}, Sensitive: []string{}, Exempt: []string{}, NotSecret: []string{}},
		Tunnel:          Tunnel{Via: "quick"},
		Proxy:           Proxy{Mode: "system"},
		Retention:       Retention{Days: 30, Megabytes: 500},
		Gateway:         DefaultGateway(),
		SandboxReadOnly: []string{},
		Navigation:      Navigation{Servers: []LanguageServer{}, Enabled: map[string][]string{}},
	}
}

var (
	errChoice = fault.Define(fault.Invalid, "settings.choice",
		"\"{value}\" is not a value of {field}.", "Use one of: {choices}.")
	errRange = fault.Define(fault.Invalid, "settings.range",
		"{field} can't be {value}.", "Use a whole number from 1 to {max}.")
	errRelative = fault.Define(fault.Invalid, "settings.relative",
		"\"{value}\" is not a full path.", "Give the folder's path from the top of the disk.")
	errPublicURL = fault.Define(fault.Invalid, "settings.public_url",
		"\"{value}\" is not a usable public address.", "Give the scheme and host alone, such as https://bridge.example.com.")
)

// InField marks err as being about one field, named by its JSON path, so that
// it can be shown in place. It returns nil for nil.
func InField(field string, err error) error {
	if err == nil {
		return nil
	}
	return fault.From(err).With("field", field)
}

// normalize lower-cases the choices, and checks what needs no other package.
func (s *Settings) normalize() error {
	for _, choice := range []struct {
		field   string
		value   *string
		choices []string
	}{
		{"language", &s.Language, []string{"system", "en", "zh"}},
		{"theme", &s.Theme, []string{"system", "light", "dark"}},
		{"local_tier", &s.LocalTier, []string{"ask", "plan", "code", "exec"}},
		{"local_commands", &s.LocalCommands, []string{"approve", "sandbox", "open"}},
		{"proxy.mode", &s.Proxy.Mode, []string{"system", "manual", "none"}},
		{"tunnel.via", &s.Tunnel.Via, []string{"quick", "named", "external"}},
	} {
		value := strings.ToLower(strings.TrimSpace(*choice.value))
		if !slices.Contains(choice.choices, value) {
			return InField(choice.field, errChoice.With("value", *choice.value).With("choices", strings.Join(choice.choices, ", ")))
		}
		*choice.value = value
	}
	for _, number := range []struct {
		field      string
		value, max int
	}{{"retention.days", s.Retention.Days, 3650}, {"retention.megabytes", s.Retention.Megabytes, 1_000_000}} {
		if number.value < 1 || number.value > number.max {
			return InField(number.field, errRange.With("value", number.value).With("max", number.max))
		}
	}
	s.Shell = userpath.Parse(s.Shell)
	for i, folder := range s.SandboxReadOnly {
		if s.SandboxReadOnly[i] = userpath.Parse(folder); !filepath.IsAbs(s.SandboxReadOnly[i]) {
			return InField("sandbox_read_only", errRelative.With("value", folder))
		}
	}
	for i, mount := range s.Skills.Mounts {
		s.Skills.Mounts[i] = userpath.Parse(mount)
	}
	if err := s.Navigation.normalize(); err != nil {
		return err
	}
	if err := s.Proxy.normalize(); err != nil {
		return err
	}
	if err := s.Gateway.Normalize(); err != nil {
		return err
	}
	var err error
	s.Tunnel.PublicURL, err = ParsePublicURL(s.Tunnel.PublicURL)
	return InField("tunnel.public_url", err)
}

// ParsePublicURL returns a tunnel's address as scheme://host, or "" for "". A
// bare host name is taken to be HTTPS. The result goes into commands that the
// agent runs, so it holds nothing that a shell would read.
func ParsePublicURL(text string) (string, error) {
	address := strings.ToLower(strings.TrimSpace(text))
	if address == "" {
		return "", nil
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	address = strings.TrimSuffix(address, "/")
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || address != u.Scheme+"://"+u.Host ||
		strings.Trim(u.Host, "abcdefghijklmnopqrstuvwxyz0123456789.-:[]") != "" {
		return "", errPublicURL.With("value", text)
	}
	return address, nil
}
