package federation

import (
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/jsonform"
)

// offeredSchema returns a tool's schema as agents get it: with no secret in its prose, and with
// one string for each type, since some clients refuse all of a server's tools over one list of types.
func offeredSchema(given []byte, m *mask) ([]byte, error) {
	var schema mcp.ToolInputSchema // it keeps the properties in their order
	if err := json.Unmarshal(given, &schema, jsonform.Tolerant); err != nil {
		return nil, err
	}
	schema.Type, schema.Types = "object", nil
	tidy([]any{schema.AdditionalFields, schema.AdditionalProperties, map[string]any{"properties": schema.Properties, "$defs": schema.Defs}}, m)
	return json.Marshal(schema, jsonform.Stable)
}

// tidy changes a schema, or a list of schemas, in place.
func tidy(node any, m *mask) {
	list, _ := node.([]any)
	for _, item := range list {
		tidy(item, m)
	}
	schema, _ := node.(map[string]any)
	for keyword, value := range schema {
		switch keyword {
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			named, _ := value.(map[string]any)
			for _, member := range named {
				tidy(member, m)
			}
		case "description", "title", "$comment":
			if text, ok := value.(string); ok {
				schema[keyword] = m.hide(text)
			}
		case "default", "examples": // an agent would send a masked one back
			if text := fmt.Sprint(value); m.hide(text) != text {
				delete(schema, keyword)
			}
		case "const", "enum": // these hold values, not schemas
		default:
			tidy(value, m)
		}
	}
	if types, ok := schema["type"].([]any); ok {
		narrow(schema, types)
	}
}

// narrow keeps the first of a schema's types that is not null, and names the others in its description.
func narrow(schema map[string]any, types []any) {
	if len(types) == 0 {
		delete(schema, "type")
		return
	}
	var names []string
	for _, name := range types {
		names = append(names, fmt.Sprint(name))
	}
	kept := max(0, slices.IndexFunc(names, func(name string) bool { return name != "null" }))
	schema["type"] = names[kept]
	if others := slices.Delete(names, kept, kept+1); len(others) > 0 {
		description, _ := schema["description"].(string)
		schema["description"] = strings.TrimSpace(description + " (May also be: " + strings.Join(others, ", ") + ".)")
	}
}
