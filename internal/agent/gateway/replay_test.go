package gateway

import (
	"errors"
	"testing"
)

func TestAnswersUnderWayPushOutKeptOnesAndThenAreRefused(t *testing.T) {
	var r replays
	part := make([]byte, maxKeptBytes/2)
	record := func(key string, want error) *recording {
		t.Helper()
		rec, err := r.join(key, "", &recording{grew: make(chan struct{})})
		if err == nil {
			err = r.extend(rec, part)
		}
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", key, err, want)
		}
		return rec
	}
	kept := record("kept", nil)
	r.end(kept, nil)
	r.part(kept)
	record("first", nil)
	record("second", nil)
	record("third", errNoRoom)
}
