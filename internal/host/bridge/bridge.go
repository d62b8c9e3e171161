// Package bridge is all that lives as long as one workspace is open: its
// grants, actions, tools and tunnel. Closing it ends every one of them.
// History and undo data last, in the ledger and the workspace's private folder.
package bridge

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/agent/mcpserver"
	"arenabridge/internal/agent/modelrun"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/change/checkpoint"
	"arenabridge/internal/change/commit"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/change/history"
	"arenabridge/internal/command"
	"arenabridge/internal/command/planted"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/extension/skills"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/proxy"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/tools"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/document"
	"arenabridge/internal/workspace/git"
	"arenabridge/internal/workspace/mask"
	"arenabridge/internal/workspace/search"
)

// Each workspace has a private folder in the state folder.
const (
	privateFolders = "workspaces"
	undoFolder     = "undo"
	cacheFolder    = "cache" // the state folder has one too
	pdfFolder      = "pdf"
)

// Config is what a bridge borrows from its host.
type Config struct {
	Version    string
	StateDir   string
	Ledger     *ledger.Ledger
	Changes    *notify.Hub
	Settings   *settings.Store
	Secrets    secrets.Store
	Edge       tunnel.Edge
	Proxy      proxy.Finder
	RemotePort int
	// Admit refuses while everything is stopped.
	Admit   func() error
	Skills  *skills.Library
	Servers *federation.Pool
	Memory  *memory.Budget
	Gateway *gateway.Gateway
	// Known holds the secrets that lie outside any workspace: our keys, and those in the environment.
	Known   *mask.Known
	MaskKey mask.Key
}

// A Bridge serves one workspace.
type Bridge struct {
	Info       ledger.Workspace
	Serial     string // tells this opening of the folder from any other
	Workspace  *workspace.Workspace
	Mask       *mask.Masker
	Credential *access.Credential // this workspace's mcp token
	Registry   *access.Registry
	Actions    *action.Engine
	History    *history.History
	Edits      *edit.Queue
	Commands   *command.Queue
	Commits    *commit.Queue
	Navigator  *lsp.Navigator
	Tasks      *tasks.Queue
	Gate       *tools.Gate
	MCP        *mcpserver.Server

	config      Config
	checkpoints *checkpoint.Tracker
	catchingUp  atomic.Bool
	planted     *planted.Guard
	commands    *shell.Runner
	runner      *modelrun.Runner
	search      *search.Searcher
	documents   *document.Converter

	// reach orders the changes of who may call: connecting, inviting, disconnecting, closing.
	reach  sync.Mutex
	local  *access.Grant
	link   *link
	closed bool

	mu         sync.Mutex // guards what is quick to read
	connection Connection
	leftBehind []*access.Grant // the agents that have yet to find a new address
	tree       *workspace.Watcher
	protected  settings.Protected // under which the mask gathered what it knows
	survey     *survey
}

// Open starts serving a folder, once it has recovered from any crash there.
func Open(config Config, dir string) (*Bridge, error) {
	ws, err := workspace.Open(dir, policy(config))
	if err != nil {
		return nil, err
	}
	b := &Bridge{Serial: ledger.NewID("open"), Workspace: ws, config: config, connection: Connection{State: Off}}
	b.Mask = mask.New(config.MaskKey, config.Known, ws)
	b.applyProtected()
	if err := b.assemble(); err != nil {
		return nil, errors.Join(err, ws.Close())
	}
	return b, nil
}

func (b *Bridge) assemble() (err error) {
	config := b.config
	if b.Info, err = config.Ledger.Workspace(b.Workspace.Root()); err != nil {
		return err
	}
	private := filepath.Join(config.StateDir, privateFolders, b.Info.ID)
	if b.Credential, err = access.OpenCredential(access.TokenMCP, filepath.Join(private, "mcp.token")); err != nil {
		return err
	}
	if b.Tasks, err = tasks.Open(config.Ledger, b.Info.ID, config.Changes); err != nil {
		return err
	}
	b.Actions = action.NewEngine(config.Ledger, b.Info.ID, config.Changes)
	if err := b.openHistory(filepath.Join(private, undoFolder)); err != nil {
		return err
	}
	if err := b.History.Recover(func() map[string][]action.Warning { return command.Recover(b.planted, b.checkpoints) }); err != nil {
		return err
	}
	b.Edits = edit.Open(b.History, b.Workspace, b.Actions, config.Changes, config.Memory)
	b.Registry = access.NewRegistry(access.Config{
		Ledger: config.Ledger, WorkspaceID: b.Info.ID, Changes: config.Changes, OnEnd: b.Actions.CancelOwner,
		File: b.privateFile(agentsFile), OnStart: func(grant *access.Grant) { b.Commands.Expect(grant) },
	})
	b.commands = shell.New(shell.Config{
		Workspace: b.Workspace, Mask: b.Mask, Known: config.Known, StateDir: config.StateDir, CacheDir: filepath.Join(private, cacheFolder),
		Options:  b.commandOptions,
		OnOutput: func() { config.Changes.Publish(notify.Output) },
	})
	b.search = search.New(b.Workspace, b.Mask)
	b.Commands = command.NewQueue(command.Config{
		Runner: b.commands, Actions: b.Actions, History: b.History, Checkpoints: b.checkpoints, Planted: b.planted, Edits: b.Edits, Mask: b.Mask,
		Remembered: command.OpenRemembered(filepath.Join(private, "commands.json"), b.Info.ID, config.Ledger, config.Changes),
	})
	b.Navigator = b.newNavigator()
	b.documents = document.NewConverter(filepath.Join(config.StateDir, cacheFolder, pdfFolder))
	repositories := git.New(b.Workspace, func() []string { return proc.Environ(b.commandOptions().Hidden...) }, b.Mask.CheckIfPresent)
	b.Commits = commit.NewQueue(repositories, b.Actions)
	config.Memory.Count(b.Edits, b.Commits)
	b.Gate = tools.NewGate(tools.Parts{
		Ledger: config.Ledger, WorkspaceID: b.Info.ID, Changes: config.Changes,
		Workspace: b.Workspace, Mask: b.Mask, Search: b.search, Actions: b.Actions, Edits: b.Edits, History: b.History, Commands: b.Commands,
		Skills: config.Skills, Servers: config.Servers, Navigator: b.Navigator, Tasks: b.Tasks,
		Documents: b.documents, Git: repositories, Commits: b.Commits, Memory: config.Memory,
	})
	b.runner = b.newRunner()
	b.MCP = mcpserver.New(b.Gate, config.Version)
	return nil
}

func policy(config Config) workspace.Policy {
	protected := config.Settings.Get().Protected
	ours := []string{config.StateDir}
	if executable, err := os.Executable(); err == nil {
		ours = append(ours, executable)
	}
	return workspace.Policy{
		Secret: protected.Secret, Sensitive: protected.Sensitive, Exempt: protected.Exempt,
		SecretPaths: ours, SensitivePaths: config.Settings.Get().Skills.Mounts,
	}
}

func (b *Bridge) commandOptions() shell.Options {
	current := b.config.Settings.Get()
	hidden := slices.Concat(current.SecretVariables(), federation.Variables(current.Servers))
	return shell.Options{Shell: current.Shell, ReadOnly: current.SandboxReadOnly, Hidden: hidden}
}

// ApplySettings puts changed settings in force.
func (b *Bridge) ApplySettings() error {
	defer b.config.Changes.Publish(notify.Files)
	if err := b.Workspace.SetPolicy(policy(b.config)); err != nil {
		return err
	}
	b.applyProtected()
	return nil
}

// WatchFolders announces changes in the given folders, in place of those watched before.
func (b *Bridge) WatchFolders(folders []string) (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tree == nil {
		if b.tree, err = b.Workspace.Watch(func() { b.config.Changes.Publish(notify.Files) }); err != nil {
			return err
		}
	}
	b.tree.Set(folders)
	return nil
}

// Stop disconnects, and ends the local grant and all that it has under way too.
func (b *Bridge) Stop(by ledger.By, reason string) {
	b.reach.Lock()
	defer b.reach.Unlock()
	b.Registry.RevokeAll(by, reason, access.Paired, access.Local, access.Driven)
	b.Actions.CancelOwner(commit.OperatorID, by)
	b.Navigator.Stop()
	b.closeLink(by, reason, Connection{State: Off})
}

// Close ends everything that the bridge started, and returns when it is gone.
// Its paired agents can be let back in by the next bridge on this folder.
func (b *Bridge) Close(by ledger.By) {
	b.reach.Lock()
	defer b.reach.Unlock()
	b.closed = true
	const reason = "the workspace was closed"
	b.Registry.Pause(by, reason)
	b.Registry.EndUnpaired(by, reason)
	b.Actions.AwaitCancelled()
	b.Navigator.Stop()
	b.closeLink(by, reason, Connection{State: Off})
	b.closeTasks()
	b.MCP.Close()
	b.Commands.Close()
	b.search.Close()
	b.documents.Close()
	b.config.Memory.Forget(b.Edits, b.Commits)
	b.Edits.Close()
	b.History.Close()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.dropSurvey()
	if b.tree != nil {
		_ = b.tree.Close()
	}
	_ = b.Workspace.Close()
}

// note records what has happened already, and so can't be refused.
func (b *Bridge) note(what ledger.Type, by ledger.By, details ledger.Details) {
	if err := b.config.Ledger.Record(ledger.Event{Type: what, By: by, WorkspaceID: b.Info.ID, Details: details}); err != nil {
		slog.Error("recording an event", "type", what, "error", err)
	}
}
