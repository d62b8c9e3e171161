package mask

import (
	"bytes"
	"regexp"
)

const (
	minKeyLine = 32  // a shorter line of base64 is a key's only at its end
	maxKeyGap  = 256 // between two lines: room for quotes, indentation and headers
)

var keyMarker = regexp.MustCompile(`^-----(BEGIN|END)[ A-Z0-9]{0,40}PRIVATE KEY(?: BLOCK)?-----`)

func inBase64(b byte) bool { return is(b, alphanumeric) || b == '+' || b == '/' || b == '=' }

// privateKey returns the lines of the key that begins or ends at an offset, and
// where to look on from. The other marker may be missing, as in part of a file.
// Only base64 is masked, so the quotes and escapes round it stay.
func privateKey(text []byte, at int) (lines []Span, next int) {
	marker := keyMarker.FindSubmatch(text[at:min(at+maxName, len(text))])
	if marker == nil {
		return nil, at
	}
	// In a diff, a line's first character is its sign.
	signed := at > 0 && bytes.IndexByte([]byte(" +-"), text[at-1]) >= 0 && (at == 1 || text[at-2] == '\n')
	from := at + len(marker[0])
	if string(marker[1]) == "BEGIN" {
		return keyLines(text, from, signed)
	}
	start := bytes.LastIndexByte(text[:at], '\n') + 1
	for short := true; start > 0; short = false {
		above := bytes.LastIndexByte(text[:start-1], '\n') + 1
		line := bytes.Trim(text[above:start], " \t\r\n-")
		if len(line) < minKeyLine && !short || bytes.ContainsFunc(line, func(r rune) bool { return r > 'z' || !inBase64(byte(r)) }) {
			break
		}
		start = above
	}
	lines, _ = keyLines(text[:from], start, signed)
	return lines, from
}

func keyLines(text []byte, from int, signed bool) (lines []Span, next int) {
	var short []Span // what follows the last long line
	at, last := from, from
	for at < len(text) && at-last < maxKeyGap && !bytes.HasPrefix(text[at:], []byte("-----END")) {
		escaped := at > 0 && text[at-1] == '\\' && (text[at] == 'n' || text[at] == 'r')
		if !inBase64(text[at]) || escaped || signed && (at == 0 || text[at-1] == '\n') {
			at++
			continue
		}
		line := Span{Start: at, later: len(lines) > 0}
		for at < len(text) && inBase64(text[at]) {
			at++
		}
		if line.End = at; at-line.Start >= minKeyLine {
			lines, short, last = append(lines, line), nil, at
		} else if len(lines) > 0 && (at-line.Start)%4 == 0 {
			short = append(short, line)
		}
	}
	if len(short) > 0 && at-last < maxKeyGap {
		lines = append(lines, short[0])
	}
	if bytes.HasPrefix(text[at:], []byte("-----END")) {
		return lines, at + len("-----END")
	}
	return lines, last
}
