package git

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"arenabridge/internal/platform/fault"
)

// unfitRevision matches an option, a path in a tree, and a search of the
// messages, whose answer would depend on text that may be masked.
var unfitRevision = regexp.MustCompile(`^[-^]|[:\x00-\x1f]|\^\{/`)

// commitsOf respells a revision, or a range of two, so that git takes it only
// if it names commits. A file's or a folder's own id says nothing of its path,
// so we could not tell whether it is secret.
func commitsOf(ref string, allowRange bool) (string, error) {
	dots := ".."
	if strings.Contains(ref, "...") {
		dots = "..."
	}
	ends := strings.Split(strings.TrimSpace(ref), dots)
	if len(ends) > 2 || len(ends) == 2 && !allowRange {
		return "", fault.Newf(fault.Invalid, "ref is %.100q, and must name one commit here.", ref).Hintf("diff and log take a range, such as main..HEAD.")
	}
	for i, end := range ends {
		if len(end) > 256 || unfitRevision.MatchString(end) {
			return "", fault.Newf(fault.Invalid, "ref is %.100q, which is not a revision.", ref).
				Hintf("Give a branch, a tag, a commit's id, or a form such as HEAD~2. Options and searches are not taken; a file goes in path.")
		}
		ends[i] = cmp.Or(end, "HEAD") + "^{commit}"
	}
	return strings.Join(ends, dots), nil
}

// head returns the id of the current commit, or "" before the first.
func (r *repository) head(ctx context.Context) (string, error) {
	const unknown = 1
	out, err := r.run(ctx, command{args: []string{"rev-parse", "--quiet", "--verify", "HEAD^{commit}"}})
	if err != nil || out.code == unknown {
		return "", err
	}
	return strings.TrimSpace(out.text), out.failure()
}

var (
	errNoCommits    = fault.Newf(fault.NotFound, "This branch has no commits yet.").Hintf("status lists what a first commit could hold.")
	unknownRevision = regexp.MustCompile(`bad revision|unknown revision|bad object|(?i)not a valid object name|invalid object name|no such ref|Invalid (revision range|symmetric)`)
)

// askHistory runs a command that names revisions, and says in our words if one is unknown.
func (r *repository) askHistory(ctx context.Context, ref string, args []string) (output, error) {
	out, err := r.run(ctx, command{args: args})
	if err != nil || out.failure() == nil {
		return out, err
	}
	if strings.Contains(out.complaint, "promisor") || strings.Contains(out.complaint, "lazy fetch") {
		return out, fault.Newf(fault.Unavailable, "This is a partial clone, and what you ask for has not been fetched.").Hintf("Ask the operator to fetch it: this tool never does.")
	}
	if !unknownRevision.MatchString(out.complaint) {
		return out, out.failure()
	}
	if head, err := r.head(ctx); err == nil && head == "" && cmp.Or(ref, "HEAD") == "HEAD" {
		return out, errNoCommits
	}
	return out, fault.Newf(fault.NotFound, "%.100q names no commit.", cmp.Or(ref, "HEAD")).Hintf("log lists the commits. A file goes in path; for its old content, show ref COMMIT:PATH.")
}
