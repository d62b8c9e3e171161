package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"arenabridge/internal/extension/federation"
	"arenabridge/internal/operator"
)

type serversCmd struct {
	Add      serversAddCmd      `cmd:"" help:"Add a server for the grants issued from now on: --url URL, or -- COMMAND…"`
	Edit     serversEditCmd     `cmd:"" help:"Change a server. What no flag names is kept."`
	Import   serversImportCmd   `cmd:"" help:"Add the servers of a standard mcpServers JSON file."`
	List     serversListCmd     `cmd:"" help:"List the servers."`
	Show     serversShowCmd     `cmd:"" help:"Show a server's tools and log."`
	Restart  serversRestartCmd  `cmd:"" help:"Connect afresh, and list the tools again."`
	Remove   serversRemoveCmd   `cmd:"" help:"Remove a server and its secrets."`
	ReadOnly serversReadOnlyCmd `cmd:"" name:"read-only" help:"Offer a tool to the ask and plan tiers too."`
	Allow    serversAllowCmd    `cmd:"" help:"Always allow a tool, until its description or schema changes."`
}

type serversAddCmd struct {
	Name    string            `arg:"" help:"Its tools are named NAME__TOOL."`
	Command []string          `arg:"" optional:"" sep:"none" help:"After --: a stdio server's program and arguments."`
	Tier    tier              `required:"" placeholder:"TIER" help:"The lowest tier that gets its tools: code or exec."`
	Cwd     string            `type:"path" placeholder:"DIR" help:"The command's folder (default: your home folder)."`
	Env     map[string]string `mapsep:"none" placeholder:"NAME=VALUE" help:"A variable for the command, kept in the OS keyring."`
	URL     string            `help:"An HTTP server's address."`
	SSE     bool              `help:"It speaks the older HTTP+SSE transport."`
	Header  map[string]string `mapsep:"none" placeholder:"NAME=VALUE" help:"A header for the URL, kept in the OS keyring."`
}

func (c serversAddCmd) Validate() error {
	if (c.URL == "") == (len(c.Command) == 0) {
		return errors.New("give either --url URL or -- COMMAND")
	}
	return nil
}

// locateProgram makes a program's relative path a full one, since the bridge has another working folder.
func locateProgram(command []string) (err error) {
	if len(command) > 0 && command[0] != "" && !strings.HasPrefix(command[0], "${") && filepath.Base(command[0]) != command[0] {
		command[0], err = filepath.Abs(command[0])
	}
	return err
}

func (c serversAddCmd) Run(e *env) error {
	if err := locateProgram(c.Command); err != nil {
		return err
	}
	request := operator.ServerRequest{Name: c.Name, Tier: string(c.Tier), Command: c.Command, Cwd: c.Cwd, Env: c.Env, URL: c.URL, SSE: c.SSE, Headers: c.Header}
	return show(e, e.bridge.AddServer, request, serverText)
}

type serversImportCmd struct {
	File    string `arg:"" type:"path" help:"Such as another program's mcp.json."`
	Tier    tier   `placeholder:"TIER" help:"code (the default) or exec."`
	Preview bool   `help:"Only say what would be added."`
	Digest  string `placeholder:"DIGEST" help:"Add nothing unless the servers are those of the preview that gave this."`
}

// Run fails if no entry could be added.
func (c serversImportCmd) Run(e *env) error {
	imported, err := e.bridge.ImportServers(operator.ImportRequest{Path: c.File, Tier: string(c.Tier), Preview: c.Preview, Digest: c.Digest})
	if err != nil {
		return err
	}
	entries := imported.Entries
	some := slices.ContainsFunc(entries, func(entry federation.Entry) bool { return entry.Error == nil })
	if !some && (e.json || !c.Preview) { // a preview still says what would run
		for _, entry := range entries[1:] {
			e.warnAbout(entry.Original, entry.Error)
		}
		return entries[0].Error
	}
	var blocks []string
	for _, entry := range entries {
		e.warnAbout(entry.Original, append(entry.Warnings, entry.Error)...)
		blocks = append(blocks, c.entryText(entry))
	}
	if !some {
		return cmp.Or(e.print(imported, strings.Join(blocks, "\n")), errReported)
	}
	if c.Preview {
		blocks = append(blocks, "To add exactly these, repeat this with --digest "+imported.Digest+" in place of --preview.\n")
	}
	return e.print(imported, strings.Join(blocks, "\n"))
}

func (c serversImportCmd) entryText(entry federation.Entry) string {
	outcome := "added"
	if entry.Error != nil {
		outcome = "refused"
	} else if c.Preview {
		outcome = "would be added"
	}
	pairs := []string{"Server", entry.Name, "Outcome", outcome, "Command", commandText(entry.Command), "Folder", entry.Cwd, "URL", entry.URL}
	for _, variable := range entry.Env {
		pairs = append(pairs, "Variable", variable)
	}
	return facts(append(pairs, "Headers", strings.Join(entry.Headers, ", "), "Is given your", strings.Join(entry.References, ", "))...)
}

// commandText quotes each word whose end would not be plain.
func commandText(command []string) string {
	shown := slices.Clone(command)
	for i, word := range shown {
		if word == "" || strings.ContainsAny(word, " \t\r\n\"") {
			shown[i] = `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
		}
	}
	return strings.Join(shown, " ")
}

type serversListCmd struct{}

func (serversListCmd) Run(e *env) error {
	return list(e, e.bridge.Servers, func(servers []federation.Status) string {
		return table(servers, "There are no servers.", []string{"NAME", "TIER", "STATE", "TOOLS", "SERVER"}, func(s federation.Status) []string {
			return []string{s.Name, s.Tier, string(s.State), strconv.Itoa(len(s.Tools)), cmp.Or(s.URL, commandText(s.Command))}
		})
	})
}

type serverName struct {
	Name string `arg:"" help:"A server's name."`
}

type (
	serversShowCmd    serverName
	serversRestartCmd serverName
	serversRemoveCmd  serverName
)

func (c serversShowCmd) Run(e *env) error {
	servers, err := e.bridge.Servers()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(servers, func(s federation.Status) bool { return s.Name == c.Name })
	if i < 0 {
		return federation.ErrNotFound.With("name", c.Name)
	}
	return e.print(servers[i], serverText(servers[i]))
}

func (c serversRestartCmd) Run(e *env) error {
	return show(e, e.bridge.RestartServer, c.Name, serverText)
}

func (c serversRemoveCmd) Run(e *env) error { return e.done(e.bridge.RemoveServer(c.Name), "Removed.") }

type toolChoice struct {
	Server string `arg:"" help:"A server's name."`
	Tool   string `arg:"" help:"One of its tools."`
	Off    bool   `help:"Withdraw it."`
}

type (
	serversReadOnlyCmd toolChoice
	serversAllowCmd    toolChoice
)

func (c serversReadOnlyCmd) Run(e *env) error { return toolChoice(c).send(e, e.bridge.MarkReadOnly) }

func (c serversAllowCmd) Run(e *env) error { return toolChoice(c).send(e, e.bridge.AlwaysAllow) }

func (c toolChoice) send(e *env, method func(operator.ToolChoice) (federation.Status, error)) error {
	return show(e, method, operator.ToolChoice{Server: c.Server, Tool: c.Tool, Off: c.Off}, serverText)
}

func serverText(s federation.Status) string {
	pairs := []string{
		"Server", s.Name, "State", words(", MCP ", string(s.State), s.Protocol), "Command", commandText(s.Command), "Folder", s.Cwd,
		"URL", s.URL, "Variables", strings.Join(s.Env, ", "), "Headers", strings.Join(s.Headers, ", "),
	}
	if s.Error != nil {
		pairs = append(pairs, "Error", s.Error.Error())
	}
	for _, warning := range s.Warnings {
		pairs = append(pairs, "Warning", warning.Error())
	}
	for _, mark := range s.Unlisted {
		if mark.ReadOnly {
			pairs = append(pairs, "Not listed", mark.Tool+", marked read-only")
		}
		if mark.AlwaysAllow {
			pairs = append(pairs, "Not listed", mark.Tool+", always allowed")
		}
	}
	for line := range strings.Lines(s.Log) {
		pairs = append(pairs, "Log", strings.TrimSpace(line))
	}
	return words("\n", facts(pairs...), table(s.Tools, "", []string{"TOOL", "TIER", "CALLS", "DESCRIPTION"}, func(t federation.Tool) []string {
		calls := "wait"
		if t.AlwaysAllow {
			calls = "always allowed"
		}
		if t.Lapsed {
			calls = fmt.Sprintf("%s (it changed, so your choice lapsed)", calls)
		}
		return []string{t.FullName, t.Tier, calls, brief(t.Description)}
	}))
}
