package mask

import (
	"encoding/base64"
	"regexp"
	"strings"
)

// ownRules find the keys that betterleaks knows only beside their provider's name, or not at all.
// The group of each is the key. A rule is tried only on a line that holds its clue.
var ownRules = []struct {
	clue string
	rule *regexp.Regexp
}{
	{"sk-", regexp.MustCompile(`\b(sk-[\w-]{20,})`)},                    // most providers of models
	{"AIza", regexp.MustCompile(`\b(AIza[\w-]{35})`)},                   // Google
	{"LTAI", regexp.MustCompile(`\b(LTAI[A-Za-z0-9]{12,26})\b`)},        // Alibaba Cloud
	{":AA", regexp.MustCompile(`\d{8}:(AA[\w-]{33})`)},                  // a Telegram bot
	{"/hook/", regexp.MustCompile(`/bot/(?:v2/)?hook/([\w-]{32,})`)},    // a Feishu bot
	{"/webhook/", regexp.MustCompile(`/webhook/\w+\?key=([\w-]{32,})`)}, // a WeCom bot
	// A signed address, a key in place of a user's name, and the cookie of a session.
	{"ig", regexp.MustCompile(`(?:[?&]|&amp;)(?:sig|(?:X-\w+-|x-oss-|q-)?[Ss]ignature)=([\w%+/=-]{27,})`)},
	{"@", regexp.MustCompile(`https?://(\w{32,})@`)},
	{"=", regexp.MustCompile(`(?:[Cc]ookie: ?|; ?)(?i:j?session_?(?:id)?|phpsessid|connect\.sid|asp\.net_sessionid)=([\w%.+/=-]{24,})`)},
}

// keysByOwnRules returns the places of the keys that [ownRules] find in part of a line.
func keysByOwnRules(line string) (keys []Span) {
	for _, own := range ownRules {
		if !strings.Contains(line, own.clue) {
			continue
		}
		for _, place := range own.rule.FindAllStringSubmatchIndex(line, -1) {
			if key := line[place[2]:place[3]]; random(key) && !filler.MatchString(key) {
				keys = append(keys, Span{Start: place[2], End: place[3]})
			}
		}
	}
	return keys
}

// isEncodedKey reports whether a run is a private key's whole file in base64, as Kubernetes keeps one.
func isEncodedKey(run []byte) bool {
	const dashes, enough = "LS0tLS1", 80 // how five dashes begin, and a length that holds the first line
	if len(run) < enough || string(run[:len(dashes)]) != dashes {
		return false
	}
	start, err := base64.StdEncoding.AppendDecode(nil, run[:enough])
	return err == nil && keyMarker.Match(start)
}
