// Package charset decides how a file's bytes become text, in one place, so
// that reading, searching and editing all see the same thing.
//
// Nothing is guessed: a byte order mark decides, else the encoding that the
// caller names, else UTF-8.
package charset

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"arenabridge/internal/platform/fault"
)

// SniffLen is how much of a file's start [Charset.For] and [Charset.Binary] need.
const SniffLen = 8000

// A Charset is an encoding, and the byte order mark that announced it. The
// Encoding neither reads nor writes the mark.
type Charset struct {
	encoding.Encoding
	Name string // the WHATWG name, such as "gbk"
	BOM  string
}

// UTF8 is the default.
var UTF8 = Charset{Encoding: unicode.UTF8, Name: "utf-8"}

var marked = []Charset{
	{unicode.UTF8, "utf-8", "\xef\xbb\xbf"},
	{utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "utf-32le", "\xff\xfe\x00\x00"}, // before UTF-16, whose mark begins it
	{utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), "utf-32be", "\x00\x00\xfe\xff"},
	{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "utf-16le", "\xff\xfe"},
	{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "utf-16be", "\xfe\xff"},
}

var errUnknown = fault.Define(fault.Invalid, "charset.unknown",
	"There is no encoding named {name}.",
	"Name one such as gbk, gb18030, big5, shift_jis, euc-kr, windows-1252 or utf-16le.")

// Named returns the charset with a WHATWG label, or UTF-8 for "".
func Named(label string) (Charset, error) {
	if label == "" {
		return UTF8, nil
	}
	found, err := htmlindex.Get(label)
	if err != nil || found == encoding.Replacement {
		return Charset{}, errUnknown.With("name", label)
	}
	name, err := htmlindex.Name(found)
	return Charset{Encoding: found, Name: name}, err
}

// For returns the charset of a file that begins with head: the one that its
// byte order mark names, or else c.
func (c Charset) For(head []byte) Charset {
	for _, candidate := range marked {
		if bytes.HasPrefix(head, []byte(candidate.BOM)) {
			return candidate
		}
	}
	return c
}

// IsUTF8 reports whether text in c needs no decoding.
func (c Charset) IsUTF8() bool { return c.Name == UTF8.Name }

// Binary reports whether a file in c that begins with head is not text. As in
// git, a NUL near the start decides, except in UTF-16 and UTF-32, where NULs are ordinary.
func (c Charset) Binary(head []byte) bool {
	if strings.HasPrefix(c.Name, "utf-16") || strings.HasPrefix(c.Name, "utf-32") {
		return false
	}
	return bytes.IndexByte(head[:min(len(head), SniffLen)], 0) >= 0
}
