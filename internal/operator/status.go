package operator

import (
	"runtime"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/operator/doctor"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

const maxRecent = 8

// Status is the bridge at a glance.
type Status struct {
	Version    string             `json:"version"`
	OS         string             `json:"os"`
	Door       ledger.Door        `json:"door"`
	MayWiden   bool               `json:"may_widen"` // this door can approve and connect
	StateDir   string             `json:"state_dir"`
	API        string             `json:"api_url"`
	MCP        string             `json:"mcp_url"`
	Admin      string             `json:"admin_url"`
	Stopped    bool               `json:"stopped"`
	Workspace  *ledger.Workspace  `json:"workspace"`        // null until a folder is picked
	Serial     string             `json:"serial,omitempty"` // changes whenever a folder is opened, even the same one
	Recent     []ledger.Workspace `json:"recent"`
	Connection bridge.Connection  `json:"connection"`
	Unattended action.Unattended  `json:"unattended"`
	Local      *access.Scope      `json:"local,omitzero"` // what clients on this machine may do now, if anything
	Pending    int                `json:"pending"`        // actions that wait for the operator
	Running    int                `json:"running"`
	Grants     int                `json:"grants"`
	Absent     int                `json:"absent"`         // agents that could continue
	Move       string             `json:"move,omitempty"` // the line that brings paired agents to a new address
	Notices    []*fault.Error     `json:"notices"`
}

// Status returns the bridge at a glance.
func (o *Operator) Status() (Status, error) {
	recent, err := o.host.Ledger.Recent(maxRecent)
	status := Status{
		Version: o.host.Version, OS: runtime.GOOS, Door: o.by.Door, MayWiden: o.mayWiden() == nil, StateDir: o.host.StateDir,
		API: o.host.URLs.API, MCP: o.host.URLs.MCP, Admin: o.host.URLs.Admin,
		Stopped: o.host.Stopped(), Recent: recent, Notices: o.host.Notices(),
		Connection: bridge.Connection{State: bridge.Off}, Unattended: action.Unattended{Grants: []string{}},
	}
	if b, none := o.host.Bridge(); none == nil {
		status.Workspace, status.Connection, status.Unattended = &b.Info, b.Connection(), b.Actions.Unattended()
		if scope, invalid := o.host.LocalScope(); invalid == nil && !status.Stopped {
			status.Local = &scope
		}
		status.Serial = b.Serial
		status.Grants, status.Absent, status.Move = len(b.Registry.Grants()), len(b.Registry.Absentees()), b.MovePrompt(o.language(""))
		for _, view := range b.Actions.Unfinished() {
			switch view.Status {
			case action.Pending:
				status.Pending++
			case action.Running:
				status.Running++
			}
		}
	}
	return status, err
}

// Work is what is under way besides actions. It changes with the topics "tasks" and "models".
type Work struct {
	Tasks    int `json:"tasks"`    // that an agent or a model holds
	Requests int `json:"requests"` // of the gateway's clients
}

// Work returns what closing would cut short, besides actions and the connection.
func (o *Operator) Work() (Work, error) {
	work := Work{Requests: o.host.Gateway.Relaying()}
	if b, none := o.host.Bridge(); none == nil {
		work.Tasks = b.Tasks.UnderWay()
	}
	return work, nil
}

// A Sandbox says whether commands can be confined on this machine.
type Sandbox struct {
	Available bool         `json:"available"`
	Reason    *fault.Error `json:"reason,omitzero"`
}

// Sandbox probes the sandbox.
func (o *Operator) Sandbox() (Sandbox, error) {
	err := shell.ProbeSandbox()
	return Sandbox{Available: err == nil, Reason: fault.From(err)}, nil
}

// Stop disconnects, cancels every action and child process, and refuses local clients until Resume.
func (o *Operator) Stop() error { return o.host.Stop(o.by) }

// Resume ends a Stop.
func (o *Operator) Resume() error {
	if err := o.mayWiden(); err != nil {
		return err
	}
	return o.host.Resume(o.by)
}

// Doctor checks what ArenaBridge needs of this machine.
func (o *Operator) Doctor() (doctor.Report, error) {
	return doctor.Run(o.host.Context(), doctor.Config{Version: o.host.Version, StateDir: o.host.StateDir, Edge: o.host.Edge}), nil
}
