package mask

import (
	"bytes"
	"regexp"
	"strings"
)

const (
	minKey = 16 // the shortest run of characters that is shown to the providers' rules
	// A provider's rule may need words before or after a key.
	reachBefore, reachAfter = 160, 40
	maxStretch              = 8 << 10 // a longer run is data, such as an image
)

// clues marks the last two bytes of each thing that scan stops to look at.
var clues = func() (table [1 << 16]bool) {
	for _, clue := range []string{"ss", "pw", "cr", "ok", "ey", "ut", "be", ":/", "-b", "-e", "@t", " -", "by", "sk", "sw", "ma",
		"码"[1:], "碼"[1:], "令"[1:], "钥"[1:], "鑰"[1:], "牌"[1:],
		`:\`, "n:", "lp", "l(", "s(", "h(", "n(", "t(", "o(", "i(", "e(", "y(", "=("} {
		table[uint16(clue[0])<<8|uint16(clue[1])] = true
	}
	return table
}()

var folded = func() (table [256]byte) {
	for b := range table {
		if table[b] = byte(b); is(byte(b), upper) {
			table[b] |= 0x20
		}
	}
	return table
}()

// scan finds what gives itself away by its shape or its setting. One pass over
// the text picks out the few places that are worth a slower look.
func scan(text []byte, kind syntax, ended func() error) ([]Span, error) {
	s := scanning{text: text, kind: kind}
	var last uint32 // the latest bytes, in lower case
	run := 0        // how many of them could be part of a key
	for i, b := range text {
		if last = last<<8 | uint32(folded[b]); clues[uint16(last)] && i >= s.seen {
			if err := s.giveUp(ended); err != nil {
				return nil, err
			}
			s.follow(i, last)
		}
		if is(b, keyByte) {
			run++
			continue
		}
		if run >= minKey {
			s.consider(i-run, i)
		}
		run = 0
	}
	if run >= minKey {
		s.consider(len(text)-run, len(text))
	}
	for _, stretch := range s.stretches {
		if err := s.giveUp(ended); err != nil {
			return nil, err
		}
		keys, err := verdicts.keysIn(text[stretch.Start:stretch.End])
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			s.found = append(s.found, Span{Start: stretch.Start + key.Start, End: stretch.Start + key.End})
		}
	}
	return merge(outsideMasks(text, withoutNoise(text, s.found))), nil
}

type scanning struct {
	text      []byte
	kind      syntax
	found     []Span
	stretches []Span // for the providers' rules
	seen      int    // clues before this have been dealt with
	tableEnd  int    // and so have the headings of tables before this
	lineEnd   int    // and the lines before this have been tried as one
}

// giveUp returns why a long scan is no longer wanted, if it isn't. A short answer can still be given.
func (s *scanning) giveUp(ended func() error) error {
	if len(s.text) <= 2*Margin {
		return nil
	}
	return ended()
}

// follow looks into the clue that ends at offset i.
func (s *scanning) follow(i int, last uint32) {
	bytesBack := [4]byte{byte(last >> 24), byte(last >> 16), byte(last >> 8), byte(last)}
	switch clue := bytesBack[:]; {
	case string(clue) == "pass", string(clue) == "secr", string(clue[1:]) == "tok", string(clue[1:]) == "key", string(clue[1:]) == "aut",
		string(clue[2:]) == "pw", string(clue[2:]) == "cr" && hasPrefixFold(s.text[i:], "red"), string(clue[2:]) == "be" && hasPrefixFold(s.text[i:], "earer"),
		string(clue[1:]) == "psk", string(clue[1:]) == "psw", string(clue) == "mima":
		s.followName(i)
	case is(clue[3], foreign):
		s.followChineseName(i + 1)
	case clue[3] == '(':
		s.followCall(i, string(clue[:3]))
	case string(clue[2:]) == ":/", string(clue[2:]) == `:\`:
		s.match(urlPassword, i-1)
	case string(clue) == "hin:", string(clue) == "sqlp" && hasPrefixFold(s.text[i:], "plus "):
		s.matchInLine(oraclePassword, i)
	case string(clue[2:]) == "@t" && hasPrefixFold(s.text[i:], "tcp("):
		s.matchInLine(dsnPassword, i)
	case string(clue) == "d by":
		s.matchInLine(sqlPassword, i)
	case string(clue[2:]) == " -" && (hasPrefixFold(s.text[i:], "-p") || hasPrefixFold(s.text[i:], "-u") || hasPrefixFold(s.text[i:], "--user") || hasPrefixFold(s.text[i:], "-a ") || hasPrefixFold(s.text[i:], "-w ")):
		s.matchInLine(flagPassword, i)
	case string(clue[2:]) == " -" && hasPrefixFold(s.text[i:], "-AsPlainText"):
		s.matchInLine(shellPassword, i)
	case i >= 5 && (string(clue) == "---b" || string(clue) == "---e"):
		lines, next := privateKey(s.text, i-5)
		s.found, s.seen = append(s.found, lines...), next
	}
}

// followName looks for what is given to the name round offset i.
func (s *scanning) followName(i int) {
	found, end, ok := assigned(s.text, i, s.kind)
	if s.seen = end; ok {
		s.found = append(s.found, found)
	} else {
		s.followInsert(end) // first, as its line may pass for a table's heading
		s.followHeading(end)
	}
	if bytes.HasPrefix(s.text[end:], []byte(" = (")) {
		s.followCall(end+len(" = "), "th=")
	} else if name := s.text[:end]; bytes.HasSuffix(name, []byte("chpasswd")) || bytes.HasSuffix(name, []byte("htpasswd")) {
		s.matchInLine(accountPassword, end)
	}
}

func (s *scanning) followChineseName(end int) {
	name := chineseName(s.text[:end])
	if name == "" {
		return
	} else if found, ok := givenTo(s.text, end-len(name), end, chineseNames[name], s.kind); ok {
		s.found = append(s.found, found)
	} else {
		s.followHeading(end)
	}
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(string(text[:len(prefix)]), prefix)
}

// lineStart returns where an offset's line begins, or a place within reach if that is far.
func (s *scanning) lineStart(at int) int {
	from := max(at-reachBefore, 0)
	return from + bytes.LastIndexByte(s.text[from:at], '\n') + 1
}

// ownKeys matches the credentials that package access makes.
var ownKeys = regexp.MustCompile(`ab_[a-z]+_[A-Z2-7]{26}`)

// consider keeps a run of characters for the providers' rules, with its surroundings, if it could be a key.
func (s *scanning) consider(start, end int) {
	run := s.text[start:end]
	if bytes.Contains(run, []byte("ab_")) {
		for _, place := range ownKeys.FindAllIndex(run, -1) {
			s.found = append(s.found, Span{Start: start + place[0], End: start + place[1]})
		}
	}
	if isEncodedKey(run) {
		s.found = append(s.found, Span{Start: start, End: end})
		return
	}
	// A table of long numbers would otherwise be shown to the rules line by line.
	if len(run) > maxStretch || len(bytes.TrimLeft(run, "0123456789-")) == 0 || !couldBeKey(run) || isPath(run) {
		return
	}
	to := min(end+reachAfter, len(s.text))
	for to < len(s.text) && to-end < maxValue && (is(s.text[to], keyByte) || s.text[to] == '.' || s.text[to] == '=') {
		to++
	}
	if lineEnd := bytes.IndexByte(s.text[end:to], '\n'); lineEnd >= 0 {
		to = end + lineEnd
	}
	from := s.lineStart(start)
	if last := len(s.stretches) - 1; last >= 0 && from < s.stretches[last].End && to-s.stretches[last].Start < maxStretch {
		s.stretches[last].End = max(to, s.stretches[last].End)
	} else {
		s.stretches = append(s.stretches, Span{Start: from, End: to})
	}
}

// isPath reports whether a run is an absolute path with no key in it. Such
// paths are in many records, and must not load the providers' rules.
func isPath(run []byte) bool {
	if run[0] != '/' {
		return false
	}
	for name := range bytes.SplitSeq(run, []byte("/")) {
		if len(name) >= minKey && couldBeKey(name) || classesIn(string(name))&letter == letter && random(string(name)) {
			return false
		}
	}
	return true
}

// couldBeKey reports whether a run is not plainly words, or ends so after a prefix of words.
// It is laxer than [random], as a provider's rule has the last word.
func couldBeKey(run []byte) bool {
	limit := 60
	if bytes.ContainsAny(run, "0123456789") || bytes.HasPrefix(run, []byte("AKIA")) {
		limit = 72
	}
	return wordiness(string(run[max(len(run)-2*minKey, 0):])) < limit || len(run) > 2*minKey && wordiness(string(run)) < limit
}
