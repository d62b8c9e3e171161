package cli

import (
	"fmt"
	"strings"

	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/operator"
)

type lspCmd struct {
	List    lspListCmd    `cmd:"" help:"List the language servers, and how to get those that are missing."`
	Enable  lspEnableCmd  `cmd:"" help:"Let a server run in the open folder. It can run the project's code."`
	Disable lspDisableCmd `cmd:"" help:"End a server, and keep it from running in the open folder."`
}

type lspListCmd struct{}

func (lspListCmd) Run(e *env) error { return e.printLanguageServers(e.bridge.Navigation()) }

type lspEnableCmd struct {
	Name string `arg:"" help:"Such as gopls."`
}

func (c lspEnableCmd) Run(e *env) error {
	return e.printLanguageServers(e.bridge.EnableLanguageServer(c.Name))
}

type lspDisableCmd struct {
	Name string `arg:"" help:"Such as gopls."`
}

func (c lspDisableCmd) Run(e *env) error {
	return e.printLanguageServers(e.bridge.DisableLanguageServer(c.Name))
}

func (e *env) printLanguageServers(state operator.Navigation, err error) error {
	if err != nil {
		return err
	}
	var notes strings.Builder
	text := table(state.Servers, "", []string{"NAME", "STATE", "PROGRAM"}, func(s lsp.Status) []string {
		if s.Error != nil {
			fmt.Fprintf(&notes, "\n%s\n%s", s.Error.Message, s.Output)
		}
		if !s.Installed {
			return []string{s.Name, string(s.State), "not installed: " + s.Install}
		}
		return []string{s.Name, string(s.State), s.Program}
	})
	if !state.Sandboxed {
		notes.WriteString("\nThere is no sandbox here: an enabled server can do all that you can, and is off in unattended mode.")
	}
	return e.print(state.Servers, text+notes.String())
}
