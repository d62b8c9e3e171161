package lsp_test

import (
	"strings"
	"testing"

	"arenabridge/internal/platform/fault"
)

func TestAnAnswerOverTheLimitIsRefusedByName(t *testing.T) {
	// The server puts its long address in the place of each ROOT.
	r := scripted(t, files{"a.x": "name\n"}, map[string]any{"textDocument/references": `"` + strings.Repeat("ROOT", 400_000) + `"`})
	r.wantRefusal(about("references", "a.x", 1, "name"), fault.TooLarge, "16 MiB")
}

func TestAServerStartsAfreshOnceItsOpenFilesAreTooLarge(t *testing.T) {
	r := scripted(t, files{"a.x": "name\n"}, nil)
	r.answer(outline)
	r.write(files{"b.x": strings.Repeat(" ", 11<<20), "c.x": strings.Repeat(" ", 11<<20)})
	r.answer(outline)
	r.wantLives(2, 1)
}
