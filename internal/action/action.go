// Package action is the life of a side effect: proposed, decided, run once,
// and on the record at each step. Pairings, patches, commands, terminal input
// and federated calls all take this one path.
//
//	pending ──approve──▶ approved ──ask──▶ running ──▶ done ◀─▶ undone
//	   ▲                    │                 ├──▶ conflict, failed, unknown
//	   └──────revise────────┴─────────────────┘
//
// An action needs two keys, in either order: the operator's approval and its
// owner's asking. Until it runs it can be denied, and it expires; it can be
// cancelled at any time. The package knows an opaque owner and a function to
// run, and nothing of what they are.
package action

import (
	"context"
	"encoding/json/jsontext"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

// Limits on what an owner may keep waiting.
const (
	Lifetime   = 30 * time.Minute
	MaxPending = 50
)

// A Status is a place in an action's life.
type Status string

// The statuses.
const (
	Previewed Status = "previewed" // only ever shown: it can't be approved
	Pending   Status = "pending"   // waits for the operator
	Approved  Status = "approved"  // waits for its owner to ask
	Running   Status = "running"
	Done      Status = "done"
	Undone    Status = "undone"
	Denied    Status = "denied"
	Expired   Status = "expired"
	Conflict  Status = "conflict"
	Cancelled Status = "cancelled"
	Failed    Status = "failed"
	Unknown   Status = "unknown" // a crash left the outcome unsure
)

// Waiting reports whether an action still lacks one of its two keys.
func (s Status) Waiting() bool { return s == Pending || s == Approved }

// Finished reports whether an action has come to its end.
func (s Status) Finished() bool { return !s.Waiting() && s != Running }

// IsError reports whether an action ended without doing what was asked.
func (s Status) IsError() bool { return s.Finished() && s != Previewed && s != Done && s != Undone }

// An Owner is whoever an action belongs to. Its actions end with its context.
type Owner struct {
	ID      string
	Name    string
	Tier    string
	RunID   string // "" while it is still pairing
	Context context.Context
}

// An Intent is how far the owner wants an action to go.
type Intent int

// The intents.
const (
	Perform  Intent = iota // run it once approved
	Preview                // seek approval, but wait for [Engine.Ask]
	ShowOnly               // never seek approval
)

// A Proposal is what the operator is shown. An approval is bound to its digest.
type Proposal struct {
	Title  string
	Detail any // small; kept for good
	Body   any // large, such as diffs; kept until pruned
	// Covers, if set, is what the digest is made of, in place of Detail and Body. A
	// revision that leaves it alone leaves an approval standing.
	Covers []byte
	// Warnings make it wait for a person, even in unattended mode.
	Warnings []Warning
	// Audit is what the ledger says of it.
	Audit ledger.Details
	// StandIn, if set, is recorded in place of Title and Detail.
	StandIn *StandIn
	// Routine, if set, says whether unattended mode may approve it now. It must not block.
	Routine func() bool
}

// A Spec describes an action to [Engine.Submit].
type Spec struct {
	Kind   Kind
	Owner  Owner
	Intent Intent
	Proposal
	// ProposedBy is set when the operator proposes it, and not an agent.
	ProposedBy ledger.By
	// Fingerprint, if set, joins this to an unfinished action of the same owner that has the same one.
	Fingerprint string
	// AllowedBy, if set, is the standing rule that approves it without the operator.
	AllowedBy ledger.Actor
	// Check, if set, may refuse the terms of an approval.
	Check func(Decision) error
	// Run does the work. Its context ends if the action is cancelled.
	Run func(context.Context, Approval) Outcome
	// Release, if set, is called in its own goroutine when the action has finished.
	Release func(id string)
}

// A Decision is the operator's approval, and its terms.
type Decision struct {
	ledger.By
	Digest   string // of what was shown; "" accepts what would be shown now
	Tier     string // a pairing's tier, if lower than it asked for
	Remember bool   // allow the same command again for this grant
	Message  string // a commit's, in place of the proposed one
	// Note and Comments are for the owner to read.
	Note     string
	Comments []Comment
	// Part, if set, tells Run what of the proposal is approved. Its Kind knows its type.
	Part any
}

// An Approval is a Decision being consumed.
type Approval struct {
	ID string
	Decision
	// Halted may be called by a Run that can no longer act, and has only to put on record
	// what it did. Stopping its owner then doesn't wait long for the rest.
	Halted func()
}

// An Outcome is how a run ended. Status Pending says that nothing was done,
// because the action was revised after its approval.
type Outcome struct {
	Status   Status
	Text     string // for the agent
	Err      error
	ExitCode *int
	Changed  []string  // the files that it changed
	Result   any       // small; kept for good
	Output   []byte    // large; kept until pruned
	Warnings []Warning // about what the run did; they join the proposal's

	output blob // Output, ready to be stored
}

// Failure is the outcome of a run that err stopped before it had any effect.
func Failure(err error) Outcome {
	if fault.CodeOf(err) == fault.Conflict {
		return Outcome{Status: Conflict, Err: err}
	}
	return Outcome{Status: Failed, Err: err}
}

// A View is an action at one moment.
type View struct {
	ID         string       `json:"id"`
	Kind       Kind         `json:"kind"`
	Status     Status       `json:"status"`
	Title      string       `json:"title"`
	OwnerID    string       `json:"owner_id"`
	Agent      string       `json:"agent"` // the owner's name: its own claim
	Tier       string       `json:"tier"`
	RunID      string       `json:"run_id,omitempty"`
	Digest     string       `json:"digest"`
	Revision   int          `json:"revision"` // how often it was computed again
	Asked      bool         `json:"asked"`    // false for a preview that the agent hasn't asked to apply
	Created    string       `json:"created"`
	Expires    string       `json:"expires,omitempty"`
	DecidedBy  *ledger.By   `json:"decided_by,omitzero"`
	Decided    string       `json:"decided,omitempty"`
	Ended      string       `json:"ended,omitempty"`
	EndedBy    ledger.Actor `json:"ended_by,omitempty"`
	Reason     string       `json:"reason,omitempty"` // the operator's, for a denial
	Text       string       `json:"text,omitempty"`   // the outcome, as the agent is told it
	Error      *fault.Error `json:"error,omitzero"`
	ExitCode   *int         `json:"exit_code,omitzero"`
	BeforeUndo Status       `json:"before_undo,omitempty"` // the status that a redo gives back
	Warnings   []Warning    `json:"warnings,omitempty"`
	Note       string       `json:"note,omitempty"` // the operator's, with an approval
	Comments   []Comment    `json:"comments,omitempty"`

	// Whoever knows the Kind can decode these.
	Detail jsontext.Value `json:"-"`
	Result jsontext.Value `json:"-"`
}

// Finished reports whether the action has come to its end.
func (v View) Finished() bool { return v.Status.Finished() }
