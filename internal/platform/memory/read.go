package memory

import (
	"context"
	"io"
)

// ReadAll is [io.ReadAll] for a source of unknown length. As it reads, it reserves cost bytes for each.
func ReadAll(ctx context.Context, source io.Reader, cost int64) ([]byte, error) {
	return io.ReadAll(Charged(ctx, source, cost))
}

// Charged returns a reader that reserves cost bytes for each that it gives.
func Charged(ctx context.Context, source io.Reader, cost int64) io.Reader {
	return chargedReader{source, func(n int) error { return Reserve(ctx, cost*int64(n)) }}
}

type chargedReader struct {
	source io.Reader
	charge func(bytes int) error
}

func (r chargedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if refusal := r.charge(n); refusal != nil {
		return n, refusal
	}
	return n, err
}
