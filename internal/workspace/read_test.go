package workspace_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

type (
	request = workspace.ReadRequest
	page    = workspace.Page
)

func TestRead(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		request request
		want    page
	}{
		"whole":            {"a\r\nb", request{}, page{Text: "a\r\nb", FirstLine: 1, LastLine: 2}},
		"empty":            {"", request{}, page{}},
		"only a mark":      {"\xef\xbb\xbf", request{}, page{}},
		"range":            {"a\nb\nc\nd\n", request{StartLine: 2, EndLine: 3}, page{Text: "b\nc\n", FirstLine: 2, LastLine: 3}},
		"end past the end": {"a\nb\n", request{StartLine: 2, EndLine: 9}, page{Text: "b\n", FirstLine: 2, LastLine: 2}},
		"exact budget":     {"abc\nd\n", request{Budget: 6}, page{Text: "abc\nd\n", FirstLine: 1, LastLine: 2}},
		"cut after a line": {"abc\ndef\n", request{Budget: 6}, page{Text: "abc\n", FirstLine: 1, LastLine: 1, Truncated: true, NextLine: 2}},
		"numbered":         {"a\nb\nc\nd\n", request{StartLine: 2, Budget: 11, Numbered: true}, page{Text: "2\tb\n3\tc\n", FirstLine: 2, LastLine: 3, Truncated: true, NextLine: 4}},
		"numbered, cut":    {"abcdefgh", request{Budget: 1, Numbered: true}, page{Text: "1\tabcd", FirstLine: 1, LastLine: 1, Truncated: true, NextLine: 1, NextOffset: 4}},
		"cut in a line":    {"x天地人\n", request{Budget: 6}, page{Text: "x天", FirstLine: 1, LastLine: 1, Truncated: true, NextLine: 1, NextOffset: 4}},
		"offset in a rune": {"天地\n", request{Offset: 1}, page{Text: "地\n", FirstLine: 1, LastLine: 1}},
		"mark beats name":  {"\xef\xbb\xbf天", request{Encoding: "gbk"}, page{Text: "天", FirstLine: 1, LastLine: 1}},
		"utf-16":           {"\xff\xfea\x00\n\x00\x29\x59", request{StartLine: 2}, page{Text: "天", FirstLine: 2, LastLine: 2, Encoding: "utf-16le"}},
		"gbk named":        {"\xcc\xec\n", request{Encoding: "GB2312"}, page{Text: "天\n", FirstLine: 1, LastLine: 1, Encoding: "gbk"}},
		"gbk unnamed":      {"x\xcc\xec\n", request{}, page{Text: "x\uFFFD\n", FirstLine: 1, LastLine: 1, Invalid: true}},
		"not gbk":          {"x\xff", request{Encoding: "gbk"}, page{Text: "x\uFFFD", FirstLine: 1, LastLine: 1, Encoding: "gbk", Invalid: true}},
		"binary":           {"PK\x00\x01", request{}, page{Binary: true}},
	} {
		t.Run(name, func(t *testing.T) {
			c.request.Path, c.want.Path, c.want.Size = "f", "f", int64(len(c.content))
			c.want.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(c.content)))
			if c.want.Encoding == "" {
				c.want.Encoding = "utf-8"
			}
			got, err := open(t, files{"f": c.content}).Read(t.Context(), c.request)
			if must(t, err); got != c.want {
				t.Error(cmp.Diff(c.want, got))
			}
		})
	}
}

func TestReadRefusals(t *testing.T) {
	w := open(t, files{"f": "one\ntwo\n", "unended": "one\ntwo", "d/": ""})
	for words, bad := range map[string]request{
		"no line 3: it ends at line 2": {Path: "f", StartLine: 3},
		"no line 7: it ends at line 2": {Path: "unended", StartLine: 7},
		"before start_line":            {Path: "f", StartLine: 2, EndLine: 1},
		"negative":                     {Path: "f", StartLine: -1},
		"only 3 bytes":                 {Path: "f", Offset: 5},
		"no encoding named":            {Path: "f", Encoding: "klingon"},
		"is a folder":                  {Path: "d"},
		"is a file, not a folder":      {Path: "f/g"},
	} {
		_, err := w.Read(t.Context(), bad)
		refused(t, err, fault.Invalid, words)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := w.Read(ctx, request{Path: "f"}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled read gave %v", err)
	}
}

func TestPagesAddUpToTheFile(t *testing.T) {
	w, dice := open(t, nil), rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word ", "\n", "\r\n", "天", "é", "😀", strings.Repeat("长", 40)}
	for range 200 {
		var text strings.Builder
		for range dice.IntN(40) {
			text.WriteString(pieces[dice.IntN(len(pieces))])
		}
		label := []string{"utf-8", "gb18030", "utf-16be"}[dice.IntN(3)]
		encoding, err := charset.Named(label)
		must(t, err)
		raw, err := encoding.NewEncoder().String(text.String())
		must(t, err)
		write(t, w.Root(), files{"f": raw})

		next, joined := request{Path: "f", Encoding: label, Budget: 4 + dice.IntN(60)}, ""
		for more := true; more; {
			got, err := w.Read(t.Context(), next)
			if must(t, err); len(got.Text) > next.Budget || !utf8.ValidString(got.Text) || got.Invalid {
				t.Fatalf("%+v of %q gave %+v", next, text.String(), got)
			}
			joined += got.Text
			next.StartLine, next.Offset, more = got.NextLine, got.NextOffset, got.Truncated
		}
		if joined != text.String() {
			t.Fatalf("the pages of %q in %s add up to %q", text.String(), label, joined)
		}
	}
}

func TestHugeFileIsReadInBoundedMemoryButNotLoaded(t *testing.T) {
	w := open(t, nil)
	huge := append(bytes.Repeat([]byte("x"), workspace.MaxEditSize), "tail\nlast\n"...)
	must(t, os.WriteFile(filepath.Join(w.Root(), "huge"), huge, 0o600))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	inLine, err := w.Read(t.Context(), request{Path: "huge", Offset: workspace.MaxEditSize})
	must(t, err)
	pastLine, err := w.Read(t.Context(), request{Path: "huge", StartLine: 2})
	must(t, err)
	_, err = w.Load("huge")
	runtime.ReadMemStats(&after)

	refused(t, err, fault.TooLarge, "16 MiB")
	if inLine.Text != "tail\nlast\n" || pastLine.Text != "last\n" || pastLine.SHA256 != "" {
		t.Errorf("got %+v and %+v", inLine, pastLine)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func BenchmarkRead(b *testing.B) {
	w := open(b, files{"src/net/http/client.go": strings.Repeat("\treturn nil, errors.New(\"some text\")\n", 550)})
	for b.Loop() {
		_, err := w.Read(b.Context(), request{Path: "src/net/http/client.go"})
		must(b, err)
	}
}
