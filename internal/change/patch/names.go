package patch

import (
	"strconv"
	"strings"
)

// headerName returns the name on a "---" or "+++" line, without its date.
func headerName(line string) string {
	name := strings.TrimSpace(datePattern.ReplaceAllString(strings.TrimSpace(line[len("--- "):]), ""))
	if name == "a"+devNull || name == "b"+devNull {
		return devNull
	}
	name = unquote(name)
	if strings.HasPrefix(name, `a\`) || strings.HasPrefix(name, `b\`) {
		return name[:1] + "/" + name[2:]
	}
	return name
}

// unquote undoes git's quoting, whose escapes are a subset of Go's.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// splitNames parts the two names after "diff --git", which may hold spaces.
func splitNames(names string) (from, to string) {
	if quoted, err := strconv.QuotedPrefix(names); err == nil && names[0] == '"' {
		return unquote(quoted), unquote(strings.TrimSpace(names[len(quoted):]))
	}
	// Unless the file is renamed, the names are the same but for their prefixes.
	if half := len(names) / 2; half > 0 && names[half] == ' ' && withoutTop(names[:half]) == withoutTop(names[half+1:]) {
		return names[:half], names[half+1:]
	}
	for _, gap := range []string{` "`, " b/", " "} {
		if at := strings.Index(names, gap); at >= 0 {
			return names[:at], unquote(names[at+1:])
		}
	}
	return "", ""
}

func hasGitPrefixes(from, to string) bool {
	return strings.HasPrefix(from, "a/") && strings.HasPrefix(to, "b/")
}

// withoutTop drops a name's first folder, if it has one.
func withoutTop(name string) string { return name[strings.IndexByte(name, '/')+1:] }
