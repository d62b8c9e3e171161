// Package jsonform holds the options for encoding/json/v2 that most of the program
// needs: its JSON carries file names and other programs' words, and is hashed and searched.
package jsonform

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"time"
)

// Tolerant reads what was stored, or what another program wrote. Bytes that are not UTF-8
// become U+FFFD, the last of two members with one name counts, and a duration is nanoseconds.
var Tolerant = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
	json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, d *time.Duration) error {
		return json.UnmarshalDecode(decoder, (*int64)(d))
	})),
)

// AnyCase is [Tolerant], and matches names whatever their case, as fields without tags need.
var AnyCase = json.JoinOptions(Tolerant, json.MatchCaseInsensitiveNames(true))

// Stable writes equal values as equal bytes, whatever text they hold. These bytes must not
// change: stored digests are made of them, and the ledger is searched as text.
var Stable = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
	jsontext.PreserveRawStrings(true),
	jsontext.EscapeForHTML(true),
	jsontext.EscapeForJS(true),
	json.Deterministic(true),
	json.FormatNilSliceAsNull(true),
	json.FormatNilMapAsNull(true),
	json.WithMarshalers(json.MarshalToFunc(func(encoder *jsontext.Encoder, d time.Duration) error {
		return encoder.WriteToken(jsontext.Int(int64(d)))
	})),
)

// WriteLine writes value in its [Stable] form and ends the line, in one write.
func WriteLine(w io.Writer, value any) error {
	line, err := json.Marshal(value, Stable)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}
