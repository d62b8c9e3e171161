package oauth

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"arenabridge/internal/platform/httpguard"
)

const (
	maxRegistration = 16 << 10
	maxClientID     = 2 << 10
	maxClientName   = 80
)

// A client is what a program said of itself when it registered.
//
// Nothing is stored: the client's id spells out its registration. Anyone may
// register anything, so a made-up id gains nothing. In return no flood of
// registrations can fill or displace anything, and a connector stays registered
// when the bridge restarts.
type client struct {
	Name      string   `json:"client_name"`
	Redirects []string `json:"redirect_uris"`
}

func (c client) newID() string {
	fields := append([]string{rand.Text()[:8], c.Name}, c.Redirects...)
	return base64.RawURLEncoding.EncodeToString([]byte(strings.Join(fields, "\n")))
}

// clientOf returns the client that id spells, if registering it would succeed.
func clientOf(id string) (client, bool) {
	decoded, err := base64.RawURLEncoding.DecodeString(id)
	fields := strings.Split(string(decoded), "\n")
	if err != nil || len(id) > maxClientID || len(fields) < 2 {
		return client{}, false
	}
	spelled := client{Name: fields[1], Redirects: fields[2:]}
	return spelled, spelled.check() == nil
}

func (c client) check() *refusal {
	unprintable := func(r rune) bool { return !unicode.IsGraphic(r) || r == utf8.RuneError }
	if c.Name == "" || utf8.RuneCountInString(c.Name) > maxClientName || strings.ContainsFunc(c.Name, unprintable) {
		return refuse("invalid_client_metadata", "Give a client_name of at most %d printable characters.", maxClientName)
	}
	unusable := func(address string) bool { _, ok := parseRedirect(address); return !ok }
	if len(c.Redirects) == 0 || slices.ContainsFunc(c.Redirects, unusable) {
		return refuse("invalid_redirect_uri",
			"Give redirect_uris that use https, http on loopback, or an app's own scheme, in ASCII and with no fragment.")
	}
	return nil
}

// register is dynamic client registration (RFC 7591). Every client is a public
// one, whatever it asks for: a secret that anyone can obtain would prove nothing.
func register(w http.ResponseWriter, r *http.Request) {
	var asked client
	if err := httpguard.ReadJSON(w, r, maxRegistration, &asked); err != nil {
		refuse("invalid_client_metadata", "Send the client's metadata as a JSON object of at most %d bytes.", maxRegistration).send(w)
		return
	}
	asked.Name = cmp.Or(strings.TrimSpace(asked.Name), "Unnamed client")
	if refused := asked.check(); refused != nil {
		refused.send(w)
		return
	}
	id := asked.newID()
	if len(id) > maxClientID {
		refuse("invalid_redirect_uri", "The redirect_uris are too long together. Register fewer.").send(w)
		return
	}
	httpguard.WriteJSON(w, http.StatusCreated, map[string]any{
		"client_id":                  id,
		"client_name":                asked.Name,
		"redirect_uris":              asked.Redirects,
		"grant_types":                grantTypes,
		"response_types":             []string{"code"},
		"token_endpoint_auth_method": "none",
	})
}
