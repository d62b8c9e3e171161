package operator

import (
	"context"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/platform/userpath"
	"arenabridge/internal/workspace"
)

// Settings are the settings in force, and the state of their file.
type Settings struct {
	Values settings.Settings `json:"values"`
	Path   string            `json:"path"`
	Error  *fault.Error      `json:"error,omitzero"` // the file is broken, and Values are the defaults
}

// Settings returns the settings. If their file was broken, it is tried again first.
func (o *Operator) Settings() (Settings, error) {
	broken := fault.From(o.host.SettingsError())
	return Settings{Values: o.host.Settings.Get(), Path: o.host.Settings.Path(), Error: broken}, nil
}

// A SettingsEdit is the settings as a form first showed them, and as it leaves them.
type SettingsEdit struct {
	From settings.Settings `json:"from"`
	To   settings.Settings `json:"to"`
}

// EditSettings saves what an edit changed, keeps the rest of the file as it is,
// and puts the result in force. A refusal names the bad value's JSON path in
// its argument "field", and changes nothing.
func (o *Operator) EditSettings(edit SettingsEdit) (Settings, error) {
	if err := o.mayWiden(); err != nil {
		return Settings{}, err
	}
	base, values := edit.From, edit.To
	// These sections have methods of their own.
	values.Skills, values.Servers, values.Navigation, values.Gateway = base.Skills, base.Servers, base.Navigation, base.Gateway
	err := o.host.UpdateSettings(o.by, "settings", func(saved *settings.Settings) error {
		// These depend on the machine, so they are checked when chosen, not at each start.
		if values.Shell != base.Shell && values.Shell != "" {
			if err := shell.CheckShell(userpath.Parse(values.Shell)); err != nil {
				return settings.InField("shell", err)
			}
		}
		if values.LocalCommands != base.LocalCommands {
			if err := bridge.CheckScope(access.Scope{Commands: access.CommandMode(values.LocalCommands)}); err != nil {
				return settings.InField("local_commands", err)
			}
		}
		saved.Merge(base, values)
		return nil
	})
	if err != nil {
		return Settings{}, err
	}
	return o.Settings()
}

// coverTime bounds a count of files, which is made again as the operator types.
const coverTime = 2 * time.Second

// CoverPatterns counts the files of this folder that each pattern would cover, were they saved.
func (o *Operator) CoverPatterns(patterns settings.Protected) (workspace.Coverage, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return workspace.Coverage{}, err
	}
	ctx, cancel := context.WithTimeout(o.host.Context(), coverTime)
	defer cancel()
	return b.Workspace.Cover(ctx, workspace.Policy{Secret: patterns.Secret, Sensitive: patterns.Sensitive, Exempt: patterns.Exempt}), nil
}
