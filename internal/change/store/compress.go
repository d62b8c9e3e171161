package store

import (
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// window is how far back compression looks, which bounds its memory.
const window = 1 << 20

// A compressor is an encoder and its buffers. They are pooled, so that an idle store holds none.
type compressor struct {
	encoder      *zstd.Encoder
	plain, frame []byte
}

var compressors = sync.Pool{New: func() any {
	// The options are valid. The SHA-256 makes a checksum needless.
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
	return &compressor{encoder: encoder}
}}

func (c *compressor) read(content io.ReaderAt, size int64) ([]byte, error) {
	c.plain = slices.Grow(c.plain[:0], int(size))
	n, err := content.ReadAt(c.plain[:size], 0)
	if errors.Is(err, io.EOF) {
		err = nil // it has shrunk
	}
	return c.plain[:n], err
}

func (c *compressor) compress(data []byte) []byte {
	c.frame = c.encoder.EncodeAll(data, c.frame[:0])
	return c.frame
}

func (c *compressor) stream(to io.Writer, from io.Reader) (int64, error) {
	c.encoder.Reset(to)
	read, err := c.encoder.ReadFrom(from)
	return read, errors.Join(err, c.encoder.Close())
}

// A reader decompresses one content, and checks it at its end.
type reader struct {
	file    *os.File
	decoder *zstd.Decoder
	hash    hash.Hash
	want    Sum
}

func newReader(file *os.File, at place, want Sum) (io.ReadCloser, error) {
	frame := io.NewSectionReader(file, int64(at.offset), int64(at.length))
	decoder, err := zstd.NewReader(frame, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(2*maxShared))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &reader{file: file, decoder: decoder, hash: sha256.New(), want: want}, nil
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.decoder.Read(p)
	r.hash.Write(p[:n])
	if errors.Is(err, io.EOF) && Sum(r.hash.Sum(nil)) != r.want {
		err = errDamaged.With("hash", r.want)
	}
	return n, err
}

func (r *reader) Close() error {
	r.decoder.Close()
	return r.file.Close()
}
