package cli

import (
	"fmt"
	"strconv"

	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/operator"
)

type tasksCmd struct {
	Add     taskAddCmd     `cmd:"" help:"Queue a task for an agent, or give it to a model."`
	List    taskListCmd    `cmd:"" help:"List this folder's tasks, oldest first."`
	Show    taskShowCmd    `cmd:"" help:"Show a task, with its whole result."`
	Cancel  taskCancelCmd  `cmd:"" help:"Cancel a task."`
	Requeue taskRequeueCmd `cmd:"" help:"Start an interrupted, failed or cancelled task again."`
}

type taskAddCmd struct {
	Text      string `arg:"" help:"What should be done."`
	Model     string `placeholder:"ALIAS" help:"Have ArenaBridge drive this model, instead of waiting for an agent."`
	Tier      tier   `placeholder:"TIER" help:"The lowest tier that may take it, or the model's tier (default: code)."`
	Commands  mode   `placeholder:"MODE" help:"For a model at the exec tier: approve (the default), sandbox or open."`
	MaxSteps  *int   `placeholder:"N" help:"The most requests to the model (default: 50)."`
	MaxTokens *int   `placeholder:"N" help:"The most tokens, over all of them (default: 1000000)."`
}

func (c taskAddCmd) Run(e *env) error {
	order := tasks.Order{Text: c.Text, Model: c.Model, Tier: string(c.Tier), Commands: string(c.Commands), MaxSteps: c.MaxSteps, MaxTokens: c.MaxTokens}
	return show(e, e.bridge.AddTask, order, taskStanding)
}

func taskStanding(t operator.Task) string { return fmt.Sprintf("%s is %s.", t.ID, t.Status) }

type taskListCmd struct{}

func (taskListCmd) Run(e *env) error {
	return list(e, e.bridge.Tasks, func(tasks []operator.Task) string {
		return table(tasks, "There are no tasks.", []string{"ID", "STATUS", "HOLDER", "TASK", "RESULT"}, func(t operator.Task) []string {
			return []string{t.ID, string(t.Status), opening(t.Holder), opening(t.Text), opening(words(" ", taskError(t), t.Result))}
		})
	})
}

// opening returns as much of a text as fits a column.
func opening(text string) string {
	if short := fmt.Sprintf("%.40s", text); short != text {
		return short + "…"
	}
	return text
}

func taskError(t operator.Task) string {
	if t.Error == nil {
		return ""
	}
	return t.Error.Error()
}

type taskID struct {
	ID string `arg:"" help:"The task's id."`
}

type taskShowCmd struct{ taskID }

func (c taskShowCmd) Run(e *env) error {
	return show(e, e.bridge.Task, c.ID, func(t operator.Task) string {
		text := facts("Id", t.ID, "Status", string(t.Status), "Why", taskError(t), "Holder", t.Holder, "Tier", t.Tier,
			"Awaiting you", words(", ", t.Awaiting...), "Progress", taskProgress(t), "Warning", taskWarning(t), "Task", t.Text)
		return words("\n", text, t.Result)
	})
}

func taskWarning(t operator.Task) string {
	switch progress := t.Progress; {
	case progress.Retry != nil && t.Status == tasks.Running:
		return progress.Retry.Cause.Message + " It is asked again at " + localTime(progress.Retry.At, "") + "."
	case progress.Warning != nil:
		return progress.Warning.String()
	}
	return ""
}

func taskProgress(t operator.Task) string {
	if t.Model == "" {
		return t.Report.Message
	}
	tokens := strconv.Itoa(t.Progress.Tokens)
	if t.Progress.Estimated {
		tokens = "about " + tokens
	}
	return words(", ", fmt.Sprintf("step %d of %d, %s tokens", t.Progress.Steps, *t.MaxSteps, tokens), t.Progress.Tool)
}

type taskCancelCmd struct{ taskID }

func (c taskCancelCmd) Run(e *env) error { return show(e, e.bridge.CancelTask, c.ID, taskStanding) }

type taskRequeueCmd struct{ taskID }

func (c taskRequeueCmd) Run(e *env) error { return show(e, e.bridge.RequeueTask, c.ID, taskStanding) }
