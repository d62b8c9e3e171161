package lsp

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"arenabridge/internal/platform/proc"
)

// A Server is a program that speaks the Language Server Protocol on stdin and stdout.
type Server struct {
	Name      string
	Command   []string
	Languages map[string]string // language ids, by extension in lower case with its dot
	Options   map[string]any    // its initializationOptions
	Install   string            // how to get it
}

// offered are the servers that need no configuration. None may download or report anything.
var offered = []Server{{
	Name: "gopls", Command: []string{"gopls"},
	Languages: map[string]string{".go": "go"},
	Options:   map[string]any{"telemetryPrompt": false, "linksInHover": false, "pullDiagnostics": true, "symbolScope": "workspace"},
	Install:   "go install golang.org/x/tools/gopls@latest",
}, {
	Name: "typescript-language-server", Command: []string{"typescript-language-server", "--stdio"},
	Languages: map[string]string{
		".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
		".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
	},
	// While a project loads, the syntax server would answer from one file alone.
	Options: map[string]any{"disableAutomaticTypingAcquisition": true, "tsserver": map[string]any{"useSyntaxServer": "never"}},
	Install: "npm install -g typescript-language-server typescript@5",
}, {
	Name: "pyright", Command: []string{"pyright-langserver", "--stdio"},
	Languages: map[string]string{".py": "python", ".pyi": "python"},
	Install:   "npm install -g pyright",
}, {
	Name: "rust-analyzer", Command: []string{"rust-analyzer"},
	Languages: map[string]string{".rs": "rust"},
	Options:   map[string]any{"checkOnSave": false},
	Install:   "rustup component add rust-analyzer",
}, {
	Name: "clangd", Command: []string{"clangd"},
	Languages: map[string]string{".c": "c", ".h": "cpp", ".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp"},
	Install:   "https://clangd.llvm.org/installation",
}}

// offline keeps the toolchains under a server from using the network, where no sandbox does.
var offline = []string{
	"GOPROXY=off", "GONOPROXY=none",
	"GO_TELEMETRY_CHILD=2", // Go's tools then neither count nor upload; GOTELEMETRY is read-only
	"CARGO_NET_OFFLINE=true", "RUSTUP_AUTO_INSTALL=0",
	"npm_config_offline=true", "npm_config_update_notifier=false",
	"PYRIGHT_PYTHON_IGNORE_WARNINGS=1", // or PyPI's wrapper looks for a newer version
}

// Servers returns the operator's own servers, then the offered ones that they don't replace.
func (c Choices) Servers() []Server {
	servers := slices.Clone(c.Custom)
	for _, server := range offered {
		if !slices.ContainsFunc(c.Custom, server.sameName) {
			servers = append(servers, server)
		}
	}
	return servers
}

// Server returns the server with a name, in any letter case.
func (c Choices) Server(name string) (Server, error) {
	var names []string
	for _, server := range c.Servers() {
		if strings.EqualFold(server.Name, name) {
			return server, nil
		}
		names = append(names, server.Name)
	}
	return Server{}, errUnknown.With("name", name).With("choices", strings.Join(names, ", "))
}

func (s Server) sameName(other Server) bool { return s.Name == other.Name }

// language returns a file's language id, or "" if the server doesn't read it.
func (s Server) language(name string) string { return s.Languages[strings.ToLower(path.Ext(name))] }

// Locate returns the full path of the server's program. After env's PATH, it
// looks where installers put programs without adding them to it.
func (s Server) Locate(env []string) (string, error) {
	home, _ := os.UserHomeDir() // without one, these are relative, and so are skipped
	folders := []string{
		proc.Getenv(env, "PATH"), cmp.Or(proc.Getenv(env, "GOBIN"), filepath.Join(home, "go", "bin")),
		filepath.Join(home, ".cargo", "bin"), filepath.Join(home, ".local", "bin"),
	}
	program, err := proc.LookPath(s.Command[0], []string{"PATH=" + strings.Join(folders, string(filepath.ListSeparator))})
	if err != nil {
		return "", errMissing.With("name", s.Name).With("program", s.Command[0]).With("install", s.Install)
	}
	return program, nil
}
