package federation

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/settings"
)

const (
	// Shorter values are settings, such as "true", unless their name says otherwise.
	minSecret, minNamedSecret = 8, 4
)

var (
	publicHeader = regexp.MustCompile(`(?i)^(accept(-\w+)?|content-type|user-agent)$`)
	credentials  = regexp.MustCompile(`(?i)^(?:bearer|basic|token|api-?key) +(.+)`)
)

// A mask takes the values in a server's settings out of what it says. Nobody can
// tell which of them are secrets, so it hides more than the gate would, which
// is told only of the likely ones. The zero mask hides nothing.
type mask struct {
	maskOf    func(name, value string) string
	masks     map[string]string // by each spelling of a value
	secrets   []string          // those spellings, the longest first, as one may begin another
	addresses []string          // parts of its URL
}

// newMask returns the mask for a server whose references have been filled with the given values.
func newMask(s settings.Server, filled []string, maskOf func(name, value string) string) *mask {
	m := &mask{maskOf: maskOf, masks: map[string]string{}}
	for _, value := range filled {
		m.add("", value)
	}
	for name, value := range s.Env {
		m.add(name, value)
	}
	for name, value := range s.Headers {
		if !publicHeader.MatchString(name) {
			m.add(name, value)
		}
	}
	for _, found := range likelySecrets(s) {
		m.add("secret", found.value)
	}
	if u, err := url.Parse(s.URL); err == nil && s.URL != "" {
		m.addQuery(u)
		m.addresses = slices.DeleteFunc([]string{s.URL, u.String(), u.RequestURI(), u.EscapedPath(), u.Path, u.Hostname()},
			func(part string) bool { return len(part) < minSecret })
	}
	m.secrets = slices.SortedFunc(maps.Keys(m.masks), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return m
}

// add hides a value and the credentials inside it, as they are and as JSON or a URL would spell them.
func (m *mask) add(name, value string) {
	value = strings.TrimSpace(value)
	if len(value) < minNamedSecret || len(value) < minSecret && !namesASecret(name, value) || localPath(value) {
		return
	}
	forHTML, _ := json.Marshal(value, jsonform.Stable) // it is a string
	quoted := strconv.Quote(value)
	standIn := m.maskOf(name, value)
	for _, spelling := range []string{value, string(forHTML[1 : len(forHTML)-1]), quoted[1 : len(quoted)-1], url.QueryEscape(value), url.PathEscape(value)} {
		m.masks[spelling] = standIn
	}
	if match := credentials.FindStringSubmatch(value); match != nil {
		m.add("token", match[1])
	} else if u, err := url.Parse(value); err == nil && u.Host != "" {
		password, _ := u.User.Password()
		m.add("password", password)
		m.addQuery(u)
	}
}

func (m *mask) addQuery(u *url.URL) {
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, value, named := strings.Cut(pair, "=")
		if !named {
			value = name
		}
		decoded, _ := url.QueryUnescape(value) // "" if it is not escaped properly
		if m.add(name, value); decoded != value {
			m.add(name, decoded)
		}
	}
}

// localPath reports whether a value names a place on this machine, which an answer must be able to mention.
func localPath(value string) bool {
	if !filepath.IsAbs(value) {
		return false
	}
	if parent := filepath.Dir(value); parent != filepath.Dir(parent) {
		value = parent // the server may be yet to create it
	}
	_, err := os.Stat(value)
	return err == nil
}

// hide returns text without the secrets.
func (m *mask) hide(text string) string {
	return replaceEach(text, m.secrets, func(secret string) string { return m.masks[secret] })
}

// hideError returns an error's text without the secrets or the server's address, any part of which may be a key.
func (m *mask) hideError(err error) string {
	text := err.Error()
	if failed, ok := errors.AsType[*url.Error](err); ok {
		text = strings.ReplaceAll(text, " "+strconv.Quote(failed.URL), "")
	}
	return m.hide(replaceEach(text, m.addresses, func(string) string { return "[address]" }))
}

func replaceEach(text string, olds []string, with func(old string) string) string {
	var pairs []string
	for _, old := range olds {
		if strings.Contains(text, old) {
			pairs = append(pairs, old, with(old))
		}
	}
	if pairs == nil {
		return text
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
