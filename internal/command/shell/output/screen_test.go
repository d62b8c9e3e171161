package output

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTranscript(t *testing.T) {
	for name, c := range map[string][2]string{
		"lines":             {"a\r\n\r\nb\r\n", "a\n\nb\n"},
		"prompt":            {"name? ", "name? "},
		"colour and title":  {"\x1b]0;标题\a\x1b[1;31mred\x1b[0m\x1b[?25l\r\n", "red\n"},
		"endless title":     {"a\x1b]0;t错误\r\nnext\r\n", "a0;t错误\nnext\n"},
		"endless strings":   {"\x1bPqa\r\n\x1b_b\r\n\x1b^c\r\n\x1bXd\r\n", "a\nb\nc\nd\n"},
		"link":              {"\x1b]8;;file:///a\x1b\\a\x1b]8;;\x1b\\\r\n", "a\n"},
		"progress bar":      {"10%\r55%\r100%\r\n", "100%\n"},
		"erased line":       {"working…\r\x1b[Kok\r\n", "ok\n"},
		"whole line erased": {"working\x1b[2K\x1b[1Gok", "ok"},
		"backspace":         {"cst\b\bat", "cat"},
		"wide characters":   {"你好\b\b们 é\u0301", "你们 é\u0301"},
		"half a wide one":   {"你好\ra", "a 好"},
		"tab":               {"a\tb", "a\tb"},
		"line editing":      {"abcd\x1b[3D\x1b[P\x1b[2@XY", "aXYcd"},
		"wrapped line":      {strings.Repeat("x", 45) + "\r\n", strings.Repeat("x", 45) + "\n"},
		"readline's wrap":   {strings.Repeat("x", 20) + " \ry", strings.Repeat("x", 20) + "y"},
		"full row, then CR": {strings.Repeat("x", 20) + "\rab", "ab" + strings.Repeat("x", 18)},
		"repainted lines":   {"a 1\r\nb 1\r\n\x1b[2Aa 2\r\nb 2\r\n", "a 2\nb 2\n"},
		"ConPTY":            {"\x1b[?25l\x1b[2J\x1b[m\x1b[Hhello\x1b[3;1HC:\\>\x1b[1Cdir\x1b[3X\x1b[3;5H ", "hello\nC:\\> dir"},
		"ConPTY's prompt":   {"name?\x1b[1C", "name?"},
	} {
		l := NewTerminal(20, 5, nil)
		for _, r := range c[0] { // an escape may be split between reads
			write(l.Stdout(), string(r))
		}
		if got, _, _ := l.Text(0); got != c[1] {
			t.Errorf("%s: got %q, want %q", name, got, c[1])
		}
	}
}

func TestAnUnfinishedLineIsContinuedOrGivenAgain(t *testing.T) {
	l := NewTerminal(80, 24, nil)
	next := 0
	for _, step := range [][2]string{{"name? ", "name? "}, {"", ""}, {"Li\r\n10%", "Li\n10%"}, {"\r90%", "\n90%"}, {"\r\n", "\n"}} {
		write(l.Stdout(), step[0])
		var got string
		if got, next, _ = l.Text(next); got != step[1] {
			t.Errorf("after %q: got %q, want %q", step[0], got, step[1])
		}
	}
}

func TestAskingForUnreadTextLeavesNoTrace(t *testing.T) {
	l := NewTerminal(80, 24, nil)
	for _, frame := range []string{"10%", "\r55%", "\r100%"} {
		if write(l.Stdout(), frame); !l.Unread(0) {
			t.Errorf("%q is not unread", frame)
		}
	}
	if text, next, _ := l.Text(0); text != "100%" || l.Unread(next) || !l.Unread(next-1) {
		t.Errorf("got %q, and Unread is %v after it", text, l.Unread(next))
	}
}

func TestTheEndOfOutputEndsAnEscape(t *testing.T) {
	l := NewTerminal(80, 24, nil)
	write(l.Stdout(), "\x1b]0;ERROR")
	l.Flush()
	if text, _, _ := l.Text(0); text != "0;ERROR" {
		t.Errorf("got %q", text)
	}
}

func TestAnswersWhereTheCursorIs(t *testing.T) {
	var answers string
	write(NewTerminal(80, 24, func(answer string) { answers += answer }).Stdout(), "a\r\nbc\x1b[6n")
	if answers != "\x1b[2;3R" {
		t.Errorf("got %q", answers)
	}
}

func TestAnEndlessLineIsBounded(t *testing.T) {
	l := NewTerminal(80, 24, nil)
	write(l.Stdout(), strings.Repeat("x", 20*maxLine)+"end")
	if text, _, truncated := l.Text(0); !truncated || !strings.HasSuffix(text, "end") || cap(l.screens[0].cells) > 2*maxLine {
		t.Errorf("truncated is %v, with %d cells", truncated, cap(l.screens[0].cells))
	}
}

func FuzzTranscriptIsCleanText(f *testing.F) {
	f.Add("a\x1b[5;99H你\b\x1b[1K\t\x1b[9P\x1b[@\r\x1b[2J\u0301\u009b1m")
	f.Add("abcdefgh\x1b[Px\x1b[K\x1b[1J\x1b[99999999999999999999C")
	f.Fuzz(func(t *testing.T, printed string) {
		l := NewTerminal(8, 3, func(string) {})
		if len(printed)%2 == 0 {
			l = New()
		}
		write(l.Stdout(), strings.ToValidUTF8(printed, "?"))
		text, _, _ := l.Text(0)
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && (r < ' ' || r >= 0x7f && r < 0xa0) }) {
			t.Errorf("got %q", text)
		}
	})
}
