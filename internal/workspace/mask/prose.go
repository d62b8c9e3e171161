package mask

import (
	"regexp"
	"strings"
)

const minChosen = 8 // the shortest password that is told from a word in a sentence

// told matches the words between a name and its value, in a sentence or in a setting
// that only a space divides. Its group is the value.
var told = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`(?i: (?:is generated )?for [^\s:=]{1,60} ?[:=] )`, // Password for root: x
	`[ \t]+(?:(?:is|was|set to):? )?`,                  // the password is x
	` ?(?:（[^）\n]{1,20}）)?(?:是|为|為|设为|改为)?[:：]? ?`,     // 密码（测试）是 x
}, "|") + `)(?:["'\x60“「]|\*\*)?([\w!@#$%^&*?~.+-]+)(?:$|[^\w!@#$%^&*?~.+(\[{/=:-])`)

// term matches the words with digits that are said of passwords, such as SHA-256, Argon2id and 16-character.
var term = regexp.MustCompile(`(?i)^(?:[a-z]+-)*(?:sha|md|base|utf|aes|rsa|argon|pbkdf|pkcs|oauth|iso|rfc|latin|ucs|secp|ecdsa|curve|x?chacha|[nu]?(?:var)?char)-?\d[\w-]*$|^(?:x509|[ex]d?25519)|^\d+(?:-[a-z-]+|~\d+[a-z]+|bits?|bytes?)$`)

// toldAfter returns the place of a password that a sentence gives to the name that ends at an offset.
func toldAfter(text []byte, end int) (Span, bool) {
	place := told.FindSubmatchIndex(text[end:min(end+maxSeparator, len(text))])
	if place == nil {
		return Span{}, false
	}
	value := strings.TrimSuffix(strings.TrimRight(string(text[end+place[2]:end+place[3]]), "."), "**")
	return Span{Start: end + place[2], End: end + place[2] + len(value)}, looksChosen(value)
}

// looksChosen reports whether a value reads as a password even among ordinary words: it has letters and digits, and is no term or code.
func looksChosen(value string) bool {
	found := classesIn(value)
	return len(value) >= minChosen && found&letter != 0 && found&digit != 0 && found&foreign == 0 && !strings.ContainsAny(value, "()[]{}<>/=:") &&
		(found&joiner == 0 || found&symbol != 0 || random(value)) && !term.MatchString(value) && credible(value, password, false)
}

// A value runs on into these in a Chinese sentence, which has no spaces round its punctuation.
var (
	chineseBefore = regexp.MustCompile(`^[[:^ascii:]]*[，、）“「]`)
	chineseAfter  = regexp.MustCompile(`[，。；、（”」][[:^ascii:]]*$`)
)

// withinSentence leaves out the Chinese clauses at a value's ends, and reports whether it is a secret.
func withinSentence(text []byte, value Span, means meaning, literal bool) (Span, bool) {
	secret := credible(string(text[value.Start:value.End]), means, literal)
	value.Start += len(chineseBefore.Find(text[value.Start:value.End]))
	value.End -= len(chineseAfter.Find(text[value.Start:value.End]))
	return value, secret && value.Start < value.End || credible(string(text[value.Start:value.End]), means, literal)
}
