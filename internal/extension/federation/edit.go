package federation

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
)

// NeedsKeyring reports whether [Seal] would put anything of a server's in the keyring.
func NeedsKeyring(s settings.Server) (needs bool) {
	rewrite(s, func(value string) string {
		needs = needs || sealable(value)
		return value
	})
	return needs
}

// Edited returns next as the successor of old. The operator's marks carry over if it is still the same
// program or address. It refuses to send a secret that was saved for one host to another.
func Edited(old, next settings.Server) (settings.Server, error) {
	if from, to := hostOf(old), hostOf(next); from != to && slices.ContainsFunc(keyringIDs(next), func(id string) bool { return slices.Contains(keyringIDs(old), id) }) {
		return next, errSecretElsewhere
	}
	oldAddress, _, _ := strings.Cut(old.URL, "?")
	nextAddress, _, _ := strings.Cut(next.URL, "?")
	if oldAddress == nextAddress && old.Cwd == next.Cwd && slices.Equal(old.Command, next.Command) {
		next.ReadOnly, next.AlwaysAllow = old.ReadOnly, old.AlwaysAllow
	}
	return next, nil
}

func hostOf(s settings.Server) string {
	address, _, _ := strings.Cut(s.URL, "?")
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return strings.ToLower(u.Host)
	}
	return address
}

func keyringIDs(s settings.Server) (ids []string) {
	for _, match := range references(s) {
		if match[1] == "keyring" {
			ids = append(ids, match[2])
		}
	}
	return ids
}

// Forget deletes a server's secrets from the keyring, but for those that one of the remaining servers uses.
func Forget(store secrets.Store, s settings.Server, remaining map[string]settings.Server) (err error) {
	var used []string
	for _, other := range remaining {
		used = append(used, keyringIDs(other)...)
	}
	for _, id := range keyringIDs(s) {
		if !slices.Contains(used, id) {
			err = errors.Join(err, store.Delete(secretName(id)))
		}
	}
	return err
}
