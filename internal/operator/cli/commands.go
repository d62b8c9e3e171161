package cli

import "arenabridge/internal/operator"

type commandsCmd struct {
	List   commandsListCmd   `cmd:"" help:"List the commands that run without asking."`
	Forget commandsForgetCmd `cmd:"" help:"Have a remembered command ask again."`
}

type commandsListCmd struct{}

func (commandsListCmd) Run(e *env) error {
	return list(e, e.bridge.RememberedCommands, func(permits []operator.RememberedCommand) string {
		const none = "No command is remembered. `arenabridge approve ID --always` remembers one."
		return table(permits, none, []string{"ID", "ALLOWED FOR", "FOLDER", "COMMAND"}, func(p operator.RememberedCommand) []string {
			scope := "this project"
			if p.GrantID != "" {
				scope = p.GrantID
			}
			if p.Terminal {
				scope += ", in a terminal"
			}
			return []string{p.ID, scope, p.Cwd, p.Command}
		})
	})
}

type commandsForgetCmd struct {
	ID string `arg:"" help:"An id from commands list."`
}

func (c commandsForgetCmd) Run(e *env) error {
	return e.done(e.bridge.ForgetCommand(c.ID), "Forgotten.")
}
