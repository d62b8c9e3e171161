package operator

import (
	"cmp"
	"os"
	"strings"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

var (
	errUnconfirmed = fault.Define(fault.Invalid, "operator.connect_unconfirmed",
		"Connecting exposes this folder to the agent that you pair with. Whoever runs the tunnel (Cloudflare, unless it is your own) "+
			"can see the traffic, and Arena says that Agent Mode's data feeds a public leaderboard, so private source doesn't belong there.",
		"If that is all right for this folder, add --confirm.")
	errDuration = fault.Define(fault.Invalid, "operator.duration",
		"\"{value}\" is not a length of time.", "Write one such as 30m or 2h.")
)

// A PairRequest is the ceiling of a new pairing code.
type PairRequest struct {
	Tier     string `json:"tier"`
	Commands string `json:"commands,omitempty"`  // at the exec tier; "" is approve
	GrantTTL string `json:"grant_ttl,omitempty"` // such as "1h"; "" is until revoked or disconnected
	Language string `json:"language,omitempty"`  // of the prompt, en or zh; "" follows the settings
	Task     string `json:"task,omitempty"`      // what the agent should do; it goes into the prompt
	Continue string `json:"continue,omitempty"`  // a grant, live or ended, whose notes the new agent takes over
}

// A ConnectRequest opens the connection, and issues its first code.
type ConnectRequest struct {
	PairRequest
	// Readmit lets the absentees back in. A code is then issued only if a tier is given.
	Readmit   bool   `json:"readmit,omitzero"`
	Confirm   bool   `json:"confirm"`              // the operator has been told what is exposed
	Via       string `json:"via,omitempty"`        // quick, named or external; "" follows the settings
	PublicURL string `json:"public_url,omitempty"` // "" follows the settings
}

// Connect returns once the public address is safe to look up. Until then,
// Status tells the progress, and Disconnect gives up.
func (o *Operator) Connect(request ConnectRequest) (Invitation, error) {
	b, err := o.bridgeToWiden()
	if err != nil {
		return Invitation{}, err
	}
	if request.Readmit {
		invitation, err := o.readmit(b, request)
		return invitationOf(invitation), err
	}
	terms, err := o.terms(b, request.PairRequest)
	if err != nil {
		return Invitation{}, err
	}
	route, err := o.route(request.Via, request.PublicURL)
	if err != nil {
		return Invitation{}, err
	}
	if !request.Confirm {
		return Invitation{}, errUnconfirmed
	}
	if err := b.Connect(route, o.by); err != nil {
		return Invitation{}, err
	}
	return o.keep(o.invite(b, terms, request.Task))
}

// route fills in from the settings what a request leaves out.
func (o *Operator) route(via, publicURL string) (route bridge.Route, err error) {
	saved := o.host.Settings.Get().Tunnel
	route.Via = bridge.Via(strings.ToLower(cmp.Or(via, saved.Via)))
	route.PublicURL, err = settings.ParsePublicURL(publicURL)
	if route.Via != bridge.ViaQuick && route.Via == bridge.Via(saved.Via) {
		route.PublicURL = cmp.Or(route.PublicURL, saved.PublicURL)
	}
	return route, err
}

// Pair issues another code.
func (o *Operator) Pair(request PairRequest) (Invitation, error) {
	b, err := o.bridgeToWiden()
	if err != nil {
		return Invitation{}, err
	}
	terms, err := o.terms(b, request)
	if err != nil {
		return Invitation{}, err
	}
	return o.keep(o.invite(b, terms, request.Task))
}

func (o *Operator) terms(b *bridge.Bridge, request PairRequest) (terms bridge.Terms, err error) {
	if len(request.Task) > maxPromptTask {
		return terms, errTaskTooLong
	}
	if terms.Scope, err = access.ParseScope(request.Tier, request.Commands); err != nil {
		return terms, err
	}
	terms.Scope = bridge.WithServers(o.host.Servers, terms.Scope, access.TierAsk)
	if terms.GrantTTL, err = parseDuration(request.GrantTTL); err != nil {
		return terms, err
	}
	terms.Language, terms.Predecessor = o.language(request.Language), strings.ToLower(strings.TrimSpace(request.Continue))
	return terms, b.CheckTerms(terms)
}

// language returns that of a prompt: the one asked for, or else the operator's.
func (o *Operator) language(asked string) string {
	language := cmp.Or(asked, o.host.Settings.Get().Language)
	if language == "system" && strings.HasPrefix(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), "zh") {
		return "zh"
	}
	return language
}

// parseDuration returns zero for "", and otherwise wants a positive duration.
func parseDuration(text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	duration, err := time.ParseDuration(strings.ToLower(text))
	if err != nil || duration <= 0 {
		return 0, errDuration.With("value", text)
	}
	return duration, nil
}

// Disconnect closes the tunnel, revokes the codes and paired grants, cancels their actions, and ends unattended mode.
func (o *Operator) Disconnect() error {
	if b, err := o.host.Bridge(); err == nil {
		b.Disconnect(o.by)
	}
	return nil
}

// A TunnelToken says where a named tunnel's token would come from.
type TunnelToken struct {
	Source string `json:"source"` // environment, keyring, or "" for nowhere
}

// TunnelToken says whether a named tunnel's token is at hand. It never gives the token.
func (o *Operator) TunnelToken() (TunnelToken, error) {
	if os.Getenv(bridge.TunnelTokenVariable) != "" {
		return TunnelToken{Source: "environment"}, nil
	}
	if _, err := o.host.Secrets.Get(bridge.TunnelTokenSecret); err == nil {
		return TunnelToken{Source: "keyring"}, nil
	}
	return TunnelToken{}, nil
}

// SetTunnelToken keeps a named tunnel's token in the OS keyring; "" removes it.
func (o *Operator) SetTunnelToken(token string) error {
	if err := o.mayWiden(); err != nil {
		return err
	}
	if token == "" {
		return o.host.Secrets.Delete(bridge.TunnelTokenSecret)
	}
	if err := tunnel.CheckToken(token); err != nil {
		return err
	}
	return o.host.Secrets.Set(bridge.TunnelTokenSecret, token)
}
