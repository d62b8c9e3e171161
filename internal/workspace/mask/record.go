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
	var text []byte
	var places, inText []Span // of each string, in data and in text
	decoder := jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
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
			places, inText = append(places, Span{Start: end - len(quoted), End: end}), append(inText, Span{Start: start, End: len(text)})
			text = append(text, '\n')
		}
	}
	spans, err := m.Find(text)
	if err != nil || len(spans) == 0 {
		return data, err
	}
	for i, line := range inText {
		quoted, _ := jsontext.AppendQuote(nil, Append(nil, text, spans, line.Start, line.End)) // it is valid by now
		places[i].Mask = string(quoted)
	}
	return Append(nil, data, places, 0, len(data)), nil
}

func (m *Masker) exemptQuoted(quoted []byte) bool {
	path, err := jsontext.AppendUnquote(nil, quoted)
	return err == nil && m.ws != nil && m.ws.Exempt(string(path))
}
