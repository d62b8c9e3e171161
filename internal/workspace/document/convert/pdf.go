package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace/document"
)

const (
	maxPagesDrawn = 4
	// pagesTime is how long further pages are begun, so that a slow file gives some.
	pagesTime = 8 * time.Second
	// engineMemory is the most that PDFium gets, in WebAssembly's pages of 64 KiB.
	engineMemory = 384 << 4
)

// A pdfEngine is PDFium, compiled to WebAssembly. It sees no file of the
// computer's, and each document gets a fresh instance.
type pdfEngine struct {
	cacheDir string
	pool     pdfium.Pool
}

func (e *pdfEngine) load() (err error) {
	if e.pool != nil {
		return nil
	}
	defer debug.FreeOSMemory() // compiling leaves hundreds of megabytes behind
	if e.pool, err = e.compile(); err != nil && os.RemoveAll(e.cacheDir) == nil {
		e.pool, err = e.compile() // the cache was damaged
	}
	if err != nil {
		return fault.Newf(fault.Unavailable, "The PDF engine could not start: %v.", err).Hintf("Ask the operator to check that the state folder has room.")
	}
	return nil
}

func (e *pdfEngine) compile() (pdfium.Pool, error) {
	cache, err := wazero.NewCompilationCacheWithDir(e.cacheDir)
	if err != nil {
		return nil, err
	}
	return webassembly.Init(webassembly.Config{
		Context: experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), 4)),
		MaxIdle: 1, MaxTotal: 1, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // or it mounts the whole disk
		RuntimeConfig: wazero.NewRuntimeConfig().WithCompilationCache(cache).WithMemoryLimitPages(engineMemory).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
}

func (e *pdfEngine) read(request document.Request) (document.Content, error) {
	if err := e.load(); err != nil || len(request.Data) == 0 {
		return document.Content{}, err
	}
	instance, err := e.pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return document.Content{}, err
	}
	defer func() { _ = instance.Close() }()
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &request.Data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return document.Content{}, encrypted(request)
	} else if err != nil {
		return document.Content{}, request.Damaged("its structure can't be read")
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return document.Content{}, err
	}
	numbers, err := choose(request, count.PageCount, "page")
	if err != nil {
		return document.Content{}, err
	}

	content, started := document.Content{Summary: document.Count(document.PDF, count.PageCount, "page")}, time.Now()
	var text strings.Builder
	for i, number := range numbers {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: number - 1}}
		words := fmt.Sprintf("--- page %d ---\n%s\n", number, pageText(instance, page, request.AsImage))
		if i > 0 && (text.Len()+len(words) > cmp.Or(request.Enough, document.MaxText) || len(content.Pictures) == maxPagesDrawn || time.Since(started) > pagesTime) {
			content.Rest = goOn(numbers[i:])
			break
		}
		if text.WriteString(words); text.Len() > document.MaxText {
			return document.Content{}, request.TooLarge(fmt.Sprintf("page %d has over %d MiB of text", number, document.MaxText>>20))
		}
		if request.AsImage {
			picture, err := drawPage(instance, page)
			if err != nil {
				return document.Content{}, request.Damaged(fmt.Sprintf("page %d can't be drawn", number))
			}
			content.Pictures = append(content.Pictures, picture)
		}
	}
	content.Text = text.String()
	return content, nil
}

// PDFium marks a hyphen that ends a line, and joins the lines.
var pdfMarks = strings.NewReplacer("\r\n", "\n", "\x02", "-", "\uFFFE", "-")

func pageText(instance pdfium.Pdfium, page requests.Page, drawn bool) string {
	found, err := instance.GetPageText(&requests.GetPageText{Page: page})
	if err != nil {
		return "[This page is damaged, or too large to read.]"
	}
	text := strings.TrimSpace(pdfMarks.Replace(found.Text))
	if text == "" && !drawn {
		return "[This page has no text. It may be scanned: pass as_image to see it.]"
	}
	return text
}

func drawPage(instance pdfium.Pdfium, page requests.Page) (document.Picture, error) {
	drawn, err := instance.RenderPageInPixels(&requests.RenderPageInPixels{Page: page, Width: maxEdge, Height: maxEdge, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT})
	if err != nil {
		return document.Picture{}, err
	}
	defer drawn.Cleanup()
	return encode(onWhite(drawn.Result.RenderedImage), false)
}
