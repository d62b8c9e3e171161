package oauth

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/httpguard"
)

// raceWindow is how soon after a rotation the old refresh token may turn up
// without counting as stolen: some clients refresh from two places at once.
const raceWindow = 30 * time.Second

// A refreshChain is a grant's refresh tokens. They share a prefix, so an
// earlier one is recognised without being kept.
type refreshChain struct {
	access.SignIn // all of it that outlasts a restart

	spent   string // the code or refresh token that bought the latest, hashed
	rotated time.Time
	lastUse time.Time // the grant's, at the rotation
}

type tokens struct {
	Access    string `json:"access_token"`
	Type      string `json:"token_type"`
	Refresh   string `json:"refresh_token"`
	ExpiresIn int    `json:"expires_in,omitzero"`
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	issued, refused := s.exchange(w, r)
	if refused != nil {
		refused.send(w)
		return
	}
	httpguard.WriteJSON(w, http.StatusOK, issued)
}

func (s *Server) exchange(w http.ResponseWriter, r *http.Request) (tokens, *refusal) {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	if err := r.ParseForm(); err != nil || !r.PostForm.Has("grant_type") {
		return tokens{}, refuse("invalid_request", "Send a grant_type in an application/x-www-form-urlencoded body.")
	}
	form := r.PostForm
	if refused := cmp.Or(checkRepeats(form), s.checkResources(form["resource"])); refused != nil {
		return tokens{}, refused
	}
	basicID, _, _ := r.BasicAuth()
	clientID := cmp.Or(form.Get("client_id"), basicID)

	s.mu.Lock()
	defer s.mu.Unlock()
	switch form.Get("grant_type") {
	case "authorization_code":
		return s.exchangeCode(clientID, form)
	case "refresh_token":
		return s.exchangeRefresh(clientID, form.Get("refresh_token"))
	}
	return tokens{}, refuse("unsupported_grant_type", "Use %s.", strings.Join(grantTypes, " or "))
}

func (s *Server) exchangeCode(clientID string, form url.Values) (tokens, *refusal) {
	f := s.find(func(f *flow) bool { return f.code != "" && access.SameSecret(f.code, form.Get("code")) })
	switch {
	case f == nil:
		return tokens{}, refuse("invalid_grant", "The code is unknown or has expired. Authorize again, with a new pairing code.")
	case clientID != f.clientID || cmp.Or(form.Get("redirect_uri"), f.redirectURI) != f.redirectURI:
		return tokens{}, refuse("invalid_grant", "Send the client_id and redirect_uri that the code was issued for.")
	case !access.SameSecret(challengeOf(form.Get("code_verifier")), f.challenge):
		return tokens{}, refuse("invalid_grant", "The code_verifier does not match the code_challenge.")
	case f.refresh != nil && f.mayHaveLost(f.code):
		// OAuth 2.1 lets a code work once, but this looks more like a retry than a theft.
		return tokens{}, refuse("invalid_grant", "The code was used before. If its tokens never arrived, authorize again, with a new pairing code.")
	case f.refresh != nil:
		s.end(f, "its authorization code was used twice")
		return tokens{}, refuse("invalid_grant", "The code was used before, so its grant is revoked. Authorize again, with a new pairing code.")
	}
	prefix := refreshKind.New()
	f.refresh = &refreshChain{Client: challengeOf(clientID), Family: challengeOf(prefix)}
	return s.issue(f, prefix, f.code), nil
}

func (s *Server) exchangeRefresh(clientID, token string) (tokens, *refusal) {
	prefix, _, _ := strings.Cut(token, ".")
	f := s.find(func(f *flow) bool {
		return f.refresh != nil && access.SameSecret(f.refresh.Family, challengeOf(prefix))
	})
	switch {
	case f == nil:
		return tokens{}, refuse("invalid_grant", "The grant has ended. Authorize again, with a new pairing code.")
	case challengeOf(clientID) != f.refresh.Client:
		return tokens{}, refuse("invalid_grant", "Send the client_id that the refresh token was issued to.")
	case access.SameSecret(challengeOf(token), f.refresh.Refresh), f.mayHaveLost(token):
		return s.issue(f, prefix, token), nil
	case time.Since(f.refresh.rotated) < raceWindow:
		return tokens{}, refuse("invalid_grant", "The refresh token has just been replaced. Use the new one.")
	}
	s.end(f, "an old refresh token was used again")
	return tokens{}, refuse("invalid_grant", "The refresh token was used before, so its grant is revoked. Authorize again, with a new pairing code.")
}

// mayHaveLost reports whether spent bought the latest tokens, and nothing shows
// that they arrived.
func (f *flow) mayHaveLost(spent string) bool {
	return access.SameSecret(challengeOf(spent), f.refresh.spent) && f.grant.LastUse().Equal(f.refresh.lastUse)
}

// issue replaces both of a flow's tokens with the pair that follows from spent,
// so a retry gets the same pair. The access token lasts as long as the grant.
func (s *Server) issue(f *flow, prefix, spent string) tokens {
	issued := tokens{
		Access:  access.TokenGrant.Derive(s.secret, "access\n"+spent),
		Refresh: prefix + "." + refreshKind.Derive(s.secret, "refresh\n"+spent),
		Type:    "Bearer",
	}
	if !f.grant.Expires.IsZero() {
		issued.ExpiresIn = max(1, int(time.Until(f.grant.Expires).Seconds()))
	}
	f.refresh.Refresh, f.refresh.spent = challengeOf(issued.Refresh), challengeOf(spent)
	s.config.Registry.SetSignIn(f.grant, issued.Access, f.refresh.SignIn)
	f.refresh.rotated, f.refresh.lastUse = time.Now(), f.grant.LastUse()
	return issued
}
