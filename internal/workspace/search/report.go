package search

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/workspace"
)

// A page's body leaves room for the notes within the 64 KiB of a reply.
const (
	bodyBytes     = 58 << 10
	maxExamples   = 3
	maxExampleLen = 300
)

// A reason is why an entry was not searched, or not fully.
type reason int

const (
	secret reason = iota
	ignored
	binary
	link
	special
	unreadable
	undecodable
	otherCase
	reasons
)

// skipped counts entries by reason, and keeps the first few paths of each.
type skipped struct {
	mu       sync.Mutex
	counts   [reasons]int
	examples [reasons][]string
}

func (s *skipped) add(why reason, path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[why]++
	if at, _ := slices.BinarySearch(s.examples[why], path); at < maxExamples {
		kept := slices.Insert(s.examples[why], at, path)
		s.examples[why] = kept[:min(len(kept), maxExamples)]
	}
}

func (s *skipped) notes() []string {
	var parts, notes []string
	for why, words := range [...]string{
		secret:     "secret",
		ignored:    "ignored by .gitignore (include_ignored adds them)",
		binary:     "binary",
		link:       "linked (not followed)",
		special:    "special (pipe, socket or device)",
		unreadable: "unreadable (" + s.name(unreadable) + ")",
	} {
		if s.counts[why] > 0 {
			parts = append(parts, fmt.Sprint(s.counts[why], " ", words))
		}
	}
	if len(parts) > 0 {
		notes = append(notes, "Skipped files and folders: "+strings.Join(parts, ", ")+".")
	}
	if n := s.counts[undecodable]; n > 0 {
		notes = append(notes, fmt.Sprintf("Invalid text in %s (%s), where only the valid parts can match. Pass the right encoding, such as gbk.",
			count(n, "file"), s.name(undecodable)))
	}
	if n := s.counts[otherCase]; n > 0 {
		notes = append(notes, fmt.Sprintf("The glob would match %s more in another letter case: %s.", count(n, "file"), s.name(otherCase)))
	}
	return notes
}

func (s *skipped) name(why reason) string {
	var names []string
	for _, path := range s.examples[why] {
		names = append(names, charset.Clip(workspace.Spell(path), maxExampleLen, "…"))
	}
	if s.counts[why] > len(names) {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// A report is one page of an answer, before it is put into words.
type report struct {
	body                 strings.Builder
	noun                 string // what is counted
	offset, shown, total int
}

// add appends text if it fits.
func (r *report) add(text string) bool {
	fits := r.body.Len()+len(text) <= bodyBytes
	if fits {
		r.body.WriteString(text)
	}
	return fits
}

func (r *report) result(in *scope, notes ...string) Result {
	next := r.offset + r.shown
	var summary string
	switch {
	case r.total == 0:
		summary = "No " + r.noun + "s."
	case r.shown == r.total:
		summary = count(r.total, r.noun) + "."
	case r.offset >= r.total:
		summary = fmt.Sprintf("%s in all, so offset %d is past the end.", count(r.total, r.noun), r.offset)
	case r.shown == 0:
		summary = count(r.total, r.noun) + ", but none could be shown."
	case next < r.total:
		summary = fmt.Sprintf("Shown: %d-%d of %s. For more, repeat with offset=%d.", r.offset+1, next, count(r.total, r.noun), next)
	default:
		summary = fmt.Sprintf("Shown: %d-%d of %s.", r.offset+1, next, count(r.total, r.noun))
	}
	if in.late {
		summary = "Incomplete: time ran out before every file was seen. Narrow the search with path or glob. So far: " + summary
	}
	lines := slices.Concat([]string{r.body.String() + summary}, notes, in.skipped.notes())
	return Result{Text: strings.Join(lines, "\n"), Total: r.total, Truncated: next < r.total || in.late, Skipped: slices.Concat(in.skipped.examples[:]...)}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// comparePaths orders paths as a walk meets them: a folder's files stay together.
func comparePaths(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}
