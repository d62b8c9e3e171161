package oauth

import (
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

// A request is a client's authorization request.
type request struct {
	clientID    string
	client      client
	document    *url.URL // set if the client is described at its id, which is read only once a good code is given
	redirectURI string
	redirect    redirect
	challenge   string
	state       string
}

// parseRequest reads an authorization request. If it is refused, its redirect
// is set only when the client has registered it, or may yet turn out to list it in its document.
func (s *Server) parseRequest(query url.Values) (request, *refusal) {
	asked := request{
		clientID: query.Get("client_id"), redirectURI: query.Get("redirect_uri"),
		challenge: query.Get("code_challenge"), state: query.Get("state"),
	}
	if refused := checkRepeats(query); refused != nil {
		return asked, refused
	}
	var known bool
	if strings.Contains(asked.clientID, "://") {
		if asked.document, known = parseDocumentURL(asked.clientID); !known {
			return asked, refuse("invalid_client", "A client_id that is a URL needs https, a public host name, a path, and no port, user or fragment.")
		}
		asked.client = client{Name: asked.document.Hostname(), Redirects: []string{asked.redirectURI}}
	} else if asked.client, known = clientOf(asked.clientID); !known {
		return asked, refuse("invalid_client", "The client_id was not issued here. Register at %s.", s.issuer()+registerPath)
	}
	if asked.redirectURI == "" && len(asked.client.Redirects) == 1 {
		asked.redirectURI = asked.client.Redirects[0]
	}
	to, usable := parseRedirect(asked.redirectURI)
	if !usable || !slices.ContainsFunc(asked.client.Redirects, func(own string) bool { return matches(own, asked.redirectURI) }) {
		return asked, refuse("invalid_request", "The redirect_uri is not one that this client registered.")
	}
	asked.redirect = to

	if query.Get("response_type") != "code" {
		return asked, refuse("unsupported_response_type", "Use response_type=code.")
	}
	digest, err := base64.RawURLEncoding.DecodeString(asked.challenge)
	if err != nil || len(digest) != sha256.Size || query.Get("code_challenge_method") != "S256" {
		return asked, refuse("invalid_request", "PKCE is required: send a code_challenge, with code_challenge_method=S256.")
	}
	return asked, s.checkResources(query["resource"])
}

func checkRepeats(params url.Values) *refusal {
	for name, values := range params {
		if len(values) > 1 && name != "resource" {
			return refuse("invalid_request", "A parameter is given more than once.")
		}
	}
	return nil
}

// answer returns the address that takes values back to the client.
func (s *Server) answer(asked request, values url.Values) string {
	values.Set("iss", s.issuer()) // RFC 9207
	if asked.state != "" {
		values.Set("state", asked.state)
	}
	return asked.redirect.with(values)
}

func (r *refusal) values() url.Values {
	return url.Values{"error": {r.Code}, "error_description": {r.Description}}
}

// challengeOf is PKCE's S256.
func challengeOf(verifier string) string {
	digest := sha256.Sum256([]byte(verifier))
	return base64.RawURLEncoding.EncodeToString(digest[:])
}
