package output

import (
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"arenabridge/internal/workspace/mask"
)

// undecodedLimit is how much of a stream's start, and of its end, can be read again in another encoding.
const undecodedLimit = 256 << 10

// Undecoded keeps a stream's bytes as they were printed. Nothing guesses at an
// encoding, so a reader that meets the wrong one names another, and reads them again.
type Undecoded struct {
	mu       sync.Mutex
	head     []byte
	tail     window // what follows the head
	notASCII bool
}

// Write implements [io.Writer].
func (u *Undecoded) Write(data []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for at := printableLength(data); at < len(data) && !u.notASCII; at += 1 + printableLength(data[at+1:]) {
		u.notASCII = data[at] == 0 || data[at] >= utf8.RuneSelf
	}
	n := min(len(data), undecodedLimit-len(u.head))
	u.head = append(u.head, data[:n]...)
	u.tail.add(data[n:], undecodedLimit)
	return len(data), nil
}

// ASCII reports whether the stream so far reads the same in any code page.
func (u *Undecoded) ASCII() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return !u.notASCII
}

// Release frees the bytes.
func (u *Undecoded) Release() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.head, u.tail = nil, window{}
}

// Decode writes the stream to w as UTF-8. Secrets are masked first: a wrong
// encoding could join a key's first letter to the byte before it, and so disguise the rest.
func (u *Undecoded) Decode(w io.Writer, from encoding.Encoding, find Finder, ended bool) error {
	u.mu.Lock()
	text, lost := slices.Concat(u.head, u.tail.data), u.tail.end-len(u.tail.data)
	u.mu.Unlock()
	secrets, unfinished, err := find(text)
	if err != nil {
		return err
	}
	end := len(text)
	if !ended {
		end -= unfinished
	}
	write := func(start, end int) {
		decoder := transform.NewWriter(w, from.NewDecoder())
		_, _ = decoder.Write(mask.Append(nil, text, secrets, start, end)) // a log takes all, and a bad byte becomes U+FFFD
		_ = decoder.Close()
	}
	if lost == 0 {
		write(0, end)
		return nil
	}
	// Each side of the loss gives up a margin, and ends with a line, at an even byte for the sake of UTF-16.
	before, after := lastBreak(text, undecodedLimit-mask.Margin), lastBreak(text, undecodedLimit+mask.Margin+longestBreak)
	if text[after] == 0 {
		before, after = before+1, after+1
	}
	write(0, before)
	_, _ = io.WriteString(w, cutNotice(lost+after-before))
	write(after, end)
	return nil
}
