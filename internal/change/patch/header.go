package patch

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

const (
	gitHeader  = "diff --git "
	devNull    = "/dev/null"
	binaryHint = "A patch can move or delete a binary file, but not make or edit one."
)

// A section is one file's part of a unified diff.
type section struct {
	header         scanner // for naming the section's first line in a refusal
	git            bool
	gitFrom, gitTo string // from "diff --git"
	from, to       string // from "---" and "+++"
	source, target string // from "rename" or "copy", which have no prefix
	verb           verb
	mode           string // the mode that the patch sets
	special        bool   // a symbolic link or submodule
	binary         bool
	hunks          []hunk
}

var (
	extendedPattern = regexp.MustCompile(`^(old mode|new mode|new file mode|deleted file mode|(?:rename|copy) (?:from|to)|` +
		`(?:dis)?similarity index|index|Binary files|GIT binary patch) ?(.*)`)
	specialPattern = regexp.MustCompile(`(^| )1[26]0000$`)
	datePattern    = regexp.MustCompile(`(\t.*| +\d{4}-\d\d-\d\d \d\d:\d\d.*)$`)
	// diff -N dates a missing file at the epoch, in local time.
	epochPattern  = regexp.MustCompile(`\t(1970-01-01|1969-12-31) \d\d:[03]0:00(\.0+)? `)
	backupPattern = regexp.MustCompile(`(\.orig|\.bak|\.old|~)$`)
)

func readFileHeader(in *scanner) *section {
	s := &section{header: *in}
	if names, ok := strings.CutPrefix(in.peek(0), gitHeader); ok {
		s.git = true
		s.gitFrom, s.gitTo = splitNames(strings.TrimSpace(names))
		in.next()
		for s.readExtended(strings.TrimSpace(in.peek(0))) {
			in.next()
		}
	}
	if atFileHeader(in) {
		from, to := in.next(), in.next()
		s.from, s.to = headerName(from), headerName(to)
		if epochPattern.MatchString(to) && strings.Contains(in.peek(0), " +0,0 ") {
			s.verb = remove
		}
	}
	return s
}

// readExtended takes in one of git's extended header lines, if this is one.
func (s *section) readExtended(line string) bool {
	parts := extendedPattern.FindStringSubmatch(line)
	if parts == nil {
		return false
	}
	key, value := parts[1], parts[2]
	switch key {
	case "rename from":
		s.verb, s.source = move, unquote(value)
	case "copy from":
		s.verb, s.source = duplicate, unquote(value)
	case "rename to", "copy to":
		s.target = unquote(value)
	case "new file mode":
		s.verb, s.mode = add, value
	case "deleted file mode":
		s.verb = remove
	case "new mode":
		s.mode = value
	case "Binary files", "GIT binary patch":
		s.binary = true
	}
	if key == "index" || strings.HasSuffix(key, "mode") {
		s.special = s.special || specialPattern.MatchString(value)
	}
	return true
}

// step says what the section asks for.
func (s *section) step() (step, error) {
	st := s.named()
	st.hunks = s.hunks
	if mode, err := strconv.ParseUint(s.mode, 8, 32); err == nil {
		st.executable = new(mode&0o100 != 0)
	}
	switch {
	case s.special:
		return step{}, s.header.errorf("changes a symbolic link or a submodule").
			Hintf("A patch changes ordinary files only. Leave this one out.")
	case s.binary && st.verb != remove:
		return step{}, s.header.errorf("changes a binary file").Hintf(binaryHint)
	case st.path == "" || st.path == devNull || (st.verb == move || st.verb == duplicate) && st.target == "":
		return step{}, s.header.errorf("does not say which file it means")
	case st.verb == update && len(st.hunks) == 0 && st.executable == nil:
		return step{}, s.header.errorf("is followed by no change")
	case st.verb == add:
		var ok bool
		if st.content, ok = contentOf(s.hunks); !ok {
			return step{}, s.header.errorf("adds a file, so each line of its hunk must begin with +")
		}
		st.hunks = nil
	}
	return st, nil
}

// named returns a step with the section's verb and names.
func (s *section) named() step {
	from, to := cmp.Or(s.from, s.gitFrom), cmp.Or(s.to, s.gitTo)
	oldPrefix, newPrefix := s.prefixes()
	oldName, newName := strings.TrimPrefix(from, oldPrefix), strings.TrimPrefix(to, newPrefix)
	switch {
	case s.verb == move || s.verb == duplicate:
		return step{verb: s.verb, path: s.source, target: s.target}
	case s.verb == add || from == devNull:
		return step{verb: add, path: newName}
	case s.verb == remove || to == devNull:
		return step{verb: remove, path: oldName}
	case from == to:
		if strings.HasPrefix(to, "a/") || strings.HasPrefix(to, "b/") {
			return step{path: to, fallbacks: []string{withoutTop(to)}}
		}
		return step{path: to}
	case oldName == newName:
		return step{path: newName}
	case withoutTop(from) == withoutTop(to): // diff -r OLD NEW
		return step{path: withoutTop(to), fallbacks: []string{to, from}}
	case backupPattern.MatchString(oldName):
		return step{path: newName}
	case hasGitPrefixes(from, to):
		return step{verb: move, path: oldName, target: newName}
	}
	return step{path: oldName, fallbacks: []string{newName}}
}

// prefixes returns what precedes the section's names. Git can be set to use
// others than "a/" and "b/", or none, which its own header then shows.
func (s *section) prefixes() (from, to string) {
	switch rest := withoutTop(s.gitFrom); {
	case s.gitFrom == "" || rest != withoutTop(s.gitTo):
		return "a/", "b/"
	case s.gitFrom == s.gitTo:
		return "", ""
	default:
		return strings.TrimSuffix(s.gitFrom, rest), strings.TrimSuffix(s.gitTo, rest)
	}
}
