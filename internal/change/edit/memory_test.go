package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
)

func TestWaitingPatchesStayWithinTheirMemoryWhenAFileGrows(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": numbered(60)})
	var ids []string
	for n := range 5 {
		ids = append(ids, replace(h.Local(), "a.txt", fmt.Sprintf("line %d.", 10*n+1), "x").ID)
	}
	b, err := h.Bridge()
	hosttest.Check(t, err)
	h.Write("a.txt", numbered(60)+strings.Repeat(strings.Repeat(". ", 511)+".\n", 12<<10))
	b.Edits.Refresh(t.Context(), ids...)

	fates := map[string]int{}
	for _, id := range ids {
		if shown := h.Show(id); shown.Error != nil {
			fates[shown.Error.Key]++
		} else {
			fates[string(shown.Status)]++
		}
	}
	// Each holds the file twice, so three fit in 80 MiB.
	if got, want := fmt.Sprint(fates), "map[edit.outgrown:2 pending:3]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
