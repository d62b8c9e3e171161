package checkpoint

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unique"

	"arenabridge/internal/change/store"
	"arenabridge/internal/workspace"
)

const (
	logFile   = "checkpoint"
	logHeader = "arenabridge checkpoint 1\n"
	// slack is how many outdated lines a log may hold, besides one for each entry.
	slack = 4000
)

// A log is the snapshot on disk: batches of lines, one for each path that
// changed, and then one that names the running commands. A batch counts only
// if that last line is there and its checksum fits. docs/reference/store.md gives the format.
type log struct {
	disk store.Disk
	path string

	length  int64 // of the whole batches; 0 if it must be written anew
	lines   int
	unsaved map[string]bool // the paths for the next batch
}

// running is what a batch says of the commands that run.
type running struct {
	commands []runningCommand
	asOf     time.Time // the snapshot knows of no later record
}

type runningCommand struct{ id, input string }

// String returns the end of a batch's closing line, which [parseRunning] reads.
func (r running) String() string {
	var words []string
	for _, c := range r.commands {
		words = append(words, path.Join(c.id, c.input))
	}
	if len(words) > 0 {
		words = append(words, fmt.Sprint("@", r.asOf.UnixNano()))
	}
	return strings.Join(words, " ")
}

func parseRunning(text string) (r running) {
	for word := range strings.FieldsSeq(text) {
		if nanoseconds, err := strconv.ParseInt(strings.TrimPrefix(word, "@"), 10, 64); err == nil && word[0] == '@' {
			r.asOf = time.Unix(0, nanoseconds)
		} else {
			id, input, _ := strings.Cut(word, "/")
			r.commands = append(r.commands, runningCommand{id, input})
		}
	}
	return r
}

// notePath remembers that a path has changed.
func (l *log) notePath(name string) {
	if l.length > 0 {
		l.unsaved[name] = true
	}
}

// note remembers which paths a comparison is about to change.
func (l *log) note(c *workspace.Comparison[entry], gone []string) {
	if l.length == 0 {
		return
	}
	for name, r := range c.Fresh {
		if old := c.Old[name]; old == nil || old.Stamp != r.Stamp || old.Settled != r.Settled || old.Value != r.Value {
			l.unsaved[name] = true
		}
	}
	for _, name := range gone {
		l.unsaved[name] = true
	}
}

// write appends a batch, or writes the log anew when that would be much shorter.
func (l *log) write(s snapshot, now running) (err error) {
	if l.lines += len(l.unsaved) + 1; l.length > 0 && l.lines < 2*len(s)+slack {
		l.length, err = store.Extend(l.disk, l.path, l.length, &batch{s: s, paths: maps.Keys(l.unsaved), running: now})
	} else if err = os.MkdirAll(filepath.Dir(l.path), 0o700); err == nil {
		whole := &batch{header: logHeader, s: s, paths: maps.Keys(s), running: now}
		err = store.Replace(l.disk, l.path, whole)
		l.length, l.lines = whole.written, len(s)
	}
	if l.unsaved = map[string]bool{}; err != nil {
		// An outdated log would lay later changes at the door of a command that has ended.
		return errors.Join(err, l.discard())
	}
	return nil
}

func (l *log) discard() error {
	l.length = 0
	if err := l.disk.Remove(l.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

type batch struct {
	header  string
	s       snapshot
	paths   iter.Seq[string]
	running running
	written int64
}

// WriteTo implements [io.WriterTo].
func (b *batch) WriteTo(w io.Writer) (int64, error) {
	out, checksum := bufio.NewWriterSize(w, 64<<10), crc32.NewIEEE()
	put := func(line string) {
		n, _ := out.WriteString(line) // Flush reports the error
		b.written += int64(n)
		_, _ = io.WriteString(checksum, line)
	}
	put(b.header)
	for name := range b.paths {
		put(formatLine(name, b.s[name]))
	}
	put(fmt.Sprintf("= %08x [%s]\n", checksum.Sum32(), b.running))
	return b.written, out.Flush()
}

func formatLine(name string, r *record) string {
	if r == nil {
		return "-\t" + strconv.Quote(name) + "\n"
	}
	e, flags, sum := r.Value, string(rune(r.Value.kind)), ""
	for i, set := range []bool{e.ignored, e.copied, r.Settled} {
		if set {
			flags += "ICS"[i : i+1]
		}
	}
	if e.sum != (store.Sum{}) {
		sum = e.sum.String()
	}
	return fmt.Sprintf("%s\t%q\t%o\t%s\t%s\t%q\n", flags, name, uint32(e.mode), r.Stamp, sum, e.extraText())
}

func parseLine(line string) (name string, r *record, err error) {
	fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
	if len(fields) == 2 && fields[0] == "-" {
		name, err = strconv.Unquote(fields[1])
		return strings.Clone(name), nil, err
	} else if len(fields) != 6 || fields[0] == "" {
		return "", nil, strconv.ErrSyntax
	}
	flags := fields[0]
	r = &record{Settled: strings.Contains(flags, "S")}
	r.Value = entry{kind: kind(flags[0]), ignored: strings.Contains(flags, "I"), copied: strings.Contains(flags, "C")}
	name, nameErr := strconv.Unquote(fields[1])
	mode, modeErr := strconv.ParseUint(fields[2], 8, 32)
	extra, extraErr := strconv.Unquote(fields[5])
	if r.Value.mode = fs.FileMode(mode); extra != "" {
		r.Value.extra = unique.Make(extra)
	}
	if r.Stamp, err = workspace.ParseStamp(fields[3]); err == nil && fields[4] != "" {
		r.Value.sum, err = store.ParseSum(fields[4])
	}
	return strings.Clone(name), r, errors.Join(err, nameErr, modeErr, extraErr)
}

// read returns the snapshot and the running commands as of the last whole
// batch. A log that is missing or damaged only costs a new walk.
func (l *log) read() (s snapshot, then running) {
	s, l.length, l.lines, l.unsaved = snapshot{}, 0, 0, map[string]bool{}
	opened, err := os.Open(l.path)
	if err != nil {
		return s, then
	}
	defer func() { _ = opened.Close() }()
	in, checksum, pending, offset := bufio.NewReader(opened), crc32.NewIEEE(), snapshot{}, int64(0)
	for {
		line, err := in.ReadString('\n')
		if err != nil || offset == 0 && line != logHeader {
			return s, then
		}
		offset, l.lines = offset+int64(len(line)), l.lines+1
		if ids, ends := strings.CutPrefix(line, fmt.Sprintf("= %08x [", checksum.Sum32())); ends {
			for name, r := range pending {
				if s[name] = r; r == nil {
					delete(s, name)
				}
			}
			pending, then, l.length = snapshot{}, parseRunning(strings.TrimSuffix(ids, "]\n")), offset
			checksum.Reset()
			continue
		}
		_, _ = io.WriteString(checksum, line)
		if name, r, err := parseLine(line); err == nil {
			pending[name] = r
		} else if line != logHeader {
			return s, then
		}
	}
}

// endsIdle reports, without reading the log through, that no command ran when it was last written.
func (l *log) endsIdle() bool {
	opened, err := os.Open(l.path)
	if err != nil {
		return true
	}
	defer func() { _ = opened.Close() }()
	const idle = " []\n"
	_, err = opened.Seek(-int64(len(idle)), io.SeekEnd)
	tail, _ := io.ReadAll(opened)
	return err == nil && string(tail) == idle
}
