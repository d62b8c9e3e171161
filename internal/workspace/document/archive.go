package document

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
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

// Unpack passes each file in a zip or a gzip to visit, until that fails. It is
// for finding secrets, so it passes what it can of a damaged one, and nothing
// of any other kind of file. It refuses more than MaxSize bytes in all.
func Unpack(request Request, visit func(name string, data []byte) error) error {
	room := int64(MaxSize)
	unpack := func(name string, packed io.Reader) error {
		data, _ := io.ReadAll(io.LimitReader(packed, room+1))
		if room -= int64(len(data)); room < 0 {
			return request.TooLarge("it unpacks to more than can be checked for secrets")
		}
		return visit(name, data)
	}
	if packed, err := gzip.NewReader(bytes.NewReader(request.Data)); err == nil {
		return unpack(packed.Name, packed)
	}
	archive, _ := zip.NewReader(bytes.NewReader(request.Data), int64(len(request.Data)))
	if archive == nil {
		return nil
	}
	for _, file := range archive.File {
		if packed, err := file.Open(); err == nil {
			err = unpack(file.Name, packed)
			if _ = packed.Close(); err != nil {
				return err
			}
		}
	}
	return nil
}
