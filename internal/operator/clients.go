package operator

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"os"
	"path/filepath"

	"arenabridge/internal/platform/jsonform"
)

// A ClientConfig is JSON to paste into one local MCP client.
type ClientConfig struct {
	Client string `json:"client"`
	Stdio  string `json:"stdio"` // holds no token, and outlasts a change of port
	HTTP   string `json:"http"`  // holds this workspace's token: keep it out of version control
}

// ClientConfigs returns a ready configuration for each well-known client, bound to the open workspace.
func (o *Operator) ClientConfigs() ([]ClientConfig, error) {
	local, err := o.LocalMCP()
	if err != nil {
		return nil, err
	}
	program, err := consoleProgram()
	if err != nil {
		return nil, err
	}
	stdio := map[string]any{"command": program, "args": []string{"stdio", "--state", o.host.StateDir, "--workspace", local.Workspace}}
	http := map[string]any{"url": local.URL, "headers": map[string]string{"Authorization": "Bearer " + local.Token}}

	var configs []ClientConfig
	for _, client := range []struct {
		name, key string
		typed     bool // it wants the transport named
	}{
		{"WorkBuddy", "mcpServers", true},
		{"TRAE", "mcpServers", false},
		{"Cursor", "mcpServers", false},
		{"Claude Code", "mcpServers", true},
		{"VS Code", "servers", true},
	} {
		render := func(transport string, server map[string]any) string {
			server = maps.Clone(server)
			if client.typed {
				server["type"] = transport
			}
			text, _ := json.Marshal(map[string]any{client.key: map[string]any{"arenabridge": server}}, jsonform.Stable, jsontext.WithIndent("  ")) // strings always marshal
			return string(text)
		}
		configs = append(configs, ClientConfig{Client: client.name, Stdio: render("stdio", stdio), HTTP: render("http", http)})
	}
	return configs, nil
}

// consoleProgram returns our executable, or on Windows, where the window's has no console, its twin.
func consoleProgram() (string, error) {
	program, err := os.Executable()
	twin := filepath.Join(filepath.Dir(program), "arenabridge-cli.exe")
	if _, missing := os.Stat(twin); missing == nil {
		return twin, nil
	}
	return program, err
}
