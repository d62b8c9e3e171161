package command

import (
	"log/slog"
	"slices"

	"arenabridge/internal/action"
	"arenabridge/internal/change/checkpoint"
	"arenabridge/internal/command/planted"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

var warnRecovered = fault.DefineNotice("command.recovered",
	"ArenaBridge ended while this ran, so its changes include any that were made before the folder was opened again.", "")

// Recover does for the commands that ran when ArenaBridge last ended what their
// own end would have done: it takes back what they planted, and records what
// they changed. It returns their warnings, by action id. A failure here must not
// keep the folder from opening, so it is only logged.
func Recover(guard *planted.Guard, checkpoints *checkpoint.Tracker) map[string][]action.Warning {
	taken, err := guard.Recover()
	if err != nil {
		slog.Error("taking back what an interrupted command planted", "error", err)
	}
	var shared []action.Warning
	for _, file := range taken[:min(len(taken), maxTakenBack)] {
		shared = append(shared, action.Warn(takenBack(file), workspace.Spell(file.Path), 0))
	}
	reports, err := checkpoints.Recover()
	if err != nil {
		slog.Error("recording what an interrupted command changed", "error", err)
	}
	warnings := map[string][]action.Warning{}
	for id, report := range reports {
		warnings[id] = slices.Concat(shared, describeChanges(new(shell.Result), report))
		if len(report.Changes) > 0 {
			warnings[id] = append(warnings[id], action.Warn(warnRecovered, "", 0))
		}
	}
	return warnings
}
