package extract

import (
	"context"
	"errors"
	"image"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"wamcp/domain"
	"wamcp/media/wasm"
)

const (
	// maxCrashes is how many pages of one PDF may crash PDFium before the rest is given up.
	maxCrashes = 3
	// maxHandles bounds the references to objects that go-pdfium keeps, which only a fresh engine frees.
	maxHandles = 300_000
)

// pdfMemory is 1 GiB, in pages of WebAssembly memory.
const pdfMemory = 1 << 14

// compiling makes concurrent readers wait for one compilation of PDFium, and then use the cache.
var compiling sync.Mutex

// pdf is a document that is open in PDFium.
type pdf struct {
	source   source
	pool     pdfium.Pool
	memory   *wasm.Memory
	engine   pdfium.Pdfium
	document references.FPDF_DOCUMENT
	pages    int
	// form is set once a page with fields has been loaded.
	form references.FPDF_FORMHANDLE
	// crashed is set if the engine ran out of memory or failed otherwise, and can answer nothing more.
	crashed          bool
	crashes, handles int
}

// withPDF starts a PDFium for one file, which can reach no file, socket or output, and ends with ctx.
func (p Processors) withPDF(ctx context.Context, s source, use func(*pdf) error) error {
	cache, err := wazero.NewCompilationCacheWithDir(p.Cache)
	if err != nil {
		return err
	}
	defer cache.Close(ctx)
	runtime := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCompilationCache(cache).WithCloseOnContextDone(true).WithMemoryLimitPages(pdfMemory)
	memory := new(wasm.Memory)
	defer memory.Release()
	compiling.Lock()
	pool, err := webassembly.Init(webassembly.Config{
		Context: experimental.WithMemoryAllocator(ctx, memory), MaxTotal: 1, RuntimeConfig: runtime,
		FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	compiling.Unlock()
	if err != nil && ctx.Err() == nil {
		// A damaged cache would fail every PDF from now on.
		return errors.Join(domain.Errorf(domain.Internal, "the PDF reader did not start: %v", err).WithHint("Try again."), os.RemoveAll(p.Cache))
	} else if err != nil {
		return err
	}
	defer pool.Close()
	d := &pdf{source: s, pool: pool, memory: memory}
	if err := d.open(ctx); err != nil {
		return err
	}
	return use(d)
}

// open loads the file into a fresh engine.
func (d *pdf) open(ctx context.Context) (err error) {
	if d.engine, err = d.pool.GetInstanceWithContext(ctx); err != nil {
		return err
	}
	d.form, d.crashed, d.handles = "", false, 0
	opened, err := d.engine.OpenDocument(&requests.OpenDocument{FileReader: d.source.file, FileReaderSize: d.source.size})
	if err != nil {
		return errNotOpened(err, d.source)
	}
	d.document = opened.Document
	if d.pages = ask(d, d.engine.FPDF_GetPageCount, requests.FPDF_GetPageCount{Document: d.document}).PageCount; d.pages <= 0 {
		return errDamagedPDF(d.source)
	}
	return nil
}

// ask returns PDFium's answer, or an empty one where it has none, as for a property that an object lacks.
// If the engine crashes, [pdf.withPage] says so in the end.
func ask[Request, Answer any](d *pdf, call func(*Request) (*Answer, error), request Request) (none Answer) {
	if d.crashed {
		return none
	}
	answer, err := call(&request)
	if err != nil {
		d.crashed = isCrash(err)
		return none
	}
	return *answer
}

// isCrash goes by the text, since wazero's error for a trap has no type that is exported.
func isCrash(err error) bool { return strings.Contains(err.Error(), "wasm stack trace") }

// pdfPage is a page that is loaded in PDFium.
type pdfPage struct {
	*pdf
	ref requests.Page
	// upright takes the page's own coordinates to those of the page as it is shown, and area is the page in those.
	upright matrix
	area    box
}

// withPage loads a page, counted from 1. It returns errBadPage or errHeavyPage if that page is at fault, and then others can still be used.
func (d *pdf) withPage(ctx context.Context, number int, use func(pdfPage) error) error {
	if d.crashed {
		if d.crashes++; d.crashes >= maxCrashes {
			return errHeavyPage
		}
	}
	if d.crashed || d.handles > maxHandles {
		_ = d.engine.Kill() // it is not used again either way
		d.memory.Release()
		if err := d.open(ctx); err != nil {
			return err
		}
	}
	page := pdfPage{pdf: d, ref: requests.Page{ByIndex: &requests.PageByIndex{Document: d.document, Index: number - 1}}}
	err := errBadPage
	if bounds := ask(d, d.engine.FPDF_GetPageBoundingBox, requests.FPDF_GetPageBoundingBox{Page: page.ref}); bounds.Rect.Left != bounds.Rect.Right {
		page.upright = quarterTurns(int(ask(d, d.engine.FPDFPage_GetRotation, requests.FPDFPage_GetRotation{Page: page.ref}).PageRotation))
		page.area = page.upright.apply(boxOf(bounds.Rect))
		err = use(page)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case d.crashed:
		return errHeavyPage
	}
	return err
}

// render draws the page no longer than side pixels either way.
func (p pdfPage) render(side int) (*image.RGBA, error) {
	drawn := ask(p.pdf, p.engine.RenderPageInPixels, requests.RenderPageInPixels{Page: p.ref, Width: side, Height: side})
	picture, isDrawn := drawn.Result.RenderedImage.(*image.RGBA)
	if !isDrawn {
		return nil, errBadPage
	}
	defer drawn.Cleanup()
	page := *picture
	page.Pix = slices.Clone(page.Pix) // out of the engine's memory
	return &page, nil
}
