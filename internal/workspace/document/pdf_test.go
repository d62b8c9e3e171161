//go:build interop

package document_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace/document"
)

// These tests compile PDFium, which takes minutes under the race detector. So they share one host.

// pdf returns a file with one line of text on each page. PDFium finds its objects without a table.
func pdf(pages ...string) string {
	var kids, objects strings.Builder
	for i, words := range pages {
		drawn := "BT /F1 1 Tf 20 100 Td (" + words + ") Tj ET"
		fmt.Fprintf(&kids, "%d 0 R ", 4+2*i)
		fmt.Fprintf(&objects, "%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents %d 0 R/Resources<</Font<</F1 3 0 R>>>>>>endobj\n", 4+2*i, 5+2*i)
		fmt.Fprintf(&objects, "%d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 5+2*i, len(drawn), drawn)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[%s]/Count %d>>endobj\n"+
		"3 0 obj<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>endobj\n%strailer<</Root 1 0 R>>\n%%%%EOF\n", &kids, len(pages), &objects)
}

func longPDF() string {
	var pages []string
	for i := range 200 {
		pages = append(pages, fmt.Sprint("page-", i+1, strings.Repeat(" words", 150)))
	}
	return pdf(pages...)
}

func TestPDF(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{
		"brief.pdf": saved(t, "brief.pdf"), "scan.pdf": saved(t, "scan.pdf"), "locked.pdf": saved(t, "encrypted.pdf"), "cut.pdf": saved(t, "brief.pdf")[:200],
		"key.pdf": pdf("harmless", "key "+token[:20]+") Tj ("+token[20:]), "long": longPDF(),
	})
	r := reader{h.Pair("ask"), t}
	r.expect(file("brief.pdf"), "PDF, 2 pages", "需求说明", "项目 金额 备注", "--- page 2 ---")
	r.expect(file("brief.pdf", "pages", "2"), "第二页", "!需求说明")
	r.expect(file("brief.pdf", "pages", "3"), "has no page 3: it has 2")
	r.expect(file("scan.pdf"), "no text", "as_image")
	r.expect(file("locked.pdf"), "locked.pdf is encrypted")
	r.expect(file("cut.pdf"), "cut.pdf is a damaged PDF")
	r.expect(file("long"), "page-1 ", `Go on with pages "52-200".`, "!page-52 ")
	r.expect(file("long", "as_image", true, "pages", "7-"), "PDF, 200 pages", "!words")
	r.expect(file("key.pdf"), "key [secret:")
	r.expect(file("key.pdf", "as_image", true, "pages", "1"), "!not read")
	r.expect(file("key.pdf", "as_image", true), "can't be masked in an image")
	r.expect(bytesOf("key.pdf"), "holds a secret")
}

func TestAFileThatNeedsTooMuchMemoryIsRefused(t *testing.T) {
	converter := document.NewConverter(t.TempDir())
	defer converter.Close()
	converter.SetLimit(2 * time.Minute)
	_, err := converter.Convert(t.Context(), document.Request{Name: "a.docx", Kind: document.Word, Data: []byte(docx(t, strings.Repeat(`<p a=""/>`, 10_000_000)))})
	if fault.CodeOf(err) != fault.TooLarge || !strings.Contains(err.Error(), "of memory") {
		t.Errorf("got %v, want too_large for its memory", err)
	}
}

// BenchmarkPDFPage reads a page that is not the last one read. The target is 0.6 s,
// both while the child still runs and once it has to start again.
func BenchmarkPDFPage(b *testing.B) {
	cache, data, page := b.TempDir(), []byte(longPDF()), 0
	read := func(converter *document.Converter) {
		page = page%200 + 1
		_, err := converter.Convert(b.Context(), document.Request{Kind: document.PDF, Data: data, Pages: fmt.Sprint(page)})
		hosttest.Check(b, err)
	}
	running := document.NewConverter(cache)
	defer running.Close()
	read(running)
	b.Run("running", func(b *testing.B) {
		for b.Loop() {
			read(running)
		}
	})
	b.Run("restarted", func(b *testing.B) {
		for b.Loop() {
			fresh := document.NewConverter(cache)
			read(fresh)
			fresh.Close()
		}
	})
}
