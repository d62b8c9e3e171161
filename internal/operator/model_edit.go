package operator

import (
	"errors"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

var errKeyElsewhere = fault.Define(fault.Invalid, "operator.key_elsewhere",
	"The saved key was given for {from}, so it is not sent to {to}.", "Give the key for the new address.")

// A ModelEdit replaces what is saved of a model.
type ModelEdit struct {
	Alias string       `json:"alias"` // as it is now
	To    ModelRequest `json:"to"`
	// KeepKey keeps its key in the keyring, where To has none. That takes the same host.
	KeepKey bool `json:"keep_key,omitzero"`
}

func (e ModelEdit) keepsKey(old settings.Model) bool {
	return e.KeepKey && old.Keyring && strings.TrimSpace(e.To.Key) == ""
}

func (e ModelEdit) applyTo(section *settings.Gateway, old settings.Model) (settings.Model, error) {
	model, err := e.To.model()
	if err != nil {
		return model, err
	}
	model.Keyring = model.Keyring || e.keepsKey(old)
	if model, err = section.Replace(old.Alias, model); err == nil && e.keepsKey(old) && model.Host() != old.Host() {
		err = settings.InField("key", errKeyElsewhere.With("from", old.Host()).With("to", model.Host()))
	}
	return model, err
}

// PreviewModelEdit is PreviewModel for EditModel.
func (o *Operator) PreviewModelEdit(edit ModelEdit) (Model, error) {
	if err := o.mayWiden(); err != nil {
		return Model{}, err
	}
	old, err := o.host.Gateway.Model(edit.Alias)
	if err != nil {
		return Model{}, err
	}
	section := o.host.Settings.Get().Gateway
	model, err := edit.applyTo(&section, old)
	return describeModel(model), err
}

// EditModel changes a model. A task under way uses the new settings from its next step.
func (o *Operator) EditModel(edit ModelEdit) (Model, error) {
	edited, err := o.PreviewModelEdit(edit)
	if err != nil {
		return Model{}, err
	}
	old, err := o.host.Gateway.Model(edit.Alias)
	if err != nil {
		return Model{}, err
	}
	if edit.keepsKey(old) {
		err = o.host.Gateway.CopyKey(old, edited.Model)
	} else if edited.Keyring {
		err = o.host.Gateway.SaveKey(edited.Model, edit.To.Key)
	}
	if err != nil {
		return Model{}, settings.InField("key", err)
	}
	err = o.host.UpdateSettings(o.by, "changed the model "+old.Alias+" to "+edited.Alias+" at "+edited.Host(), func(saved *settings.Settings) error {
		_, err := edit.applyTo(&saved.Gateway, old)
		return err
	})
	// Whichever of the two is not in the settings now must leave no key behind.
	for _, model := range []settings.Model{old, edited.Model} {
		if now, _ := o.host.Settings.Get().Gateway.Find(model.Alias); !now.Keyring {
			err = errors.Join(err, o.host.Gateway.DeleteKey(model))
		}
	}
	return edited, err
}
