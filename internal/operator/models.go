package operator

import (
	"slices"
	"strings"

	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

// A ModelRequest describes a model to add. With neither Key nor KeyEnv, it is sent no key.
type ModelRequest struct {
	Alias   string `json:"alias"`
	BaseURL string `json:"base_url"`
	Model   string `json:"model"`
	KeyEnv  string `json:"key_env,omitempty"`
	Key     string `json:"key,omitempty"`   // goes to the OS keyring, and is never given back
	Extra   string `json:"extra,omitempty"` // a JSON object of more fields for each request of a task
}

// A Model is a configured model. The list changes with the topic "settings".
type Model struct {
	settings.Model
	Local       bool          `json:"local"`
	Destination *fault.Notice `json:"destination"`      // a notice of where the data goes
	Warning     *fault.Error  `json:"warning,omitzero"` // its key's variable is unset, or holds no key
}

func describeModel(model settings.Model) Model {
	return Model{Model: model, Local: model.Local(), Destination: gateway.Destination(model), Warning: fault.From(gateway.CheckVariable(model))}
}

func (r ModelRequest) model() (settings.Model, error) {
	extra, err := settings.ParseExtra(r.Extra)
	return settings.Model{Alias: r.Alias, BaseURL: r.BaseURL, ID: r.Model, KeyEnv: r.KeyEnv, Keyring: strings.TrimSpace(r.Key) != "", Extra: extra}, err
}

func (r ModelRequest) addTo(section *settings.Gateway) (settings.Model, error) {
	model, err := r.model()
	if err != nil {
		return model, err
	}
	return section.Add(model)
}

// Models returns the configured models.
func (o *Operator) Models() ([]Model, error) {
	models := []Model{}
	for _, model := range o.host.Settings.Get().Gateway.Models {
		models = append(models, describeModel(model))
	}
	return models, nil
}

// PreviewModel returns what AddModel would add, with where its data would go, and changes nothing.
// A refusal names the bad member of the request in its argument "field".
func (o *Operator) PreviewModel(request ModelRequest) (Model, error) {
	if err := o.mayWiden(); err != nil {
		return Model{}, err
	}
	section := o.host.Settings.Get().Gateway
	model, err := request.addTo(&section)
	if err != nil {
		return Model{}, err
	}
	return describeModel(model), nil
}

// CheckKeyring fails, and offers the variable instead, if no keyring can hold a key here.
func (o *Operator) CheckKeyring() error { return o.host.Secrets.Check() }

// AddModel adds a model. It sends it nothing: TestModel does.
func (o *Operator) AddModel(request ModelRequest) (Model, error) {
	added, err := o.PreviewModel(request)
	if err != nil {
		return Model{}, err
	}
	if added.Keyring {
		if err := o.host.Gateway.SaveKey(added.Model, request.Key); err != nil {
			return Model{}, settings.InField("key", err)
		}
	}
	err = o.host.UpdateSettings(o.by, "added the model "+added.Alias+" at "+added.Host(), func(saved *settings.Settings) error {
		_, err := request.addTo(&saved.Gateway)
		return err
	})
	if _, inUse := o.host.Settings.Get().Gateway.Find(added.Alias); !inUse {
		_ = o.host.Gateway.DeleteKey(added.Model) // err is the one that matters
	}
	return added, err
}

// RemoveModel removes a model, and its key from the keyring.
// That can widen reach: its variable is no longer hidden from commands.
func (o *Operator) RemoveModel(alias string) error {
	if err := o.mayWiden(); err != nil {
		return err
	}
	model, err := o.host.Gateway.Model(alias)
	if err != nil {
		return err
	}
	err = o.host.UpdateSettings(o.by, "removed the model "+model.Alias, func(saved *settings.Settings) error {
		saved.Gateway.Models = slices.DeleteFunc(saved.Gateway.Models, func(m settings.Model) bool { return strings.EqualFold(m.Alias, alias) })
		return nil
	})
	if err != nil {
		return err
	}
	return o.host.Gateway.DeleteKey(model)
}
