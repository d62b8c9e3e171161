// Command arenabridge lets an AI agent that runs elsewhere read a project,
// propose patches and run commands, under its operator's approval.
//
// With the build tag "desktop" it has the window. Without, it has all the rest.
package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"arenabridge/frontend"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/command/shell/sandbox"
	"arenabridge/internal/host"
	"arenabridge/internal/operator/admin"
	"arenabridge/internal/operator/cli"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/workspace/document"
	"arenabridge/internal/workspace/document/convert"
)

// version is set when linking.
var version = "dev"

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	// Our helper processes are this same binary.
	switch {
	case len(args) > 0 && args[0] == proc.ChildArg:
		return status(proc.RunChild())
	case len(args) > 1 && args[0] == sandbox.RelayArg:
		return status(sandbox.RunRelay(args[1]))
	case len(args) > 0 && args[0] == tunnel.ChildArg:
		return status(tunnel.RunChild(os.Stdin, os.Stdout))
	case len(args) > 1 && args[0] == document.ChildArg:
		return status(convert.RunChild(os.Stdin, os.Stdout, args[1]))
	}

	memory.Collect()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	edge, err := tunnelEdge()
	if err != nil {
		return status(err)
	}
	return cli.App{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Window: runWindow,
		Host: host.Options{
			Version: version, Edge: edge,
			Admin: func(h *host.Host) http.Handler { return admin.New(h, frontend.Assets()) },
		},
	}.Run(ctx, args)
}

func status(err error) int {
	if err != nil {
		fmt.Fprintln(os.Stderr, "arenabridge:", err)
		return 1
	}
	return 0
}
