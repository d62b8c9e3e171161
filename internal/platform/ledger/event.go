package ledger

import "arenabridge/internal/platform/charset"

// A Type says what an event records.
type Type string

// The event types.
const (
	WorkspaceOpened Type = "workspace.opened"
	WorkspaceClosed Type = "workspace.closed"
	Stopped         Type = "bridge.stopped"
	Resumed         Type = "bridge.resumed"
	SettingsChanged Type = "settings.changed"
	StorageFreed    Type = "storage.freed" // Name is the kind of data
	TokenRotated    Type = "token.rotated"

	Connected      Type = "connection.opened"
	AddressChanged Type = "connection.address"
	Disconnected   Type = "connection.closed"
	CodeIssued     Type = "code.issued"
	CodeRevoked    Type = "code.revoked"
	PairingRefused Type = "pairing.refused"
	GrantIssued    Type = "grant.issued"
	GrantContinued Type = "grant.continued"
	GrantEnded     Type = "grant.ended"

	ToolCalled    Type = "tool.called"    // a call that started no action: a read, or a refusal
	Shown         Type = "content.shown"  // an action's answer, such as a diff, held content of its Paths
	SecretsHidden Type = "secrets.hidden" // in an action's answer

	ActionProposed Type = "action.proposed"
	ActionRevised  Type = "action.revised"
	ActionApproved Type = "action.approved"
	ActionAmended  Type = "action.amended" // the operator took part of it, or wrote in the files that Paths names
	ActionStarted  Type = "action.started"
	ActionFinished Type = "action.finished" // Status says how: done, denied, expired...
	UndoStarted    Type = "undo.started"
	UndoFinished   Type = "undo.finished" // Paths are the files taken back: not all, if Status isn't undone
	RedoStarted    Type = "redo.started"
	RedoFinished   Type = "redo.finished"
	GivenBack      Type = "file.given_back"

	MessageSent      Type = "message.sent"
	MessageDelivered Type = "message.delivered"

	SandboxBrowsed Type = "sandbox.browsed" // the operator opened the sandboxed server on the port Target

	UnattendedOn  Type = "unattended.on"
	UnattendedOff Type = "unattended.off"
)

// An Actor is who, or what rule, caused an event.
type Actor string

// The actors. A rule that approves for the operator is never recorded as the operator.
const (
	Operator       Actor = "operator"
	Agent          Actor = "agent"
	Bridge         Actor = "bridge"
	AutoUnattended Actor = "auto_unattended"
	AutoSandbox    Actor = "auto_sandbox"
	AutoOpen       Actor = "auto_open"
	AutoRemembered Actor = "auto_remembered"
)

// A Door is the way by which the operator reached the bridge.
type Door string

// The doors.
const (
	DoorWindow  Door = "window"
	DoorConsole Door = "console"
	DoorCLI     Door = "command_line"
)

// By names who acted, and for the operator, through which door.
type By struct {
	Actor Actor `json:"actor"`
	Door  Door  `json:"door,omitempty"`
}

// Who acts, when it isn't the operator.
var (
	ByAgent  = By{Actor: Agent}
	ByBridge = By{Actor: Bridge}
)

// An Event is one row of event_log. The ledger fills Seq, Time and Hash.
type Event struct {
	Seq  int64  `json:"seq"`
	Time string `json:"time"`
	Type Type   `json:"type"`
	By
	WorkspaceID string `json:"workspace_id,omitempty"`
	RunID       string `json:"run_id,omitempty"`
	ActionID    string `json:"action_id,omitempty"`
	Details
	Hash string `json:"hash"`
}

// Details is the allowlist of what an event may say. It has no field for a
// file's content, a command's output, a prompt or a credential: add none.
type Details struct {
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
}

const (
	maxText    = 1 << 10
	maxCommand = 16 << 10
)

// unmaskedRoom is how much past a field's limit is masked before it is cut, so that the cut splits no secret.
const unmaskedRoom = 16 << 10

// fit masks and bounds the fields that an agent can choose.
func (d Details) fit(mask Mask) Details {
	return d.withTexts(func(text string, limit int) string {
		return charset.Clip(mask.Record(charset.Clip(text, limit+unmaskedRoom, "")), limit, "…")
	})
}

// withTexts returns d with each field that an agent can choose changed.
func (d Details) withTexts(change func(text string, limit int) string) Details {
	for _, text := range []*string{&d.Name, &d.Tool, &d.Reason, &d.Query, &d.Cwd} {
		*text = change(*text, maxText)
	}
	d.Command = change(d.Command, maxCommand)
	var refused []string
	for _, path := range d.Refused {
		refused = append(refused, change(path, maxText))
	}
	d.Refused = refused
	return d
}
