package search

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"regexp"
	"sync"
	"sync/atomic"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
	"arenabridge/internal/workspace/search/match"
	"arenabridge/internal/workspace/search/trigram"
)

const (
	defaultLines = 100
	maxContext   = 50
	maxPattern   = 4096
)

// A GrepQuery asks for the lines that match a pattern.
type GrepQuery struct {
	Pattern           string
	Regex, IgnoreCase bool
	Glob              string // "" is every file
	Path              string // a folder or a file; "" is the root
	Context           int    // lines to show before and after each match
	IncludeIgnored    bool
	Encoding          string // of files with no byte order mark; "" is UTF-8
	Limit, Offset     int    // in matching lines; a Limit of 0 is the default

	// Asker, if set, ends when whoever asks may no longer have work done. The indexing that follows the search ends with it.
	Asker context.Context
}

// Grep searches the content of files. If time runs out, by ctx's deadline or
// its own, it returns what it has and says so.
func (s *Searcher) Grep(ctx context.Context, query GrepQuery) (Result, error) {
	g, err := s.newGrep(query)
	if err != nil {
		return Result{}, err
	}
	if err := s.each(ctx, g.scope, g.visit); err != nil {
		return Result{}, err
	}
	if err := g.unchecked.Load(); err != nil {
		return Result{}, *err
	}
	result := g.show(ctx)
	if errors.Is(ctx.Err(), context.Canceled) {
		return Result{}, ctx.Err()
	}
	s.index.learn(cmp.Or(query.Asker, context.Background()), g.scope.WalkOptions, g.unindexed)
	return result, nil
}

// A grep is one query under way.
type grep struct {
	*Searcher
	query   GrepQuery
	scope   *scope
	pattern *match.Pattern
	probe   *match.Pattern
	// What a file needs to match: whatever its masks, and if it has none.
	trigrams, trigramsIfClean trigram.Query
	encoding                  charset.Charset

	unchecked atomic.Pointer[error] // why some file could not be masked

	mu        sync.Mutex
	found     []tally
	unindexed []string
}

// A tally is what the first pass keeps of a file with matches.
type tally struct {
	path    string
	stamp   workspace.Stamp
	version uint64 // of the mask
	lines   int
	first   int64 // where the first block with a match starts
}

func (s *Searcher) newGrep(query GrepQuery) (g *grep, err error) {
	if err := checkPage(query.Limit, query.Offset); err != nil {
		return nil, err
	}
	if query.Context < 0 || query.Context > maxContext {
		return nil, fault.Newf(fault.Invalid, "context must be from 0 to %d lines.", maxContext).Hintf("To see more round a match, use read_files.")
	}
	g = &grep{Searcher: s, query: query}
	if g.pattern, err = compilePattern(query); err != nil {
		return nil, err
	}
	if g.encoding, err = charset.Named(query.Encoding); err != nil {
		return nil, err
	}
	g.prepareProbe()
	g.scope, err = s.newScope(query.Path, query.Glob, query.IncludeIgnored)
	return g, err
}

func compilePattern(query GrepQuery) (*match.Pattern, error) {
	if query.Pattern == "" {
		return nil, fault.Newf(fault.Invalid, "The pattern is empty.").Hintf("Give the text to look for. To list files, use find_files.")
	}
	if len(query.Pattern) > maxPattern {
		return nil, fault.Newf(fault.TooLarge, "The pattern is longer than %d bytes.", maxPattern).Hintf("Search for a distinctive part of it.")
	}
	pattern, err := match.Compile(query.Pattern, query.Regex, query.IgnoreCase)
	if errors.Is(err, match.ErrLineBreak) {
		return nil, fault.Newf(fault.Invalid, "The pattern holds a line break, but lines are matched one at a time.").
			Hintf("Search for one of the lines, and pass context to see its neighbours.")
	} else if err != nil {
		return nil, fault.Newf(fault.Invalid, "The pattern is not usable: %v.", err).
			Hintf("The syntax is RE2, with no look-around or back-references. To search for the text as it is, leave regex out.")
	}
	return pattern, nil
}

func (g *grep) visit(ctx context.Context, n workspace.Node) {
	switch {
	case n.Link:
		g.scope.skipped.add(link, n.Path)
	case n.Special:
		g.scope.skipped.add(special, n.Path)
	default:
		if err := g.count(ctx, n); errors.Is(err, mask.ErrScanner) {
			g.unchecked.Store(&err)
		} else if err != nil && ctx.Err() == nil && !errors.Is(err, fs.ErrNotExist) {
			g.scope.skipped.add(unreadable, n.Path)
		}
	}
}

// count tallies one file, without opening it if the index rules it out.
func (g *grep) count(ctx context.Context, n workspace.Node) error {
	var known *summary
	if g.encoding.IsUTF8() { // the index holds files as they read by default
		known = g.index.lookUp(n.Path)
	}
	if known != nil && g.rulesOut(known) {
		if stamp, err := n.Stamp(); err == nil && stamp == known.stamp {
			g.note(n.Path, known.binary, known.undecodable)
			return nil
		}
	}
	file, err := n.Open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if g.mask.Check(ctx, n.Path, file) != nil {
		g.scope.skipped.add(secret, n.Path)
		return nil
	}
	found, version := tally{}, g.mask.Version()
	seen := known != nil && known.stamp == file.Stamp
	current := seen && !known.volatile
	t := openText(ctx, file, g.encoding)
	if current {
		t.checked, t.undecodable = true, known.undecodable
	}
	if current && known.clean.Load() == version {
		found = g.tally(ctx, t)
	} else if !t.binary && g.passes(ctx, t) {
		t.close()
		masked := &maskedFile{grep: g, path: n.Path, file: file}
		t = openText(ctx, masked, g.encoding)
		if found = g.tally(ctx, t); current && masked.whole.Clean() {
			known.clean.Store(version)
		}
	}
	t.close()
	g.note(n.Path, t.binary, t.undecodable)

	g.mu.Lock()
	defer g.mu.Unlock()
	if found.path, found.stamp, found.version = n.Path, file.Stamp, version; found.lines > 0 {
		g.found = append(g.found, found)
	}
	if g.encoding.IsUTF8() && !seen && indexable(file.Stamp) {
		g.unindexed = append(g.unindexed, n.Path)
	}
	return t.err
}

// rulesOut reports whether a file that is still as it was summarised has no match.
func (g *grep) rulesOut(known *summary) bool {
	if known.clean.Load() == g.mask.Version() {
		return known.filter.RulesOut(g.trigramsIfClean)
	}
	return known.binary || known.filter.RulesOut(g.trigrams)
}

func (g *grep) tally(ctx context.Context, t *text) tally {
	var found tally
	for b := range t.blocks() {
		g.giveWay()
		if found.lines == 0 {
			found.first = b.start
		}
		if b.long() && t.index(ctx, b, g.pattern) >= 0 {
			found.lines++
		}
		for range g.pattern.Lines(ctx, b.lines) {
			found.lines++
		}
	}
	return found
}

func (g *grep) note(path string, isBinary, isUndecodable bool) {
	if isBinary {
		g.scope.skipped.add(binary, path)
	} else if isUndecodable {
		g.scope.skipped.add(undecodable, path)
	}
}

var regexSigns = regexp.MustCompile(`\\[bdswBDSW.(\[{]|\.[*+?]|\||^\^|\$$|\[.+-.+\]|[\])][*+?]|\(\?|\{\d+(,\d*)?\}`)

// looksLikeRegex reports whether a literal was probably meant as a regex.
func looksLikeRegex(literal string) bool {
	_, err := regexp.Compile(literal)
	return err == nil && regexSigns.MatchString(literal)
}
