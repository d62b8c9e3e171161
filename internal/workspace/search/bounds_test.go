package search

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/workspace/search/match"
)

func TestIndexingEndsWithItsAsker(t *testing.T) {
	s := searcher(t, files{"f": "word"})
	settle(t, s)
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	grepFor(t, s, GrepQuery{Pattern: "word", Asker: gone})
	if s.index.learner.Wait(); len(s.index.files) != 0 {
		t.Errorf("got %d files indexed, want none", len(s.index.files))
	}
	if warm(t, s, ""); len(s.index.files) != 1 {
		t.Errorf("for the next asker, got %d files indexed, want 1", len(s.index.files))
	}
}

func TestShowingOutlastsADeadlineButNotACancellation(t *testing.T) {
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	afterDeadline, cancel := withTimeToShow(late)
	defer cancel()
	request, cancelRequest := context.WithCancel(t.Context())
	afterCancel, cancel := withTimeToShow(request)
	defer cancel()
	cancelRequest()
	if <-afterCancel.Done(); !errors.Is(afterCancel.Err(), context.Canceled) {
		t.Errorf("after a cancellation: got %v, want %v", afterCancel.Err(), context.Canceled)
	}
	if time.Sleep(10 * time.Millisecond); afterDeadline.Err() != nil {
		t.Errorf("after a deadline: got %v, want time to show", afterDeadline.Err())
	}
}

// A streamOnly can only be read from its start, as a masked file can. It counts the bytes that this takes.
type streamOnly struct {
	text string
	read int
}

func (s *streamOnly) Write(p []byte) (int, error) {
	s.read += len(p)
	return len(p), nil
}

func (s *streamOnly) Stream(_ context.Context, offset int64) io.Reader {
	stream := io.TeeReader(strings.NewReader(s.text), s)
	_, _ = io.CopyN(io.Discard, stream, offset) // a string has no errors
	return stream
}

func TestManyLongLinesCostNoMoreEachThanOne(t *testing.T) {
	const lines = 30
	file := &streamOnly{}
	for i := range lines {
		file.text += strings.Repeat("x", i) + "ab" + strings.Repeat("x", blockSize) + "\n"
	}
	pattern, err := match.Compile("a[bc]", true, false)
	must(t, err)
	text := openText(t.Context(), file, charset.UTF8)
	defer text.close()
	var line int64
	for b := range text.blocks() {
		if got := text.index(t.Context(), b, pattern); got != line {
			t.Fatalf("line %d: got a match at %d, want %[1]d", line, got)
		}
		line++
	}
	if line != lines || file.read > 3*len(file.text) {
		t.Errorf("got %d lines for %d bytes read, want %d for %d at most", line, file.read, lines, 3*len(file.text))
	}
}
