// Package oauth is a second door to pairing, for clients such as ChatGPT and
// claude.ai that can only sign in with OAuth 2.1.
//
// There are no accounts. The authorize page asks for a pairing code and makes
// the pairing request on the client's behalf, the operator approves it in
// Pending like any other, and the access token opens an ordinary grant with
// that code's ceiling. OAuth's scopes play no part.
//
// Until a good code has been given, nothing is kept in memory and nothing is
// fetched, so strangers who find the address can make this machine do neither.
package oauth

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/proxy"
)

const (
	resourcePath         = "/mcp"
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
	registerPath         = "/oauth/register"
	authorizePath        = "/oauth/authorize"
	waitPath             = "/oauth/wait"
	tokenPath            = "/oauth/token"

	maxForm = 16 << 10
)

var grantTypes = []string{"authorization_code", "refresh_token"}

// Config is what a [Server] needs.
type Config struct {
	// PublicURL returns the address at which clients reach the remote listener.
	PublicURL func() string
	Pairing   *pairing.Pairing
	Registry  *access.Registry
	// Proxy is the way to clients' metadata documents.
	Proxy proxy.Finder
	// OnStranded, if set, hears of a hosted client that was approved and never came for its tokens.
	OnStranded func()
}

// A Server is the authorization server of one remote listener: a [pairing.Door].
type Server struct {
	config    Config
	secret    string // makes tickets and tokens
	documents documents

	mu    sync.Mutex
	flows []*flow
}

// New returns a Server that knows the sign-ins of the registry's live grants, and no others.
func New(config Config) *Server {
	s := &Server{config: config, secret: rand.Text(), documents: newDocuments(config.Proxy)}
	for grant, signIn := range config.Registry.SignIns() {
		s.flows = append(s.flows, &flow{grant: grant, refresh: &refreshChain{SignIn: signIn}})
	}
	return s
}

// Register adds the OAuth routes to mux. None of them takes a credential.
func (s *Server) Register(mux *http.ServeMux) {
	// Clients differ on whether the resource's path follows a well-known one.
	mux.HandleFunc("GET "+resourceMetadataPath, s.describeResource)
	mux.HandleFunc("GET "+resourceMetadataPath+resourcePath, s.describeResource)
	mux.HandleFunc("GET "+serverMetadataPath, s.describeServer)
	mux.HandleFunc("POST "+registerPath, register)
	mux.HandleFunc("GET "+authorizePath, s.authorize)
	mux.HandleFunc("POST "+authorizePath, s.authorize)
	mux.HandleFunc("GET "+waitPath, s.wait)
	mux.HandleFunc("POST "+tokenPath, s.token)
}

// Challenge returns the WWW-Authenticate value for a 401 from /mcp, which
// tells a client where to begin.
func (s *Server) Challenge() string {
	return fmt.Sprintf("Bearer resource_metadata=%q", s.issuer()+resourceMetadataPath+resourcePath)
}

func (s *Server) issuer() string { return strings.TrimSuffix(s.config.PublicURL(), "/") }

// describeResource is RFC 9728.
func (s *Server) describeResource(w http.ResponseWriter, _ *http.Request) {
	httpguard.WriteJSON(w, http.StatusOK, map[string]any{
		"resource":                 s.issuer() + resourcePath,
		"resource_name":            "ArenaBridge",
		"authorization_servers":    []string{s.issuer()},
		"bearer_methods_supported": []string{"header"},
	})
}

// describeServer is RFC 8414.
func (s *Server) describeServer(w http.ResponseWriter, _ *http.Request) {
	issuer := s.issuer()
	httpguard.WriteJSON(w, http.StatusOK, map[string]any{
		"issuer":                                issuer,
		"authorization_endpoint":                issuer + authorizePath,
		"token_endpoint":                        issuer + tokenPath,
		"registration_endpoint":                 issuer + registerPath,
		"response_types_supported":              []string{"code"},
		"response_modes_supported":              []string{"query"},
		"grant_types_supported":                 grantTypes,
		"code_challenge_methods_supported":      []string{"S256"},
		"token_endpoint_auth_methods_supported": []string{"none"},

		"authorization_response_iss_parameter_supported": true,
		"client_id_metadata_document_supported":          true,
	})
}

// checkResources refuses a resource indicator (RFC 8707) that names anything
// but this bridge. Older clients send none.
func (s *Server) checkResources(resources []string) *refusal {
	for _, resource := range resources {
		resource = strings.TrimSuffix(resource, "/")
		if !strings.EqualFold(resource, s.issuer()+resourcePath) && !strings.EqualFold(resource, s.issuer()) {
			return refuse("invalid_target", "The only resource here is %s.", s.issuer()+resourcePath)
		}
	}
	return nil
}

// A refusal is an error in OAuth's own form. Its description must be ASCII
// with no quotes, so it never repeats what the client sent.
type refusal struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func refuse(code, format string, args ...any) *refusal {
	return &refusal{code, fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string { return r.Description }

func (r *refusal) send(w http.ResponseWriter) { httpguard.WriteJSON(w, http.StatusBadRequest, r) }
