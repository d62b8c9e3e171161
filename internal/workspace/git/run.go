package git

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/proc"
)

const (
	maxOutput    = 16 << 20
	maxComplaint = 1 << 20
	outputCost   = 6 // the memory that a byte of it takes, until it is an answer
)

// inert returns the options and the variables that keep git from running what
// a repository's settings name, from writing its index, and from fetching.
func (r *repository) inert() (options, env []string) {
	options = []string{
		"--no-pager", "--literal-pathspecs",
		"-c", "core.fsmonitor=",
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "diff.autoRefreshIndex=false",
		"-c", "core.splitIndex=false", // or an index of our own would leave its shared half in the repository
		"-c", "log.showSignature=false",
		"-c", "log.diffMerges=first-parent", // another choice runs merge drivers
		// These only fix the form of what we parse.
		"-c", "core.quotePath=true", "-c", "diff.suppressBlankEmpty=false", "-c", "log.follow=false", "-c", "i18n.logOutputEncoding=UTF-8",
	}
	return slices.Concat(options, r.filters, r.hooks), proc.Setenv(r.env,
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", // a partial clone fetches what it lacks
		"GIT_TERMINAL_PROMPT=0", "LC_ALL=C",
		// Git must mean the same folder as we do, or we would judge the wrong names.
		"GIT_WORK_TREE="+r.Top, "GIT_CEILING_DIRECTORIES="+filepath.Dir(r.Top))
}

// ownEnviron drops the variables that would point git at another repository or program.
func ownEnviron(env []string) []string {
	kept := []string{"GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_CONFIG_", "GIT_EXEC_PATH=", "GIT_SSH"}
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		entry = strings.ToUpper(entry)
		return strings.HasPrefix(entry, "GIT_") && !slices.ContainsFunc(kept, func(start string) bool { return strings.HasPrefix(entry, start) })
	})
}

// A command is one run of git, from the repository's top.
type command struct {
	args  []string
	env   []string
	input string
	// asUser leaves hooks, filters and signing as the user set them up. It is for an approved commit only.
	asUser bool
	limit  int // of its output, in bytes; 0 is maxOutput
}

// An output is how a command ended.
type output struct {
	text, complaint string // its stdout and stderr
	code            int
	cut             bool // it was ended for printing too much
}

// failure returns git's complaint, if it failed.
func (o output) failure() error {
	if o.code == 0 || o.cut {
		return nil
	}
	return errFailed.With("output", cmp.Or(strings.TrimSpace(o.complaint), fmt.Sprintf("exit status %d.", o.code)))
}

// run returns an error only if git could not be run to its end.
func (r *repository) run(ctx context.Context, c command) (output, error) {
	options, env := r.inert()
	if c.asUser {
		options, env = nil, r.env
	}
	argv := slices.Concat([]string{r.program}, options, c.args)
	tree, err := proc.Start(ctx, proc.Spec{Argv: argv, Dir: r.Top, Env: proc.Setenv(env, c.env...), Input: c.input != ""})
	if err != nil {
		return output{}, cmp.Or(context.Cause(ctx), err)
	}
	defer tree.Close()
	var complaint strings.Builder
	var streams sync.WaitGroup
	// A broken pipe shows in the exit code.
	streams.Go(func() {
		_, _ = io.CopyN(&complaint, tree.Stderr, maxComplaint)
		_, _ = io.Copy(io.Discard, tree.Stderr)
	})
	if c.input != "" {
		streams.Go(func() {
			_, _ = io.WriteString(tree.Stdin, c.input)
			_ = tree.Stdin.Close()
		})
	}
	limit := cmp.Or(c.limit, maxOutput)
	text, err := memory.ReadAll(ctx, io.LimitReader(tree.Stdout, int64(limit)+1), outputCost)
	cut, busy := len(text) > limit, fault.CodeOf(err) == fault.Busy
	if cut || busy {
		tree.Kill()
	}
	exit := tree.Wait()
	streams.Wait()
	if busy {
		return output{}, err
	}
	if (exit.Killed || err != nil && ctx.Err() != nil) && !cut {
		return output{}, context.Cause(ctx)
	}
	return output{text: string(text), complaint: complaint.String(), code: exit.Code, cut: cut}, nil
}

// must runs a command that has to succeed, and returns all that it printed.
func (r *repository) must(ctx context.Context, c command) (string, error) {
	out, err := r.run(ctx, c)
	if out.cut {
		err = errFailed.With("output", fmt.Sprintf("%s printed over %d MiB.", c.args[0], cmp.Or(c.limit, maxOutput)>>20))
	}
	return out.text, cmp.Or(err, out.failure())
}

// settings returns the settings whose keys match a pattern, as git itself reads them.
func (r *repository) settings(ctx context.Context, pattern string) (map[string]string, error) {
	const noneFound = 1
	out, err := r.run(ctx, command{args: []string{"config", "-z", "--get-regexp", pattern}, asUser: true})
	if err == nil && out.cut {
		err = errFailed.With("output", "its settings are too large.")
	} else if err == nil && out.code != noneFound {
		err = out.failure()
	}
	found := map[string]string{}
	for _, entry := range records(out.text) {
		key, value, _ := strings.Cut(entry, "\n")
		if earlier, ok := found[key]; ok && strings.HasSuffix(key, ".event") { // the one kind here that is a list
			value = earlier + "\n" + value
		}
		found[key] = value
	}
	return found, err
}

// disablePrograms must precede a command that reads the working tree or writes an index. No one option
// switches off the programs that convert files, or the hooks that newer gits take from settings, so each is named.
func (r *repository) disablePrograms(ctx context.Context) error {
	found, err := r.settings(ctx, `^filter\..*\.(clean|smudge|process)$|^hook\..*\.event$`)
	r.filters, r.hooks = nil, nil
	for key := range found {
		if strings.Contains(key, "=") {
			return fault.Newf(fault.Forbidden, "The git setting %.100q can't be switched off, and might run a program.", key).Hintf("Ask the operator to rename that filter or hook.")
		}
		if hook, ok := strings.CutSuffix(key, ".event"); ok {
			r.hooks = append(r.hooks, "-c", hook+".enabled=false")
			continue
		}
		r.filters = append(r.filters, "-c", key+"=", "-c", key[:strings.LastIndexByte(key, '.')]+".required=false")
	}
	return err
}

// filtered returns the name of the filter that each file goes through, for those of git's names that have one.
func (r *repository) filtered(ctx context.Context, names []string) (map[string]string, error) {
	if len(r.filters) == 0 || len(names) == 0 {
		return nil, nil
	}
	text, err := r.must(ctx, command{args: []string{"check-attr", "-z", "--stdin", "filter"}, input: terminated(names)})
	filters := map[string]string{}
	for fields := records(text); len(fields) >= 3; fields = fields[3:] {
		if slices.Contains(r.filters, "filter."+fields[2]+".required=false") {
			filters[fields[0]] = fields[2]
		}
	}
	return filters, err
}

// records splits output in which a NUL ends each item. It drops an item that was cut.
func records(text string) []string {
	items := strings.Split(text, "\x00")
	return items[:len(items)-1]
}
