//go:build !desktop && !bindings

package main

import (
	"context"

	"arenabridge/internal/host"
	"arenabridge/internal/platform/fault"
)

var errNoWindow = fault.Define(fault.Unavailable, "window.not_built",
	"This build of ArenaBridge has no window.",
	"Run `arenabridge serve --workspace DIR` and open its console link, or build the window with `build/task build`.")

func runWindow(context.Context, host.Options, string) error { return errNoWindow }
