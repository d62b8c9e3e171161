package mask

import (
	"cmp"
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
var term = regexp.MustCompile(`(?i)^(?:[a-z]+-)*(?:sha|md|base|utf|aes|rsa|argon|pbkdf|pkcs|oauth|iso|rfc|latin|ucs|secp|curve|x?chacha|[nu]?(?:var)?char)-?\d[\w-]*$|^(?:x509|[ex]d?25519)|^\d+(?:-[a-z-]+|bits?|bytes?)$`)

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

// clause matches what lies between the punctuation of a Chinese sentence, which has no spaces round it.
var clause = regexp.MustCompile(`[^，。；、（）“”「」]+`)

// withinSentence narrows a value that runs on in a Chinese sentence, by leaving out the
// clauses at its ends that can't be a secret. It reports whether the value, or any clause, is one.
func withinSentence(text []byte, value Span, means meaning, literal bool) (narrowed Span, secret bool) {
	whole := string(text[value.Start:value.End])
	secret = credible(whole, means, literal)
	for _, place := range clause.FindAllStringIndex(whole, -1) {
		part := whole[place[0]:place[1]]
		if found := credible(part, means, literal); found || len(part) >= minSecret && classesIn(part)&foreign == 0 {
			narrowed.Start, narrowed.End, secret = cmp.Or(narrowed.Start, value.Start+place[0]), value.Start+place[1], secret || found
		}
	}
	return cmp.Or(narrowed, value), secret
}
