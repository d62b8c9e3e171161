package mask

import (
	"bytes"
	"maps"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// A chineseEncoding is a way other than UTF-8 in which Chinese is saved. A form
// keeps only ASCII, so a name such as 密码 is seen only by decoding.
type chineseEncoding struct {
	encoding.Encoding
	form  form
	clues [][]byte // its bytes for the Chinese names and colon
}

var chineseEncodings = sync.OnceValue(func() []chineseEncoding {
	all := []chineseEncoding{{Encoding: simplifiedchinese.GB18030}, {Encoding: traditionalchinese.Big5}}
	for _, f := range allForms[utf16LE:] {
		all = append(all, chineseEncoding{Encoding: units[f].encoding, form: f})
	}
	for i, e := range all {
		for _, clue := range append(slices.Collect(maps.Keys(chineseNames)), "：") {
			if encoded, err := e.NewEncoder().Bytes([]byte(clue)); err == nil { // Big5 has no simplified characters
				all[i].clues = append(all[i].clues, encoded)
			}
		}
	}
	return all
})

// scanChinese is [scan] for data in a form, as each of the form's Chinese encodings reads it.
func scanChinese(data []byte, f form, kind syntax, ended func() error) (spans []Span, err error) {
	if f == narrow && utf8.Valid(data) {
		return nil, nil
	}
	for _, e := range chineseEncodings() {
		if e.form != f || !slices.ContainsFunc(e.clues, func(clue []byte) bool { return bytes.Contains(data, clue) }) {
			continue
		}
		text, _ := e.NewDecoder().Bytes(data) // what is invalid becomes U+FFFD
		found, err := scan(text, kind, ended)
		if err != nil {
			return nil, err
		}
		// Decoding again, up to a place in the text, tells how much of the data lies before it.
		decoder, inText, inData := e.NewDecoder(), 0, 0
		placeOf := func(offset int) int {
			written, read, _ := decoder.Transform(text[inText:offset], data[inData:], true) // it stops for lack of room
			inText, inData = inText+written, inData+read
			return inData
		}
		for _, s := range found {
			s.Start, s.End, s.form = placeOf(s.Start), placeOf(s.End), f
			spans = append(spans, s)
		}
	}
	return spans, nil
}
