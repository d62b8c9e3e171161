package edit

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/ledger"
)

// A revision is a patch as computed on one state of its files. It doesn't change once it has been shown.
type revision struct {
	set      change.Set
	diffs    []change.Diff
	detail   Detail
	warnings []action.Warning
	basis    map[string]version // of each file that planning looked at
	lines    [sha256.Size]byte  // see linesOf
	size     int                // see sizeOf; set for one that may wait

	merged   bool // it came from the revision before, and no longer from the request
	absorbed bool // someone else has changed its files since it was proposed
}

// sizeOf returns about how much memory a waiting revision holds.
func sizeOf(set change.Set, diffs []change.Diff) (bytes int) {
	for _, f := range set {
		bytes += int(f.Before.Size + f.After.Size)
	}
	for _, d := range diffs {
		bytes += sizeOfDiff(d)
	}
	return bytes
}

func sizeOfDiff(d change.Diff) (bytes int) {
	const perLine = 16
	for _, hunk := range slices.Concat(d.Hunks, d.MovedHunks) {
		for _, run := range hunk.Runs {
			for _, line := range run.Lines {
				if bytes += perLine + len(line); run.Kind == change.Added {
					bytes += len(line) // the request has it too
				}
			}
		}
	}
	if d.Texts != nil {
		bytes += len(d.Texts.Before) + len(d.Texts.After)
	}
	if d.Pictures != nil {
		bytes += len(d.Pictures.Before) + len(d.Pictures.After)
	}
	return bytes
}

// warn adds a warning about a whole file, unless it has that one.
func (v *revision) warn(warning action.Warning) {
	if !slices.ContainsFunc(v.warnings, func(w action.Warning) bool { return w.Code == warning.Code && w.Path == warning.Path }) {
		v.warnings = append(v.warnings, warning)
	}
}

// linesOf sums up what an approval covers: each file's fate, and its changed
// lines with their context, but not their numbers nor the rest of the file.
func linesOf(files []FileChange, diffs []change.Diff) [sha256.Size]byte {
	sum := sha256.New()
	for i, d := range diffs {
		file := files[i]
		if d.Sizes == nil && !d.Binary { // the lines tell all
			file.BeforeHash, file.AfterHash = "", ""
		}
		_, _ = fmt.Fprintf(sum, "%#v\n", file) // a hash never fails
		for _, hunk := range slices.Concat(d.Hunks, d.MovedHunks) {
			sum.Write([]byte("@"))
			for _, run := range hunk.Runs {
				for _, line := range run.Lines {
					_, _ = fmt.Fprintf(sum, "%s %d %s", run.Kind, len(line), line)
				}
			}
		}
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

// proposal returns what the operator is shown of a revision, while the folder is on a branch.
func (q *Queue) proposal(p *draft, v *revision, branch string) action.Proposal {
	detail, warnings := v.detail, v.warnings
	if branch != p.branch && branch != "" && p.branch != "" {
		warnings = slices.Concat([]action.Warning{action.Warn(warnBranch.With("was", p.branch).With("now", branch), "", 0)}, warnings)
	}
	covers := fmt.Appendf(nil, "%x %q", v.lines, detail.Summary)
	for _, link := range detail.Warnings {
		covers = fmt.Appendf(covers, " %q", link.Message)
	}
	for _, warning := range warnings {
		covers = fmt.Appendf(covers, " %q %q %q", warning.Code, warning.Path, warning.Notice.Args["now"])
	}
	return action.Proposal{
		Title: detail.title(), Detail: detail, Body: v.diffs, Covers: covers, Warnings: warnings,
		// The operator may have marked one of its files sensitive since.
		Routine: func() bool { return !detail.Sensitive && !slices.ContainsFunc(detail.Paths(), q.protected) },
		Audit:   ledger.Details{Tool: p.Tool, Paths: detail.Paths()},
	}
}

// diffsOf shows a set that was made from v's: part of it, or the same changes in newer files.
func (v *revision) diffsOf(set change.Set, encoding string) (diffs []change.Diff, err error) {
	named, err := charset.Named(encoding)
	if err != nil {
		return nil, err
	}
	style := change.Style{Charset: named, Authored: true}
	for _, d := range v.diffs {
		f, kept := set.Find(d.Path)
		was, _ := v.set.Find(d.Path)
		if d.Op != change.Modify && d.Op != change.Delete && !d.Overwrites { // what stands there moves away
			f.Before, was.Before = change.Version{}, change.Version{}
		}
		switch op, overwrites := d.Op, d.Overwrites; {
		case !kept:
			continue
		case f.Before.Same(was.Before) && f.After.Same(was.After):
		case op == change.Rename:
			source, _ := v.set.Find(d.OldPath)
			f.MovedFrom = d.OldPath
			d, err = style.CompareMoved(f, source.Before)
		default:
			d, err = style.Compare(f)
			d.Op, d.Overwrites = op, overwrites
		}
		if err != nil {
			return nil, err
		}
		diffs = append(diffs, d)
	}
	return diffs, nil
}
