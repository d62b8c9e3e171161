package patch

import "unicode/utf8"

// offsets returns a function from rising offsets in the text to offsets in the bytes.
func (d document) offsets() func(int) int {
	written, read := 0, 0
	switch {
	case !d.charset.IsUTF8():
		// The decoder tells how much it reads to fill just so much room.
		decoder, room := d.charset.NewDecoder(), make([]byte, len(d.text))
		return func(offset int) int {
			if offset > written {
				nDst, nSrc, _ := decoder.Transform(room[written:offset], d.raw[read:], true) // stops, as meant, for want of room
				written, read = written+nDst, read+nSrc
			}
			return read
		}
	case !d.valid:
		// Each run of bad bytes is one U+FFFD in the text.
		return func(offset int) int {
			for written < offset {
				_, size := utf8.DecodeRuneInString(d.text[written:])
				if written += size; !startsBad(d.raw[read:]) {
					read += size
					continue
				}
				for startsBad(d.raw[read:]) {
					read++
				}
			}
			return read
		}
	}
	return func(offset int) int { return offset }
}

// startsBad reports whether raw begins with a byte that is not valid UTF-8.
func startsBad(raw []byte) bool {
	r, size := utf8.DecodeRune(raw)
	return r == utf8.RuneError && size == 1
}

// maySplitCharacter reports whether offset could be inside a character of a
// file whose encoding is unknown. In GBK, Big5 and Shift JIS a character's
// second byte may look like a letter or a backslash, and in GB18030 like a digit.
func maySplitCharacter(raw []byte, offset int) bool {
	if offset == 0 || offset == len(raw) || raw[offset-1] < utf8.RuneSelf {
		return false
	}
	if isDigit(raw[offset]) {
		return isFourByte(raw, offset-1) || isFourByte(raw, offset-3)
	}
	if raw[offset] < '@' {
		return false
	}
	// Whatever the encoding, a character ends with the last ASCII byte.
	start := offset
	for start > 0 && raw[start-1] >= utf8.RuneSelf {
		start--
	}
	return endsInLead(raw[start:offset], isLead) || endsInLead(raw[start:offset], isShiftJISLead)
}

func endsInLead(run []byte, lead func(byte) bool) bool {
	at := 0
	for ; at < len(run); at++ {
		if lead(run[at]) {
			at++
		}
	}
	return at > len(run)
}

func isFourByte(raw []byte, at int) bool {
	return at >= 0 && at+4 <= len(raw) && isLead(raw[at]) && isDigit(raw[at+1]) && isLead(raw[at+2]) && isDigit(raw[at+3])
}

func isLead(b byte) bool         { return 0x81 <= b && b <= 0xfe }
func isShiftJISLead(b byte) bool { return 0x81 <= b && b <= 0x9f || 0xe0 <= b && b <= 0xfc }
func isDigit(b byte) bool        { return '0' <= b && b <= '9' }
