package settings

import (
	"encoding/json/v2"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
)

// Gateway is the models that the gateway relays to, and how long it waits for them.
type Gateway struct {
	Models    []Model   `json:"models"`
	Deadlines Deadlines `json:"deadlines"`
}

// A Model is an OpenAI-compatible upstream, under the alias that clients ask for.
type Model struct {
	Alias   string `json:"alias"`
	BaseURL string `json:"base_url"`
	ID      string `json:"model"`   // the upstream's own name for it
	KeyEnv  string `json:"key_env"` // the variable that holds its key
	Keyring bool   `json:"keyring"` // its key is in the OS keyring; with neither, it needs none
	// Extra are more fields for each request of a task or a test, such as temperature. A null leaves that field out.
	Extra map[string]any `json:"extra,omitempty"`
}

// Deadlines bound one request to a model, in seconds.
type Deadlines struct {
	Connect   float64 `json:"connect"`
	FirstByte float64 `json:"first_byte"`
	Idle      float64 `json:"idle"`
	Total     float64 `json:"total"`
}

const maxDeadline = 24 * 60 * 60

// DefaultGateway has no model, and patience enough for one that is loading on a laptop.
func DefaultGateway() Gateway {
	return Gateway{Models: []Model{}, Deadlines: Deadlines{Connect: 10, FirstByte: 300, Idle: 120, Total: 1800}}
}

var (
	errAlias = fault.Define(fault.Invalid, "gateway.model_alias",
		"\"{value}\" can't be a model's alias.", "Use 1 to 64 letters, digits and . _ - : /, beginning with a letter or digit.")
	errAliasTaken = fault.Define(fault.Conflict, "gateway.model_taken",
		"There is already a model named {value}.", "Choose another alias, or remove that model first.")
	errModelID = fault.Define(fault.Invalid, "gateway.model_id",
		"The model {value} has no model id.", "Give the name that its provider knows it by, such as qwen3:8b.")
	errBaseURL = fault.Define(fault.Invalid, "gateway.model_url",
		"That is not a usable base URL.", "Give one such as https://api.example.com/v1, with no password, ? or # in it.")
	errPlainHTTP = fault.Define(fault.Invalid, "gateway.model_plain_http",
		"Plain HTTP to {value} would show prompts and the key to the network.", "Use HTTPS. Plain HTTP is for localhost, 127.0.0.1 and [::1] only.")
	errKeyEnv = fault.Define(fault.Invalid, "gateway.model_key_env",
		"That is not the name of an environment variable.", "Give the name alone, such as DEEPSEEK_API_KEY, and not the key itself.")
	errTwoKeys = fault.Define(fault.Invalid, "gateway.model_two_keys",
		"The model {value} has both a key and a variable for one.", "Give one of them.")
	errExtra = fault.Define(fault.Invalid, "gateway.model_extra",
		"That is not a JSON object.", "Write the fields as in {\"temperature\": 0.2}.")
	errExtraField = fault.Define(fault.Invalid, "gateway.model_extra_field",
		"A task sets the field {value} itself.", "Take it out.")
	errDeadline = fault.Define(fault.Invalid, "gateway.deadline_value",
		"A deadline can't be {value} seconds.", "Use more than 0, and at most 86400.")
)

var (
	aliasForm    = regexp.MustCompile(`^[\pL\pN][\pL\pN._:/-]*$`) // with a count in it, this would take 2.5 MB
	variableForm = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// Find returns the model with an alias, in any letter case.
func (g Gateway) Find(alias string) (Model, bool) {
	i := slices.IndexFunc(g.Models, func(m Model) bool { return strings.EqualFold(m.Alias, alias) })
	if i < 0 {
		return Model{}, false
	}
	return g.Models[i], true
}

// Add checks and tidies a model, and adds it.
func (g *Gateway) Add(model Model) (Model, error) {
	if err := model.normalize(); err != nil {
		return Model{}, err
	}
	if _, taken := g.Find(model.Alias); taken {
		return Model{}, InField("alias", errAliasTaken.With("value", model.Alias))
	}
	g.Models = append(slices.Clip(g.Models), model)
	return model, nil
}

// Replace checks and tidies a model, and puts it in the place of the one with an alias.
func (g *Gateway) Replace(alias string, model Model) (Model, error) {
	at := slices.IndexFunc(g.Models, func(m Model) bool { return strings.EqualFold(m.Alias, alias) })
	if at < 0 {
		return g.Add(model)
	}
	others := Gateway{Models: slices.Delete(slices.Clone(g.Models), at, at+1)}
	model, err := others.Add(model)
	if err == nil {
		g.Models = slices.Replace(slices.Clone(g.Models), at, at+1, model)
	}
	return model, err
}

// ParseExtra reads a model's extra fields as they were typed. No text is no fields.
func ParseExtra(text string) (extra map[string]any, _ error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	if err := json.Unmarshal([]byte(text), &extra, jsonform.Tolerant); err != nil {
		return nil, InField("extra", errExtra)
	}
	return extra, nil
}

// Normalize checks and tidies the whole section.
func (g *Gateway) Normalize() error {
	given := g.Models
	g.Models = []Model{}
	for _, model := range given {
		if _, err := g.Add(model); err != nil {
			return InField("gateway.models", err)
		}
	}
	for _, seconds := range []float64{g.Deadlines.Connect, g.Deadlines.FirstByte, g.Deadlines.Idle, g.Deadlines.Total} {
		if seconds <= 0 || seconds > maxDeadline {
			return InField("gateway.deadlines", errDeadline.With("value", seconds))
		}
	}
	return nil
}

// normalize quotes neither a bad URL nor a bad variable name: either may hold a key.
func (m *Model) normalize() error {
	for _, text := range []*string{&m.Alias, &m.BaseURL, &m.ID, &m.KeyEnv} {
		*text = strings.TrimSpace(*text)
	}
	m.BaseURL = strings.TrimSuffix(strings.TrimRight(m.BaseURL, "/"), "/chat/completions")
	u, err := url.Parse(m.BaseURL)
	switch {
	case !aliasForm.MatchString(m.Alias) || utf8.RuneCountInString(m.Alias) > 64:
		return InField("alias", errAlias.With("value", m.Alias))
	case err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(m.BaseURL, "?#"):
		return InField("base_url", errBaseURL)
	case u.Scheme == "http" && !m.Local():
		return InField("base_url", errPlainHTTP.With("value", u.Host))
	case m.ID == "":
		return InField("model", errModelID.With("value", m.Alias))
	case m.KeyEnv != "" && !variableForm.MatchString(m.KeyEnv):
		return InField("key_env", errKeyEnv)
	case m.KeyEnv != "" && m.Keyring:
		return InField("key_env", errTwoKeys.With("value", m.Alias))
	}
	for _, name := range []string{"model", "messages", "tools"} {
		if _, set := m.Extra[name]; set {
			return InField("extra", errExtraField.With("value", name))
		}
	}
	u.Host = strings.ToLower(u.Host)
	m.BaseURL = u.String()
	return nil
}

// Host returns the host, and any port, that the model's requests go to.
func (m Model) Host() string {
	u, err := url.Parse(m.BaseURL)
	if err != nil {
		return ""
	}
	return u.Host
}

// Local reports whether the model is served from this machine.
func (m Model) Local() bool {
	name := (&url.URL{Host: m.Host()}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}
