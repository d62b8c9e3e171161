package operator

import (
	"bytes"
	"encoding/base64"

	"arenabridge/internal/command/shell"
)

// An OutputRequest asks for a command's output from an offset on.
type OutputRequest struct {
	ID     string `json:"id"`
	Offset int    `json:"offset"`
}

// Output is some of a command's output, for a terminal emulator.
type Output struct {
	Base64  string `json:"base64"`
	Next    int    `json:"next"` // the offset that continues it
	Columns int    `json:"columns"`
	Rows    int    `json:"rows"`
}

// Output returns what a command has printed. Of one long finished, it is what its agent was shown.
func (o *Operator) Output(request OutputRequest) (Output, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return Output{}, err
	}
	if _, err := b.Actions.Get(request.ID); err != nil {
		return Output{}, err
	}
	output := Output{Next: max(request.Offset, 0), Columns: shell.Columns, Rows: shell.Rows}
	var data []byte
	if process := b.Commands.Job(request.ID).Process(); process != nil {
		data, output.Next = process.Raw(output.Next)
	} else if output.Next == 0 {
		data, err = b.Actions.Output(request.ID)
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
		output.Next = len(data)
	}
	output.Base64 = base64.StdEncoding.EncodeToString(data)
	return output, err
}
