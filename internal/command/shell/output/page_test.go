package output

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"arenabridge/internal/workspace/mask"
)

func TestAPipeReadsAsAScreenWouldShowIt(t *testing.T) {
	long := strings.Repeat("长x", 9000)
	for name, c := range map[string][2]string{
		"plain":            {"a\tb  \n\n\u200dé\nend", "a\tb  \n\n\u200dé\nend"},
		"CRLF and colour":  {"\x1b[1;31mFAILED\x1b[0m one\r\ntwo\r\n", "FAILED one\ntwo\n"},
		"progress bar":     {"start\n\r 10% [#  ]\r 55% [## ]\r100% [###]\ndone\n", "start\n100% [###]\ndone\n"},
		"bar, then erased": {"working 99%\r\x1b[Kok\n", "ok\n"},
		"spinner":          {"wait |\b/\b-\bok\n", "wait ok\n"},
		"several bars":     {"a 1\nb 1\n\x1b[2Aa 2\nb 2\n\x1b[1A\x1b[2Kb 3\nend\n", "a 2\nb 3\nend\n"},
		"one of them":      {"a 1\nb 1\n\x1b[2A\ra 2\r\x1b[2Bend\n", "a 2\nb 1\nend\n"},
		"nested bars":      {"\router 0\n\rinner 0\x1b[A\n\rinner 1\x1b[A\router 1", "outer 1\ninner 1\n"},
		"erased frame":     {"kept\nx\ny\nz\x1b[2K\x1b[1A\x1b[2K\x1b[1A\x1b[2K\x1b[Gdone\n", "kept\ndone\n"},
		"erased below":     {"x\ny\n\x1b[2F\x1b[Jdone\n", "done\n"},
		"cleared screen":   {"first run\n\x1b[2J\x1b[Hsecond run\n", "first run\nsecond run\n"},
		"long line":        {long + "\n", long + "\n"},
		"long and bold":    {"\x1b[1mx\x1b[0m" + long + "\n", "x" + long + "\n"},
	} {
		for _, pieces := range [][]string{{c[0]}, strings.Split(c[0], "")} {
			l := New()
			for _, piece := range pieces {
				write(l.Stdout(), piece)
			}
			if got, _, _ := l.Text(0); got != c[1] {
				t.Errorf("%s, in %d pieces: got %.80q, want %.80q", name, len(pieces), got, c[1])
			}
		}
	}
}

var offsetIn = regexp.MustCompile(`\[… .*offset (\d+).* …\]\n`)

// readOn follows the offsets that a log's answers name, and returns all that was read, less the notices.
func readOn(t *testing.T, l *Log) string {
	t.Helper()
	text, _, _ := l.Text(0)
	var all strings.Builder
	for {
		at := offsetIn.FindStringSubmatchIndex(text)
		if at == nil {
			return all.String() + text
		}
		all.WriteString(text[:at[0]])
		offset, _ := strconv.Atoi(text[at[2]:at[3]])
		if text, _, _ = l.Page(offset); len(text) > Limit+200 {
			t.Fatalf("at %d: got %d bytes, want at most a page", offset, len(text))
		}
	}
}

func TestAllThatWasCutCanBeReadInTurn(t *testing.T) {
	const rows = 60_000
	l := New()
	for i := range rows {
		if write(l.Stdout(), fmt.Sprintf("行 %d\n", i)); i%1000 == 999 {
			write(l.Stderr(), fmt.Sprintf("warning %d\n", i))
		}
	}
	l.Flush()
	seen := map[string]bool{}
	for line := range strings.Lines(readOn(t, l)) {
		seen[line] = true
	}
	for i := range rows {
		if !seen[fmt.Sprintf("行 %d\n", i)] {
			t.Fatalf("row %d was never read whole", i)
		}
	}
	if !seen["warning 30999\n"] {
		t.Error("a line of stderr was never read")
	}
}

func TestOutputOverTheBudgetLosesItsMiddleAloud(t *testing.T) {
	l, random := New(), rand.New(rand.NewPCG(1, 2))
	for i := range 250_000 {
		write(l.Stdout(), fmt.Sprintf("row %d %x%x\n", i, random.Uint64(), random.Uint64()))
	}
	l.Flush()
	all := readOn(t, l)
	for text, want := range map[string]bool{"row 20000 ": true, "row 125000 ": false, "row 230000 ": true, "row 249999 ": true, "no longer kept": true} {
		if got := strings.Contains(all, text); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	if l.archive.cost > archiveBudget {
		t.Errorf("got %d bytes held, want at most %d", l.archive.cost, archiveBudget)
	}
}

func TestInAFullRoomALogLosesItsMiddleSooner(t *testing.T) {
	var room Room
	room.used.Store(SharedBudget)
	l, random := New(), rand.New(rand.NewPCG(1, 2))
	l.Share(&room)
	for i := range 80_000 {
		if i == 50_000 {
			if got := l.Held(); got > leastBudget {
				t.Errorf("got %d bytes held, want at most %d", got, leastBudget)
			}
			room.used.Add(-SharedBudget) // the others have ended
		}
		write(l.Stdout(), fmt.Sprintf("row %d %x%x\n", i, random.Uint64(), random.Uint64()))
	}
	l.Flush()
	all := readOn(t, l)
	for text, want := range map[string]bool{"row 2000 ": true, "row 25000 ": false, "row 55000 ": true, "row 79999 ": true, "no longer kept": true} {
		if got := strings.Contains(all, text); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	if l.Close(); room.used.Load() != 0 {
		t.Errorf("got %d bytes of the room still used, want 0", room.used.Load())
	}
}

const key = "hunter2-hunter2-hunter2"

func findKey(text []byte) (spans []mask.Span, _ int, _ error) {
	for _, at := range regexp.MustCompile(key).FindAllIndex(text, -1) {
		spans = append(spans, mask.Span{Start: at[0], End: at[1], Mask: "[secret:1]"})
	}
	return spans, 0, nil
}

func TestNoOffsetOrEncodingShowsPartOfASecret(t *testing.T) {
	l := New()
	l.Find = findKey
	write(l.Stdout(), strings.Repeat(key+" ", 12_000))
	l.Flush()
	for offset := 100_000; offset < 100_000+len(key); offset++ {
		if text, _, _ := l.Page(offset); strings.ContainsAny(strings.Fields(text)[0], "hu2") || strings.Contains(text, "hun") {
			t.Fatalf("at %d: got %.40q…%q, want masks only", offset, text, text[len(text)-100:])
		}
	}
	var u Undecoded
	var decoded strings.Builder
	write(&u, "钥"+key) // in GBK, the third byte and the h are one character
	if err := u.Decode(&decoded, simplifiedchinese.GBK, findKey, true); err != nil || strings.Contains(decoded.String(), "unter2") {
		t.Errorf("got %q, %v; want no part of the key", decoded.String(), err)
	}
}

func BenchmarkPipe(b *testing.B) {
	for name, line := range map[string]string{"plain": "ok  \texample.com/project/package\t0.012s\n", "coloured": "\x1b[32mok\x1b[0m  \texample.com/project/package\t0.012s\n"} {
		b.Run(name, func(b *testing.B) {
			l, chunk := New(), []byte(strings.Repeat(line, 800))
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				_, _ = l.Stdout().Write(chunk)
			}
		})
	}
}
