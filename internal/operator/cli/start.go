package cli

import (
	"context"
	"runtime/debug"

	"arenabridge/internal/agent/stdio"
	"arenabridge/internal/host"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

type windowCmd struct{}

func (windowCmd) Run(e *env) error { return openCmd{}.Run(e) }

type openCmd struct {
	Folder string `arg:"" help:"The project's folder."`
}

func (c openCmd) Run(e *env) error {
	options := e.Host
	options.Window = true
	return e.Window(e.ctx, options, c.Folder)
}

type serveCmd struct {
	Workspace     string `required:"" placeholder:"DIR" help:"The project's folder."`
	APIPort       *int   `name:"api-port" placeholder:"N" help:"Default 48270; 0 is any free port."`
	MCPPort       *int   `name:"mcp-port" placeholder:"N" help:"Default 48271."`
	AdminPort     *int   `placeholder:"N" help:"Default 48272."`
	RemotePort    int    `placeholder:"N" help:"The port that a tunnel points at. Default: any free one."`
	LocalTier     tier   `placeholder:"TIER" help:"The tier of local clients (default: the setting, at first code)."`
	LocalCommands mode   `placeholder:"MODE" help:"Their command mode, at the exec tier."`
}

func (c serveCmd) Run(e *env, given *grammar) error {
	options := e.Host
	options.APIPort, options.MCPPort, options.AdminPort, options.RemotePort = c.APIPort, c.MCPPort, c.AdminPort, c.RemotePort
	options.LocalTier, options.LocalCommands = string(c.LocalTier), string(c.LocalCommands)
	h, err := host.Start(options)
	if err != nil {
		return err
	}
	defer h.Close()
	if err := h.OpenWorkspace(c.Workspace, ledger.By{Actor: ledger.Operator, Door: ledger.DoorCLI}); err != nil {
		return err
	}
	for _, notice := range h.Notices() {
		e.warn(notice)
	}
	if h.Stopped() {
		e.warn(host.ErrStopped)
	}
	ready := struct {
		host.URLs
		operator.Console
	}{h.URLs, operator.Console{URL: h.ConsoleURL()}}
	connect := []string{"arenabridge", "connect", "--tier", "code"}
	if given.State != "" {
		connect = append(connect, "--state", options.StateDir)
	}
	if err := e.print(ready, "Serving until Ctrl-C. To let an agent in, run this in another terminal. It first says what that exposes.\n  "+
		commandText(connect)+"\n\n"+facts("Console", ready.URL, "Local MCP", ready.MCP, "API", ready.API)); err != nil {
		return err
	}
	debug.FreeOSMemory() // starting leaves megabytes of garbage, which an idle process would keep for minutes
	<-e.ctx.Done()
	return nil
}

type stdioCmd struct {
	Workspace string `placeholder:"DIR" help:"Refuse while another folder is open (default: the one open at the start)."`
}

func (c stdioCmd) Run(e *env) error {
	err := stdio.Run(e.ctx, e.Stdin, e.Stdout, e.Stderr, func(context.Context) (stdio.Target, error) {
		local, err := e.bridge.LocalMCP()
		if err != nil {
			return stdio.Target{}, err
		}
		if c.Workspace == "" {
			c.Workspace = local.Workspace
		}
		if !host.SameFolder(c.Workspace, local.Workspace) {
			return stdio.Target{}, fault.Newf(fault.Conflict, "This client works on %s, but ArenaBridge has another folder open.", c.Workspace).
				Hintf("Open that folder in ArenaBridge.")
		}
		return stdio.Target{URL: local.URL, Token: local.Token}, nil
	})
	if err != nil { // even under --json, stdout is for JSON-RPC alone
		e.warn(fault.From(err))
		return errReported
	}
	return nil
}
