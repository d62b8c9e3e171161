package skills

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

const (
	manifestName = "SKILL.md"
	maxName      = 64
)

var (
	frontMatter = regexp.MustCompile(`(?s)\A\s*?---[ \t]*(\n.*?)??\n---[ \t]*(?:\n|\z)`)
	// A field is its first line, and the indented or empty lines after it.
	field    = regexp.MustCompile(`(?m)^([\w-]+):[ \t]+(\S.*(?:\n+[ \t]+.*)*)`)
	subfield = regexp.MustCompile(`(?m)^[ \t]+([\w-]+):[ \t]+(\S.*)`)
	// A description that begins on the next line is text too, although a colon would make it a map.
	hanging   = regexp.MustCompile(`(?m)^(description:)[ \t]*\n[ \t]+([^\s#])`)
	pasted    = regexp.MustCompile(`(?m)^([ \w-]+:)\x{a0}`) // a web page's no-break space
	comment   = regexp.MustCompile(`\s#`)
	validName = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{Lm}\pM\pN]+(-[\p{Ll}\p{Lo}\p{Lm}\pM\pN]+)*$`)
	toolName  = regexp.MustCompile(`[^\s,(]+(\([^)]*\))?`) // Bash(git add:*) is one
	newlines  = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// A manifest is a parsed SKILL.md.
type manifest struct {
	Skill
	body string
}

// decode returns a file's text, without its byte order mark.
func decode(name string, data []byte) (string, error) {
	set := charset.UTF8.For(data)
	if set.Binary(data) || set.IsUTF8() && !utf8.Valid(data) {
		return "", errNotText.With("path", name)
	}
	return set.NewDecoder().String(string(data[len(set.BOM):]))
}

// parse reads a SKILL.md. A skill that declares no name takes its folder's.
func parse(folder string, data []byte) (manifest, error) {
	text, err := decode(manifestName, data)
	if err != nil {
		return manifest{}, err
	}
	text = newlines.Replace(text)
	match := frontMatter.FindStringSubmatch(text)
	if match == nil {
		return manifest{}, errNoFrontMatter
	}
	header := hanging.ReplaceAllString(pasted.ReplaceAllString(match[1], "$1 "), "$1 $2")
	header, hashed := keepHash(header)
	fields, err := mapping(header)
	if err != nil {
		var again error
		if fields, again = mapping(quoteBroken(subfield, quoteBroken(field, header))); again != nil {
			return manifest{}, errYAML.Because(err)
		}
	}
	m := manifest{body: strings.TrimSpace(text[len(match[0]):])}
	m.AllowedTools, m.Fields, m.Warnings = []string{}, map[string]any{}, []*fault.Error{}
	if hashed {
		m.Warnings = append(m.Warnings, errHash)
	}
	seen := map[string]bool{}
	for i := 0; i < len(fields); i += 2 {
		key := fields[i].Value
		if seen[fold(key)] {
			m.Warnings = append(m.Warnings, errRepeated.With("field", key))
		}
		seen[fold(key)] = true
		m.set(key, plain(fields[i+1]))
	}
	if m.Description == "" {
		return manifest{}, errNoDescription
	}
	m.check(norm.NFC.String(folder))
	return m, nil
}

// mapping returns a YAML mapping's keys and values, in turn.
func mapping(text string) ([]*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return nil, errNoFields
	}
	return document.Content[0].Content, nil
}

// quoteBroken takes as plain text each value that is not YAML, as in
// "description: Use when: asked". The specification's guide for clients asks for this.
func quoteBroken(fields *regexp.Regexp, text string) string {
	return fields.ReplaceAllStringFunc(text, func(whole string) string {
		if _, err := mapping(whole); err == nil {
			return whole
		}
		return quote(whole)
	})
}

// keepHash takes as plain text an unquoted description that YAML would cut short, as in "Fixes issue #12".
func keepHash(text string) (_ string, found bool) {
	text = field.ReplaceAllStringFunc(text, func(whole string) string {
		match := field.FindStringSubmatch(whole)
		if fold(match[1]) != "description" || strings.ContainsAny(match[2][:1], `"'|>#`) || !comment.MatchString(match[2]) {
			return whole
		}
		found = true
		return quote(whole)
	})
	return text, found
}

// quote returns a field with its value as one quoted line.
func quote(whole string) string {
	key, value, _ := strings.Cut(whole, ":")
	return key + ": " + strconv.Quote(strings.Join(strings.Fields(value), " "))
}

// plain returns a node as strings, lists and maps. An alias to a list or map
// is not expanded, because a few lines of those can grow without bound.
func plain(node *yaml.Node) any {
	switch {
	case node.Kind == yaml.SequenceNode:
		list := []any{}
		for _, item := range node.Content {
			list = append(list, plain(item))
		}
		return list
	case node.Kind == yaml.MappingNode:
		members := map[string]any{}
		for i := 0; i < len(node.Content); i += 2 {
			members[node.Content[i].Value] = plain(node.Content[i+1])
		}
		return members
	case node.Kind == yaml.AliasNode && (node.Alias.Kind != yaml.ScalarNode || len(node.Alias.Value) > 4<<10):
		return "*" + node.Value
	case node.Kind == yaml.AliasNode:
		return node.Alias.Value
	case node.ShortTag() == "!!null":
		return ""
	}
	return node.Value
}

func (m *manifest) set(key string, value any) {
	text, isText := value.(string)
	switch fold(key) {
	case "name":
		m.Name = norm.NFC.String(strings.Join(strings.Fields(text), " "))
	case "description":
		m.Description = strings.TrimSpace(text)
	case "allowed-tools":
		if !isText {
			m.Warnings = append(m.Warnings, errToolList)
		}
		list, _ := value.([]any)
		for _, item := range list {
			name, _ := item.(string)
			text += " " + name
		}
		m.AllowedTools = append([]string{}, toolName.FindAllString(text, -1)...)
	default:
		if key == "metadata" && value != "" && !flat(value) {
			m.Warnings = append(m.Warnings, errMetadata)
		}
		m.Fields[key] = value
	}
}

func flat(value any) bool {
	members, ok := value.(map[string]any)
	for _, member := range members {
		if _, isText := member.(string); !isText {
			return false
		}
	}
	return ok
}

func (m *manifest) check(folder string) {
	if m.Name == "" {
		m.Name = folder
		m.Warnings = append(m.Warnings, errNoName.With("folder", folder))
	}
	if !validName.MatchString(m.Name) {
		m.Warnings = append(m.Warnings, errNameForm.With("name", m.Name))
	}
	compatibility, _ := m.Fields["compatibility"].(string)
	for _, limit := range []struct {
		field, text string
		max         int
	}{{"name", m.Name, maxName}, {"description", m.Description, 1024}, {"compatibility", compatibility, 500}} {
		if count := utf8.RuneCountInString(limit.text); count > limit.max {
			m.Warnings = append(m.Warnings, errTooLong.With("field", limit.field).With("count", count).With("max", limit.max))
		}
	}
}
