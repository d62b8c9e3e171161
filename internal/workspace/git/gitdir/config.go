package gitdir

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxIncludes bounds the files that settings may pull in, so that a loop ends.
const maxIncludes = 50

// A Config holds the last value of each setting, by a key such as
// "core.hookspath": in lower case, but for a subsection.
type Config map[string]string

// Bool reports whether a setting is on.
func (c Config) Bool(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(c[key]))
}

// Config reads the system's, the user's and the repository's settings.
func (r Repository) Config() Config { return r.readConfig().config }

func (r Repository) readConfig() configReader {
	reader := configReader{repository: r, config: Config{}}
	if os.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		reader.read(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), systemConfig()))
	}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		reader.read(global)
	} else {
		reader.read(filepath.Join(userFolder(), "config"))
		reader.read(filepath.Join(home(), ".gitconfig"))
	}
	reader.read(filepath.Join(r.Common, "config"))
	if reader.config.Bool("extensions.worktreeconfig") {
		reader.read(filepath.Join(r.Dir, "config.worktree"))
	}
	return reader
}

// systemConfig is where git's usual installers put the system's settings.
func systemConfig() string {
	if programs := os.Getenv("ProgramFiles"); programs != "" {
		return filepath.Join(programs, "Git", "etc", "gitconfig")
	}
	return "/etc/gitconfig"
}

type configReader struct {
	repository Repository
	config     Config
	included   []string // the files that settings have pulled in
}

var (
	sectionStart = regexp.MustCompile(`^\s*\[([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\]`)
	assignment   = regexp.MustCompile(`^\s*([A-Za-z][\w-]*)\s*(=.*)?`)
	joinLines    = strings.NewReplacer(`\\`, `\\`, "\\\r\n", "", "\\\n", "", "\uFEFF", "")
	escapes      = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t")
)

func (c *configReader) read(file string) {
	var section, subsection string
	for line := range strings.Lines(joinLines.Replace(string(ReadSmall(file)))) {
		if start := sectionStart.FindStringSubmatch(line); start != nil {
			section, subsection, line = strings.ToLower(start[1]), escapes.Replace(start[2]), line[len(start[0]):]
		}
		set := assignment.FindStringSubmatch(line)
		if set == nil {
			continue
		}
		name, value := strings.ToLower(set[1]), "true"
		if set[2] != "" {
			value = parseValue(set[2][1:])
		}
		c.config[strings.TrimSuffix(section+"."+subsection, ".")+"."+name] = value
		if name == "path" && len(c.included) < maxIncludes && (section == "include" || section == "includeif" && c.holds(subsection, file)) {
			included := locate(filepath.Dir(file), value)
			c.included = append(c.included, included)
			c.read(included)
		}
	}
}

// parseValue drops a value's quotes, its comment and the space around it.
func parseValue(text string) string {
	var value []byte
	quoted, end := false, 0
	for text = strings.TrimSpace(text); text != "" && (quoted || text[0] != '#' && text[0] != ';'); text = text[1:] {
		switch {
		case text[0] == '"':
			quoted = !quoted
		case text[0] == '\\' && len(text) > 1:
			value, text = append(value, escapes.Replace(text[:2])...), text[1:]
		default:
			value = append(value, text[0])
		}
		if quoted || text[0] != ' ' && text[0] != '\t' {
			end = len(value)
		}
	}
	return string(value[:end])
}

// holds judges the condition of an includeIf section. One on a remote's address never holds.
func (c *configReader) holds(condition, file string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if kind == "onbranch" {
		return doublestar.MatchUnvalidated(pattern, c.repository.Branch())
	}
	if strings.HasPrefix(pattern, "~/") || strings.HasPrefix(pattern, "./") {
		pattern = filepath.ToSlash(locate(filepath.Dir(file), pattern))
	} else if !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	dir := filepath.ToSlash(c.repository.Dir)
	return kind == "gitdir" && doublestar.MatchUnvalidated(pattern, dir) ||
		kind == "gitdir/i" && doublestar.MatchUnvalidated(strings.ToLower(pattern), strings.ToLower(dir))
}
