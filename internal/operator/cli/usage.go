package cli

import (
	"errors"
	"strings"

	"github.com/alecthomas/kong"

	"arenabridge/internal/platform/fault"
)

// wrongUsage explains a command line that did not parse, with the form of its command if that is known.
func wrongUsage(err error) *fault.Error {
	message := err.Error()
	if !strings.HasSuffix(message, "?") {
		message += "."
	}
	refusal := fault.Newf(fault.Invalid, "%s", message)
	failed, ok := errors.AsType[*kong.ParseError](err)
	if !ok || failed.Context.Selected() == nil || failed.Context.Selected().Hidden {
		return refusal.Hintf("`arenabridge --help` lists the commands, and `arenabridge COMMAND --help` their flags.")
	}
	command := failed.Context.Selected()
	form := []string{command.FullPath()}
	for _, argument := range command.Positional {
		form = append(form, argument.Summary())
	}
	for _, flag := range command.Flags {
		if flag.Required {
			form = append(form, flag.Summary())
		} else {
			form = append(form, "["+flag.Summary()+"]")
		}
	}
	return refusal.Hintf("Usage: %s\nQuote any text that has spaces. `%s --help` says more.", strings.Join(form, " "), command.FullPath())
}
