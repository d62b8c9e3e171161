// Package masktest makes secrets for tests, at run time, so that none is
// committed. They are random, and open nothing.
package masktest

import (
	"encoding/pem"
	"math/rand/v2"
	"regexp"
	"strings"
)

// Mask matches a mask.
var Mask = regexp.MustCompile(`\[secret:\d+]`)

// The alphabets of keys.
const (
	Base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	Base32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	Hex    = "0123456789abcdef"
)

// Dice make the same secrets for the same seed.
type Dice struct{ *rand.Rand }

// New returns the dice for a seed.
func New(seed uint64) Dice { return Dice{rand.New(rand.NewPCG(seed, 1))} }

// Of returns n characters of an alphabet.
func (d Dice) Of(alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[d.IntN(len(alphabet))]
	}
	return string(text)
}

// Password returns a value that only its setting gives away.
func (d Dice) Password() string { return d.Of(Base62, 19) + d.Of("23456789", 1) }

// Token returns a value that its shape gives away.
func (d Dice) Token() string { return "ghp" + "_" + d.Of(Base62, 36) }

// PrivateKey returns a private key of several lines, and those lines without its markers.
func (d Dice) PrivateKey() (key string, lines []string) {
	key = string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: []byte(d.Of(Base62, 250))}))
	lines = strings.Split(key, "\n")
	return key, lines[1 : len(lines)-2]
}

// Leaked returns the first piece of one of the values that text holds, or "". A piece is ten characters, or all of a shorter value.
func Leaked(text string, values ...string) string {
	for _, value := range values {
		for n := min(len(value), 10); len(value) >= n; value = value[1:] {
			if strings.Contains(text, value[:n]) {
				return value[:n]
			}
		}
	}
	return ""
}
