package shell

import (
	"errors"
	"fmt"
	"slices"

	"arenabridge/internal/command/shell/sandbox"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
)

// The operator's wording of a result's notes. The agent's also says what to do.
var (
	warnSurvivors = fault.DefineNotice("command.survivors", "These processes could not be ended, and may belong to another user: {names}.", "")
	warnUntraced  = fault.DefineNotice("command.untraced",
		"The process that watched over the command was killed, so some of what the command started may still be running.", "")
	warnReplaced = fault.DefineNotice("command.replaced",
		"The sandbox lost its cover of files that were replaced from outside, as when an editor saves: {names}.", "")

	noteNoLimit   = fault.DefineNotice("command.no_limit", "A terminal has no time limit, so the one that the agent gave was ignored.", "")
	noteIdle      = fault.DefineNotice("command.idle", "The terminal had no input or output for {limit}.", "")
	noteOverLimit = fault.DefineNotice("command.over_limit", "It was killed at its time limit of {limit}.", "")
	noteLeftovers = fault.DefineNotice("command.leftovers", "Background processes were ended with the command: {names}.", "")
	noteGarbled   = fault.DefineNotice("command.garbled", "Some output may not be valid {encoding}, and shows as \uFFFD.", "")
	noteLoginPath = fault.DefineNotice("command.login_path", "PATH may be incomplete, because the login shell's could not be read: {cause}.", "")
	noteUncovered = fault.DefineNotice("command.uncovered", "The command was ended because a protected file was no longer covered.", "")
)

// Note tells the operator remark, and the agent the rest.
func (r *Result) Note(remark *fault.Notice, format string, args ...any) {
	r.Remarks, r.Notes = append(r.Remarks, remark), append(r.Notes, fmt.Sprintf(format, args...))
}

// Warn is Note, for what is grave.
func (r *Result) Warn(warning *fault.Notice, format string, args ...any) {
	r.Warnings, r.Notes = append(r.Warnings, warning), append(r.Notes, "WARNING: "+fmt.Sprintf(format, args...))
}

// annotate adds to p's result what the exit code and the output leave unsaid.
func (l *launch) annotate(p *Process, exit proc.Exit, cause error) {
	r := &p.result
	if l.Caveat != "" {
		r.Note(noteNoLimit, "%s", l.Caveat)
	}
	if r.TimedOut && l.Terminal {
		r.Note(noteIdle.With("limit", p.limit), "The terminal had no input or output for %v.", p.limit)
	} else if r.TimedOut {
		r.Note(noteOverLimit.With("limit", p.limit), "Raise timeout_seconds (%g at most), or set terminal to true for no time limit.", MaxTimeout.Seconds())
	}
	if names := List(slices.DeleteFunc(exit.Leftovers, func(name string) bool { return name == sandbox.Program })); names != "" {
		r.Note(noteLeftovers.With("names", names),
			"Background processes were ended with the command: %s. To keep a server running, run it in the foreground with terminal set to true.", names)
	}
	if names := List(exit.Survivors); len(exit.Survivors) > 0 {
		r.Warn(warnSurvivors.With("names", names), "these processes could not be ended, and may belong to another user: %s.", names)
	}
	if exit.Untraced {
		r.Warn(warnUntraced, "the process that watched over the command was killed, so some of what the command started may still be running.")
	}
	if p.garbled.Load() {
		advice := "If it is text, call wait_for with its encoding, such as gbk"
		if page, name := systemEncoding(); name != "" && name != l.charset.Name {
			advice = fmt.Sprintf("This system's code page is %d: call wait_for with encoding %q", page, name)
		}
		r.Note(noteGarbled.With("encoding", l.charset.Name),
			"Some output may not be valid %s, and shows as \uFFFD. %s, to read it again without running the command.", l.charset.Name, advice)
	}
	if err := l.profile.Err; exit.Code == 127 && err != nil {
		r.Note(noteLoginPath.Because(err), "PATH may be incomplete, because the login shell's could not be read: %v.", err)
	}
	if l.cell == nil {
		return
	}
	if names := List(l.cell.Replaced()); names != "" {
		r.Warn(warnReplaced.With("names", names), "the sandbox lost its cover of files that were replaced from outside, as when an editor saves: %s.", names)
	}
	if exit.Killed && errors.Is(cause, errUncovered) {
		r.Note(noteUncovered, "The command was ended because a protected file was no longer covered. Run it again.")
	}
	text, _, _ := p.Text(0)
	notes, remarks := l.cell.Explain(l.Command, text, exit.Code != 0)
	r.Notes, r.Remarks = append(r.Notes, notes...), append(r.Remarks, remarks...)
}
