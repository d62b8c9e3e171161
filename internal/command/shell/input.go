package shell

import (
	"io"
	"strings"

	"arenabridge/internal/platform/fault"
)

const (
	maxInput     = 64 << 10
	maxInputLine = 4000 // Linux's terminal driver drops the rest of a line after 4095 bytes
)

// These can befall input that the operator has approved.
var (
	errInputLate   = fault.Define(fault.Conflict, "command.input_late", "The command has ended.", "Read its result with wait_for.")
	errInputUnread = fault.Define(fault.Busy, "command.input_unread",
		"The terminal has not read its earlier input.", "Wait for it with wait_for, or end it with cancel_action.")
)

// CheckInput refuses text that [Process.Write] would, so that nobody is asked
// to approve it.
func (p *Process) CheckInput(text string) error {
	select {
	case <-p.tree.Done():
		return errInputLate
	default:
	}
	if p.input == nil {
		return fault.Newf(fault.Invalid, "The command has no terminal, so it takes no input.").Hintf("Run it again with terminal set to true.")
	}
	tooLong := len(text) > maxInput
	for line := range strings.Lines(text) {
		tooLong = tooLong || len(strings.TrimSuffix(line, "\n")) > maxInputLine
	}
	if tooLong {
		return fault.Newf(fault.TooLarge, "A terminal takes at most %d bytes at once, and %d in a line.", maxInput, maxInputLine).
			Hintf("Put the text in a file, and have the program read that.")
	}
	if _, err := p.charset.NewEncoder().String(text); err != nil {
		return fault.Newf(fault.Invalid, "The input has a character that %s lacks.", p.charset.Name).Hintf("Leave it out.")
	}
	return nil
}

var enterKey = strings.NewReplacer("\r\n", "\r", "\n", "\r")

// Write types text into the terminal, and returns at once. A newline presses Enter.
func (p *Process) Write(text string) error {
	if err := p.CheckInput(text); err != nil {
		return err
	}
	if !p.enqueue(enterKey.Replace(text)) {
		return errInputUnread
	}
	p.stir()
	return nil
}

func (p *Process) enqueue(keys string) bool {
	select {
	case p.input <- keys:
		return true
	default:
		return false
	}
}

func (p *Process) feed() {
	keyboard := p.charset.NewEncoder().Writer(p.tree.Stdin)
	for {
		select {
		case keys := <-p.input:
			_, _ = io.WriteString(keyboard, keys) // this fails only as the command ends
		case <-p.done:
			return
		}
	}
}
