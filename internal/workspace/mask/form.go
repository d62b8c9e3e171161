package mask

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// A form is a way in which bytes spell ASCII. Secrets are sought in the bytes
// of a file in every form, so the encoding that a reader asks for can't matter.
type form uint8

const (
	narrow form = iota // UTF-8, GBK and the like
	utf16LE
	utf16BE
	utf32LE
	utf32BE
)

var allForms = []form{narrow, utf16LE, utf16BE, utf32LE, utf32BE}

// units gives each form's bytes for an ASCII character: how many, and which one is not 0.
var units = [...]struct {
	width, low int
	encoding   encoding.Encoding
}{
	narrow:  {1, 0, encoding.Nop},
	utf16LE: {2, 0, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	utf16BE: {2, 1, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	utf32LE: {4, 0, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	utf32BE: {4, 3, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
}

// formsOf returns the forms that data may be in.
func formsOf(data []byte) []form {
	switch {
	case bytes.IndexByte(data, 0) < 0:
		return allForms[:utf16LE]
	case !bytes.Contains(data, []byte{0, 0, 0}):
		return allForms[:utf32LE]
	}
	return allForms
}

// width is how many bytes an ASCII character takes.
func (f form) width() int { return units[f].width }

// project returns data with one byte for each unit: its ASCII character, or else one that is not ASCII.
func (f form) project(data []byte) []byte {
	if f == narrow {
		return data
	}
	width, low := f.width(), units[f].low
	text := make([]byte, len(data)/width)
	for i := range text {
		unit := data[i*width:][:width]
		text[i] = unit[low]
		for j, b := range unit {
			if b != 0 && j != low {
				text[i] = 0x80
			}
		}
	}
	return text
}

func (f form) decode(data []byte) []byte {
	if f == narrow {
		return data
	}
	text, _ := units[f].encoding.NewDecoder().Bytes(data) // what is invalid becomes U+FFFD
	return text
}

func (f form) encode(ascii string) string {
	if f == narrow {
		return ascii
	}
	data := make([]byte, len(ascii)*f.width())
	for i := range len(ascii) {
		data[i*f.width()+units[f].low] = ascii[i]
	}
	return string(data)
}
