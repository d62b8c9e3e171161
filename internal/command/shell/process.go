package shell

import (
	"bytes"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"arenabridge/internal/command/shell/output"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/workspace/mask"
)

// The size of every terminal, which a view of [Process.Raw] should match.
const (
	Columns = proc.Columns
	Rows    = proc.Rows
)

// drainLimit bounds the wait for a pipe that was handed to a process outside
// the tree, as ssh does when it shares a connection.
const drainLimit = 3 * time.Second

// A Process is a command that has started. Its methods may be called from any
// goroutine, and after it has ended.
type Process struct {
	tree      *proc.Tree
	charset   charset.Charset
	log       *output.Log
	mask      *mask.Masker
	onOutput  func()
	limit     time.Duration
	deadline  *time.Timer // kills the command
	input     chan string // nil without a terminal
	readers   sync.WaitGroup
	garbled   atomic.Bool
	undecoded undecoded

	done   chan struct{}
	result Result
}

// connect starts to carry the command's output and input.
func (p *Process) connect(terminal bool, room *output.Room) {
	if terminal {
		p.input = make(chan string, 16)
		p.log = output.NewTerminal(Columns, Rows, func(answer string) { p.enqueue(answer) })
		p.log.Share(room)
		go p.feed()
	} else {
		p.log = output.New()
		p.log.Share(room)
		p.readers.Go(func() { p.record(p.log.Stderr(), io.TeeReader(p.tree.Stderr, &p.undecoded.stderr)) })
	}
	p.readers.Go(func() { p.record(p.log.Stdout(), io.TeeReader(p.tree.Stdout, &p.undecoded.stdout)) })
}

// Held returns the memory that keeps the command's output for later reading, or 0 if p is nil.
func (p *Process) Held() int {
	if p == nil {
		return 0
	}
	return p.log.Held()
}

// stir puts off the end of a terminal, which has only an idle limit.
func (p *Process) stir() {
	if p.input != nil {
		p.deadline.Reset(p.limit)
	}
}

func outputCharset(req Request) (charset.Charset, error) {
	if req.Terminal && runtime.GOOS == "windows" {
		return charset.UTF8, nil // ConPTY converts from the program's code page
	}
	return charset.Named(req.Encoding)
}

// Done is closed when the command and all that it started are gone.
func (p *Process) Done() <-chan struct{} { return p.done }

// Result waits until the command is done, and tells how it ended.
func (p *Process) Result() Result {
	<-p.done
	return p.result
}

// Text returns the agent's view of the output from offset on, and the offset
// that continues it. Offset 0 gives all that is kept.
func (p *Process) Text(offset int) (text string, next int, truncated bool) { return p.log.Text(offset) }

// Unread reports whether Text has anything from offset on. Poll this, not Text,
// which adds each state of a progress bar that it sees to the transcript.
func (p *Process) Unread(offset int) bool { return p.log.Unread(offset) }

// Raw returns the output from offset on, for a terminal emulator. Its offsets
// are not those of Text.
func (p *Process) Raw(offset int) (data []byte, next int) { return p.log.Raw(offset) }

// Changed returns a channel that is closed at the next output, or once the
// command is done. To miss nothing, call it before reading.
func (p *Process) Changed() <-chan struct{} { return p.log.Changed() }

// record decodes one of the command's streams into the log.
func (p *Process) record(log io.Writer, stream io.Reader) {
	decoded := writerFunc(func(text []byte) (int, error) {
		if bytes.Contains(text, []byte("\uFFFD")) {
			p.garbled.Store(true)
		}
		defer p.onOutput()
		p.stir()
		return log.Write(text)
	})
	decoder, settled := transform.NewWriter(decoded, p.charset.NewDecoder()), true
	_, _ = io.Copy(writerFunc(func(data []byte) (int, error) {
		if settled && p.charset.IsUTF8() && utf8.Valid(data) { // the decoder would only copy it, slowly
			return decoded(data)
		}
		settled = data[len(data)-1] < utf8.RuneSelf // or else the decoder may hold part of a character
		return decoder.Write(data)
	}), stream) // a terminal's end is an error
	_ = decoder.Close()
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	return f(data)
}

// drain reads the last output of a tree that is gone.
func (p *Process) drain() {
	giveUp := time.AfterFunc(drainLimit, p.tree.Close)
	p.readers.Wait()
	giveUp.Stop()
	p.log.Flush()
	if p.undecoded.ascii() {
		p.undecoded.stdout.Release()
		p.undecoded.stderr.Release()
	}
	p.tree.Close()
}

func (p *Process) finish() {
	p.deadline.Stop()
	close(p.done)
	p.log.Close()
}
