package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"arenabridge/internal/tests/releasetest"
)

const referenceIntro = `# Command reference

<!-- Generated: go test ./internal/operator/cli -run Reference -update -->

"arenabridge" alone opens the window. On Windows, the program for a terminal is "arenabridge-cli.exe". All but "open",
"serve", "doctor" and "version" talk to the running bridge; while that has a window, [some are refused](approvals.md#who-may-approve).

| For every command | |
|---|---|
| "--state DIR" | The [state folder](settings.md#the-state-folder), by which the running bridge is found |
| "--json" | stdout is one JSON value (JSON Lines under "--follow"). Any failure, wrong usage too, is "{error: {code, message, hint}}". Rely only on the members that this page names |
| Exit status | 0 done, 1 failed or refused, 2 wrong usage. "doctor" gives 1 if a check failed, and still prints its report |
`

func TestTheReferenceIsCurrentAndNothingReleasedIsGone(t *testing.T) {
	var facts []string
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(referenceIntro, `"`, "`"))
	model, group := kong.Must(&grammar{}).Model, ""
	for _, flag := range model.Flags {
		facts = append(facts, "any command takes --"+flag.Name)
	}
	for _, command := range model.Leaves(true) {
		if title := command.ClosestGroup().Title; title != group {
			group = title
			fmt.Fprintf(&page, "\n## %s\n", title)
		}
		var rows, required []string
		usage := command.Path()
		for i, arg := range command.Positional {
			name := strings.ToUpper(arg.Name)
			if arg.Required {
				required = append(required, fmt.Sprint("argument ", i+1))
			} else {
				name = "[" + name + "]"
			}
			usage += " " + name
			rows = append(rows, fmt.Sprintf("- `%s`: %s\n", strings.ToUpper(arg.Name), arg.Help))
			facts = append(facts, fmt.Sprintf("%s takes argument %d", command.Path(), i+1))
		}
		for _, flag := range command.Flags {
			spelling := strings.Replace(flag.Summary(), "=", " ", 1)
			if flag.Required {
				usage, required = usage+" "+spelling, append(required, "--"+flag.Name)
			}
			rows = append(rows, fmt.Sprintf("- `%s`: %s\n", spelling, flag.Help))
			facts = append(facts, command.Path()+" takes --"+flag.Name)
		}
		facts = append(facts, fmt.Sprintf("%s requires %v", command.Path(), required))
		if members := results[command.Path()]; members != "" {
			rows = append(rows, fmt.Sprintf("\nWith `--json`: `%s`\n", members))
			for _, member := range membersOf(members) {
				facts = append(facts, command.Path()+" gives "+member)
			}
		}
		fmt.Fprintf(&page, "\n### `%s`\n\n%s\n", usage, strings.ReplaceAll(strings.TrimSpace(command.Help+"\n\n"+strings.Join(rows, "")), "\n\n\n", "\n\n"))
	}
	releasetest.Page(t, "../../../docs/reference/cli.md", page.String())
	releasetest.Keeps(t, "testdata/released.txt", facts)
}
