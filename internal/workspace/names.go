package workspace

import (
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// The built-in sensitive names, folded.
var (
	sensitiveNames = set(
		".vscode", ".idea", ".zed", ".devcontainer", ".devcontainer.json", // editors run these
		".husky", ".githooks", ".pre-commit-config.yaml", "lefthook.yml", ".gitmodules", ".envrc", // git and the shell
		".circleci", ".gitlab-ci.yml", // CI
		".mcp.json", ".claude", ".cursor", ".codex", ".gemini", ".agents", ".trae", ".windsurf", ".codebuddy", ".workbuddy",
		".cursorrules", ".windsurfrules", ".clinerules", // other agents obey these
		"agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md",
	)
	sensitiveInGitHub = set("workflows", "actions", "instructions", "copilot-instructions.md")
)

func set(names ...string) map[string]bool {
	members := make(map[string]bool, len(names))
	for _, name := range names {
		members[name] = true
	}
	return members
}

func isSensitiveName(rel, name string) bool {
	return sensitiveNames[name] ||
		sensitiveInGitHub[name] && path.Base(path.Dir(rel)) == ".github" ||
		path.Ext(name) == ".code-workspace"
}

// asWindows returns the name that Windows would open: it drops a ":stream",
// and trailing dots and spaces.
func asWindows(name string) string {
	name, _, _ = strings.Cut(name, ":")
	return strings.TrimRight(name, ". ")
}

// fold removes the differences of case and of Unicode composition, and the
// invisible characters that HFS+ ignores.
func fold(name string) string {
	var bits byte
	for _, b := range []byte(name) {
		bits |= b
	}
	if bits < utf8.RuneSelf {
		return strings.ToLower(name)
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, name)
	return norm.NFC.String(cases.Fold().String(visible))
}

const (
	onWindows = runtime.GOOS == "windows"
	foldsCase = onWindows || runtime.GOOS == "darwin" // as their usual file systems do
)

var (
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?$`)
	shortName  = regexp.MustCompile(`^[^.~]{1,6}~[0-9]{1,6}(\.[^.]{1,3})?$`)
)

// windowsFlaw says why Windows would not take name for the plain file that it
// seems to be, or returns "".
func windowsFlaw(name string) string {
	switch {
	case deviceName.MatchString(name):
		return "is a device's name on Windows"
	case strings.Contains(name, ":"):
		return "holds a colon, which on Windows names a drive or a hidden stream"
	case strings.HasSuffix(name, "."), strings.HasSuffix(name, " "):
		return "ends in a dot or a space, which Windows drops"
	case onWindows && strings.ContainsAny(name, "<>\"|?*\t"):
		return `holds one of < > " | ? * or a tab, which Windows forbids`
	}
	return ""
}

// newNameFlaw says why nothing may be created under name, or returns "". The
// rules hold on every system, since projects travel between them.
func newNameFlaw(name string) string {
	switch {
	case shortName.MatchString(name):
		return "looks like a Windows 8.3 alias of another name"
	case strings.ContainsFunc(name, disguises):
		return "holds a control character"
	}
	return windowsFlaw(name)
}

// disguises reports whether r could make a name look like another on screen.
func disguises(r rune) bool {
	return r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control)
}

// join is path.Join for a clean folder and one name, without the cleaning.
func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

// elements splits a slash-separated path, leaving out "" and ".".
func elements(name string) []string {
	return slices.DeleteFunc(strings.Split(name, "/"), func(element string) bool { return element == "" || element == "." })
}
