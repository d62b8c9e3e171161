package operator

import (
	"arenabridge/internal/access"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/tools"
)

var errNobodyToTell = fault.Define(fault.NotFound, "operator.nobody_to_tell",
	"No agent has a grant, so there is nobody to tell.", "Pair an agent first. To give it work with the prompt, use the task box or --task.")

// A SayRequest is a message for the agents at work.
type SayRequest struct {
	Text  string `json:"text"`
	Grant string `json:"grant,omitempty"` // "" is every live grant
}

// Say puts a message into each agent's next answer, and ends any wait of theirs.
// An agent obeys it, so it is refused to the doors that may not approve.
func (o *Operator) Say(request SayRequest) ([]tools.Message, error) {
	b, err := o.bridgeToWiden()
	if err != nil {
		return nil, err
	}
	grants := b.Registry.Grants()
	if request.Grant != "" {
		grant, err := b.Registry.Grant(request.Grant)
		if err != nil {
			return nil, err
		}
		grants = []*access.Grant{grant}
	}
	if len(grants) == 0 {
		return nil, errNobodyToTell
	}
	return b.Gate.Say(grants, request.Text, o.by)
}

// Messages returns the latest messages since the folder was opened, oldest first, and when each was delivered.
func (o *Operator) Messages() ([]tools.Message, error) {
	return list(o, func(b *bridge.Bridge) ([]tools.Message, error) { return b.Gate.Messages(), nil })
}
