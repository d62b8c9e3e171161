package patch_test

import (
	"context"
	"errors"
	"testing"

	"arenabridge/internal/change/patch"
)

func TestPlanningEndsWithItsRequest(t *testing.T) {
	p, err := replace("x", "y")()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Plan(ctx, tree{"f": "x\n"}.load, ""); !errors.Is(err, patch.ErrAbandoned) {
		t.Errorf("got %v, want %v", err, patch.ErrAbandoned)
	}
}
