package patch

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// signature ends a patch that git has formatted as mail.
const signature = "-- "

var (
	fencePattern   = regexp.MustCompile("^(```+|~~~+)")
	heredocPattern = regexp.MustCompile(`<<-?\s*['"]?(\w+)`)
	// A list item, a rule, a title between rules, an option or an arrow.
	signedProsePattern = regexp.MustCompile(`^([-+] \S|-[- ]*-$|---+ .* ---+$|--[a-z]|-+> )`)
	wrapperPattern     = regexp.MustCompile(`(?i)^\*\*\* *(begin|end)\b`)
	directivePattern   = regexp.MustCompile(`^(` + strings.Join([]string{
		`@@`,
		`\*\*\* [^*]+$`, // a marker, known or not: Markdown's stars come in pairs
		`\*\*\* *\w+ (File\b|(?i:file|to) *:[^*])`,
		`\W*(Delete|Remove|Move|Rename) File:`,
		`rename (from|to) `,
		`copy (from|to) (\S+|.*[./]\w+"?)$`,
		`(old|new|new file|deleted file) mode \d`,
		`GIT binary patch`,
		`diff --(cc|combined) `,
		`Only in \S+: \S+$`,          // diff -r
		`\d+(,\d+)?[acd]\d+(,\d+)?$`, // diff without -u
		`<{5,} SEARCH`,
	}, "|") + `)`)
)

// skipProse passes a line outside any hunk, noticing a wrapper that it opens.
// It refuses one that looks like a change, lest half a patch pass for the whole.
func (in *scanner) skipProse() error {
	if in.atStart() || in.atDirective() || in.atSignedLine() {
		return in.stray()
	}
	line := strings.TrimSpace(in.next())
	if fence := fencePattern.FindString(line); fence != "" {
		in.closer = fence
	} else if heredoc := heredocPattern.FindStringSubmatch(line); heredoc != nil {
		in.closer = heredoc[1]
	}
	return nil
}

func (in *scanner) stray() error {
	return in.errorf("looks like a change, but is outside any hunk or header that can be applied").
		Hintf("If it is only a remark, leave it out. %s", formatHint)
}

// atDirective reports whether the next line is an order in some format of patch.
func (in *scanner) atDirective() bool {
	line := strings.TrimSpace(in.peek(0))
	return directivePattern.MatchString(line) && !wrapperPattern.MatchString(line)
}

// atSignedLine reports whether the next line is a removed or added one, rather
// than prose that begins with a sign. No list goes from "-" straight to "+".
func (in *scanner) atSignedLine() bool {
	line, next := strings.TrimSpace(in.peek(0)), strings.TrimSpace(in.peek(1))
	paired := strings.HasPrefix(line, "-") && strings.HasPrefix(next, "+") && indentOf(in.peek(0)) == indentOf(in.peek(1))
	return paired || isChange(in.peek(0)) && !signedProsePattern.MatchString(line)
}

// isProse reports whether line begins like a sentence, and like no part of a diff.
func isProse(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	return unicode.IsLetter(first) && !unicode.IsLower(first) && !strings.HasPrefix(line, "Index: ")
}
