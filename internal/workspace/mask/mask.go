// Package mask keeps secrets out of what leaves for an agent or a model. It
// puts a mask, such as [secret:481516234200], in the place of each, and puts
// the value back when an edit returns the mask to its file.
//
// A value is secret for one of three reasons:
//
//   - Its shape or its setting gives it away: a provider's key, a private key,
//     a password in an assignment or a URL (scan.go).
//   - It is known: it lies in one of the project's secret-named files
//     (project.go), in the environment or in the keyring (known.go).
//   - It was found for the first reason in some file of the project, and now
//     turns up bare, as in a log.
//
// A mask never spans a line break, so line numbers stay true. Only whole values
// are compared, so that no answer tells a right guess at part of one from a wrong one.
package mask

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"strings"
)

// A mask is opening, an id and closing. The id is all digits, which models copy
// well and which few searches can match. It begins with 0 on the later lines
// of a private key, so that a key counts as one secret.
const (
	opening  = "[secret:"
	closing  = "]"
	idDigits = 12
	maskLen  = len(opening) + idDigits + len(closing)
)

// A Key makes ids that are stable, and say nothing of their values to anyone who lacks it.
type Key []byte

// Mask returns the mask of a value.
func (k Key) Mask(value string) string { return k.mask([]byte(value), false) }

func (k Key) mask(value []byte, later bool) string {
	mac := hmac.New(sha256.New, k)
	mac.Write(value)
	const firstID = 100_000_000_000
	id := binary.BigEndian.Uint64(mac.Sum(nil))
	if later {
		id %= firstID
	} else {
		id = firstID + id%(9*firstID)
	}
	return fmt.Sprintf("%s%0*d%s", opening, idDigits, id, closing)
}

// idOf returns the id in a mask.
func idOf(mask string) string { return mask[len(opening) : len(mask)-len(closing)] }

// IsID reports whether text has the form of a mask's id.
func IsID(text string) bool { return len(text) == idDigits && startsWithMask(opening+text+closing) }

// startsWithMask reports whether text begins with a well-formed mask.
func startsWithMask[T string | []byte](text T) bool {
	if len(text) < maskLen || string(text[:len(opening)]) != opening || text[maskLen-1] != closing[0] {
		return false
	}
	for i := range idDigits {
		if !is(text[len(opening)+i], digit) {
			return false
		}
	}
	return true
}

func idsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := strings.Index(text, opening); at >= 0; at = strings.Index(text, opening) {
			if startsWithMask(text[at:]) && !yield(idOf(text[at:at+maskLen])) {
				return
			}
			text = text[at+len(opening):]
		}
	}
}

// Count returns how many different values are masked in the texts.
func Count(texts ...string) int {
	values, partOfKey := map[string]bool{}, 0
	for _, text := range texts {
		for id := range idsIn(text) {
			if id[0] == '0' {
				partOfKey = 1
			} else {
				values[id] = true
			}
		}
	}
	return max(len(values), partOfKey)
}

// Overlaps reports whether an occurrence of literal, in any letter case, could
// include part of a mask. If not, a masked text holds it only where the real one does.
func Overlaps(literal string) bool {
	literal = strings.ToLower(literal)
	form := opening + strings.Repeat("0", idDigits) + closing
	for shift := 1 - len(literal); shift < len(form); shift++ {
		fits := true
		for i := max(-shift, 0); fits && i < len(literal) && shift+i < len(form); i++ {
			fits = literal[i] == form[shift+i] || form[shift+i] == '0' && is(literal[i], digit)
		}
		if fits {
			return true
		}
	}
	return false
}
