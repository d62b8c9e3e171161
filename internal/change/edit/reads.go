package edit

import (
	"bytes"
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
)

var warnUnseen = fault.DefineNotice("edit.unseen",
	"This replaces or deletes {path} whole, and the agent has not read all that the file now holds. An edit of yours may be lost.", "")

// A readLog remembers what each grant knows of each file.
type readLog struct {
	mu      sync.Mutex
	byGrant map[string]map[string]knowledge
}

// A knowledge is the version of a file that a grant last met, and how much of it.
type knowledge struct {
	version version
	lines   []Lines
	// outdated says that it met another version first, and may go by that for the lines that it hasn't read again.
	outdated bool
}

// Lines are a range of a file's lines, from 1, inclusive.
type Lines struct{ First, Last int }

// ToEnd is the Last of a range that reaches the end of its file.
const ToEnd = math.MaxInt - 1

// AllLines is the whole of any file.
var AllLines = Lines{1, ToEnd}

// Saw notes that a grant has read some lines of a file, whose SHA-256 in hex is given.
func (q *Queue) Saw(grant *access.Grant, path, sha256 string, read Lines) {
	q.reads.mu.Lock()
	defer q.reads.mu.Unlock()
	files := q.reads.of(grant)
	known := files[path]
	if known.version != sha256 {
		known = knowledge{version: sha256, outdated: known.version != ""}
	}
	known.lines = joined(append(slices.Clone(known.lines), read))
	files[path] = known
}

// joined sorts ranges, and makes one of those that touch.
func joined(ranges []Lines) (apart []Lines) {
	slices.SortFunc(ranges, func(a, b Lines) int { return a.First - b.First })
	for _, r := range ranges {
		if last := len(apart) - 1; last >= 0 && r.First <= apart[last].Last+1 {
			apart[last].Last = max(apart[last].Last, r.Last)
		} else {
			apart = append(apart, r)
		}
	}
	return apart
}

// covers reports whether every line of the known version, which is data, was read.
func (k knowledge) covers(data []byte) bool {
	lines := bytes.Count(bytes.TrimSuffix(data, []byte("\n")), []byte("\n")) + 1
	return len(k.lines) > 0 && k.lines[0].First <= 1 && k.lines[0].Last >= lines
}

func (log *readLog) of(grant *access.Grant) map[string]knowledge {
	if log.byGrant[grant.ID] == nil {
		log.byGrant[grant.ID] = map[string]knowledge{}
		context.AfterFunc(grant.Context(), func() {
			log.mu.Lock()
			defer log.mu.Unlock()
			delete(log.byGrant, grant.ID)
		})
	}
	return log.byGrant[grant.ID]
}

func (log *readLog) find(grant *access.Grant, path string) knowledge {
	log.mu.Lock()
	defer log.mu.Unlock()
	return log.byGrant[grant.ID][path]
}

// wrote moves a grant's knowledge on through its own patch. It knows a file
// that it wrote whole; one that had changed unseen, an edit doesn't show it.
func (log *readLog) wrote(p *draft) {
	log.mu.Lock()
	defer log.mu.Unlock()
	files := log.of(p.grant)
	next := map[string]knowledge{}
	for _, f := range p.set {
		source := f
		if f.MovedFrom != "" {
			source, _ = p.set.Find(f.MovedFrom)
		}
		known := files[source.Path]
		old, _ := source.Before.Read() // a patch's content is in memory
		switch {
		case !f.After.Exists():
			known = knowledge{}
		case p.Whole || !source.Before.Exists() || known.version == source.Before.Hash && known.covers(old):
			known = knowledge{version: f.After.Hash, lines: []Lines{AllLines}}
		case known.version == source.Before.Hash:
			known.version = f.After.Hash
		}
		next[f.Path] = known
	}
	maps.Copy(files, next)
}

// changedSince reports whether a file exists at another version than the grant
// last read. One that is gone has nothing to lose, and can't be read again.
func (log *readLog) changedSince(grant *access.Grant, path string, now version) bool {
	known := log.find(grant, path)
	return known.version != "" && now != "" && known.version != now
}

// findUnseen warns of each file that a patch does away with unquoted, although
// its agent can't know what is lost.
func (q *Queue) findUnseen(p *draft, planned patch.Plan, r *reading) {
	for _, d := range planned.Diffs {
		if (p.Whole || d.Overwrites || d.Op == change.Delete) && !slices.Contains(planned.Quoted, d.Path) {
			q.warnIfUnseen(p.grant, d.Path, d.Op, r)
		}
	}
	for _, path := range planned.Rewritten {
		q.warnIfUnseen(p.grant, path, change.Rename, r)
	}
}

func (q *Queue) warnIfUnseen(grant *access.Grant, path string, op change.Op, r *reading) {
	data := r.files[path].Data
	if len(data) == 0 {
		return
	}
	known, now := q.reads.find(grant, path), r.basis[path]
	unseen := known.version != now || !known.covers(data)
	if changed := known.outdated || known.version != "" && known.version != now; op == change.Delete && !changed {
		// It means to be rid of the file whatever it holds, but not of what a person is working on.
		unseen = unseen && q.savedSince(grant, path)
	}
	if unseen && !q.history.MadeBy(grant.ID, path, now) {
		r.warnings = append(r.warnings, action.Warn(warnUnseen, path, 0))
	}
}

// savedSince reports whether a file has been saved since a grant was given.
func (q *Queue) savedSince(grant *access.Grant, path string) bool {
	info, err := q.ws.Lstat(path)
	return err == nil && info.ModTime().After(grant.Created)
}
