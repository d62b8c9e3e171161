package mask

import (
	"bytes"
	"regexp"
	"strings"
)

const (
	maxName      = 80
	maxSeparator = 320
	maxValue     = 4096
)

// separator matches what may stand between a name and its value.
var separator = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`\\?["']?,?\s+\\?"?value\\?"? ?[:=] ?`,                                 // name: DB_PASSWORD, value: x
	`" \{\s+(?:(?:type|description|sensitive) .*\s+){0,3}default += `,      // variable "password" { default = x
	`[ \t]*(?::|As)?[ \t]*&?(?i:str|string\??|\[\d*\])[ \t]*=[ \t]*`,       // password: str = x
	`:[ \t]*[|>][-+]?\r?\n[ \t]+`,                                          // password: >, and x on the next line
	`(?:\*\*[:：]|[:：]\*\*|\x1b\[\d*m[:=]) ?`,                               // **password:** x, or in colour
	`\\?["'\x60]?[\])]?[ \t]*(?:=>|={1,3}|:=|\?=|\|\||\?\?|:|：|<- )[ \t]*`, // password = x
	`["'](?:, ?(?:default ?= ?)?|\) or )`,                                  // getenv("PASSWORD", x)
	`>(?:<!\[CDATA\[)?|">|</key>\s*<string>`,                               // <password>x
	`\( ?`,                                                                 // setPassword(x)
	`[ \t]+`,                                                               // --password x
}, "|") + `)`)

// wrappers turn a literal into another type. Any other call may be looking a value up by its name.
const wrappers = `\[\]byte|Some|SecretStr|String::from|Field|(?:new |aws\.|pulumi\.)?String|(?:to\.)?[Pp]tr(?:\.To)?|QString|std::string|_T|TEXT`

var (
	quoteOpening = regexp.MustCompile(`^(?:\r?\n[ \t]*)?(?:(?:` + wrappers + `)?\((?:default=)?|[bruLN@])?("""|'{3}|\\?["'\x60])`)
	scheme       = regexp.MustCompile(`^(?i:bearer|basic|token) +`)
	// What code assigns: a call, an index, a member, a name that itself speaks of a secret, or the next option.
	expression   = regexp.MustCompile(`(?i)^[!&*@$-]*[a-z_][\w$]*([(\[{<]|::|->|[?!]?\.[a-z_(#])|^[!&*]*\w*(pass|pwd|secret|token|key|int|utf|sha|md|base|arg|param|var|str|byte)[a-z_]*\d{0,3}[a-z_]*[!?)\]}]*$|^[(\[{\\]|^--[a-z-]+=`)
	notCode      = regexp.MustCompile(`^(\d+|[a-z]+(-[a-z]+){2,})$`) // a PIN or a phrase, which YAML needs no quotes for
	notation     = regexp.MustCompile(`\\[xu][0-9a-fA-F]{2}|^0x[0-9a-fA-F_]{1,24}$`)
	aboutSecrets = regexp.MustCompile(`(?i)passw|pwd|secret|token|test|credential|auth`)
	// What may stand before a setting that has its line to itself: the place that grep or cat -n gives,
	// the sign of a diff, a list or a comment, and a word that sets a variable.
	margin = regexp.MustCompile(`^(?:(?:[^\s:]+[:-]|\s*)\d+[\t:-]|[^\s:]+\.\w+:)?[-+<># \t]*(?:(?:set|SET|ENV|ARG)[ \t]+)?$|export[ \t]*$`)
	// What stands before a name that a space parts from its value, and before one in an element's attribute.
	setsVariable, namesElement = regexp.MustCompile(`\b(?:ENV|setx|SETX) $`), regexp.MustCompile(`(?:name|key)="$`)
	// What an ampersand begins where it ends a value: the next parameter, or the next command.
	afterValue = regexp.MustCompile(`^&(?:&|amp;|[\w.%\[\]-]+=|\s|$)`)
)

// assigned returns the place of the secret, if any, that is given to the name round an offset.
func assigned(text []byte, at int, kind syntax) (found Span, nameEnd int, ok bool) {
	inName := func(b byte) bool { return is(b, alphanumeric) || b == '_' || b == '-' || b == '.' }
	start, end := at, at
	for start > 0 && at-start < maxName && inName(text[start-1]) {
		start--
	}
	for end < len(text) && end-at < maxName && inName(text[end]) {
		end++
	}
	if end == len(text) || !mayAssign(text[end:]) {
		return Span{}, end, false
	}
	name := string(text[start:end])
	found, ok = givenTo(text, start, end, meaningOf(name), kind)
	return found, end, ok
}

// givenTo returns the place of the secret, if any, that a setting or a sentence gives to the name at text[start:end].
func givenTo(text []byte, start, end int, means meaning, kind syntax) (Span, bool) {
	if means == nothing {
		return Span{}, false
	} else if found, ok := valueAfter(text, start, end, means, kind); ok {
		return found, true
	} else if means == password || means == passcode && (text[start] == '-' || is(text[start], foreign)) {
		return toldAfter(text, end)
	}
	return Span{}, false
}

// mayAssign is a quick look at what follows a name.
func mayAssign(rest []byte) bool {
	return strings.IndexByte("\\\"'`]) \t\r\n=:?|<>([*\x1b", rest[0]) >= 0 || is(rest[0], foreign)
}

// valueAfter returns the place of the value that follows the name at text[start:end], if it is a secret.
func valueAfter(text []byte, start, end int, means meaning, kind syntax) (Span, bool) {
	between := separator.Find(text[end:min(end+maxSeparator, len(text))])
	name, from := string(text[start:end]), end+len(between)
	before := text[max(start-minKey, 0):start]
	if between == nil || name == "PASS" && between[0] != '=' || // a test's verdict
		string(between) == `">` && !namesElement.Match(before) {
		return Span{}, false
	}
	inElement := string(between) == ">" || string(between) == `">` || between[0] == '<' && between[1] == '/'
	listed := bytes.HasSuffix(bytes.TrimSpace(between), []byte(","))
	rest := text[from:min(from+maxValue, len(text))]
	spaced := len(bytes.TrimSpace(between)) == 0
	length, quoted := 0, false
	if quote := quoteOpening.FindSubmatch(rest[:min(len(rest), maxName)]); quote != nil && (!listed || !is(rest[0], space)) {
		from, rest, quoted = from+len(quote[0]), rest[len(quote[0]):], true
		length = quotedLength(rest, quote[1])
	} else if between[0] == '(' || listed {
		return Span{}, false
	} else if spaced && !strings.HasPrefix(name, "--") && name != "requirepass" && !setsVariable.Match(before) {
		means = token // it may be prose
	}
	skipped := len(scheme.Find(rest[:min(len(rest), 16)]))
	if !quoted {
		ends := inLine
		if startsLine(text, start) && between[0] != '>' && !inElement {
			ends = whitespace
		} else if string(between) == "=" && (name == strings.ToUpper(name) || start > 0 && text[start-1] == ';') {
			ends = inSetting
		}
		length = skipped + bareLength(rest[skipped:], ends)
	}
	if length <= skipped {
		return Span{}, false
	}
	value := string(rest[skipped:length])
	if inElement && !bytes.HasPrefix(rest[length:], []byte("</")) ||
		listed && name != strings.ToUpper(name) && !random(value) && classesIn(value)&(digit|symbol) != digit|symbol {
		return Span{}, false
	}
	// In NAME=value, a value is text although it has no quotes.
	literal := quoted || between[0] == '>' || string(between) == "=" && name == strings.ToUpper(name) || !spaced && notCode.MatchString(value) ||
		kind == settings && !spaced && chosenWord(value, means) && startsLine(text, start)
	found := Span{Start: from + skipped, End: from + length}
	if !quoted && (is(name[0], foreign) || bytes.Contains(between, []byte("："))) {
		return withinSentence(text, found, means, literal)
	}
	return found, credible(value, means, literal)
}

// quotedLength returns how far text goes before a closing quote, or else before the end of its line.
func quotedLength(text, quote []byte) int {
	for i := 0; i < len(text); i++ {
		if bytes.HasPrefix(text[i:], quote) || text[i] == '\n' || text[i] == '\r' {
			return i
		} else if text[i] == '\\' && i+1 < len(text) && !is(text[i+1], space) {
			i++
		}
	}
	return len(text)
}

// What ends a value without quotes.
const (
	whitespace = " \t\r\n\x00\x1b"        // if it has its line to itself, it may hold any sign
	inSetting  = whitespace + "\"'`,;<\\" // a variable's, or a connection string's
	inLine     = inSetting + "&"
)

// bareLength returns the length of a value without quotes.
func bareLength(text []byte, ends string) int {
	n := 0
	for n < len(text) && strings.IndexByte(ends, text[n]) < 0 {
		if text[n] == '&' && ends == inSetting && afterValue.Match(text[n:]) {
			break
		}
		n++
	}
	return len(bytes.TrimRight(text[:n], `,;:.)]}"'`))
}

func startsLine(text []byte, at int) bool {
	before := text[max(at-reachBefore, 0):at]
	return margin.Match(before[bytes.LastIndexByte(before, '\n')+1:])
}

// credible reports whether a value is likely to be the secret that its name announces.
// One that is not a literal may be code.
func credible(value string, means meaning, literal bool) bool {
	if len(value) < minSecret {
		return false
	}
	found := classesIn(value)
	mixed := found&letter != 0 && found&(digit|symbol) != 0
	long := len(value) >= 12 && found&foreign == 0 && random(value) && (mixed || len(value) >= 16)
	switch {
	case found&space != 0, means == token && (!long || strings.ContainsAny(value, "([{")), !long && !mixed && (means != password || !literal):
		return false
	case ordinary(value), strings.Contains(value, opening), notation.MatchString(value):
		return false
	case !literal && expression.MatchString(value):
		return long && len(value) >= 32 && found&digit != 0 && !strings.ContainsAny(value, "([{<")
	case long:
		return literal || found&digit != 0 || !strings.Contains(value, "_")
	case mixed:
		return found&foreign == 0 && (means == password || len(value) >= 8) || found&digit != 0 && means == password
	}
	// Words alone, or digits alone.
	return found == digit || found&^joiner == lower && len(value) >= 10 && !aboutSecrets.MatchString(value) && !strings.Contains(value, "_")
}
