//go:build bench && linux

package bench

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"strings"
)

// words returns one line of so many bytes, with no ending.
func words(size int) string { return strings.Repeat("some words ", size/11+1)[:size] }

// rowWidth is the length of a line of [rows].
const rowWidth = 64

// rows returns so many bytes of lines that all differ, and that each hold "item" once.
func rows(size int) string {
	text := make([]byte, 0, size+rowWidth)
	for line := 0; len(text) < size; line++ {
		text = append(text, rowOf(line)...)
	}
	return string(text[:size])
}

func rowOf(line int) string {
	return fmt.Sprintf("%09d,item,%d, and a few more words to fill it up\n", line, 1e11+line*7919%1e9)
}

// binary returns random bytes. None is a letter, since 64 MiB of any bytes now and then spell what looks like a key.
func binary(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(rand.Int()), byte(rand.Int())}).Read(data) // it never fails
	for i := range data {
		data[i] |= 0x80
	}
	data[0] = 0
	return data
}

// each returns what item makes of the numbers below n.
func each[T any](n int, item func(i int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

func joined(n int, item func(i int) string) string { return strings.Join(each(n, item), "") }

// picture returns a black PNG of at least so many pixels.
func picture(pixels int) string {
	const width = 8000
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, image.NewGray(image.Rect(0, 0, width, (pixels+width-1)/width))) // a buffer takes all
	return file.String()
}

// wordFile returns a .docx whose body is some XML.
func wordFile(body string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	part, _ := archive.Create("_rels/.rels") // a buffer takes all
	_, _ = io.WriteString(part, `<Relationships><Relationship Id="a" Target="word/document.xml"
		Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>`)
	part, _ = archive.Create("word/document.xml")
	_, _ = io.WriteString(part, `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>`+body+`</w:body></w:document>`)
	_ = archive.Close()
	return file.String()
}

func paragraph(text string) string { return "<w:p><w:r><w:t>" + text + "</w:t></w:r></w:p>" }

// notebook returns an .ipynb of exactly so many bytes, in cells of one line.
func notebook(size int) string {
	const head, tail = `{"nbformat":4,"metadata":{},"cells":[`, `{"cell_type":"code","source":["last"]}]}`
	text := head + joined((size-len(head)-len(tail))/128, func(i int) string {
		return fmt.Sprintf("%-127s\n", fmt.Sprintf(`{"cell_type":"code","outputs":[],"source":["print(\"cell %09d\")"]},`, i))
	}) + tail
	return text + strings.Repeat(" ", size-len(text))
}

// pdf returns a document of so many pages, with a line on each.
func pdf(pages int) string {
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", pages, joined(pages, func(i int) string { return fmt.Sprintf("%d 0 R ", i+4) })),
		"<</Length 36>>stream\nBT /F 12 Tf 9 9 Td (some words) Tj ET\nendstream",
	}
	for range pages {
		objects = append(objects, "<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 3 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>")
	}
	var file, offsets strings.Builder
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&offsets, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF\n", &file, len(objects)+1, &offsets, file.Len())
}
