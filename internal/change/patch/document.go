package patch

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

const bom = "\ufeff"

// A document is a text file's bytes beside their decoding.
type document struct {
	path    string
	raw     []byte
	charset charset.Charset
	text    string // as a read shows it, with U+FFFD for bad bytes, but with any byte order mark
	valid   bool
}

// A splice replaces text[start:end].
type splice struct {
	start, end int
	text       string
}

func decode(path string, raw []byte, named charset.Charset) document {
	d := document{path: path, raw: raw, charset: named.For(raw)}
	if d.charset.IsUTF8() {
		if d.text, d.valid = string(raw), utf8.Valid(raw); !d.valid {
			d.text = strings.ToValidUTF8(d.text, string(utf8.RuneError))
		}
		return d
	}
	text, err := d.charset.NewDecoder().Bytes(raw)
	d.text, d.valid = string(text), err == nil
	if strings.ContainsRune(d.text, utf8.RuneError) { // a bad byte, unless the file really says U+FFFD
		again, err := d.charset.NewEncoder().Bytes(text)
		d.valid = err == nil && bytes.Equal(again, raw)
	}
	return d
}

// bodyStart returns where the text begins after any byte order mark.
func (d document) bodyStart() int {
	if d.charset.BOM != "" {
		return len(bom)
	}
	return 0
}

func (d document) body() string { return d.text[d.bodyStart():] }

// apply returns the bytes after splices, which are in order and apart. Only
// what the splices change is encoded; every other byte is copied.
func (d document) apply(splices []splice) ([]byte, error) {
	out := make([]byte, 0, len(d.raw))
	var want strings.Builder
	offsets, copied, textCopied := d.offsets(), 0, 0
	for _, s := range splices {
		if s = d.narrow(s); s.start == s.end && s.text == "" {
			continue
		}
		start, end := offsets(s.start), offsets(s.end)
		encoded, err := d.encode(s.text)
		if err != nil {
			return nil, err
		}
		if !d.valid && d.charset.IsUTF8() && (maySplitCharacter(d.raw, start) || maySplitCharacter(d.raw, end)) {
			return nil, d.invalid("the edit may fall inside a character")
		}
		out = append(append(out, d.raw[copied:start]...), encoded...)
		if len(out) > MaxFileSize {
			return nil, tooLarge(d.path)
		}
		if !d.charset.IsUTF8() {
			want.WriteString(d.text[textCopied:s.start] + s.text)
		}
		copied, textCopied = end, s.end
	}
	out = append(out, d.raw[copied:]...)
	if d.charset.IsUTF8() || decode(d.path, out, d.charset).text == want.String()+d.text[textCopied:] {
		return out, nil
	}
	return d.reencode(want.String() + d.text[textCopied:])
}

// reencode encodes text whole, for an encoding with shift states such as
// ISO-2022-JP, in which pieces can't be joined. That keeps the other bytes only
// if the file is exactly as the encoder would write it.
func (d document) reencode(text string) ([]byte, error) {
	if again, err := d.encode(d.text); err == nil && bytes.Equal(again, d.raw) {
		if out, err := d.encode(text); err == nil && decode(d.path, out, d.charset).text == text {
			return out, nil
		}
	}
	return nil, fault.Newf(fault.Invalid, "%s can't take this edit in %s without other characters changing.", d.path, d.charset.Name).
		Hintf("Check that `encoding` names the file's real encoding.")
}

// narrow trims from s the characters at either end that it does not change.
func (d document) narrow(s splice) splice {
	if s.start == d.bodyStart() && s.start > 0 && !strings.HasPrefix(d.text[s.start:], bom) {
		s.text = strings.TrimPrefix(s.text, bom) // the file has its mark already
	}
	for s.start < s.end {
		_, size := utf8.DecodeRuneInString(d.text[s.start:s.end])
		if !strings.HasPrefix(s.text, d.text[s.start:s.start+size]) {
			break
		}
		s.start, s.text = s.start+size, s.text[size:]
	}
	for s.start < s.end {
		_, size := utf8.DecodeLastRuneInString(d.text[s.start:s.end])
		if !strings.HasSuffix(s.text, d.text[s.end-size:s.end]) {
			break
		}
		s.end, s.text = s.end-size, s.text[:len(s.text)-size]
	}
	return s
}

func (d document) encode(text string) ([]byte, error) {
	if !utf8.ValidString(text) {
		return nil, notUTF8("The new text for " + d.path)
	}
	if !d.valid && !isASCII(text) {
		return nil, d.invalid("only ASCII can be written into it")
	}
	encoded, err := d.charset.NewEncoder().Bytes([]byte(text))
	if err == nil {
		return encoded, nil
	}
	missing := text
	for _, r := range text {
		if _, err := d.charset.NewEncoder().String(string(r)); err != nil {
			missing = string(r)
			break
		}
	}
	return nil, fault.Newf(fault.Invalid, "%s is in the encoding %s, which can't hold %q.", d.path, d.charset.Name, clip(missing)).
		Hintf("Write that character as an escape, or leave it out.")
}

const encodingHint = "Pass its real encoding, such as gbk, gb18030, big5, shift_jis or windows-1252, in the `encoding` argument."

func (d document) invalid(consequence string) *fault.Error {
	return fault.Newf(fault.Invalid, "%s is not valid %s, so %s.", d.path, d.charset.Name, consequence).Hintf(encodingHint)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
