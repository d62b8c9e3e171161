package mask

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"

	"arenabridge/internal/platform/memory"
	"arenabridge/internal/workspace"
)

// maxRemembered bounds the pieces of files, and their spans, whose findings are kept.
const maxRemembered = 50_000

// A Masker masks the secrets of one workspace. It is safe for concurrent use.
type Masker struct {
	key   Key
	known *Known
	ws    *workspace.Workspace // nil while no folder is open
	state *atomic.Pointer[state]

	ended   func() error            // not nil once nobody wants the answer
	reserve func(bytes int64) error // waits for memory
}

// A state is all that a Masker has gathered under one policy.
type state struct {
	epoch     uint64
	notSecret []string // ids
	project   project
	learned   Known // what the scanner has found in the project's files

	mu         sync.Mutex
	seed       maphash.Seed
	pieces     map[pieceKey]findings
	remembered int
}

type pieceKey struct {
	hash uint64 // of its bytes
	kind syntax
}

type findings struct {
	scanned []Span
	spans   []Span // with the values that were known at version
	version uint64
}

// New returns a Masker for a workspace, or with nil, for text that belongs to none.
func New(key Key, known *Known, ws *workspace.Workspace) *Masker {
	m := &Masker{key: key, known: known, ws: ws, state: new(atomic.Pointer[state]), ended: never}
	m.reserve = func(int64) error { return nil }
	m.Reset(nil)
	return m
}

func never() error { return nil }

// Until returns the same Masker for work that ends with ctx, and is charged to its claim on memory.
// It then gives up a long scan, with ctx's error.
func (m *Masker) Until(ctx context.Context) *Masker {
	bound := *m
	bound.ended, bound.reserve = ctx.Err, func(bytes int64) error { return memory.Reserve(ctx, bytes) }
	return &bound
}

// Reset forgets what was gathered, as is due when the workspace's policy has
// changed. The values with the given ids are false alarms, and are not masked.
func (m *Masker) Reset(notSecret []string) {
	next := &state{epoch: 1, notSecret: notSecret, seed: maphash.MakeSeed(), pieces: map[pieceKey]findings{}}
	if last := m.state.Load(); last != nil {
		next.epoch = last.epoch + 1
	}
	m.state.Store(next)
}

// Version changes whenever the same bytes might be masked differently. It is never 0.
func (m *Masker) Version() uint64 {
	s := m.state.Load()
	return s.epoch<<32 + m.known.count.Load() + s.project.values.count.Load() + s.learned.count.Load()
}

// Find returns the secrets in a text, in order.
func (m *Masker) Find(text []byte) ([]Span, error) { return m.find(text, anyText) }

func (m *Masker) find(text []byte, kind syntax) ([]Span, error) {
	scanned, err := scanForms(text, kind, m.ended)
	if err != nil {
		return nil, err
	}
	return m.complete(text, scanned), nil
}

// Text returns text with its secrets masked.
func (m *Masker) Text(text string) (string, error) { return m.text(text, anyText) }

func (m *Masker) text(text string, kind syntax) (string, error) {
	if len(text) < minSecret {
		return text, nil
	}
	data := []byte(text)
	spans, err := m.find(data, kind)
	if err != nil {
		return "", err
	} else if len(spans) == 0 {
		return text, nil
	}
	return string(Append(nil, data, spans, 0, len(data))), nil
}

// Quote masks text that comes from one file of the workspace, such as a diff.
// It knows the file's secrets even where the text lacks what gives them away.
func (m *Masker) Quote(path, text string) (string, error) {
	if m.ws.Exempt(path) {
		return text, nil
	}
	if size := m.ws.LoadSize(path); size > pieceSize {
		if err := m.reserve(2 * size); err != nil {
			return "", err
		}
	}
	var view View
	if file, err := m.ws.Load(path); err == nil && file.Exists {
		if view, err = m.View(file.Path, file.Data); err != nil {
			return "", err
		}
	}
	text, err := m.text(text, syntaxOf(path))
	return view.Conceal(text), err // a value such as a PIN is not learned, but known only in its place
}

// findInFile is Find for a piece of one of the project's files. It remembers the
// findings, and learns the values.
func (m *Masker) findInFile(piece []byte, kind syntax) ([]Span, error) {
	s := m.state.Load()
	key := pieceKey{maphash.Bytes(s.seed, piece), kind}
	s.mu.Lock()
	found, ok := s.pieces[key]
	s.mu.Unlock()
	if ok && found.version == m.Version() {
		return found.spans, nil
	}
	if !ok {
		var err error
		if found.scanned, err = scanForms(piece, kind, m.ended); err != nil {
			return nil, err
		}
		for _, span := range found.scanned {
			// A span at the edge of a piece may be part of a value.
			cut := len(piece) >= pieceSize && (span.Start == 0 || span.End == len(piece))
			if value := string(span.form.decode(piece[span.Start:span.End])); distinctive(value) && !cut {
				s.learned.addSpellings(knownValue{value, span.later})
			}
		}
	}
	found.version = m.Version()
	found.spans = m.complete(piece, found.scanned)

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.remembered += 1 + len(found.spans); s.remembered > maxRemembered {
		s.remembered = 0
		clear(s.pieces)
	}
	s.pieces[key] = found
	return found.spans, nil
}

func scanForms(data []byte, kind syntax, ended func() error) (spans []Span, err error) {
	for _, f := range formsOf(data) {
		found, err := scan(f.project(data), kind, ended)
		if err != nil {
			return nil, err
		}
		named, err := scanChinese(data, f, kind, ended)
		if err != nil {
			return nil, err
		}
		spans = slices.Concat(spans, f.widen(found), named)
	}
	return merge(spans), nil
}

// widen turns places in a projection into places in the data.
func (f form) widen(spans []Span) []Span {
	for i, s := range spans {
		spans[i].Start, spans[i].End, spans[i].form = s.Start*f.width(), s.End*f.width(), f
	}
	return spans
}

// complete adds the known and the learned values to what the scanner found, and gives each its mask.
func (m *Masker) complete(data []byte, scanned []Span) []Span {
	s, spans := m.state.Load(), slices.Clone(scanned)
	for _, f := range formsOf(data) {
		text := f.project(data)
		known := s.project.values.find(m.known.find(nil, text), text)
		spans = merge(append(spans, f.widen(outsideMasks(text, known))...))

		// An agent can choose what is learned, by writing it. So that may take in the
		// whole of another secret, but not a part, which would show what that holds.
		learned := f.widen(outsideMasks(text, s.learned.find(nil, text)))
		learned = slices.DeleteFunc(learned, func(l Span) bool { return splits(spans, l.Start) || splits(spans, l.End) })
		for i := range learned {
			learned[i].bare = true
		}
		spans = merge(append(spans, learned...))
	}
	for i, span := range spans {
		if mask := m.key.mask(span.form.decode(data[span.Start:span.End]), span.later); !slices.Contains(s.notSecret, idOf(mask)) {
			spans[i].Mask = span.form.encode(mask)
		}
	}
	return slices.DeleteFunc(spans, func(span Span) bool { return span.Mask == "" })
}
