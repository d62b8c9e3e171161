// Package output keeps what a command prints, in bounded memory, for two
// readers: the agent, who gets the text that a screen would show, and the operator, who watches the
// bytes in a terminal view.
//
// Both read by cursor. A read takes an offset and returns the next one, so any
// number of readers can follow along, go back, or fall behind.
package output

import (
	"bytes"
	"cmp"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Limit is the most that one read returns of stdout, and of stderr.
const Limit = 64 << 10

// rawLimit is how far back the operator's view reaches.
const rawLimit = 256 << 10

// A Log is the output of one command. What is written to it must be UTF-8, in
// whole characters.
type Log struct {
	// Find finds the secrets that Text masks. Set it before the first read.
	Find Finder

	mu      sync.Mutex
	stdout  stream
	stderr  stream
	raw     window
	archive archive
	screens []*screen     // stdout's and stderr's, or a terminal's one
	changed chan struct{} // nil while nobody waits
	ended   bool          // all has been written
	closed  bool
}

// New returns the log of a command that writes to pipes.
func New() *Log {
	l := &Log{Find: findNothing}
	l.screens = []*screen{newPipeScreen(l.keeper(&l.stdout)), newPipeScreen(l.keeper(&l.stderr))}
	return l
}

// NewTerminal returns the log of a command that has a terminal of the given
// size. When the command asks its terminal a question, answer gets the reply;
// it must not block.
func NewTerminal(columns, rows int, answer func(string)) *Log {
	l := &Log{Find: findNothing}
	l.screens = []*screen{newScreen(columns, rows, answer, l.keeper(&l.stdout))}
	return l
}

// Share has the log take its memory from a room, until it is closed. It comes before the first write.
func (l *Log) Share(room *Room) { l.archive.room = room }

// Held returns the memory that holds the log's text for later reading.
func (l *Log) Held() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.archive.cost
}

// keeper returns what takes the clean text of one stream.
func (l *Log) keeper(s *stream) func([]byte) {
	return func(text []byte) {
		l.archive.add(text, s == &l.stderr)
		s.add(l.size(), text)
	}
}

// Stdout returns the writer for the command's standard output, or terminal.
func (l *Log) Stdout() io.Writer { return writer{l, l.screens[0]} }

// Stderr returns the writer for the command's standard error.
func (l *Log) Stderr() io.Writer { return writer{l, l.screens[len(l.screens)-1]} }

type writer struct {
	log *Log
	to  *screen
}

// writing holds a token for each write under way. Dozens of commands that all
// print would otherwise be ahead of the operator's work each time that it wakes.
var writing = make(chan struct{}, runtime.GOMAXPROCS(0))

func (w writer) Write(data []byte) (int, error) {
	writing <- struct{}{}
	defer func() { <-writing }()
	l := w.log
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(data) == 0 {
		return 0, nil
	}
	l.raw.add(data, rawLimit)
	w.to.write(data)
	l.wake()
	return len(data), nil
}

// size is the text's cursor: how many bytes both streams have had together.
func (l *Log) size() int { return l.stdout.tail.end + l.stderr.tail.end }

// Text returns what was printed from offset on, with its secrets masked: stdout, and then
// stderr under a heading. If either is over [Limit], its middle is cut, and the text says so.
func (l *Log) Text(offset int) (text string, next int, truncated bool) {
	l.mu.Lock()
	for _, s := range l.screens {
		s.flush()
	}
	stdout, stderr, size, ended := l.stdout.read(offset), l.stderr.read(offset), l.size(), l.ended
	l.mu.Unlock()

	if err := cmp.Or(stdout.scan(l.Find), stderr.scan(l.Find)); err != nil {
		return withheld(err), offset, true
	}
	if next = size; !ended {
		next = stdout.heldFrom(stderr.heldFrom(size))
	}
	text, cutOut := stdout.text(next)
	errText, cutErr := stderr.text(next)
	if errText != "" {
		text = endLine(text) + "[stderr]\n" + errText
	}
	if next < size {
		text = endLine(text) + heldNotice
	}
	return text, next, cutOut || cutErr
}

// Prompt returns a terminal's unfinished line.
func (l *Log) Prompt() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	line, _ := l.screens[0].pending()
	return string(line)
}

// Unread reports whether [Log.Text] has anything from offset on. Unlike Text, it
// doesn't fix an unfinished line, such as a progress bar, in the transcript.
func (l *Log) Unread(offset int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.size() > offset || slices.ContainsFunc(l.screens, (*screen).unread)
}

// Raw returns what was printed from offset on, in order and ready for a
// terminal emulator. If the start is no longer kept, the data says so.
func (l *Log) Raw(offset int) (data []byte, next int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	offset = min(max(offset, 0), l.raw.end)
	kept := min(l.raw.end-offset, rawLimit)
	if skipped := l.raw.end - offset - kept; skipped > 0 {
		data = []byte(strings.ReplaceAll(cutNotice(skipped), "\n", "\r\n"))
	}
	newest := bytes.ToValidUTF8(l.raw.last(kept), nil)
	if l.screens[0].pipe {
		newest = bytes.ReplaceAll(newest, []byte("\n"), []byte("\r\n")) // as a terminal's driver would
	}
	return append(data, newest...), l.raw.end
}

// Changed returns a channel that is closed at the next write, or by [Log.Close].
func (l *Log) Changed() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.changed == nil {
		l.changed = make(chan struct{})
	}
	changed := l.changed
	if l.closed {
		l.wake()
	}
	return changed
}

// Flush is for the end of the output: it gives up on an unfinished escape.
func (l *Log) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ended = true
	for _, s := range l.screens {
		s.abandonString()
		s.flush()
	}
}

// Close tells readers that nothing more will come.
func (l *Log) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.archive.leave()
	l.wake()
}

func (l *Log) wake() {
	if l.changed != nil {
		close(l.changed)
		l.changed = nil
	}
}
