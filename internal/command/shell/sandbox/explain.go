package sandbox

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

// A symptom is what programs print when they meet one of the sandbox's walls.
type symptom struct {
	signs []string      // in lower case
	cause *fault.Notice // the end of a sentence
}

var symptoms = []symptom{
	{[]string{
		"network is unreachable", "could not resolve host", "temporary failure in name resolution", "temporary failure resolving",
		"eai_again", "enetunreach", "unknownhostexception", "unable to resolve host", "failed to establish a new connection",
		"goproxy=off", "toolchain not available", "offline mode", "网络不可达", "域名解析",
	}, fault.DefineNotice("command.wall_network", "it has no network", "")},
	{
		[]string{"connection refused", "econnrefused", "couldn't connect to server", "cannot connect to the docker daemon", "拒绝连接"},
		fault.DefineNotice("command.wall_localhost", "its localhost is private to this agent's sandboxed commands, and reaches no server outside them", ""),
	},
	{
		[]string{"read-only file system", "erofs:", "只读文件系统"},
		fault.DefineNotice("command.wall_read_only", "only the project folder and /tmp can be written, and .git and other protected names can't", ""),
	},
	{
		[]string{"device or resource busy", "ebusy:", "设备或资源忙"},
		fault.DefineNotice("command.wall_pinned", "protected names, and the folders that hold them, can't be moved or deleted", ""),
	},
	{
		[]string{"not a git repository", "does not appear to be a git repository", "no configured push destination", "author identity unknown"},
		fault.DefineNotice("command.wall_git", "git can only read a repository whose root is in the project folder, and sees no remotes or identity", ""),
	},
	{[]string{"cannot open display", "can't open display", "missing x server"}, fault.DefineNotice("command.wall_display", "it has no display", "")},
	{[]string{Program + ": "}, fault.DefineNotice("command.wall_setup", "it could not be set up", "")},
}

var (
	wallUnseen = fault.DefineNotice("command.wall_unseen", "{path} is outside what it shows (the operator can add read-only folders in Settings)", "")

	notePerhaps   = fault.DefineNotice("command.sandbox_perhaps", "If something failed here, the sandbox may be why: {cause}.", "")
	noteLikely    = fault.DefineNotice("command.sandbox_likely", "The sandbox is the likely cause of a failure here: {cause}.", "")
	noteDiscarded = fault.DefineNotice("command.sandbox_discarded",
		"In the sandbox each command starts with an empty /tmp and /var/tmp, so {path} is not there even if an earlier command wrote it.", "")
	noteMasked       = fault.DefineNotice("command.sandbox_masked", "The sandbox shows these secret files as empty: {names}.", "")
	noteOwnLocalhost = fault.DefineNotice("command.own_localhost", "This command has a localhost of its own, which other commands can't reach: {cause}.", "")
	noteLeftOut      = fault.DefineNotice("command.sandbox_left_out", "The sandbox's read-only folder {path} was left out: {cause}.", "")
)

// absolutePath matches a path of two parts or more at the start of a word.
var absolutePath = regexp.MustCompile(`(?:^|[\s'"‘(=])((?:/[\pL\pN._@+-]+){2,})`)

var saysMissing = regexp.MustCompile(`(?i)no such file|not found|cannot find|does not exist|没有那个文件`)

// Explain returns what a reader of the command's output should know about the
// sandbox: as notes for the agent, and as remarks for the operator. It doesn't
// go by the exit code alone, which a pipeline can hide.
func (c *Cell) Explain(command, output string, failed bool) (notes []string, remarks []*fault.Notice) {
	say := func(remark *fault.Notice, advice string) {
		notes, remarks = append(notes, remark.Message+advice), append(remarks, remark)
	}
	for _, note := range c.notes {
		say(note, "")
	}
	var causes []*fault.Notice
	lower := strings.ToLower(output)
	for _, s := range symptoms {
		if slices.ContainsFunc(s.signs, func(sign string) bool { return strings.Contains(lower, sign) }) {
			causes = append(causes, s.cause)
		}
	}
	unseen, discarded := c.missing(output)
	if unseen != "" {
		causes = append(causes, wallUnseen.With("path", unseen))
	}
	if len(causes) > 0 {
		lead := notePerhaps // the output may only quote such words
		if failed {
			lead = noteLikely
		}
		var all []string
		for _, cause := range causes {
			all, remarks = append(all, cause.Message), append(remarks, lead.Citing(cause))
		}
		notes = append(notes, lead.With("cause", strings.Join(all, "; ")).Message+
			" If the command needs more, run it with unsandboxed set to true, which waits for the operator.")
	}
	if discarded != "" {
		say(noteDiscarded.With("path", discarded), " Keep such files in the project folder, or in $XDG_CACHE_HOME.")
	}
	said := command
	if failed || strings.Contains(command, "git ") { // to git, a tracked secret looks emptied
		said += output
	}
	replaced := c.Replaced()
	named := slices.DeleteFunc(slices.Clone(c.masked), func(name string) bool {
		return !strings.Contains(said, path.Base(name)) || slices.Contains(replaced, name)
	})
	if len(named) > 0 {
		say(noteMasked.With("names", fmt.Sprintf("%q", named[:min(len(named), 5)])), "")
	}
	return notes, remarks
}

// missing returns, of the things that output calls missing, the first that the
// sandbox would hide if it existed, and the first in a folder that it discards.
// Whether they do exist is not the command's business.
func (c *Cell) missing(output string) (unseen, discarded string) {
	for line := range strings.Lines(output) {
		if !saysMissing.MatchString(line) {
			continue
		}
		for _, match := range absolutePath.FindAllStringSubmatchIndex(line, -1) {
			if strings.HasPrefix(line[match[2]:], c.view.root) { // whose path may hold spaces
				continue
			}
			name := line[match[2]:match[3]]
			switch c.view.nearest(name, func(mount) bool { return true }).path {
			case "", c.view.home:
				unseen = cmp.Or(unseen, name)
			case "/tmp", "/var/tmp":
				discarded = cmp.Or(discarded, name)
			}
		}
	}
	return unseen, discarded
}
