package output

import (
	"flag"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func write(w io.Writer, text string) { _, _ = io.WriteString(w, text) }

func TestOneCursorServesBothStreams(t *testing.T) {
	l := New()
	write(l.Stdout(), "one")
	write(l.Stderr(), "two\n")
	first, next, _ := l.Text(0)
	write(l.Stdout(), "three\n")
	second, next, _ := l.Text(next)
	third, _, _ := l.Text(next + 100)
	raw, _ := l.Raw(0)
	if first != "one\n[stderr]\ntwo\n" || second != "three\n" || third != "" || string(raw) != "onetwo\r\nthree\r\n" {
		t.Errorf("got %q, %q, %q and %q", first, second, third, raw)
	}
}

var notice = regexp.MustCompile(`\n\[… (up to )?(\d+) bytes omitted: .* …\]\n`)

// The log must agree with one that keeps everything, whatever the writes and
// wherever a reader stopped.
func TestTextAgreesWithAnUnboundedLog(t *testing.T) {
	property := func(t *rapid.T) {
		l := New()
		var whole [2]string
		type pause struct {
			cursor int
			seen   [2]int
		}
		pauses := []pause{{}}
		for i := range rapid.IntRange(1, 25).Draw(t, "writes") {
			which := rapid.IntRange(0, 1).Draw(t, "stream")
			text := strings.Repeat(fmt.Sprint(i, "字"), rapid.SampledFrom([]int{1, 100, 8000, 30000}).Draw(t, "size"))
			write([]io.Writer{l.Stdout(), l.Stderr()}[which], text)
			l.screens[which].flush()
			whole[which] += text
			pauses = append(pauses, pause{l.size(), [2]int{len(whole[0]), len(whole[1])}})
		}
		from := rapid.SampledFrom(pauses).Draw(t, "from")
		for which, s := range []*stream{&l.stdout, &l.stderr} {
			want := whole[which][from.seen[which]:]
			got, truncated := s.read(from.cursor).text(math.MaxInt)
			cut := notice.FindStringSubmatch(got)
			if len(want) <= Limit {
				if got != want || truncated {
					t.Fatalf("got %d bytes, want all %d", len(got), len(want))
				}
				continue
			}
			if cut == nil || !truncated {
				t.Fatal("the cut is not announced")
			}
			head, tail, _ := strings.Cut(got, cut[0])
			said, _ := strconv.Atoi(cut[2])
			omitted := len(want) - len(head) - len(tail)
			if !strings.HasPrefix(want, head) || !strings.HasSuffix(want, tail) || !utf8.ValidString(got) ||
				len(head)+len(tail) > Limit || len(head)+len(tail) < Limit-8 || said < omitted || said > omitted && cut[1] == "" {
				t.Fatalf("of %d bytes, got %d, %q and %d", len(want), len(head), cut[0], len(tail))
			}
		}
	}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}

func TestMemoryIsBounded(t *testing.T) {
	l := New()
	for range 500_000 {
		write(l.Stdout(), "some text\n")
		write(l.Stderr(), "some more\n")
	}
	if held := cap(l.raw.data) + cap(l.stdout.tail.data) + cap(l.stdout.head) + 24*cap(l.stdout.runs); held > 2<<20 {
		t.Errorf("it holds %d bytes", held)
	}
	if raw, next := l.Raw(0); next != 10_000_000 || !strings.Contains(string(raw[:50]), "bytes omitted") {
		t.Errorf("got %q and %d", raw[:50], next)
	}
}

func TestChanged(t *testing.T) {
	closed := func(c <-chan struct{}) bool {
		select {
		case <-c:
			return true
		default:
			return false
		}
	}
	l := New()
	before := l.Changed()
	write(l.Stdout(), "x")
	after := l.Changed()
	if !closed(before) || closed(after) {
		t.Error("a write must wake those who waited, and nobody later")
	}
	l.Close()
	if !closed(after) || !closed(l.Changed()) {
		t.Error("nobody may wait on a closed log")
	}
}
