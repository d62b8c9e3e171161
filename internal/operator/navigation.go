package operator

import (
	"slices"
	"strings"

	"arenabridge/internal/command/shell"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/platform/userpath"
)

var errNotCustom = fault.Define(fault.NotFound, "lsp.not_custom",
	"{name} is not a language server that you added, so it can't be removed.", "Disable it instead.")

// Navigation is the state of code navigation. It changes with the topics
// navigation, settings and status.
type Navigation struct {
	Servers []lsp.Status              `json:"servers"`
	Custom  []settings.LanguageServer `json:"custom"` // as SaveLanguageServer takes them
	// Sandboxed is false where a server could do all that the operator can,
	// and so is off while unattended mode is on.
	Sandboxed bool `json:"sandboxed"`
}

// Navigation lists the language servers. With no workspace open, none is enabled.
func (o *Operator) Navigation() (Navigation, error) {
	saved := o.host.Settings.Get().Navigation
	state := Navigation{Custom: append([]settings.LanguageServer{}, saved.Servers...), Sandboxed: shell.ProbeSandbox() == nil}
	if b, err := o.host.Bridge(); err == nil {
		state.Servers = b.Navigator.Statuses()
	} else {
		state.Servers = bridge.NavigationChoices(saved, "").Survey(proc.Environ())
	}
	return state, nil
}

// EnableLanguageServer lets an installed server run in the open workspace. It starts on first use.
func (o *Operator) EnableLanguageServer(name string) (Navigation, error) {
	if err := o.mayWiden(); err != nil {
		return Navigation{}, err
	}
	return o.switchServer(name, "enabled", func(enabled []string, server lsp.Server) ([]string, error) {
		_, err := server.Locate(proc.Environ())
		return append(without(enabled, server.Name), server.Name), err
	})
}

// DisableLanguageServer ends a server, and keeps it from running in the open workspace.
func (o *Operator) DisableLanguageServer(name string) (Navigation, error) {
	return o.switchServer(name, "disabled", func(enabled []string, server lsp.Server) ([]string, error) {
		return without(enabled, server.Name), nil
	})
}

// SaveLanguageServer adds a server, or replaces the one of its name. It runs wherever that name is enabled.
func (o *Operator) SaveLanguageServer(server settings.LanguageServer) (Navigation, error) {
	if err := o.mayWiden(); err != nil {
		return Navigation{}, err
	}
	server.Command = userpath.ParseCommand(server.Command)
	return o.updateNavigation(server.Name, "saved", func(saved *settings.Navigation) error {
		if i := customServer(saved, server.Name); i >= 0 {
			saved.Servers[i] = server
		} else {
			saved.Servers = append(saved.Servers, server)
		}
		return nil
	})
}

// RemoveLanguageServer forgets a server that the operator added, and disables its name in every workspace.
func (o *Operator) RemoveLanguageServer(name string) (Navigation, error) {
	return o.updateNavigation(name, "removed", func(saved *settings.Navigation) error {
		i := customServer(saved, name)
		if i < 0 {
			return errNotCustom.With("name", name)
		}
		for folder, enabled := range saved.Enabled {
			saved.Enabled[folder] = without(enabled, saved.Servers[i].Name)
		}
		saved.Servers = slices.Delete(saved.Servers, i, i+1)
		return nil
	})
}

// switchServer changes the names that are enabled in the open workspace.
func (o *Operator) switchServer(name, verb string, change func([]string, lsp.Server) ([]string, error)) (Navigation, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return Navigation{}, err
	}
	return o.updateNavigation(name, verb+" in "+b.Info.Path, func(saved *settings.Navigation) error {
		choices := bridge.NavigationChoices(*saved, b.Info.Path)
		server, err := choices.Server(name)
		if err == nil {
			saved.Enabled[b.Info.Path], err = change(choices.Enabled, server)
		}
		return err
	})
}

func (o *Operator) updateNavigation(name, verb string, change func(*settings.Navigation) error) (Navigation, error) {
	err := o.host.UpdateSettings(o.by, "language server "+name+" "+verb, func(saved *settings.Settings) error { return change(&saved.Navigation) })
	if err != nil {
		return Navigation{}, err
	}
	o.host.Changes.Publish(lsp.Topic)
	return o.Navigation()
}

func customServer(saved *settings.Navigation, name string) int {
	return slices.IndexFunc(saved.Servers, func(s settings.LanguageServer) bool { return strings.EqualFold(s.Name, strings.TrimSpace(name)) })
}

func without(names []string, name string) []string {
	return slices.DeleteFunc(names, func(other string) bool { return other == name })
}
