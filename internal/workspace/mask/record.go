package mask

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"
	"strings"
)

// withheld is recorded in place of a text that could not be checked.
const withheld = "[withheld: the check for secrets failed]"

// Record masks a text that is to be kept in our own records.
func (m *Masker) Record(text string) string {
	masked, err := m.Text(text)
	if err != nil {
		return withheld
	}
	return masked
}

// identifiers are the members by which records find each other and their files.
var identifiers = strings.Fields("id kind status owner_id run_id terminal_id digest tool_digest path old_path before_sha256 after_sha256 created expires decided ended")

// RecordJSON masks the strings in a JSON value that is to be kept. They are
// scanned as the lines of one text, since a private key may be a list of lines.
// Identifiers stay as they are, and so does an object whose path is exempt.
func (m *Masker) RecordJSON(data []byte) ([]byte, error) {
	text := make([]byte, 0, len(data))
	type extent struct{ start, end, textStart, textEnd int32 } // of a string, in data and in text
	var extents []extent
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	exemptDepth := 0 // of the object, if any, that tells of an exempt file
	for name := ""; ; {
		kind, count := decoder.StackIndex(decoder.StackDepth())
		if decoder.StackDepth() < exemptDepth {
			exemptDepth = 0
		}
		if decoder.PeekKind() != '"' {
			if _, err := decoder.ReadToken(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			continue
		}
		quoted, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		if kind == '{' && count%2 == 0 {
			name = strings.Trim(string(quoted), `"`)
		} else if kind == '{' && name == "path" && m.exemptQuoted(quoted) {
			exemptDepth = cmp.Or(exemptDepth, decoder.StackDepth())
		} else if exemptDepth == 0 && (kind != '{' || !slices.Contains(identifiers, name)) {
			end, start := int(decoder.InputOffset()), len(text)
			text, _ = jsontext.AppendUnquote(text, quoted) // an invalid byte becomes U+FFFD
			extents = append(extents, extent{int32(end - len(quoted)), int32(end), int32(start), int32(len(text))})
			text = append(text, '\n')
		}
	}
	spans, err := m.Find(text)
	if err != nil || len(spans) == 0 {
		return data, err
	}
	masked, copied := make([]byte, 0, len(data)), int32(0)
	for _, e := range extents {
		masked, copied = append(masked, data[copied:e.start]...), e.end
		masked, _ = jsontext.AppendQuote(masked, Append(nil, text, spans, int(e.textStart), int(e.textEnd))) // it is valid by now
	}
	return append(masked, data[copied:]...), nil
}

func (m *Masker) exemptQuoted(quoted []byte) bool {
	path, err := jsontext.AppendUnquote(nil, quoted)
	return err == nil && m.ws != nil && m.ws.Exempt(string(path))
}
