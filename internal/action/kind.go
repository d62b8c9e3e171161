package action

// A Kind says what sort of side effect an action is. To add one, give it a row
// in the table below and submit a [Spec] of that kind.
type Kind string

// The kinds.
const (
	KindPairing Kind = "pairing"
	KindPatch   Kind = "patch"
	KindCommand Kind = "command"
	KindInput   Kind = "input" // keys typed into a terminal
	KindCall    Kind = "call"  // of another MCP server's tool
	KindCommit  Kind = "commit"
)

// Traits are the facts about a kind that the engine enforces and the operator's screens go by.
type Traits struct {
	// What an approval may say besides yes.
	TakesTier    bool `json:"takes_tier"`    // a lower tier than was asked for
	Rememberable bool `json:"rememberable"`  // allow the same again without asking
	TakesMessage bool `json:"takes_message"` // another message than was proposed

	InBatches  bool `json:"in_batches"` // several can be approved at once
	Unattended bool `json:"unattended"` // unattended mode approves the routine ones
	Undoable   bool `json:"undoable"`
	// Lasting says that it may run for long, so an approval returns at its start and not at its end.
	Lasting bool `json:"lasting"`
}

var traits = map[Kind]Traits{
	KindPairing: {TakesTier: true},
	KindPatch:   {InBatches: true, Unattended: true, Undoable: true},
	KindCommand: {Undoable: true, Rememberable: true, Lasting: true},
	KindCommit:  {TakesMessage: true},
	KindInput:   {Undoable: true},
	KindCall:    {Rememberable: true, Lasting: true},
}

// Traits returns the kind's row of the table.
func (k Kind) Traits() Traits { return traits[k] }
