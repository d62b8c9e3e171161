package fault_test

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"arenabridge/internal/platform/fault"
)

var errMove = fault.Define(fault.Conflict, "test.move", "Can't move {from} to {to}.", "Remove {to}.")

func TestArgumentsStayText(t *testing.T) {
	err := errMove.With("from", "{to}").With("to", "b")
	if got, want := err.Error(), "Can't move {to} to b. Remove b."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if errMove.Args != nil {
		t.Errorf("With changed the definition: %v", errMove.Args)
	}
}

func TestAnErrorMatchesItsDefinitionAndItsCause(t *testing.T) {
	err := fmt.Errorf("saving: %w", errMove.Because(fs.ErrExist))
	if !errors.Is(err, errMove) || !errors.Is(err, fs.ErrExist) || fault.CodeOf(err) != fault.Conflict {
		t.Errorf("%v lost its definition, cause or code", err)
	}
	if errors.Is(fault.Newf(fault.Busy, "a"), fault.Newf(fault.Busy, "b")) {
		t.Error("two errors without keys matched")
	}
}

func TestAnUnknownErrorIsInternal(t *testing.T) {
	if got := fault.From(fs.ErrClosed); got.Code != fault.Internal || got.Hint == "" {
		t.Errorf("got %+v", got)
	}
}
