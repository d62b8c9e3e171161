package tools

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

// arguments are a call's arguments, made to fit its tool's schema.
type arguments map[string]any

// parse checks a call's arguments. It forgives what clients and models get
// wrong about form, and refuses by name whatever could change the meaning.
func (s *schema) parse(raw []byte) (arguments, error) {
	var value any
	if tooManyValues(raw) {
		return nil, fault.Newf(fault.TooLarge, "The arguments hold over %d values.", maxValues).Hintf("Send the work in smaller parts.")
	}
	if len(raw) > 0 {
		if err := json.Unmarshal(raw, &value); err != nil {
			return nil, fault.Newf(fault.Invalid, "The arguments are not valid JSON: %v.", err).Hintf("Mend them and call again.")
		}
	}
	if value == nil {
		value = map[string]any{}
	}
	value, err := s.conform(value, "")
	if err != nil {
		return nil, err
	}
	return value.(map[string]any), nil
}

// maxValues bounds the parts of a call's arguments, since each takes far more memory than its JSON.
const maxValues = 200_000

func tooManyValues(raw []byte) bool {
	if len(raw) <= maxValues {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw))
	for range maxValues {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

func (s *schema) conform(value any, where string) (any, error) {
	if text, ok := value.(string); ok && s.Type != "string" {
		value = s.unquote(text, where)
	}
	switch v := value.(type) {
	case string:
		if s.Type == "string" && (s.Enum == nil || slices.Contains(s.Enum, v)) {
			return v, nil
		}
	case bool:
		if s.Type == "boolean" {
			return v, nil
		}
	case float64:
		if v >= 0 && (s.Type == "number" || s.Type == "integer" && v == math.Trunc(v) && v <= 1<<53) {
			return v, nil
		}
		if s.Type == "string" && strings.HasSuffix(where, ".pages") { // its help shows a bare 2
			return fmt.Sprint(v), nil
		}
	case []any:
		if s.Type == "array" {
			return s.conformItems(v, where)
		}
	case map[string]any:
		if s.Type == "object" {
			return s.conformMembers(v, where)
		}
		if s.Type == "array" {
			return s.conformItems([]any{v}, where)
		}
	}
	given, _ := json.Marshal(value) // it came from JSON
	return nil, fault.Newf(fault.Invalid, "%s must be %s, not %.60s.", cmp.Or(where, "The arguments"), s.wanted(), given).Hintf("Mend it and call again.")
}

// unquote returns what a string stands for where the schema wants something else.
func (s *schema) unquote(text, where string) any {
	if s.Type == "boolean" {
		text = strings.ToLower(text)
	}
	var value any
	if raw := []byte(text); !tooManyValues(raw) && json.Unmarshal(raw, &value) == nil && value != nil {
		return value
	}
	// "a.txt" in a list of files can only mean {"path": "a.txt"}.
	if s.Type == "object" && where != "" && len(s.Required) == 1 && !strings.HasPrefix(text, "{") {
		return map[string]any{s.Required[0]: text}
	}
	return text
}

func (s *schema) conformItems(items []any, where string) (any, error) {
	for i, item := range items {
		var err error
		if items[i], err = s.Items.conform(item, fmt.Sprintf("%s[%d]", where, i)); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (s *schema) conformMembers(members map[string]any, where string) (any, error) {
	if s.Properties == nil {
		return members, nil // another server's tool, which judges its own arguments
	}
	if where != "" {
		where += "."
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		i := slices.IndexFunc(s.Properties, func(p property) bool { return p.name == name })
		if i < 0 {
			return nil, fault.Newf(fault.Invalid, "There is no argument named %.80q.", where+name).Hintf("%s", s.known())
		}
		if members[name] == nil || members[name] == "" && s.Properties[i].Type != "string" {
			delete(members, name)
			continue
		}
		var err error
		if members[name], err = s.Properties[i].conform(members[name], where+name); err != nil {
			return nil, err
		}
	}
	for _, name := range s.Required {
		if _, ok := members[name]; !ok {
			return nil, fault.Newf(fault.Invalid, "The argument %s is missing.", where+name).Hintf("%s", s.known())
		}
	}
	return members, nil
}

func (s *schema) wanted() string {
	if s.Enum != nil {
		return "one of " + strings.Join(s.Enum, ", ")
	}
	return map[string]string{
		"string": "a string", "boolean": "true or false", "integer": "a whole number from 0 up",
		"number": "a number from 0 up", "array": "a list", "object": "an object",
	}[s.Type]
}

func (s *schema) known() string {
	var names []string
	for _, p := range s.Properties {
		names = append(names, p.name)
	}
	return "It takes: " + cmp.Or(strings.Join(names, ", "), "no arguments") + "."
}

func (a arguments) decode(into any) error {
	encoded, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

// fingerprint is the same for two calls that differ in nothing but the ignored arguments.
func (a arguments) fingerprint(tool string, ignored ...string) string {
	asked := maps.Clone(a)
	maps.DeleteFunc(asked, func(name string, _ any) bool { return slices.Contains(ignored, name) })
	hash := sha256.New()
	_ = json.MarshalWrite(hash, []any{tool, asked}, json.Deterministic(true)) // they came from JSON, and a hash takes any write
	return string(hash.Sum(nil))
}
