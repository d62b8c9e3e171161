package operator

import (
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/ledger"
)

const runsPerPage = 50

// A LogEvent is one line of the record. Which of its optional fields are set depends on its type.
type LogEvent struct {
	Seq         int64        `json:"seq"`
	Time        string       `json:"time"`
	Type        ledger.Type  `json:"type"`
	Actor       ledger.Actor `json:"actor"`
	Door        ledger.Door  `json:"door,omitempty"`
	WorkspaceID string       `json:"workspace_id,omitempty"`
	RunID       string       `json:"run_id,omitempty"`
	ActionID    string       `json:"action_id,omitempty"`

	Name     string   `json:"name,omitempty"`   // of the agent, workspace or token
	Target   string   `json:"target,omitempty"` // the id of the code, task or earlier grant concerned
	Tool     string   `json:"tool,omitempty"`
	Kind     string   `json:"kind,omitempty"`
	Tier     string   `json:"tier,omitempty"`
	Commands string   `json:"commands,omitempty"`
	Status   string   `json:"status,omitempty"`
	Code     string   `json:"code,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Query    string   `json:"query,omitempty"`   // the folder listed, or the glob or pattern sought
	Paths    []string `json:"paths,omitempty"`   // files whose content was shown or changed
	Refused  []string `json:"refused,omitempty"` // paths asked for in vain
	Digest   string   `json:"digest,omitempty"`
	Command  string   `json:"command,omitempty"`
	Cwd      string   `json:"cwd,omitempty"`
	ExitCode *int     `json:"exit_code,omitzero"`
	Masked   int      `json:"masked,omitzero"` // how many secret values the answer hid
	Via      string   `json:"via,omitempty"`
	URL      string   `json:"url,omitempty"`
	Until    string   `json:"until,omitempty"`

	Model        string `json:"model,omitempty"`
	DurationMS   int64  `json:"duration_ms,omitzero"`
	InputTokens  *int   `json:"input_tokens,omitzero"`
	OutputTokens *int   `json:"output_tokens,omitzero"`

	Hash string `json:"hash"`
}

func eventOf(e ledger.Event) LogEvent {
	return LogEvent{
		Seq: e.Seq, Time: e.Time, Type: e.Type, Actor: e.Actor, Door: e.Door, WorkspaceID: e.WorkspaceID, RunID: e.RunID,
		ActionID: e.ActionID, Name: e.Name, Target: e.Target, Tool: e.Tool, Kind: e.Kind, Tier: e.Tier, Commands: e.Commands,
		Status: e.Status, Code: e.Code, Reason: e.Reason, Query: e.Query, Paths: e.Paths, Refused: e.Refused, Digest: e.Digest,
		Command: e.Command, Cwd: e.Cwd, ExitCode: e.ExitCode, Masked: e.Masked, Via: e.Via, URL: e.URL, Until: e.Until,
		Model: e.Model, DurationMS: e.DurationMS, InputTokens: e.InputTokens, OutputTokens: e.OutputTokens, Hash: e.Hash,
	}
}

// Events returns a page of the ledger, oldest first.
func (o *Operator) Events(query ledger.Query) ([]LogEvent, error) {
	events, err := o.host.Ledger.Events(query)
	return each(events, eventOf), err
}

// VerifyLog fails if the ledger's hash chain is broken.
func (o *Operator) VerifyLog() (ledger.Verification, error) { return o.host.Ledger.Verify() }

// Runs returns this workspace's latest 50 runs, newest first. To go further
// back, pass the last one's start as before.
func (o *Operator) Runs(before string) ([]ledger.Run, error) {
	return list(o, func(b *bridge.Bridge) ([]ledger.Run, error) {
		return o.host.Ledger.Runs(b.Info.ID, before, runsPerPage)
	})
}
