package federation

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

// MaxImport is the most bytes in a file of servers.
const MaxImport = 1 << 20

// An Entry is one server in a file that another program wrote.
type Entry struct {
	Name       string         `json:"name"`
	Original   string         `json:"original"`          // its name in the file
	Command    []string       `json:"command,omitempty"` // whole: any argument that looks like a key could be the package that runs
	Cwd        string         `json:"cwd,omitempty"`
	Env        []string       `json:"env,omitempty"`        // NAME=VALUE, with secrets masked
	URL        string         `json:"url,omitempty"`        // without its query or likely secrets
	Headers    []string       `json:"headers,omitempty"`    // names only
	References []string       `json:"references,omitempty"` // each ${NAME} that is filled in for it
	Error      *fault.Error   `json:"error,omitzero"`
	Warnings   []*fault.Error `json:"warnings"`

	Server settings.Server `json:"-"` // with its secrets in the clear
}

// entry is the union of the usual clients' spellings.
type entry struct {
	Command   string                    `json:"command"`
	Args      []scalar                  `json:"args"`
	Cwd       string                    `json:"cwd"`
	Env       map[string]scalar         `json:"env"`
	URL       string                    `json:"url"`
	ServerURL string                    `json:"serverUrl"`
	HTTPURL   string                    `json:"httpUrl"`
	Headers   map[string]scalar         `json:"headers"`
	Type      string                    `json:"type"`
	Disabled  bool                      `json:"disabled"`
	Rest      map[string]jsontext.Value `json:",embed"`
}

// A scalar is text, which people also write as a bare number or boolean.
type scalar string

func (s *scalar) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err == nil && !strings.ContainsRune(`"0tf`, rune(token.Kind())) {
		return errNotText
	}
	*s = scalar(token.String())
	return err
}

// ParseImport reads a standard mcpServers file, by name. Each entry succeeds or fails alone.
func ParseImport(data []byte, tier string) ([]Entry, error) {
	if len(data) > MaxImport {
		return nil, errImport.With("line", 1).Because(errFileTooLarge)
	}
	if set := charset.UTF8.For(data); set.BOM != "" {
		data, _ = set.NewDecoder().Bytes(data[len(set.BOM):]) // what it can't decode becomes U+FFFD
	}
	var file struct {
		MCPServers map[string]jsontext.Value `json:"mcpServers"`
		Servers    map[string]jsontext.Value `json:"servers"` // as VS Code has it
	}
	err := json.Unmarshal(data, &file, json.MatchCaseInsensitiveNames(true))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, errImport.With("line", 1+bytes.Count(data[:syntax.ByteOffset], []byte("\n"))).Because(syntax.Err)
	}
	listed := map[string]jsontext.Value{}
	maps.Copy(listed, file.Servers)
	maps.Copy(listed, file.MCPServers)
	if err != nil || len(listed) == 0 {
		return nil, errImport.With("line", 1).Because(errNoServers)
	}
	var entries []Entry
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		e := Entry{Name: importName(name), Original: name, Warnings: []*fault.Error{}}
		e.Error = fault.From(e.read(listed[name], tier))
		entries = append(entries, e)
	}
	return entries, nil
}

func (e *Entry) read(value jsontext.Value, tier string) error {
	var given entry
	if err := json.Unmarshal(value, &given, json.MatchCaseInsensitiveNames(true)); err != nil {
		field := "value"
		if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
			field = cmp.Or(strings.TrimPrefix(string(semantic.JSONPointer), "/"), field)
		}
		return errEntry.With("name", e.Original).With("field", field)
	}
	e.Server = settings.Server{
		Tier: tier, Cwd: given.Cwd, Env: texts(given.Env), Headers: texts(given.Headers),
		URL: strings.TrimSpace(cmp.Or(given.URL, given.ServerURL, given.HTTPURL)), SSE: strings.EqualFold(given.Type, "sse"),
	}
	if given.Command != "" {
		e.Server.Command = []string{strings.TrimSpace(given.Command)}
		for _, arg := range given.Args {
			e.Server.Command = append(e.Server.Command, string(arg))
		}
	}
	e.describe()
	if len(given.Rest) > 0 {
		e.Warnings = append(e.Warnings, errIgnored.With("fields", strings.Join(slices.Sorted(maps.Keys(given.Rest)), ", ")))
	}
	if given.Disabled {
		return errDisabled.With("name", e.Original)
	}
	e.Warnings = append(e.Warnings, exposures(e.Server)...)
	return CheckNew(e.Name, e.Server)
}

// describe says what the entry would run or send.
func (e *Entry) describe() {
	s := e.Server
	e.Command, e.Cwd, e.Env, e.Headers = s.Command, s.Cwd, previewEnv(s), names(s.Headers)
	address, _, _ := strings.Cut(s.URL, "?")
	_, e.URL = concealed(settings.Server{URL: address})
	for _, match := range references(s) {
		e.References = append(e.References, match[0])
	}
	slices.Sort(e.References)
	e.References = slices.Compact(e.References)
}

// ImportDigest identifies the servers that entries would add. The rest of their file may change freely.
func ImportDigest(entries []Entry) string {
	var added []any
	for _, e := range entries {
		if e.Error == nil {
			added = append(added, e.Name, e.Server)
		}
	}
	return digest(added...)
}

func texts(values map[string]scalar) map[string]string {
	converted := map[string]string{}
	for key, value := range values {
		converted[key] = string(value)
	}
	return converted
}

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]+`)

// importName makes a name fit to begin a tool's. Where that loses letters, a digest keeps names apart.
func importName(name string) string {
	if validName.MatchString(name) && len(name) <= maxServerName {
		return name
	}
	fit := strings.Trim(notAlphanumeric.ReplaceAllString(name, "-"), "-")
	if fit != "" && len(fit) <= maxServerName && !strings.ContainsFunc(name, func(r rune) bool { return r > 127 }) {
		return fit
	}
	return cmp.Or(strings.TrimRight(fit[:min(len(fit), maxServerName-7)], "-"), "server") + "-" + digest(name)[:6]
}
