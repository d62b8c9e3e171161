package cli

import (
	"cmp"
	"encoding/json/v2"
	"slices"
	"strings"

	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
)

type modelEditCmd struct {
	aliasArg
	Rename  string `placeholder:"ALIAS" help:"A new alias."`
	BaseURL string `name:"base-url" placeholder:"URL" help:"A new base URL."`
	Model   string `placeholder:"ID" help:"A new model id."`
	KeyEnv  string `xor:"key" placeholder:"VAR" help:"Take the key from this variable."`
	NewKey  bool   `xor:"key" help:"Read a key (or none) from stdin, and keep it in the OS keyring."`
	Extra   string `placeholder:"JSON" help:"New fields for each request of a task; {} for none."`
}

// Run keeps whatever no flag names.
func (c modelEditCmd) Run(e *env) error {
	models, err := e.bridge.Models()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(models, func(m operator.Model) bool { return strings.EqualFold(m.Alias, c.Alias) })
	if i < 0 {
		return fault.Newf(fault.NotFound, "There is no model named %q.", c.Alias).Hintf("`arenabridge models list` shows their names.")
	}
	old := models[i]
	extra, err := json.Marshal(old.Extra, jsonform.Stable)
	if err != nil {
		return err
	}
	edit := operator.ModelEdit{Alias: old.Alias, KeepKey: c.KeyEnv == "" && !c.NewKey, To: operator.ModelRequest{
		Alias: cmp.Or(c.Rename, old.Alias), BaseURL: cmp.Or(c.BaseURL, old.BaseURL), Model: cmp.Or(c.Model, old.ID), Extra: cmp.Or(c.Extra, string(extra)),
	}}
	if !c.NewKey {
		edit.To.KeyEnv = cmp.Or(c.KeyEnv, old.KeyEnv)
	}
	model, err := e.bridge.PreviewModelEdit(edit)
	if err == nil && c.NewKey {
		edit.To.Key, err = e.readKey(model.Host())
	}
	if err == nil {
		model, err = e.bridge.EditModel(edit)
	}
	if err != nil {
		return err
	}
	return e.printModel("Changed", model)
}
