package tools

import (
	"context"
	"encoding/json/v2"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/command"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/platform/jsonform"
)

type runArgs struct {
	Command        string  `json:"command"`
	Cwd            string  `json:"cwd,omitzero"`
	TimeoutSeconds float64 `json:"timeout_seconds,omitzero" help:"Default 300, at most 3600"`
	Terminal       bool    `json:"terminal,omitzero" help:"For REPLs, prompts and servers: no time limit, takes send_input"`
	Unsandboxed    bool    `json:"unsandboxed,omitzero" help:"Ask to leave the sandbox, as for the network"`
	Encoding       string  `json:"encoding,omitzero" help:"Of the output"`
	Waiting
}

var runCommand = define(tool{
	Name: "run_command",
	Description: "Runs a shell command on the operator's machine, with stdin closed. " +
		"Gives the output, exit code and changed files. Background processes end with it.",
	Destructive: true, OpenWorld: true,
	tier: access.TierExec,
}, func(_ context.Context, c *call, args runArgs) (Result, error) {
	timeout := time.Duration(min(args.TimeoutSeconds, 1e6) * float64(time.Second)) // any more would overflow
	view, joined, err := c.Commands.Run(c.grant, command.Request{
		Command: args.Command, Dir: args.Cwd, Timeout: timeout, Terminal: args.Terminal, Encoding: args.Encoding,
		Unsandboxed: args.Unsandboxed, Fingerprint: c.fingerprint,
	})
	c.audit.Command, c.audit.Cwd = args.Command, args.Cwd
	if err != nil {
		return Result{}, err
	}
	return follow{id: view.ID, wait: args.duration(), started: !joined}.result()
})

type inputArgs struct {
	ID   string `json:"id" help:"The terminal's"`
	Text string `json:"text" help:"\\n is Enter, \\u0003 is Ctrl-C"`
	Waiting
}

var sendInput = define(tool{
	Name:        "send_input",
	Description: "Types into a terminal that run_command started, and gives its new output.",
	Destructive: true, OpenWorld: true,
	tier: access.TierExec,
}, func(_ context.Context, c *call, args inputArgs) (Result, error) {
	unread := c.Commands.Job(args.ID).Unread()
	view, joined, err := c.Commands.Input(c.grant, args.ID, args.Text, c.fingerprint)
	if err != nil {
		return Result{}, err
	}
	return follow{id: view.ID, wait: args.duration(), offset: unread, started: !joined}.result()
})

func (c *call) commandAnswer(ctx context.Context, view action.View, f follow) (Result, error) {
	job := c.Commands.Job(view.ID)
	if job == nil {
		output, truncated, err := c.Commands.Stored(view)
		result := answer(view, output)
		result.Meta.Truncated = &truncated
		return result, err
	}
	if view.Status == action.Running && job.Terminal() && job.AwaitAnswer(ctx, f.offset) {
		var err error
		if view, err = c.Actions.Wait(ctx, view.ID, action.View.Finished); err != nil {
			return Result{}, err
		}
	}
	output, next, truncated, err := job.Read(shell.Reading{Offset: f.offset, InTurn: f.inTurn, Encoding: f.encoding})
	if err != nil {
		return Result{}, err
	}
	if truncated {
		also := ""
		if f.encoding != "" {
			also = ", the same encoding"
		}
		output = paragraphs(output, "[To read what was cut, call wait_for with id "+view.ID+also+" and the offset named above.]")
	}
	result := answer(view, output)
	result.Meta.Truncated = &truncated
	if f.encoding == "" { // another's offsets are its own
		result.delivered = func() { f.answered.Do(func() { job.MarkRead(next) }) }
	}
	return result, nil
}

// inputAnswer is the terminal's answer, once the input has been typed.
func (c *call) inputAnswer(ctx context.Context, view action.View, f follow) (Result, error) {
	if view.Status != action.Done {
		return answer(view, ""), nil
	}
	terminal, err := c.Actions.Get(terminalOf(view))
	if err != nil {
		return Result{}, err
	}
	result, err := c.commandAnswer(ctx, terminal, f)
	result.IsError, result.Meta.ID, result.Meta.Status, result.Meta.Code = false, view.ID, view.Status, ""
	result.Content = Text("Typed.").With(result.Content...)
	return result, err
}

// terminalOf returns the id of the command whose output answers an action: its own, unless it is an input.
func terminalOf(view action.View) string {
	var input command.InputDetail
	if view.Kind == action.KindInput && json.Unmarshal(view.Detail, &input, jsonform.Tolerant) == nil {
		return input.TerminalID
	}
	return view.ID
}
