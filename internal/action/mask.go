package action

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"sync"

	"arenabridge/internal/platform/jsonform"
)

// The ledger keeps no secrets, but whoever decides on an action must see all of
// it. So while an action is unfinished, its whole text is in memory: the view
// in the engine, and the body here.

// A StandIn is recorded in place of a proposal's title and detail, when they
// hold a secret that no mask could recognise.
type StandIn struct {
	Title  string
	Detail any
}

// unrecorded holds, by action id, what differs between an unfinished action and its record.
type unrecorded struct{ bodies, standIns, details sync.Map }

// largeDetail is the size past which a detail is masked once, and not again at each step.
const largeDetail = 16 << 10

// A blob is a body or an output. Masking one can take seconds, so that is done before the engine's lock is taken.
type blob struct{ whole, masked []byte }

func (s store) blobOf(data []byte) (b blob, err error) {
	if b.whole = data; len(data) == 0 {
		return b, nil
	}
	if mask := s.ledger.Mask(); jsontext.Value(data).IsValid(jsonform.Tolerant) {
		b.masked, err = mask.RecordJSON(data)
	} else {
		b.masked = []byte(mask.Record(string(data)))
	}
	return b, err
}

// encode returns an action as it is recorded, with its secrets masked.
func (s store) encode(view View) (encoded []byte, err error) {
	var maskedDetail any
	if found, ok := s.whole.standIns.Load(view.ID); ok {
		standIn := found.(*StandIn)
		if view.Detail, err = json.Marshal(standIn.Detail, jsonform.Stable); err != nil {
			return nil, err
		}
		view.Title = standIn.Title
	} else if maskedDetail, ok = s.whole.details.Load(view.ID); ok {
		view.Detail = nil
	}
	if encoded, err = json.Marshal(record{view, view.Detail, view.Result}, jsonform.Stable); err != nil {
		return nil, err
	}
	if encoded, err = s.ledger.Mask().RecordJSON(encoded); err != nil || maskedDetail == nil {
		return encoded, err
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(encoded, &members, jsonform.Tolerant); err != nil {
		return nil, err
	}
	members["detail"] = maskedDetail.([]byte)
	return json.Marshal(members, jsonform.Stable)
}

// expect notes how a proposal is to be recorded at each of its action's steps.
func (u *unrecorded) expect(id string, proposal encodedProposal) {
	if proposal.StandIn != nil {
		u.standIns.Store(id, proposal.StandIn)
	}
	if u.details.Delete(id); proposal.detail.masked != nil {
		u.details.Store(id, proposal.detail.masked)
	}
}

// remember keeps what the record of a saved action lacks, until the action has finished.
func (u *unrecorded) remember(view View, attached blobs) {
	body, revised := attached[bodyKey(view.ID)]
	switch {
	case view.Finished():
		u.standIns.Delete(view.ID)
		u.details.Delete(view.ID)
		u.bodies.Delete(view.ID)
	case !bytes.Equal(body.whole, body.masked):
		u.bodies.Store(view.ID, body.whole)
	case revised:
		u.bodies.Delete(view.ID)
	}
}
