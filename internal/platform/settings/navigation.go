package settings

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"arenabridge/internal/platform/fault"
)

// Navigation is the language servers that the operator has added and enabled.
type Navigation struct {
	Servers []LanguageServer    `json:"servers"`
	Enabled map[string][]string `json:"enabled"` // server names, by workspace path
}

// A LanguageServer is one that the operator has added.
type LanguageServer struct {
	Name      string            `json:"name"`
	Command   []string          `json:"command"`           // the program, then its arguments
	Languages map[string]string `json:"languages"`         // language ids by extension: {".lua": "lua"}
	Options   map[string]any    `json:"options,omitempty"` // its initializationOptions
}

var (
	errServerName = fault.Define(fault.Invalid, "lsp.bad_name",
		"\"{name}\" can't be the name of a language server.", "Use one word that no other server of yours has.")
	errServerCommand = fault.Define(fault.Invalid, "lsp.bad_command",
		"The language server {name} has no usable command.", "Give the program, by name or full path, and then each argument apart.")
	errServerLanguages = fault.Define(fault.Invalid, "lsp.bad_languages",
		"The language server {name} doesn't say which files it reads.", "Give at least one extension with its language id, such as .lua and lua.")
)

// normalize lower-cases names and extensions, and gives each extension its dot.
func (n *Navigation) normalize() error {
	n.Servers = append([]LanguageServer{}, n.Servers...)
	for i := range n.Servers {
		server := &n.Servers[i]
		err := server.normalize()
		if slices.ContainsFunc(n.Servers[:i], func(other LanguageServer) bool { return other.Name == server.Name }) {
			err = errServerName
		}
		if err != nil {
			return InField("navigation.servers", err.With("name", server.Name))
		}
	}
	enabled := map[string][]string{}
	for folder, names := range n.Enabled {
		if !filepath.IsAbs(folder) {
			return InField("navigation.enabled", errRelative.With("value", folder))
		}
		folder = filepath.Clean(folder)
		for _, name := range names {
			enabled[folder] = append(enabled[folder], strings.ToLower(name))
		}
	}
	n.Enabled = enabled
	return nil
}

func (s *LanguageServer) normalize() *fault.Error {
	if s.Name = strings.ToLower(strings.TrimSpace(s.Name)); s.Name == "" || strings.ContainsFunc(s.Name, unicode.IsSpace) {
		return errServerName
	}
	// A relative path would depend on where ArenaBridge was started.
	if len(s.Command) == 0 || filepath.Base(s.Command[0]) != s.Command[0] && !filepath.IsAbs(s.Command[0]) {
		return errServerCommand
	}
	languages := map[string]string{}
	for extension, id := range s.Languages {
		extension = "." + strings.ToLower(strings.TrimLeft(strings.TrimSpace(extension), "*."))
		if extension == "." || extension != filepath.Ext(extension) || id == "" {
			return errServerLanguages
		}
		languages[extension] = id
	}
	if s.Languages = languages; len(languages) == 0 {
		return errServerLanguages
	}
	return nil
}
