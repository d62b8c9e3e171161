package lsp

import (
	"bytes"
	"encoding/json/v2"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"arenabridge/internal/platform/jsonform"
)

// An object is JSON that we only send.
type object = map[string]any

// A position counts lines and UTF-16 code units, both from 0.
type position struct {
	Line      uint32 `json:"line"`
	Character uint32 `json:"character"`
}

type span struct{ Start, End position }

type location struct {
	URI   string
	Range span
}

type textEdit struct {
	Range   span
	NewText string
}

type diagnostic struct {
	Range    span
	Severity int
	Message  string
}

// A symbol is a DocumentSymbol, or with a Location, a SymbolInformation.
type symbol struct {
	Name           string
	Kind           int
	SelectionRange span
	Children       []symbol
	Location       *location
}

// several is a list that may be sent as its only element.
type several[T any] []T

func (s *several[T]) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) && string(data) != "null" {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]T)(s), jsonform.AnyCase)
}

// markup is text that may be sent bare, or with its kind.
type markup struct{ Value string }

func (m *markup) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &m.Value, jsonform.AnyCase)
	}
	return json.Unmarshal(data, (*struct{ Value string })(m), jsonform.AnyCase)
}

// capabilities leave out whatever would let a server change a file.
const capabilities = `{
	"window": {"workDoneProgress": true},
	"workspace": {"workspaceFolders": true, "didChangeWatchedFiles": {"dynamicRegistration": true}, "workspaceEdit": {"documentChanges": true}},
	"textDocument": {
		"definition": {}, "references": {}, "rename": {}, "diagnostic": {},
		"hover": {"contentFormat": ["plaintext"]},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"publishDiagnostics": {"versionSupport": true}
	}
}`

// uriOf returns the URI of an absolute path.
func uriOf(path string) string {
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if share, ok := strings.CutPrefix(uri.Path, "//"); ok {
		uri.Host, share, _ = strings.Cut(share, "/")
		uri.Path = share
	}
	uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	return uri.String()
}

// pathOf returns the absolute path that a URI names, or "" if it names no file.
// Servers respell the URIs that we give them, so only paths can be compared.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	path := parsed.Path
	if parsed.Host != "" {
		path = "//" + parsed.Host + path
	} else if runtime.GOOS == "windows" && len(path) > 2 && path[2] == ':' {
		path = strings.ToUpper(path[1:2]) + path[2:]
	}
	if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
		return ""
	}
	return path
}
