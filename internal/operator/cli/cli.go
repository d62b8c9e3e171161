// Package cli is the command line. But for the commands that start a bridge,
// it is a thin client of the running one's admin listener.
//
// With --json, stdout is one JSON value, and so is any failure. Without it,
// whatever an agent wrote is printed so that a terminal can't act on it. The
// exit status is 0 when done, 1 when failed or refused, and 2 for wrong usage.
package cli

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/alecthomas/kong"

	"arenabridge/internal/host"
	"arenabridge/internal/operator/admin"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// An App is what the program gives the command line.
type App struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Host holds the options that no flag sets.
	Host host.Options
	// Window runs the window until it is closed or ctx ends. folder may be "".
	Window func(ctx context.Context, options host.Options, folder string) error
}

type grammar struct {
	State string `placeholder:"DIR" help:"The state folder (default: $ARENABRIDGE_STATE, or your local data folder)."`
	JSON  bool   `help:"Print one JSON value, for failures too."`

	Window windowCmd `cmd:"" default:"1" hidden:""`
	Open   openCmd   `cmd:"" group:"Start" help:"Open the window on a folder. With no command, it opens on the last one."`
	Serve  serveCmd  `cmd:"" group:"Start" help:"Serve a folder with no window."`
	Stdio  stdioCmd  `cmd:"" group:"Start" help:"Relay MCP on stdin and stdout to ArenaBridge, for an editor."`

	Connect    connectCmd    `cmd:"" group:"Agents" help:"Open a tunnel, and print a pairing code and the prompt."`
	Pair       pairCmd       `cmd:"" group:"Agents" help:"Print another pairing code and prompt."`
	Grants     grantsCmd     `cmd:"" group:"Agents" help:"List who has access: each agent's grant."`
	Say        sayCmd        `cmd:"" group:"Agents" help:"Send a message to the agents at work."`
	Messages   messagesCmd   `cmd:"" group:"Agents" help:"List your messages, and when each was delivered."`
	Revoke     revokeCmd     `cmd:"" group:"Agents" help:"End a grant, or all of them."`
	Disconnect disconnectCmd `cmd:"" group:"Agents" help:"Close the tunnel, and end its grants and codes."`
	Stop       stopCmd       `cmd:"" group:"Agents" help:"Stop everything, and refuse local clients until resume."`
	Resume     resumeCmd     `cmd:"" group:"Agents" help:"Let local clients in again."`

	Pending    pendingCmd    `cmd:"" group:"Review" help:"List the actions that wait for your decision."`
	Show       showCmd       `cmd:"" group:"Review" help:"Show an action, with its diff or its output."`
	Approve    approveCmd    `cmd:"" group:"Review" help:"Approve an action."`
	Deny       denyCmd       `cmd:"" group:"Review" help:"Deny an action."`
	Cancel     cancelCmd     `cmd:"" group:"Review" help:"End an action, such as a running command."`
	Undo       undoCmd       `cmd:"" group:"Review" help:"Take back what a patch or a command changed, keeping later edits that don't overlap."`
	Redo       redoCmd       `cmd:"" group:"Review" help:"Bring back what an undo replaced."`
	Changes    changesCmd    `cmd:"" group:"Review" help:"Print the net change that agents have made since the folder was opened."`
	Unattended unattendedCmd `cmd:"" group:"Review" help:"Let patches be written without approval."`
	Seen       seenCmd       `cmd:"" group:"Review" help:"List this folder's files whose content went to an agent or a model."`
	Browse     browseCmd     `cmd:"" group:"Review" help:"Give an address at which your browser reaches a server in the sandbox."`
	Commands   commandsCmd   `cmd:"" group:"Review" help:"List and forget the commands that run without asking."`
	Log        logCmd        `cmd:"" group:"Review" help:"Print the ledger, which records all that was done, or verify it."`

	Skills  skillsCmd  `cmd:"" group:"Extend" help:"Install, mount and list Agent Skills."`
	Servers serversCmd `cmd:"" group:"Extend" help:"Offer other MCP servers' tools to agents."`
	LSP     lspCmd     `cmd:"" name:"lsp" group:"Extend" help:"List, enable and disable language servers."`

	Tasks  tasksCmd  `cmd:"" group:"Work" help:"Queue work for an agent, or give it to a model."`
	Models modelsCmd `cmd:"" group:"Work" help:"Configure the models behind the gateway."`

	Status  statusCmd  `cmd:"" group:"Upkeep" help:"Say what ArenaBridge is doing."`
	Storage storageCmd `cmd:"" group:"Upkeep" help:"Say what the state folder holds, or free some of it."`
	Token   tokenCmd   `cmd:"" group:"Upkeep" help:"Print a local listener's token."`
	Console consoleCmd `cmd:"" group:"Upkeep" help:"Print a new link to the browser console."`
	Doctor  doctorCmd  `cmd:"" group:"Upkeep" help:"Check what ArenaBridge needs of this computer."`
	Version versionCmd `cmd:"" group:"Upkeep" help:"Print the version."`
}

// An env is what each command's Run is given.
type env struct {
	App
	ctx    context.Context
	json   bool
	bridge *admin.Client
}

// errReported ends a command that has failed, and has printed how.
var errReported = errors.New("reported")

// Run runs one command, and returns the exit status.
func (app App) Run(ctx context.Context, args []string) int {
	if len(args) > 0 && args[0] == "--version" { // as most programs spell it
		args = slices.Concat([]string{"version"}, args[1:])
	}
	// Wrong usage must be JSON too, so this is known before parsing.
	flags := args
	if end := slices.Index(args, "--"); end >= 0 {
		flags = args[:end]
	}
	e := &env{App: app, ctx: ctx, json: slices.Contains(flags, "--json")}

	var given grammar
	helped := false
	parsed, err := kong.Must(&given,
		kong.Name("arenabridge"),
		kong.Description("Lets an AI agent that runs elsewhere read your project, propose patches and run commands, under your approval."),
		kong.Writers(app.Stdout, app.Stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.Exit(func(int) { helped = true }),
	).Parse(args)
	if helped {
		return 0
	}
	if err != nil {
		e.fail(wrongUsage(err))
		return exitUsage
	}

	e.json = given.JSON
	if e.Host.StateDir, err = host.StateDir(given.State); err == nil {
		e.bridge = admin.NewClient(ctx, e.Host.StateDir)
		err = parsed.Run(e)
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		e.fail(err)
	}
	return exitFailed
}
