package tools_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/access"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/tests/releasetest"
	"arenabridge/internal/tools"
)

const referenceIntro = `# Tool reference

<!-- Generated: go test ./internal/tools -run Reference -update -->

An agent is offered only the tools of its tier. Paths are relative to the project folder. The
[HTTP reference](http.md#tool-results) describes results, repeats and limits; [other MCP servers](servers.md) add tools
named ` + "`SERVER__TOOL`" + `.
`

type schema struct {
	Type, Description string
	Enum, Required    []string
	Items             *schema
	Properties        map[string]schema
}

// An argument is one row of a schema, however deep it lies.
type argument struct {
	name     string
	required bool
	schema
}

func (s schema) arguments(prefix string) (rows []argument) {
	names := slices.Sorted(maps.Keys(s.Properties))
	for _, name := range slices.Concat(s.Required, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(s.Required, name) })) {
		member := s.Properties[name]
		rows = append(rows, argument{prefix + name, slices.Contains(s.Required, name), member})
		if member.Items != nil {
			rows = append(rows, member.Items.arguments(prefix+name+"[].")...)
		}
	}
	return rows
}

func TestTheReferenceIsCurrentAndNothingReleasedIsGone(t *testing.T) {
	b, err := hosttest.Start(t, nil).Bridge()
	hosttest.Check(t, err)
	facts := releasetest.Fields[tools.Meta]("_meta.arenabridge")
	lowest := map[string]access.Tier{}
	var infos []tools.Info
	for _, tier := range []access.Tier{access.TierAsk, access.TierPlan, access.TierCode, access.TierExec} {
		infos = b.Gate.List(&access.Grant{Tier: tier})
		for _, info := range infos {
			lowest[info.Name] = cmp.Or(lowest[info.Name], tier)
		}
	}

	var page strings.Builder
	page.WriteString(referenceIntro)
	for _, info := range infos {
		var parsed schema
		hosttest.Check(t, json.Unmarshal(info.Schema, &parsed))
		fmt.Fprintf(&page, "\n## %s\n\nFrom the `%s` tier. %s\n", info.Name, lowest[info.Name], strings.ReplaceAll(info.Description, "*", `\*`))
		var required []string
		for i, arg := range parsed.arguments("") {
			if i == 0 {
				page.WriteString("\n| Argument | Type | |\n|---|---|---|\n")
			}
			kind := arg.Type
			if arg.required {
				kind, required = kind+", required", append(required, arg.name)
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", arg.name, kind, cmp.Or(arg.Description, strings.Join(arg.Enum, ", ")))
			facts = append(facts, fmt.Sprintf("%s takes %s %s", info.Name, arg.name, arg.Type))
			for _, value := range arg.Enum {
				facts = append(facts, fmt.Sprintf("%s takes %s = %s", info.Name, arg.name, value))
			}
		}
		facts = append(facts, fmt.Sprintf("%s is offered from %s, and requires %v", info.Name, lowest[info.Name], required))
	}
	releasetest.Page(t, "../../docs/reference/tools.md", page.String())
	releasetest.Keeps(t, "testdata/released.txt", facts)
}

// TRAE cuts descriptions past 8,000 characters, and every client spends the model's tokens on the list.
func TestTheToolListFitsEveryClient(t *testing.T) {
	listed := hosttest.Start(t, nil).Pair("exec").List()
	var answer struct {
		Result struct {
			Tools []struct{ Description string }
		}
	}
	hosttest.Check(t, json.Unmarshal([]byte(listed), &answer))
	described := 0
	for _, tool := range answer.Result.Tools {
		described += len(tool.Description)
	}
	if len(listed) > 13<<10 || described == 0 || described > 8000 || strings.Contains(listed, `"type":[`) {
		t.Errorf("the list has %d bytes, and %d of description", len(listed), described)
	}
}
