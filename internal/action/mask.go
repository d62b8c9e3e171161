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
type unrecorded struct{ bodies, standIns sync.Map }

// encode returns an action as it is recorded, with its secrets masked.
func (s store) encode(view View, attached blobs) (encoded []byte, masked blobs, err error) {
	if found, ok := s.whole.standIns.Load(view.ID); ok {
		standIn := found.(*StandIn)
		if view.Detail, err = json.Marshal(standIn.Detail, jsonform.Stable); err != nil {
			return nil, nil, err
		}
		view.Title = standIn.Title
	}
	mask := s.ledger.Mask()
	if encoded, err = json.Marshal(record{view, view.Detail, view.Result}, jsonform.Stable); err != nil {
		return nil, nil, err
	}
	if encoded, err = mask.RecordJSON(encoded); err != nil {
		return nil, nil, err
	}
	masked = blobs{}
	for key, data := range attached {
		if key != bodyKey(view.ID) && !jsontext.Value(data).IsValid(jsonform.Tolerant) {
			masked[key] = []byte(mask.Record(string(data)))
		} else if masked[key], err = mask.RecordJSON(data); err != nil {
			return nil, nil, err
		}
	}
	return encoded, masked, nil
}

// remember keeps what the record of a saved action lacks, until the action has finished.
func (u *unrecorded) remember(view View, whole, masked blobs) {
	body, revised := whole[bodyKey(view.ID)]
	switch {
	case view.Finished():
		u.standIns.Delete(view.ID)
		u.bodies.Delete(view.ID)
	case !bytes.Equal(body, masked[bodyKey(view.ID)]):
		u.bodies.Store(view.ID, body)
	case revised:
		u.bodies.Delete(view.ID)
	}
}
