package mask

import (
	"slices"
	"strings"
)

// A meaning is what a name says of the value that it is given.
type meaning int

const (
	nothing  meaning = iota
	token            // a machine made it, if it is a secret
	passcode         // a person may have made it, but the name has other senses too
	password         // a person may have made it
)

var (
	// What may follow the telling word of a name. Anything else, as in password_file, describes a secret and doesn't hold one.
	qualifiers = strings.Fields(`key base value val str string text plain b64 prod production dev test staging live local old new default
		backup primary secondary admin root`)
	// What makes "key" a credential.
	keyKinds = strings.Fields(`api access secret private app license licence signing encryption encrypt master account auth service subscription
		client admin jwt aes hmac sign mch`)
	// What a password opens. It may be joined to a short word for one, as in dbpass, or follow the word, as in PASSWORD_DB.
	services = strings.Fields(`db sql mysql pg mongo redis ldap smtp ftp ssh wifi`)
	// What else may be joined to such a short word.
	owners    = strings.Fields(`user root admin login mail email bind`)
	openKinds = strings.Fields(`public pub publishable site cache storage primary foreign sort partition page next csrf cancel`)
)

// chineseNames are the words that end such a name in Chinese.
var chineseNames = map[string]meaning{
	"密码": password, "密碼": password, "口令": password, "授权码": passcode,
	"密钥": passcode, "秘钥": passcode, "密鑰": passcode, "金鑰": passcode, "令牌": token,
}

// chineseName returns the one of [chineseNames] that a text ends with, or "".
func chineseName(text []byte) string {
	for _, length := range []int{len("密码"), len("授权码")} {
		if name := text[max(len(text)-length, 0):]; chineseNames[string(name)] != nothing {
			return string(name)
		}
	}
	return ""
}

// shortWords are what people type in place of "password".
var shortWords = strings.Fields(`pass pwd pw psw pswd passcode psk`)

// meaningOf judges a name such as DB_PASSWORD, apiKey or spring.datasource.password.
func meaningOf(name string) meaning {
	words := wordsOf(name)
	for i, word := range slices.Backward(words) {
		before := ""
		if i > 0 {
			before = words[i-1]
		}
		soFar := strings.Join(words[:i+1], "")
		switch {
		case slices.Contains(openKinds, before) && (word == "key" || word == "token"), strings.HasSuffix(soFar, "publickeytoken"):
			return nothing
		case hasSuffix(word, "password", "passwd", "passwrd", "passphrase", "requirepass", "storepass", "keypass", "masterauth", "mima"), joinsOwner(word),
			strings.HasSuffix(soFar, "presharedkey"):
			return password
		case slices.Contains(shortWords, word):
			if before != "" && (name == strings.ToUpper(name) || before == "auth" || slices.Contains(services, before)) {
				return password
			}
			return passcode
		case hasSuffix(word, "secret", "secretkey"), word == "key" && before == "secret":
			return passcode
		case hasSuffix(word, "token", "apikey", "appkey", "accesskey", "privatekey", "credential", "credentials", "authorization", "bearer"), word == "auth":
			return token
		case word == "key" && before != "" && (slices.Contains(keyKinds, before) || name == strings.ToUpper(name)):
			return token
		case word == "data" && before == "key":
		case !slices.Contains(qualifiers, word) && !slices.Contains(services, word) && classesIn(word) != digit:
			return nothing
		}
	}
	return nothing
}

// joinsOwner reports whether a word is such as dbpass or rootpw, and not such as bypass.
func joinsOwner(word string) bool {
	return slices.ContainsFunc(shortWords, func(short string) bool {
		owner, found := strings.CutSuffix(word, short)
		return found && (slices.Contains(services, owner) || slices.Contains(owners, owner))
	})
}

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

// wordsOf splits a name at its punctuation, capitals and digits, and gives the words in lower case.
func wordsOf(name string) (words []string) {
	folded, start := strings.ToLower(name), 0
	if len(folded) != len(name) {
		return nil
	}
	for i := 1; i <= len(name); i++ {
		if !is(name[start], alphanumeric) {
			start = i
		} else if i == len(name) || startsWord(name, i) {
			words, start = append(words, folded[start:i]), i
		}
	}
	return words
}

func startsWord(name string, i int) bool {
	before, at := name[i-1], name[i]
	afterInitials := is(before, upper) && i+1 < len(name) && is(name[i+1], lower)
	return !is(at, alphanumeric) || is(at, upper) && (!is(before, upper) || afterInitials) || is(at, digit) && is(before, letter) && before|0x20 != 'b'
}
