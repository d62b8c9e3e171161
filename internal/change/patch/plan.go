package patch

import (
	"context"
	"io/fs"
	"slices"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
)

// A File is the state of one path.
type File struct {
	Path   string // canonical: relative, with slashes, spelled as on disk
	Exists bool
	Data   []byte
	Mode   fs.FileMode
}

// Version returns the file as a changeset holds it.
func (f File) Version() change.Version {
	if !f.Exists {
		return change.Version{}
	}
	return change.Bytes(f.Data, f.Mode)
}

// A Plan is what a patch would do to the files as they are now.
type Plan struct {
	Diffs     []change.Diff   // for people
	Set       change.Set      // for the disk
	Notes     []*fault.Notice // loose matches and the like, for agent and operator
	Quoted    []string        // the deleted files of which the patch gave every line
	Rewritten []string        // the moved files, by their old names, that the patch also wrote anew
}

// A MissingError says that the patch needs a file that does not exist.
type MissingError struct{ Name string }

func (e *MissingError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the refusal as a [fault.Error].
func (e *MissingError) Unwrap() error {
	return fault.Newf(fault.NotFound, "%s does not exist.", e.Name).Hintf("Check the path, or create the file instead.")
}

// Work is counted in bytes scanned, so that a patch which would take minutes
// is refused in seconds.
const (
	maxWork    = 2 << 30 // beyond a few passes over each file
	lineCost   = 128     // comparing a line, beyond its bytes
	spliceCost = 1 << 10
	looseCost  = 16 // splitting and indexing a file, for each byte
)

const (
	// MaxBytes bounds one patch's files, before and after together.
	MaxBytes = 64 << 20
	// MemoryCost is about how much memory each of those bytes takes while the patch is computed.
	MemoryCost = 4
)

var errTooManyBytes = fault.Newf(fault.TooLarge, "The patch's files hold over %d MiB, before and after together.", MaxBytes>>20).
	Hintf("Split it into smaller patches.")

// ErrAbandoned is the error of a plan whose context ended first.
var ErrAbandoned = fault.Newf(fault.Unavailable, "The call or its grant ended before the patch was computed, so nothing was proposed.").
	Hintf("Send it again if you still want it.")

// A planner holds the state of one call to [Patch.Plan].
type planner struct {
	tree
	ended     func() error // not nil once nobody wants the plan
	mask      masking
	charset   charset.Charset
	notes     []*fault.Notice
	quoted    []string
	rewritten []string
	work      int64
	written   int64 // the most that the new contents have come to
}

// Plan computes the patch's result. load maps a name as the patch spells it to
// the canonical file; encoding names that of files without a byte order mark,
// or is empty for UTF-8.
func (p Patch) Plan(ctx context.Context, load func(name string) (File, error), encoding string) (Plan, error) {
	named, err := charset.Named(encoding)
	if err != nil {
		return Plan{}, err
	}
	mask := masking{p.mask, map[string][]byte{}}
	pl := planner{tree: newTree(mask.hiding(load)), mask: mask, ended: ctx.Err, charset: named, notes: slices.Clone(p.notes)}
	if err := pl.loadSources(p.steps); err != nil {
		return Plan{}, err
	}
	for _, s := range pl.slots {
		pl.work -= 4 * looseCost * int64(len(s.before.Data))
	}
	for _, st := range p.steps {
		if err := pl.play(st); err != nil {
			return Plan{}, err
		}
		if err := pl.weigh(ctx); err != nil {
			return Plan{}, err
		}
	}
	if err := mask.restore(pl.tree); err != nil {
		return Plan{}, err
	}
	set, err := pl.set()
	if err != nil {
		return Plan{}, err
	}
	if len(set) == 0 {
		return Plan{}, fault.Newf(fault.Invalid, "The patch changes nothing.").
			Hintf("The files already hold this content. Read them again if you expected otherwise.")
	}
	diffs, err := pl.diffs(set)
	return Plan{Diffs: diffs, Set: set, Notes: pl.notes, Quoted: pl.quoted, Rewritten: pl.rewritten}, err
}

// weigh refuses new contents that are too large together, and waits for the memory to go on with them.
func (p *planner) weigh(ctx context.Context) error {
	var written int64
	for _, s := range p.slots {
		if s.now != nil && (s.now.edited || s.now.origin != s) {
			written += int64(len(s.now.data))
		}
	}
	if written <= p.written {
		return nil
	} else if *p.loaded+written > MaxBytes {
		return errTooManyBytes
	}
	more := written - p.written
	p.written = written
	return memory.Reserve(ctx, MemoryCost*more)
}

func (p *planner) spend(count, cost int) error {
	if p.ended() != nil {
		return ErrAbandoned
	}
	if p.work += int64(count) * int64(cost); p.work > maxWork {
		return fault.Newf(fault.TooLarge, "The patch needs too much searching in files of this size.").
			Hintf("Split it into smaller patches, or give hunks their right line numbers.")
	}
	return nil
}

func tooLarge(path string) error {
	return fault.Newf(fault.TooLarge, "%s is, or would be, larger than the %d MiB that a patch may edit.", path, MaxFileSize>>20).
		Hintf("Leave this file out of the patch.")
}
