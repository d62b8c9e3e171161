package federation

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/settings"
)

const maxServerName = 24

var (
	validName = regexp.MustCompile(`^[A-Za-z0-9]+([-_][A-Za-z0-9]+)*$`) // so the first __ in SERVER__TOOL ends it
	validKey  = regexp.MustCompile(`^[\w.-]+$`)
	ownToken  = regexp.MustCompile(`ab_[a-z]+_[A-Z2-7]{26}`)
)

// Check refuses a server that can't be used as it is written.
func Check(name string, s settings.Server) error {
	switch {
	case !validName.MatchString(name) || len(name) > maxServerName:
		return errName.With("name", name)
	case s.Tier != "code" && s.Tier != "exec":
		return errTier.With("tier", s.Tier)
	case s.URL == "" && (len(s.Command) == 0 || s.Command[0] == "" || len(s.Headers) > 0 || s.SSE),
		s.URL != "" && (len(s.Command) > 0 || len(s.Env) > 0 || s.Cwd != ""):
		return errKind.With("name", name)
	case s.Cwd != "" && !filepath.IsAbs(s.Cwd):
		return errCwd.With("path", s.Cwd)
	}
	// Plain HTTP is refused when it is added or reached, so that one server does not spoil the settings.
	if err := checkWrittenAddress(name, s.URL); errors.Is(err, errURL) {
		return err
	}
	for _, values := range []map[string]string{s.Env, s.Headers, {"url": s.URL}} {
		for key, value := range values {
			if !validKey.MatchString(key) {
				return errKey.With("key", key)
			}
			if unfillable(value) {
				return errReference.With("key", key)
			}
		}
	}
	return nil
}

// CheckNew is [Check] for a server that is being added, and refuses too what could not work.
func CheckNew(name string, s settings.Server) error {
	if i := slices.IndexFunc(s.Command, unfillable); i >= 0 {
		return errReference.With("key", fmt.Sprintf("command[%d]", i))
	}
	return cmp.Or(Check(name, s), checkWrittenAddress(name, s.URL))
}

func unfillable(value string) bool {
	return strings.Contains(reference.ReplaceAllString(value, ""), "${")
}

// checkWrittenAddress checks as much of a URL as can be known before its references are filled.
func checkWrittenAddress(name, address string) error {
	if address == "" || strings.HasPrefix(address, "${") {
		return nil
	}
	err := checkAddress(name, reference.ReplaceAllString(address, "0"))
	if _, rest, _ := strings.Cut(address, "://"); errors.Is(err, errPlainHTTP) && strings.HasPrefix(rest, "${") {
		return nil
	}
	return err
}

func checkAddress(name, address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil:
		return errURL.With("name", name)
	case u.Scheme == "http" && !loopback(u):
		return errPlainHTTP.With("name", name)
	}
	return nil
}

func loopback(u *url.URL) bool {
	return strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback()
}

// CheckNotSelf refuses our own relay, and the listeners at the given URLs. What
// it can't recognise, such as a script around the relay, is refused when it says its name.
func CheckNotSelf(name string, s settings.Server, own ...string) error {
	isSelf := slices.Contains(s.Command, "stdio") && slices.ContainsFunc(s.Command, ourProgram)
	for _, value := range s.Headers {
		isSelf = isSelf || ownToken.MatchString(value)
	}
	if u, err := url.Parse(s.URL); err == nil && loopback(u) {
		isSelf = isSelf || slices.ContainsFunc(own, func(listener string) bool {
			ours, err := url.Parse(listener)
			return err == nil && listener != "" && ours.Port() == u.Port()
		})
	}
	if isSelf {
		return errSelf.With("name", name)
	}
	return nil
}

func ourProgram(program string) bool {
	name := strings.TrimSuffix(path.Base(strings.ReplaceAll(strings.ToLower(program), `\`, "/")), ".exe")
	if name == "arenabridge" || name == "arenabridge-cli" {
		return true
	}
	executable, _ := os.Executable() // without it, no file is the same
	ours, errOurs := os.Stat(executable)
	theirs, errTheirs := os.Stat(program)
	return errOurs == nil && errTheirs == nil && os.SameFile(ours, theirs)
}

// pin identifies a server by all that decides what it can do, and for whom.
func pin(name string, s settings.Server) string {
	s.ReadOnly, s.AlwaysAllow = nil, nil
	return digest(name, s)
}

// digest is the same for equal values, in whatever order their maps were written.
func digest(values ...any) string {
	encoded, _ := json.Marshal(values, jsonform.Stable) // they came from JSON
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16])
}
