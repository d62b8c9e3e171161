package mask

import (
	"regexp"
	"slices"
	"strings"
)

// minSecret is the length under which a value would match too much ordinary text.
const minSecret = 6

// The classes of a byte.
const (
	lower uint8 = 1 << iota
	upper
	digit
	joiner // _ - + /, which keys hold too
	symbol // what people add to passwords
	space
	foreign // not ASCII

	letter       = lower | upper
	alphanumeric = letter | digit
	keyByte      = alphanumeric | joiner
)

var classes = func() (table [256]uint8) {
	for class, members := range map[uint8]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789",
		joiner: "_-+/", symbol: "!@#$%^&*?~", space: " \t\r\n",
	} {
		for i := range len(members) {
			table[members[i]] = class
		}
	}
	for b := 0x80; b < len(table); b++ {
		table[b] = foreign
	}
	return table
}()

func is(b byte, class uint8) bool { return classes[b]&class != 0 }

func classesIn(value string) (found uint8) {
	for i := range len(value) {
		found |= classes[value[i]]
	}
	return found
}

// followers lists, for each letter from a to z, those that often come after it in English and in code.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeiloruy", "aehiklortu", "adeiorsu", "acdeflmnpqrstvwxy", "aefiloru", "aehinru", "aeiot", "abcdefglmnoprstvxz",
	"eos", "aeis", "adeilostuy", "abeimopu", "acdegiknostu", "bcdfgiklmnoprstuvw", "aehiloprtu", "u", "acdegimnorstuvy",
	"acehiopstuy", "aehiorstuy", "abceilmnprst", "aei", "aehior", "pt", "nps", "e",
}

// random reports whether a value reads as chance made it, and not as words or a number.
func random(value string) bool { return wordiness(value) < 52 }

// wordiness returns how many in a hundred of a value's pairs of characters are usual in words.
func wordiness(value string) int {
	pairs, natural, letters := 0, 0, 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if !is(a, alphanumeric) || !is(b, alphanumeric) {
			continue
		}
		if pairs++; is(b, letter) {
			letters++
		}
		inOneWord := is(a, letter) && is(b, lower) || is(a, upper) && is(b, upper)
		if inOneWord && strings.IndexByte(followers[a|0x20-'a'], b|0x20) >= 0 {
			natural++
		}
	}
	if letters < 2 || pairs < minSecret {
		return 100
	}
	return 100 * natural / pairs
}

var (
	template = regexp.MustCompile(`\$[{(]|\{\{|#\{|%[({]|^\$[A-Za-z_]+\d?$|^\$env:|^%\w+%$|^@\w+@$|^<.*>$|^\{.*\}$|^\[.*\]$|%[sdv]$|^ENC\(`)
	// The last of these are the names of SSH's algorithms.
	filler = regexp.MustCompile(`(?i)x{5}|\*{3}|\.{3}|…|example|placeholder|redacted|abcdefg|1234567|0{8}|your[-_ ]|[-_]here$|^sk-(ssh|ecdsa)-`)
	// A random value may hold one of these by chance.
	fillerWord = regexp.MustCompile(`(?i)your|xxx|change.?(me|it|this)|replace|dummy|fake|sample|todo|insert|invalid|wrong|^(my|test|some|foo)[-_ ]?(api|key|token|secret|pass|pwd|bar)`)
	place      = regexp.MustCompile(`^(~|\.{1,2}|[A-Za-z]:)[/\\]|^[a-z][a-z0-9+.-]*://|^[\w.+-]+@[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z]{2,}$|^[a-z0-9-]+(\.[a-z0-9-]+)+(:\d+)?$`)
	common     = strings.Fields(`password passwd secret string postgres postgresql localhost development production staging default
		required optional enabled disabled undefined username administrator 123456 654321 111111 000000 qwerty abc123`)
)

// ordinary reports whether a value is no secret, whatever it is called: it is
// short or common, or a placeholder, a path or an address.
func ordinary(value string) bool {
	switch {
	case len(value) < minSecret, strings.Trim(value, value[:1]) == "", slices.Contains(common, strings.ToLower(value)):
		return true
	case template.MatchString(value), filler.MatchString(value):
		return true
	case len(value) >= 16 && random(value) && !strings.ContainsAny(value, `:\`) && strings.Count(value, ".") < 3:
		return value[0] == '/' && classesIn(value)&upper == 0
	}
	return value[0] == '/' || fillerWord.MatchString(value) || place.MatchString(value)
}

// distinctive reports whether a secret is unlikely to be an ordinary word elsewhere in the project.
func distinctive(value string) bool {
	found := classesIn(value)
	if found&letter != 0 && found&(digit|symbol) != 0 {
		return len(value) >= minSecret
	}
	return len(value) >= 10
}
