package change

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/platform/charset"
)

// A text is a file's bytes beside their decoding.
type text struct {
	raw     []byte
	charset charset.Charset
	body    string // without the byte order mark; bad UTF-8 is spelled out
	escaped bool   // it has some
}

func decode(raw []byte, named charset.Charset) text {
	t := text{raw: raw, charset: named.For(raw)}
	switch rest := raw[len(t.charset.BOM):]; {
	case !t.charset.IsUTF8():
		decoded, _ := t.charset.NewDecoder().Bytes(rest) // a bad byte becomes U+FFFD
		t.body = string(decoded)
	case utf8.Valid(rest):
		t.body = string(rest)
	default:
		t.body, t.escaped = escapeBadBytes(rest), true
	}
	return t
}

// endsInCR reports whether lines end in a lone CR, as on the old Macintosh.
func (t text) endsInCR() bool {
	return !strings.Contains(t.body, "\n") && strings.Contains(t.body, "\r")
}

// lines returns the raw bytes of each line that [text.display] shows, without the byte order mark.
func (t text) lines() (lines []string) {
	ending := "\n"
	if t.endsInCR() {
		ending = "\r"
	}
	ending, _ = t.charset.NewEncoder().String(ending) // every charset has both
	raw, start := string(t.raw[len(t.charset.BOM):]), 0
	if len(ending) == 1 {
		return slices.DeleteFunc(strings.SplitAfter(raw, ending), func(line string) bool { return line == "" })
	}
	for end := len(ending); end <= len(raw); end += len(ending) {
		if raw[end-len(ending):end] == ending {
			lines, start = append(lines, raw[start:end]), end
		}
	}
	if start < len(raw) {
		lines = append(lines, raw[start:])
	}
	return lines
}

// display returns t for comparing with other. What can't be seen is spelled out
// where it may be the difference: bad bytes, NULs, a byte order mark that only
// one has, and CRs unless both use CRLF throughout.
func (t text) display(other text) string {
	shown := t.body
	if t.charset.BOM != "" && (shown == "" || t.charset.BOM != other.charset.BOM && len(other.raw) > 0) {
		shown = "<" + t.charset.Name + " BOM>" + shown
	}
	switch shown = strings.ReplaceAll(shown, "\x00", "␀"); {
	case allCRLF(t.body) && allCRLF(other.body):
		return shown
	case t.endsInCR() && strings.Contains(other.body, "\n"):
		return strings.ReplaceAll(shown, "\r", "<CR only>\n")
	case t.endsInCR():
		return strings.ReplaceAll(shown, "\r", "␍\n")
	}
	return strings.ReplaceAll(shown, "\r", "␍")
}

func allCRLF(text string) bool {
	pairs := strings.Count(text, "\r\n")
	return pairs == strings.Count(text, "\n") && pairs == strings.Count(text, "\r")
}

// likeABadByte matches text that can't be told from what escapeBadBytes gives.
var likeABadByte = regexp.MustCompile(`\\x[89A-F][0-9A-F]`)

func escapeBadBytes(raw []byte) string {
	const digits = "0123456789ABCDEF"
	text := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if r == utf8.RuneError && size == 1 {
			text = append(text, '\\', 'x', digits[raw[0]>>4], digits[raw[0]&0xf])
		} else {
			text = append(text, raw[:size]...)
		}
		raw = raw[size:]
	}
	return string(text)
}
