package stdio

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
)

const (
	// maxLine is the listener's limit on a request body.
	maxLine = 8 << 20
	// tailSize is how much is kept from the end of a longer line, to find its id.
	tailSize = 256
)

// A line is one message from the client. Of an overlong one, the middle is missing.
type line struct {
	text     []byte
	overlong bool
}

// lines yields in's non-blank lines, then its error unless that is io.EOF. It
// ends with ctx, even while a read blocks.
func lines(ctx context.Context, in io.Reader) iter.Seq2[line, error] {
	type result struct {
		line line
		err  error
	}
	return func(yield func(line, error) bool) {
		reader := bufio.NewReaderSize(in, 64<<10)
		results := make(chan result, 1)
		for {
			go func() {
				next, err := readLine(reader)
				results <- result{next, err}
			}()
			select {
			case <-ctx.Done():
				return
			case read := <-results:
				if len(read.line.text) > 0 && !yield(read.line, nil) {
					return
				}
				if read.err != nil {
					if !errors.Is(read.err, io.EOF) {
						yield(line{}, read.err)
					}
					return
				}
			}
		}
	}
}

func readLine(reader *bufio.Reader) (line, error) {
	var read line
	for {
		part, err := reader.ReadSlice('\n')
		read.text = append(read.text, part...)
		if len(read.text) > maxLine+tailSize {
			read.text = append(read.text[:maxLine], read.text[len(read.text)-tailSize:]...)
			read.overlong = true
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			// Windows PowerShell starts a pipe with a byte order mark.
			read.text = bytes.TrimSpace(bytes.TrimPrefix(read.text, []byte("\uFEFF")))
			read.overlong = read.overlong || len(read.text) > maxLine
			return read, err
		}
	}
}
