package slip

import (
	"regexp"
	"strings"
	"sync"

	"arenabridge/internal/platform/fault"
)

var (
	noticePlaceholder = fault.DefineNotice("slip.placeholder",
		"{path}:{line} looks like a placeholder for code that was left out, and would be written as it is.",
		"Give the real lines, or use edit_files to change only some.")
	noticeDropped = fault.DefineNotice("slip.dropped",
		"The rewrite of {path} drops most of it: {before} lines become {after}.",
		"If the rest should stay, use edit_files to change only part.")
)

const (
	ellipsis = `(?:\.{3,}|…+)`
	others   = `(?:rest|remainder|remaining|existing|previous|original|other|unchanged|same|everything else)`
	things   = `(?:code|file|contents?|implementations?|logic|functions?|methods?|class(?:es)?|imports?|lines|fields|styles|tests|cases|` +
		`body|component|module|script|config\w*|sections?|document|routes|handlers|definitions|properties|settings)`
	stays = `(?:unchanged|unmodified|untouched|omitted|elided|truncated|the same|same as (?:before|above)|as (?:before|is)|(?:goes? )?here)`

	longestPlaceholder = 160
	// fewestLost is how many more lines must go than come before vague words count as a placeholder.
	fewestLost = 4
)

var (
	// remark takes the words out of a line that is only a comment, or that is set off by brackets or an ellipsis.
	remark = regexp.MustCompile(`^(?:\{?/\*+|//+|#+|--|;+|%|<!--|\*|"""|[(\[（【<]|(` + ellipsis + `))\s*(.*?)\s*(?:\*/\}?|-->|"""|[)\]）】>])?$`)
	// surely are the words that stand for nothing but code left out.
	surely = lazily(`(?i)^\W*(?:keep |the |all |your )*` + others + `\b[\w ]{0,30}\b` + things + `\b[\w ]{0,24}\b` + stays + `\W*$` +
		`|^\W*(?:the )?(?:rest|remainder|everything else) [\w ]{0,12}` + stays + `\W*$` +
		`|^` + ellipsis + `\W*(?:keep |the )*` + others + `\b.{0,40}\b` + things + `\b` +
		`|^\W*(?:keep |the )*` + others + `\b[\w ]{0,24}\b` + things + `\W*` + ellipsis + `\W*$` +
		`|^\W*(?:the )?(?:rest|remainder) of (?:the |your )?` + things + `\W*$|^` + ellipsis + `\W*(?:unchanged|omitted|same as before)\W*$` +
		`|\b(?:omitted|truncated|removed|skipped) for brevity\b` +
		`|(?:其余|其他|其它|剩余|原有|现有|以下|以上|后续).{0,12}(?:代码|内容|部分|函数|方法|逻辑|配置).{0,6}(?:不变|省略|同上|同前|保持原样)` +
		`|(?:此处|这里|以下)省略|^` + ellipsis + `\s*(?:其余|其他|其它|原有|现有|省略)`)
	bareRest = lazily(`(?i)^(?:the )?(?:rest|remainder) of [\w ]{0,24}` + stays + `\W*$`)
	// vaguely are words that an honest comment may have too.
	vaguely = lazily(`(?i)` + ellipsis + `|\b` + others + `\b.{0,30}\b` + things + `\W*$|\b(?:unchanged|omitted|no changes?|same as|as before|and so on)\b|不变|省略|同上`)
)

// lazily compiles a large pattern at its first use, and not at every start of the program.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// placeholders finds "rest of the file unchanged" and its kin.
func placeholders(t *text) []Slip {
	return t.where(noticePlaceholder, func(line addition) bool {
		trimmed := strings.TrimSpace(line.text)
		if trimmed == "" || len(trimmed) > longestPlaceholder {
			return false
		} else if isWordStart(trimmed[0]) { // bare words, which prose has on every line
			return line.run.Removed > line.run.Added && bareRest().MatchString(trimmed)
		}
		parts := remark.FindStringSubmatch(trimmed)
		if parts == nil {
			return false
		}
		words, lost := parts[1]+parts[2], line.run.Removed-line.run.Added
		if surely().MatchString(words) {
			return lost > 0 || !t.is(prose) // a manual's samples leave code out on purpose
		}
		// Python's "..." is a body, unless much went to make room for it.
		return lost >= fewestLost && line.run.Removed >= 3*line.run.Added && len(words) < 60 && vaguely().MatchString(words)
	})
}

func isWordStart(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// dropping finds a whole new text that is far shorter than the old. A diff
// quotes what it removes, so its author has meant it.
func dropping(t *text) []Slip {
	const fewestLines = 20
	if !t.Rewritten || len(t.old) < fewestLines || 2*len(t.lines) >= len(t.old) || 2*len(t.After) >= len(t.Before) {
		return nil
	}
	return []Slip{{Notice: noticeDropped.With("before", len(t.old)).With("after", len(t.lines))}}
}
