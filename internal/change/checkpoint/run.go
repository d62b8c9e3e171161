package checkpoint

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/change"
	"arenabridge/internal/workspace"
)

// A Command is what a checkpoint is taken for.
type Command struct {
	ID       string // of its action
	Text     string
	Terminal bool
}

// A Run is a command between its two checkpoints.
type Run struct {
	Command
	tracker *Tracker
	words   []string // of Text

	// These belong to whoever has the tracker's turn.
	input     string                // the id of the action that last typed into it
	net       map[string]difference // over all of its stretches
	uncovered map[string]bool
	report    Report
}

// A Report tells what changed while a command ran.
type Report struct {
	Changes []Change // sorted by path
	// Shortfall says why files that would be covered were not, if any weren't.
	Shortfall error
	// Incomplete says that there were too many files to list every new one.
	Incomplete bool
	// Overlapped says that files changed while another command ran too, so a change may be listed under the wrong one.
	Overlapped bool
	// Err says that the workspace could not be compared at the end.
	Err error
}

// A Change is what became of one path.
type Change struct {
	Path            string
	Existed, Exists bool
	Folder          bool
	Ignored         bool // it is, or lies in, an ignored folder or .git
	Covered         bool // an undo takes it back
	// Class is the path's own, or sensitive if a sensitive link leads to it.
	Class workspace.Class
}

func newRun(t *Tracker, command Command) *Run {
	words := strings.FieldsFunc(command.Text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`/\\<>|&;=(),", r) })
	return &Run{Command: command, tracker: t, words: words, net: map[string]difference{}, uncovered: map[string]bool{}}
}

// likeliest picks, of the commands that ran while something changed, the one to
// hold it. A terminal mostly waits, so it comes last. Of the rest, it is one
// that names the file, else the one that has just ended, else the newest.
func likeliest(runs []*Run, ending *Run, d difference) *Run {
	names := []string{path.Base(d.path)}
	if d.after == nil {
		names = strings.Split(d.path, "/") // as rm -r names only the folder
	}
	best, bestRank := runs[0], 0
	for _, run := range runs {
		rank := 0
		for _, sign := range []bool{!run.Terminal, slices.ContainsFunc(names, run.names), run == ending} {
			if rank *= 2; sign {
				rank++
			}
		}
		if rank >= bestRank {
			best, bestRank = run, rank
		}
	}
	return best
}

func (r *Run) names(name string) bool { return slices.Contains(r.words, name) }

// take records a stretch's differences as this command's.
func (r *Run) take(differences []difference, at time.Time) {
	config := r.tracker.config
	var set change.Set
	for _, d := range differences {
		if d.covered() {
			set = append(set, change.File{Path: d.path, Before: versionOf(d.before, config.Store), After: versionOf(d.after, config.Store)})
		}
	}
	var err error
	if len(set) > 0 {
		err = config.History.Record(r.ID, r.input, set.WithMoves(), at)
		r.tracker.recorded++
	}
	if err != nil {
		r.report.Shortfall = cmp.Or(r.report.Shortfall, error(errCantStore.Because(err)))
	}
	for _, d := range differences {
		if err != nil || !d.covered() {
			r.uncovered[d.path] = true
		}
		if earlier, ok := r.net[d.path]; ok {
			d.before = earlier.before
		}
		r.net[d.path] = d
	}
}

func (r *Run) finish() Report {
	t, report := r.tracker, r.report
	report.Shortfall = cmp.Or(report.Shortfall, t.shortfall)
	report.Incomplete = t.snapshot["."] != nil && t.snapshot["."].Value.kind == closed
	if len(r.net) == 0 {
		return report
	}
	_, obeyed := t.config.Workspace.BehindSensitiveLinks(t.links())
	for _, name := range slices.Sorted(maps.Keys(r.net)) {
		d := r.net[name]
		if !d.differs() {
			continue
		}
		last := cmp.Or(d.after, d.before).Value
		c := Change{
			Path: name, Existed: d.before != nil, Exists: d.after != nil, Folder: last.isFolder(), Ignored: last.ignored,
			Covered: !r.uncovered[name], Class: t.config.Workspace.Classify(name),
		}
		if c.Class == workspace.Ordinary && slices.ContainsFunc(obeyed, func(target string) bool { return workspace.IsIn(name, target) }) {
			c.Class = workspace.Sensitive
		}
		report.Changes = append(report.Changes, c)
	}
	return report
}

func (t *Tracker) links() (links []string) {
	for name, r := range t.snapshot {
		if r.Value.kind == link {
			links = append(links, name)
		}
	}
	return links
}
