package cli

import (
	"strings"

	"arenabridge/internal/operator"
	"arenabridge/internal/tools"
)

type sayCmd struct {
	Text  string `arg:"" help:"What to tell them."`
	Grant string `placeholder:"ID" help:"Tell only this agent."`
}

func (c sayCmd) Run(e *env) error {
	return show(e, e.bridge.Say, operator.SayRequest{Text: c.Text, Grant: c.Grant}, func(sent []tools.Message) string {
		var names []string
		for _, message := range sent {
			names = append(names, oneLine(message.Agent))
		}
		return "It goes with the next answer to " + strings.Join(names, ", ") + ". `arenabridge messages` says when it was delivered."
	})
}

type messagesCmd struct{}

func (messagesCmd) Run(e *env) error {
	return list(e, e.bridge.Messages, func(messages []tools.Message) string {
		return table(messages, "You have sent no message.", []string{"SENT", "DELIVERED", "AGENT", "TEXT"}, func(m tools.Message) []string {
			undelivered := "not yet"
			if m.Lost {
				undelivered = "never"
			}
			return []string{localTime(m.Sent, ""), localTime(m.Delivered, undelivered), m.Agent, m.Text}
		})
	})
}
