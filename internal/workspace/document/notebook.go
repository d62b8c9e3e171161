package document

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"arenabridge/internal/platform/charset"
)

// maxOutput is how much of a cell's outputs is shown.
const maxOutput = 1000

// lenient reads JSON as Python does.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

type cell struct {
	Type    string         `json:"cell_type"`
	Source  jsontext.Value `json:"source"`
	Outputs []output       `json:"outputs"`
}

type output struct {
	Text  jsontext.Value            `json:"text"`
	Data  map[string]jsontext.Value `json:"data"`
	Name  string                    `json:"ename"`
	Value string                    `json:"evalue"`
}

// joined reads a text that a notebook stores as one string or as a list of lines.
func joined(value jsontext.Value) string {
	lines := []string{""}
	if json.Unmarshal(value, &lines[0], lenient) != nil && json.Unmarshal(value, &lines, lenient) != nil {
		return ""
	}
	return strings.Join(lines, "")
}

// ReadNotebook returns a Jupyter notebook's cells, with the start of their
// outputs. hide masks an output before it is cut, which could split a secret.
func ReadNotebook(request Request, hide func(string) string) (Content, error) {
	var notebook struct {
		Cells []cell `json:"cells"`
	}
	err := json.Unmarshal([]byte(strings.TrimPrefix(string(request.Data), "\uFEFF")), &notebook, lenient)
	if err != nil || notebook.Cells == nil {
		// The parser's message would quote the file.
		return Content{}, request.Damaged("it is not JSON with a list of cells").Hintf("Pass raw: true to read it as text.")
	}
	var text strings.Builder
	for i, cell := range notebook.Cells {
		fmt.Fprintf(&text, "--- cell %d (%s) ---\n%s\n", i+1, cell.Type, strings.TrimSuffix(joined(cell.Source), "\n"))
		var outputs strings.Builder
		for _, output := range cell.Outputs {
			outputs.WriteString(strings.TrimSuffix(output.String(), "\n") + "\n")
		}
		if outputs.Len() > 0 {
			shown := charset.Clip(hide(ansi.Strip(outputs.String())), maxOutput, "\n[The output is cut; raw: true gives all.]\n")
			fmt.Fprintf(&text, "--- output ---\n%s", shown)
		}
	}
	return Content{Summary: Count(Notebook, len(notebook.Cells), "cell"), Text: text.String()}, nil
}

func (o output) String() string {
	if o.Name != "" {
		return o.Name + ": " + o.Value
	}
	text := cmp.Or(joined(o.Text), joined(o.Data["text/plain"]))
	if others := slices.DeleteFunc(slices.Sorted(maps.Keys(o.Data)), func(kind string) bool { return kind == "text/plain" }); len(others) > 0 {
		return "[not shown: " + strings.Join(others, ", ") + "]\n" + text
	}
	return text
}

// Count makes a summary such as "PDF, 12 pages".
func Count(kind Kind, n int, unit string) string {
	if n != 1 {
		unit += "s"
	}
	return fmt.Sprintf("%s, %d %s", kind, n, unit)
}
