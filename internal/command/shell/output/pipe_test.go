package output_test

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"arenabridge/internal/command/shell/output"
)

func TestAPipeGivesTheSameTextInOneWriteAsInMany(t *testing.T) {
	plain := []string{"a plain line ~\n", "\n", "\tindented 汉字\n", "no end "}
	drawn := []string{"\x1b[31mred\x1b[0m\n", "10%\r20%\n", "dos\r\n", "\x1b[50Aup\x1b[50B\n", "del\x7f\n", "\u0085\n"}
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		var printed strings.Builder
		for range 600 {
			pieces := plain
			if random.IntN(120) == 0 {
				pieces = drawn
			}
			printed.WriteString(pieces[random.IntN(len(pieces))])
		}
		whole, byLine := output.New(), output.New()
		_, _ = io.WriteString(whole.Stdout(), printed.String())
		for line := range strings.Lines(printed.String()) {
			_, _ = io.WriteString(byLine.Stdout(), line)
		}
		got, _, _ := whole.Text(0)
		if want, _, _ := byLine.Text(0); got != want {
			t.Fatalf("seed %d: got %q, want %q", seed, got, want)
		}
	}
}
