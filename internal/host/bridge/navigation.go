package bridge

import (
	"arenabridge/internal/command/shell"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/settings"
)

func (b *Bridge) newNavigator() *lsp.Navigator {
	return lsp.New(lsp.Config{
		Workspace: b.Workspace, Mask: b.Mask, Changes: b.config.Changes, Sandbox: shell.ProbeSandbox, Confine: b.commands.Confine,
		Choices:    func() lsp.Choices { return NavigationChoices(b.config.Settings.Get().Navigation, b.Info.Path) },
		Unattended: func() bool { return b.Actions.Unattended().On },
		Environ:    func() []string { return proc.Environ(b.commandOptions().Hidden...) },
		Record: func(what ledger.Type, details ledger.Details) error {
			return b.config.Ledger.Record(ledger.Event{Type: what, By: ledger.ByBridge, WorkspaceID: b.Info.ID, Details: details})
		},
	})
}

// NavigationChoices returns what the settings say for the workspace at a path.
func NavigationChoices(saved settings.Navigation, path string) lsp.Choices {
	choices := lsp.Choices{Enabled: saved.Enabled[path]}
	for _, s := range saved.Servers {
		choices.Custom = append(choices.Custom, lsp.Server{
			Name: s.Name, Command: s.Command, Languages: s.Languages, Options: s.Options, Install: s.Command[0],
		})
	}
	return choices
}
