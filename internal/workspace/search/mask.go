package search

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
	"arenabridge/internal/workspace/search/match"
	"arenabridge/internal/workspace/search/trigram"
)

// A search sees what a read shows: text with its secrets masked. Masking every
// file would be slow, so a file is first probed as it is on disk, for something
// that any match in its masked text needs. Only the files that pass are masked,
// and no answer depends on anything but the masked text.

// maskedWhole is the size up to which a file that passes is masked whole. Of a larger one, only the pieces that pass are.
const maskedWhole = 4 << 20

// prepareProbe sets the probe and the index's query, from those of the
// pattern's needs that no mask could meet. Without any, there is no probe.
func (g *grep) prepareProbe() {
	needs := slices.DeleteFunc(g.pattern.Needs(), func(options []string) bool { return slices.ContainsFunc(options, mask.Overlaps) })
	g.trigrams, g.trigramsIfClean = trigram.NewQuery(needs), trigram.NewQuery(g.pattern.Needs())
	if !g.query.Regex && !mask.Overlaps(g.query.Pattern) {
		g.probe = g.pattern
	} else if len(needs) > 0 {
		shortest := func(options []string) int {
			return len(slices.MinFunc(options, func(a, b string) int { return len(a) - len(b) }))
		}
		options := slices.MaxFunc(needs, func(a, b []string) int { return shortest(a) - shortest(b) })
		quoted := make([]string, len(options))
		for i, option := range options {
			quoted[i] = regexp.QuoteMeta(option)
		}
		g.probe, _ = match.Compile(strings.Join(quoted, "|"), true, true) // if it is too large, there is none
	}
}

// passes reports whether a file's masked text could match, given its real text.
func (g *grep) passes(ctx context.Context, t *text) bool {
	// In another encoding, a mask's bytes may read as anything.
	if g.probe == nil || !t.encoding.IsUTF8() {
		return true
	}
	for b := range t.blocks() {
		if g.giveWay(); b.long() && t.index(ctx, b, g.probe) >= 0 || g.probed(ctx, b.lines) {
			return true
		}
	}
	return false
}

func (g *grep) probed(ctx context.Context, text []byte) bool {
	for range g.probe.Lines(ctx, text) {
		return true
	}
	return false
}

// A maskedFile reads a file through the mask, from any offset of its masked bytes.
type maskedFile struct {
	*grep
	path  string
	file  *workspace.Reader
	whole *mask.Stream // the first one opened
}

func (f *maskedFile) Stream(ctx context.Context, offset int64) io.Reader {
	stream := f.mask.Until(ctx).Stream(f.path, f.file.Stream(ctx, 0), f.file.Stamp.Size)
	if f.file.Stamp.Size > maskedWhole && f.probe != nil && f.encoding.IsUTF8() {
		stream.Skip = func(window []byte, from, to int) bool { return f.unseen(ctx, window, from, to) }
	}
	if f.whole == nil {
		f.whole = stream
	}
	_, _ = io.CopyN(io.Discard, stream, offset) // an error comes again with the next read
	return stream
}

// unseen reports whether no line of window[from:to] can match, or be the context of one that does.
func (g *grep) unseen(ctx context.Context, window []byte, from, to int) bool {
	breaks := func(margin []byte) bool { return bytes.Count(margin, []byte("\n")) > g.query.Context }
	return breaks(window[:from]) && breaks(window[to:]) && bytes.IndexByte(window, 0) < 0 && !g.probed(ctx, window) && ctx.Err() == nil
}
