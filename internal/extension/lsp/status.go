package lsp

import (
	"maps"
	"slices"
	"time"

	"arenabridge/internal/platform/fault"
)

// A State is what a server is doing.
type State string

// The states.
const (
	Off      State = "off"     // not enabled for this workspace
	Blocked  State = "blocked" // enabled, but Error says why it can't run
	Idle     State = "idle"    // it starts on first use
	Starting State = "starting"
	Running  State = "running"
	Failed   State = "failed" // see Error and Output; it starts again on next use
)

// A Status is a server as the operator sees it.
type Status struct {
	Name       string       `json:"name"`
	Command    []string     `json:"command"`
	Extensions []string     `json:"extensions"`
	Custom     bool         `json:"custom"` // it comes from the settings
	Installed  bool         `json:"installed"`
	Program    string       `json:"program"` // its full path, if installed
	Install    string       `json:"install"` // a command or an address by which to get it
	Enabled    bool         `json:"enabled"`
	State      State        `json:"state"`
	Error      *fault.Error `json:"error,omitzero"`
	Output     string       `json:"output,omitempty"` // the end of a failed server's stderr
}

// Survey describes each server as it is with none running.
func (c Choices) Survey(env []string) []Status {
	var statuses []Status
	for _, server := range c.Servers() {
		program, err := server.Locate(env)
		status := Status{
			Name: server.Name, Command: server.Command, Extensions: slices.Sorted(maps.Keys(server.Languages)),
			Custom: slices.ContainsFunc(c.Custom, server.sameName), Installed: err == nil, Program: program, Install: server.Install,
			Enabled: slices.Contains(c.Enabled, server.Name), State: Off,
		}
		if status.Enabled && err != nil {
			status.State, status.Error = Blocked, fault.From(err)
		} else if status.Enabled {
			status.State = Idle
		}
		statuses = append(statuses, status)
	}
	return statuses
}

// RunsSince reports whether a server that started before t still runs.
func (n *Navigator) RunsSince(t time.Time) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, s := range n.latest {
		if s.life.Err() == nil && s.started.Before(t) {
			return true
		}
	}
	return false
}

// Statuses describes each server.
func (n *Navigator) Statuses() []Status {
	statuses := n.config.Choices().Survey(n.config.Environ())
	barred := n.config.Unattended() && n.config.Sandbox() != nil
	n.mu.Lock()
	defer n.mu.Unlock()
	for i := range statuses {
		status := &statuses[i]
		switch s := n.latest[status.Name]; {
		case status.State != Idle:
		case barred:
			status.State, status.Error = Blocked, errUnattended.With("name", status.Name)
		case s == nil:
		case s.failure() != nil:
			status.State, status.Error, status.Output = Failed, fault.From(s.failure()), s.stderr.String()
		case s.life.Err() == nil:
			select {
			case <-s.ready:
				status.State = Running
			default:
				status.State = Starting
			}
		}
	}
	return statuses
}
