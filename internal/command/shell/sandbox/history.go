package sandbox

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// secretPatterns name the usual secret files, for those that only the history still holds.
var secretPatterns = strings.Fields(`.env .env.* *.env *.pem *.key .npmrc .netrc .pypirc .pgpass .git-credentials`)

// attributesFile is where the sandbox's git finds the attributes that apply to every repository.
const attributesFile = "/etc/gitattributes"

var packedStash = regexp.MustCompile(`(?m)^[0-9a-f]+ refs/stash\n`)

// hideHistory hides those records of a repository, or of one of its worktrees,
// that hold what was never meant to be shared. The reflog and FETCH_HEAD quote
// addresses with their tokens, and a stash holds files that were never committed.
func (c *cover) hideHistory(dir string, entry fs.DirEntry) error {
	name := filepath.Join(dir, entry.Name())
	switch regular := entry.Type().IsRegular(); entry.Name() {
	case "logs":
		if entry.IsDir() {
			c.maskFolder(name)
		}
	case "FETCH_HEAD":
		if regular {
			return c.replace(name, "")
		}
	case "packed-refs":
		if refs := readSmall(name); regular && len(refs) < maxSmall && packedStash.MatchString(refs) {
			return c.replace(name, packedStash.ReplaceAllString(refs, ""))
		}
	case "refs":
		if stash := filepath.Join(name, "stash"); resolve(stash) == stash {
			return c.replace(stash, "ref: refs/no-stash\n") // git passes over a name that leads nowhere
		}
	}
	return nil
}

// hideSecretDiffs has git take secret files for binary ones, so that no diff,
// log or search prints their lines. Their objects can't be hidden: they lie in packs with the rest.
func (c *cover) hideSecretDiffs(secrets []string) {
	var attributes strings.Builder
	for _, pattern := range secretPatterns {
		attributes.WriteString(pattern + " -diff\n")
	}
	attributes.WriteString("*.example !diff\n*.sample !diff\n*.template !diff\n")
	// A pattern is relative to its repository, whichever that is, so these go by the last name alone.
	literal := strings.NewReplacer(`\`, `\\\\`, `"`, `\"`, "\n", `\n`, "*", `\\*`, "?", `\\?`, "[", `\\[`, "!", `\\!`)
	for _, secret := range secrets {
		if name := literal.Replace(path.Base(secret)); name != ".git" {
			attributes.WriteString(`"` + name + `" -diff` + "\n" + `"**/` + name + `/**" -diff` + "\n")
		}
	}
	c.fail(c.replace(attributesFile, attributes.String()))
}
