package workspace

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/userpath"
)

var (
	errPattern = fault.Define(fault.Invalid, "workspace.bad_pattern",
		"“{pattern}” is not a usable pattern.",
		"Write a name or a glob relative to the project folder, such as *.sqlite or config/prod/**, with every bracket closed and few choices in braces.")
	errNegated = fault.Define(fault.Invalid, "workspace.negated_pattern",
		"“{pattern}” would match nothing: a pattern can't begin with !.", "To make an exception, put it among the exemptions, without the !.")
	errRegexp = fault.Define(fault.Invalid, "workspace.regexp_pattern",
		"“{pattern}” would match nothing: it looks like a regular expression.", "Write a glob, such as *.txt or private/**.")
	errElsewhere = fault.Define(fault.Invalid, "workspace.foreign_pattern",
		"“{pattern}” would match nothing: it begins with a variable, a drive or an address that means nothing here.",
		"Write the path from the project's folder, such as config/prod, or in full.")
	errOpenQuote = fault.Define(fault.Invalid, "workspace.quoted_pattern",
		"“{pattern}” would match nothing: it has a stray quotation mark.", "Leave the quotes out.")
)

var (
	regexpLike = regexp.MustCompile(`^\^|\$$|^\.[*+]\\\.`)
	foreign    = regexp.MustCompile(`^(%\w+%|\$\{\w+\}|\$[A-Z_]+[/\\]|~\w+[/\\]|\w+:[/\\])`)
	strayQuote = regexp.MustCompile(`^["“”]|["“”]$`)
	remark     = regexp.MustCompile(`\s+#\s.*$`)
	listItem   = regexp.MustCompile(`(\{[^}]*\}|\[[^\]]*\]|[^,;|，；、\n])+`)

	patternLike = regexp.MustCompile(`[*."]|^[/\\]|[/\\]$`)

	literalBrackets = strings.NewReplacer(`\`, "/", "[", `\[`, "]", `\]`)
	literalBraces   = strings.NewReplacer("{", `\{`, "}", `\}`)
	escaped         = regexp.MustCompile(`\\.`)
)

// A glob is one way to read a pattern of a [Policy], ready to be matched.
type glob struct {
	text     string // folded
	anchored bool   // it is matched against the path from the root, and not the name alone
	specificity
}

// A specificity says how closely a glob names a file. Between a protection and an exemption, the closer one wins.
type specificity struct {
	exact   int // 1 if it spells the file's name out
	folders int // how many names it spells out from the root
	letters int
}

func (s specificity) compare(other specificity) int {
	return cmp.Or(cmp.Compare(s.exact, other.exact), cmp.Compare(s.folders, other.folders), cmp.Compare(s.letters, other.letters))
}

func (g glob) matches(rel, name string) bool {
	if g.anchored {
		name = rel
	}
	return doublestar.MatchUnvalidated(g.text, name)
}

// compile returns every reading of a pattern that its author may have meant: a wrong guess at one would
// leave a file open that they believe is protected. roots are the absolute names of the workspace.
func compile(given string, exemption bool, roots []string) ([]glob, error) {
	whole := userpath.Unquote(remark.ReplaceAllString(given, ""))
	items := itemsOf(whole, exemption)
	for _, item := range items {
		if refusal := flawIn(asPath(item)); refusal != nil {
			return nil, refusal.With("pattern", given)
		}
	}
	var globs []glob
	for _, item := range append(items, whole, given) { // a name can hold a comma or a # too
		if item = asPath(item); flawIn(item) != nil {
			continue
		}
		for _, text := range readings(item, roots) {
			if g := newGlob(text, exemption); ValidGlob(g.text) && !slices.Contains(globs, g) {
				globs = append(globs, g)
			}
		}
	}
	return globs, nil
}

// notLiteral matches the characters that a pattern takes for more than themselves.
var notLiteral = regexp.MustCompile(`[][{}*?,;|，；、#$"“”'\\]|[^\S ]| /| $`)

// PatternFor returns a pattern for one file of this workspace, and not for its namesake in another.
func (w *Workspace) PatternFor(rel string) string {
	return notLiteral.ReplaceAllStringFunc(filepath.ToSlash(plainPath(w.abs(rel))), func(found string) string {
		switch found {
		case "[", "]", "{", "}":
			return `\` + found
		case `\`, "\n":
			return "?" // these can't be spelled
		case " /":
			return "[ ]/"
		}
		return "[" + found + "]"
	})
}

func asPath(item string) string { return userpath.ExpandHome(userpath.Unquote(item)) }

// itemsOf splits a list that was written on one line. Unless the parts look like
// patterns, a space is part of a name, and in an exemption so is a comma.
func itemsOf(line string, exemption bool) []string {
	likePatterns := func(parts []string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !patternLike.MatchString(part) })
	}
	parts := slices.DeleteFunc(listItem.FindAllString(line, -1), func(part string) bool { return strings.TrimSpace(part) == "" })
	if len(parts) == 0 || exemption && !likePatterns(parts) || len(parts) > 1 && !ValidGlob(CleanGlob(line)) {
		return []string{line}
	}
	words := strings.Fields(parts[0])
	onePath := isRooted(line) && slices.ContainsFunc(words, func(word string) bool { return !isRooted(word) })
	if len(parts) == 1 && likePatterns(words) && !strings.ContainsAny(line, "{[") && !onePath {
		return words
	}
	return parts
}

func flawIn(item string) *fault.Error {
	clean := CleanGlob(item)
	switch {
	case strings.HasPrefix(item, "!"):
		return errNegated
	case regexpLike.MatchString(item):
		return errRegexp
	case foreign.MatchString(item) && !filepath.IsAbs(item):
		return errElsewhere
	case strayQuote.MatchString(item):
		return errOpenQuote
	case len(elements(clean)) == 0, !ValidGlob(clean), slices.Contains(elements(clean), ".."):
		return errPattern
	}
	return nil
}

// readings returns item as a glob, and with its brackets and braces as plain text, as in app/[id]/page.tsx.
// One that begins with a slash is from the project's root, and also from the disk's.
func readings(item string, roots []string) (texts []string) {
	spellings := []string{item}
	if filepath.IsAbs(item) {
		spellings = append(spellings, realPathSoFar(item))
	}
	for i, spelling := range spellings {
		plain := CleanGlob(literalBrackets.Replace(spelling))
		for _, text := range []string{CleanGlob(spelling), plain, literalBraces.Replace(plain)} {
			if i == 0 && filepath.VolumeName(spelling) == "" {
				texts = append(texts, text)
			}
			// A lone /tmp or /src means the project's own folder of that name, even if the project lies in the disk's.
			if names := elements(fold(text)); filepath.IsAbs(spelling) && len(names) > 1 {
				for _, root := range roots {
					texts = append(texts, below(elements(fold(filepath.ToSlash(plainPath(root)))), names)...)
				}
			}
		}
	}
	return texts
}

// below returns what is left of an absolute glob under a root, if it leads there. Both are split into names.
func below(root, names []string) []string {
	switch {
	case len(names) == 0:
		return []string{"/*"} // it names the root, or a folder above
	case len(root) == 0:
		return []string{"/" + strings.Join(names, "/")}
	case names[0] == "**":
		return append(below(root[1:], names), below(root, names[1:])...)
	case names[0] == root[0] || doublestar.MatchUnvalidated(names[0], root[0]):
		return below(root[1:], names[1:])
	}
	return nil
}

func newGlob(text string, exemption bool) glob {
	names := elements(fold(text))
	g := glob{text: path.Join(names...), anchored: len(names) > 1 || strings.HasPrefix(text, "/")}
	wild := func(name string) bool { return strings.ContainsAny(escaped.ReplaceAllString(name, ""), "*?[{") }
	first := slices.IndexFunc(names, wild)
	if first < 0 || !exemption && !strings.ContainsAny(path.Base(g.text), "*?") {
		g.exact = 1
	}
	if first < 0 {
		first = len(names)
	}
	if g.anchored {
		g.folders = first
	}
	g.letters = lettersIn(g.text)
	return g
}

func lettersIn(text string) (n int) {
	for _, r := range text {
		if !strings.ContainsRune(`*?/\`, r) {
			n++
		}
	}
	return n
}

// globs are the readings of one list of a [Policy].
type globs []glob

// closest returns the specificity of the glob that names a file most closely, if any matches it.
func (list globs) closest(rel, name string) (best glob, found bool) {
	for _, g := range list {
		if (!found || g.compare(best.specificity) > 0) && g.matches(rel, name) {
			best, found = g, true
		}
	}
	return best, found
}
