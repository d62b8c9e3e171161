package operator

import (
	"strings"

	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
)

const maxPromptTask = 16 << 10

var errTaskTooLong = fault.Define(fault.TooLarge, "operator.task_too_long",
	"The task is over the limit of 16 KiB for a prompt.", "Shorten it, or put the text in a file of the project and name that.")

// invite issues a code whose prompt ends with the task, so that one paste starts the work.
func (o *Operator) invite(b *bridge.Bridge, terms bridge.Terms, task string) (bridge.Invitation, error) {
	invitation, err := b.Invite(terms, o.by)
	if task = strings.TrimSpace(strings.ReplaceAll(task, "\r\n", "\n")); err != nil || task == "" {
		return invitation, err
	}
	heading := "Once you are paired, this is your task:"
	if terms.Language == "zh" {
		heading = "配对完成后，请完成下面的任务："
	}
	invitation.Prompt = strings.TrimRight(invitation.Prompt, "\n") + "\n\n" + heading + "\n\n" + task + "\n"
	return invitation, nil
}
