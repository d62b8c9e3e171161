package tools

import (
	"context"
	"fmt"
	"runtime"

	"arenabridge/internal/access"
)

var bridgeHealth = define(tool{
	Name:        "bridge_health",
	Description: "Call first. Describes the operator's project and machine, what you may do, the limits, and where your work stands.",
	ReadOnly:    true,
	tier:        access.TierAsk, pure: always,
}, func(ctx context.Context, c *call, _ struct{}) (Result, error) {
	listing, err := c.Search.Tree(ctx, ".", 1)
	if err != nil {
		return Result{}, err
	}
	top, cut := clip(listing.Text, 4<<10)
	if cut {
		top += "\n[Cut: call list_directory for the rest.]"
	}
	notes, err := c.notes()
	if err != nil {
		return Result{}, err
	}
	instructions := "none"
	if agents, err := c.Workspace.Load("AGENTS.md"); err == nil && agents.Exists {
		instructions = "yes: read it before you start"
	}
	return Result{Content: Text(fmt.Sprintf(`workspace: %s
os: %s
shell: %s
tier: %s
skills_can_execute: false
limits: 64 KiB a reply, then paging; 200 files a patch, 16 MiB each; commands 300 s, at most 3600 s; a call waits 25 s at most
AGENTS.md: %s
%s%s`, c.Workspace.Name(), runtime.GOOS, c.Commands.Shell(), reach(c.grant.Scope), instructions, c.allowedCommands(), paragraphs(top, notes)))}, nil
})

func reach(scope access.Scope) string {
	switch scope.Tier {
	case access.TierAsk:
		return "ask (read only)"
	case access.TierPlan:
		return "plan (read, and preview patches that are never written)"
	case access.TierCode:
		return "code (read, and propose patches for the operator to approve)"
	}
	return "exec (read, propose patches for approval, run commands); commands: " + map[access.CommandMode]string{
		access.CommandsApprove: "approve (each waits for the operator)",
		access.CommandsSandbox: "sandbox (run at once with no network; an unsandboxed one waits for the operator)",
		access.CommandsOpen:    "open (run at once, unconfined)",
	}[scope.Commands]
}
