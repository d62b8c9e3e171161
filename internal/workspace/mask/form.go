package mask

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// A form is a way in which bytes spell ASCII. Secrets are sought in the bytes
// of a file in every form, so the encoding that a reader asks for can't matter.
type form uint8

const (
	narrow form = iota // UTF-8, GBK and the like
	utf16LE
	utf16BE
)

// formsOf returns the forms that data may be in.
func formsOf(data []byte) []form {
	all := []form{narrow, utf16LE, utf16BE}
	if bytes.IndexByte(data, 0) < 0 {
		return all[:1]
	}
	return all
}

// width is how many bytes an ASCII character takes.
func (f form) width() int { return min(int(f)+1, 2) }

func (f form) order() binary.ByteOrder {
	if f == utf16BE {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// project returns data with one byte for each unit: its ASCII character, or else one that is not ASCII.
func (f form) project(data []byte) []byte {
	if f == narrow {
		return data
	}
	text, low := make([]byte, len(data)/2), int(f-utf16LE)
	for i := range text {
		if text[i] = data[2*i+low]; data[2*i+1-low] != 0 {
			text[i] = 0x80
		}
	}
	return text
}

func (f form) decode(data []byte) []byte {
	if f == narrow {
		return data
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = f.order().Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

func (f form) encode(ascii string) string {
	if f == narrow {
		return ascii
	}
	data := make([]byte, 2*len(ascii))
	for i := range len(ascii) {
		f.order().PutUint16(data[2*i:], uint16(ascii[i]))
	}
	return string(data)
}
