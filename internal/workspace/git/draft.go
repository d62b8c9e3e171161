package git

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// The limits of one commit, which a person must be able to look through.
const (
	maxCommitFiles = 1000
	maxCommitSize  = 32 << 20 // of the old and the new contents together
)

var (
	errNothing = fault.Define(fault.Invalid, "git.nothing_to_commit",
		"There is nothing to commit: those files are as the last commit has them, or are ignored or secret.", "Git's status lists what has changed.")
	errUnderWay = fault.Define(fault.Conflict, "git.under_way",
		"Git is in the middle of a {operation}, so nothing was committed.", "A person must first finish or abort it, with their own git.")
	errSeveral = fault.Define(fault.Invalid, "git.several_repositories",
		"{first} and {second} lie in different repositories.", "Commit the files of one at a time.")
	errTooLarge = fault.Define(fault.TooLarge, "git.commit_too_large",
		"That commit would hold over 1,000 files or 32 MiB.", "Commit fewer files at a time, or use your own git.")
	errNoIdentity = fault.Define(fault.Unavailable, "git.no_identity",
		"Git doesn't know the name and address to commit under.", "A person must first set their user.name and user.email, with `git config`.")
)

// A Draft is a commit that is ready to be made. It holds the files' contents,
// so what is committed is what was shown, whatever happens on disk meanwhile.
type Draft struct {
	Branch   string // "" if HEAD is on none
	Author   string // "Name <address>"
	Files    []File
	Programs Programs
	Secret   []string // changed files among those asked for, which are left out
	Restaged []string // files that are staged in another version, which the commit replaces

	repository *repository
	staged     map[string]entry // what the user had staged
}

// A File is one path's change in a commit.
type File struct {
	Path          string // the workspace's name for it
	Before, After Blob
	name, filter  string // git's name for it, and the filter that it goes through, if any
}

// A Blob is one version of a file. One that doesn't exist has the mode 0.
type Blob struct {
	Mode uint32 // git's: 0o100644, 0o100755, ModeLink or ModeSubmodule
	ID   string
	Data []byte // a link's target; for a submodule, a line that names its commit
}

// Two of git's modes.
const (
	ModeLink      = 0o120000
	ModeSubmodule = 0o160000
)

// Draft works out the commit of all that has changed at or below some
// paths of the workspace. Like reading, it runs no program that the repository
// names and writes nothing there.
func (c *Client) Draft(ctx context.Context, paths []string) (*Draft, error) {
	if len(paths) == 0 {
		return nil, errNothing
	}
	var r *repository
	wanted := map[string]bool{}
	for _, name := range paths {
		rel, err := c.workspace.Resolve(name)
		if err != nil {
			return nil, err
		}
		if r == nil {
			if r, err = c.open(rel); err != nil {
				return nil, err
			}
		} else if other, err := c.locate(rel); err != nil || other.Top != r.Top {
			return nil, errSeveral.With("first", paths[0]).With("second", name)
		}
		wanted[rel] = true
	}
	ctx, done, err := c.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	d := &Draft{repository: r}
	head, err := d.survey(ctx)
	if err != nil {
		return nil, err
	}
	names, err := d.choose(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if err := d.stage(ctx, head, names); err != nil {
		return nil, err
	}
	if d.staged, err = r.compare(ctx, head, nil); err != nil {
		return nil, err
	}
	for _, file := range d.Files {
		if own, ok := d.staged[file.name]; ok && own.after.ID != file.After.ID && file.filter == "" {
			d.Restaged = append(d.Restaged, file.Path)
		}
	}
	d.Programs, err = r.programs(ctx, d.Files)
	return d, err
}

// survey fills in the branch and the author, and returns the current commit.
func (d *Draft) survey(ctx context.Context) (head string, err error) {
	r := d.repository
	if operation := r.underWay(); operation != "" {
		return "", errUnderWay.With("operation", operation)
	}
	if err := r.disablePrograms(ctx); err != nil {
		return "", err
	}
	if head, err = r.head(ctx); err != nil {
		return "", err
	}
	branch, err := r.run(ctx, command{args: []string{"symbolic-ref", "--quiet", "HEAD"}})
	if err != nil {
		return "", err
	}
	identity, err := r.run(ctx, command{args: []string{"var", "GIT_AUTHOR_IDENT"}})
	if err == nil && identity.code != 0 {
		err = errNoIdentity
	}
	d.Branch = strings.TrimPrefix(strings.TrimSpace(branch.text), "refs/heads/")
	d.Author = strings.ToValidUTF8(identity.text[:strings.LastIndexByte(identity.text, '>')+1], "\uFFFD")
	return head, err
}

// choose returns git's names for the changed files that are wanted, or lie in a wanted folder.
func (d *Draft) choose(ctx context.Context, wanted map[string]bool) (names []string, err error) {
	r := d.repository
	status, err := r.must(ctx, r.statusCommand(path.Clean(r.below), "--untracked-files=all", "--no-renames"))
	if err != nil {
		return nil, err
	}
	entries, _, err := r.settleLFS(ctx, parseStatus(status))
	if err != nil {
		return nil, err
	}
	size := int64(0)
	for _, entry := range entries {
		rel, inside := r.fromRoot(entry.name)
		within := rel
		for !wanted[within] && within != "." {
			within = path.Dir(within)
		}
		switch {
		case !inside || !wanted[within] || strings.HasSuffix(rel, "/"): // the last is a repository of its own
		case r.workspace.Classify(rel) == workspace.Secret, r.check(ctx, rel) != nil:
			d.Secret = append(d.Secret, rel)
		default:
			if info, err := os.Lstat(filepath.Join(r.Top, entry.name)); err == nil {
				size += info.Size()
			}
			names = append(names, entry.name)
		}
	}
	if len(names) > maxCommitFiles || size > maxCommitSize {
		return nil, errTooLarge
	}
	return names, nil
}

// stage has git add the files to an index and a store of objects that are
// thrown away, and keeps what it made of them: with its line endings, for one.
func (d *Draft) stage(ctx context.Context, head string, names []string) error {
	r := d.repository
	scratch, err := os.MkdirTemp("", "arenabridge-commit-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := os.Mkdir(filepath.Join(scratch, "info"), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(scratch, "info", "alternates"), []byte(filepath.ToSlash(filepath.Join(r.Common, "objects"))+"\n"), 0o600); err != nil {
		return err
	}
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index"), "GIT_OBJECT_DIRECTORY=" + scratch}
	if _, err := r.must(ctx, command{args: []string{"read-tree", cmp.Or(head, "--empty")}, env: env}); err != nil {
		return err
	}
	if _, err := r.must(ctx, command{args: []string{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, env: env, input: terminated(names)}); err != nil {
		return err
	}
	changes, err := r.compare(ctx, head, env)
	if err != nil {
		return err
	} else if len(changes) == 0 {
		return errNothing
	}
	filters, err := r.filtered(ctx, names)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		rel, inside := r.fromRoot(name)
		if !inside || !slices.Contains(names, name) { // a file took the place of a folder, or the reverse
			return errFailed.With("output", "the commit would also have to delete a file that was not named.")
		}
		d.Files = append(d.Files, File{Path: rel, Before: changes[name].before, After: changes[name].after, name: name, filter: filters[name]})
	}
	return d.loadContents(ctx, env)
}

func (d *Draft) loadContents(ctx context.Context, env []string) error {
	var blobs []*Blob
	var ids strings.Builder
	for i := range d.Files {
		for _, blob := range []*Blob{&d.Files[i].Before, &d.Files[i].After} {
			if blob.Mode == ModeSubmodule {
				blob.Data = []byte("Subproject commit " + blob.ID + "\n")
			} else if blob.Mode != 0 {
				blobs = append(blobs, blob)
				ids.WriteString(blob.ID + "\n")
			}
		}
	}
	const sizeLine = 10 // what git prints around each content
	out, err := d.repository.run(ctx, command{args: []string{"cat-file", "--batch=%(objectsize)"}, env: env, input: ids.String(), limit: maxCommitSize + len(blobs)*sizeLine})
	if out.cut {
		return errTooLarge
	} else if err = cmp.Or(err, out.failure()); err != nil {
		return err
	}
	for _, blob := range blobs {
		header, rest, _ := strings.Cut(out.text, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(rest) {
			return errFailed.With("output", header+".")
		}
		blob.Data, out.text = []byte(rest[:size]), rest[size+1:]
	}
	return nil
}

// An entry is how an index differs from a commit at one path. Its blobs have no Data.
type entry struct{ before, after Blob }

// compare returns where an index differs from a commit, or from nothing, by git's names.
func (r *repository) compare(ctx context.Context, head string, env []string) (map[string]entry, error) {
	if head == "" {
		return r.rawDiff(ctx, env, "--cached")
	}
	return r.rawDiff(ctx, env, "--cached", head, "--")
}

// rawDiff returns the entries of a diff. With no arguments, that is from the index to the disk.
func (r *repository) rawDiff(ctx context.Context, env []string, args ...string) (map[string]entry, error) {
	args = append([]string{"diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty"}, args...)
	text, err := r.must(ctx, command{args: args, env: env})
	changes := map[string]entry{}
	for items := records(text); len(items) >= 2; items = items[2:] {
		fields := strings.Fields(strings.TrimPrefix(items[0], ":")) // two modes, two ids and a letter
		oldMode, _ := strconv.ParseUint(fields[0], 8, 32)
		newMode, _ := strconv.ParseUint(fields[1], 8, 32)
		changes[items[1]] = entry{Blob{Mode: uint32(oldMode), ID: fields[2]}, Blob{Mode: uint32(newMode), ID: fields[3]}}
	}
	return changes, err
}

func terminated(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, "\x00") + "\x00"
}
