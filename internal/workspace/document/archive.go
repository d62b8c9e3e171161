package document

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
)

// KindInside is [KindOf] for a whole file, and knows an Office file under any name.
func KindInside(name string, data []byte) Kind {
	if bytes.HasPrefix(data, []byte("PK")) {
		for _, main := range []struct {
			part string
			kind Kind
		}{{"word/document.xml", Word}, {"ppt/presentation.xml", Slides}, {"xl/workbook.xml", Sheets}} {
			if bytes.Contains(data, []byte(main.part)) {
				return main.kind
			}
		}
	}
	return KindOf(name, data)
}

// maxNesting is how many archives deep a file may lie.
const maxNesting = 6

// sealed holds the beginnings of the archives that we can't open: xz, zstd, lz4, 7z, RAR and git's.
var sealed = []string{"\xfd7zXZ\x00", "\x28\xb5\x2f\xfd", "\x04\x22\x4d\x18", "7z\xbc\xaf\x27\x1c", "Rar!\x1a\x07", "PACK\x00\x00\x00", "# v2 git bundle\n", "# v3 git bundle\n"}

// Unpack passes each file in an archive to visit, until that fails, and so the
// files in those. It is for finding secrets, so it passes what it can of a damaged
// one, and nothing of any other kind of file. It refuses an archive that
// it can't open, and more than MaxSize bytes in all.
func Unpack(ctx context.Context, request Request, visit func(name string, data []byte) error) error {
	u := unpacking{request: request, visit: visit, room: MaxSize}
	u.read = func(packed io.Reader) ([]byte, error) { return memory.ReadAll(ctx, packed, 3) }
	return u.open(request.Data, 0)
}

type unpacking struct {
	request Request
	visit   func(name string, data []byte) error
	read    func(io.Reader) ([]byte, error) // waits for memory
	room    int64
}

func (u *unpacking) open(data []byte, depth int) error {
	if depth > maxNesting || slices.ContainsFunc(sealed, func(start string) bool { return bytes.HasPrefix(data, []byte(start)) }) {
		return u.unreadable()
	}
	if packed, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		return u.take(packed.Name, packed, depth)
	} else if bytes.HasPrefix(data, []byte("BZh")) {
		return u.take("", bzip2.NewReader(bytes.NewReader(data)), depth)
	} else if packed, err := zlib.NewReader(bytes.NewReader(data)); err == nil { // as git keeps an object
		if err := u.take("", packed, depth); err != nil { // its mark is so short that this may be a tar
			return err
		}
	}
	files := tar.NewReader(bytes.NewReader(data))
	if header, _ := files.Next(); header != nil {
		u.room += int64(len(data)) // these bytes are about to be counted again
		for ; header != nil; header, _ = files.Next() {
			if err := u.take(header.Name, files, depth); err != nil {
				return err
			}
		}
		return nil
	}
	return u.openZip(data, depth)
}

func (u *unpacking) openZip(data []byte, depth int) error {
	archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive == nil {
		return nil
	}
	for _, file := range archive.File {
		const encrypted = 1
		packed, err := file.Open()
		if errors.Is(err, zip.ErrAlgorithm) && file.Flags&encrypted == 0 {
			return u.unreadable()
		} else if err != nil {
			continue
		}
		err = u.take(file.Name, packed, depth)
		if _ = packed.Close(); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacking) take(name string, packed io.Reader, depth int) error {
	data, err := u.read(io.LimitReader(packed, u.room+1))
	if fault.CodeOf(err) == fault.Busy || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err // any other says that it is damaged
	}
	if u.room -= int64(len(data)); u.room < 0 {
		return u.request.TooLarge("it unpacks to more than can be checked for secrets")
	}
	if err := u.visit(path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:], data); err != nil {
		return err
	}
	return u.open(data, depth+1)
}

func (u *unpacking) unreadable() error {
	return fault.Newf(fault.Forbidden, "%s is packed in a way that can't be checked for secrets, so its bytes are not given out.", u.request.Name).
		Hintf("Pack it as a zip or a tar.gz, or ask the operator to exempt the file.")
}
