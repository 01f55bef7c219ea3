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
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"wamcp/domain"
)

// pdfMemory is 1 GiB, in pages of WebAssembly memory.
const pdfMemory = 1 << 14

// compiling makes concurrent readers wait for one compilation of PDFium, and then use the cache.
var compiling sync.Mutex

// pdf is a document that is open in PDFium.
type pdf struct {
	engine   pdfium.Pdfium
	document references.FPDF_DOCUMENT
	pages    int
}

// withPDF starts a PDFium for one file, which can reach no file, socket or output, and ends with ctx.
func (p Processors) withPDF(ctx context.Context, s source, use func(pdf) error) error {
	cache, err := wazero.NewCompilationCacheWithDir(p.Cache)
	if err != nil {
		return err
	}
	defer cache.Close(ctx)
	runtime := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCompilationCache(cache).WithCloseOnContextDone(true).WithMemoryLimitPages(pdfMemory)
	compiling.Lock()
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, RuntimeConfig: runtime, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	compiling.Unlock()
	if err != nil && ctx.Err() == nil {
		// A damaged cache would fail every PDF from now on.
		return errors.Join(domain.Errorf(domain.Internal, "the PDF reader did not start: %v", err).WithHint("Try again."), os.RemoveAll(p.Cache))
	} else if err != nil {
		return err
	}
	defer pool.Close()
	engine, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return err
	}
	opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: s.file, FileReaderSize: s.size})
	if errors.Is(err, pdfiumerrors.ErrPassword) {
		return unreadable("the PDF needs a password")
	} else if err != nil {
		return errDamagedPDF()
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return errDamagedPDF()
	}
	return use(pdf{engine, opened.Document, count.PageCount})
}

func errDamagedPDF() error { return unreadable("the PDF is damaged") }

func (d pdf) page(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: d.document, Index: number - 1}}
}

// text avoids GetPageText, which loses emoji.
func (d pdf) text(number int) (string, error) {
	loaded, err := d.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: d.page(number)})
	if err != nil {
		return "", errDamagedPDF()
	}
	defer d.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) //nolint:errcheck // the engine is thrown away soon
	count, err := d.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return "", errDamagedPDF()
	}
	if count.Count <= 0 {
		return "", nil
	}
	got, err := d.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: min(count.Count, maxText+1)})
	if err != nil {
		return "", errDamagedPDF()
	}
	// U+FFFE stands for a hyphen at the end of a line.
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\uFFFE", "-").Replace(got.Text)), nil
}

// render draws a page no longer than side pixels either way.
func (d pdf) render(number, side int) (image.Image, error) {
	drawn, err := d.engine.RenderPageInPixels(&requests.RenderPageInPixels{Page: d.page(number), Width: side, Height: side})
	if err != nil {
		return nil, errDamagedPDF()
	}
	defer drawn.Cleanup()
	page := *drawn.Result.RenderedImage.(*image.RGBA) // unless grey is asked for
	page.Pix = slices.Clone(page.Pix)                 // out of the engine's memory
	return &page, nil
}

// hasPicture reports whether a page holds an image, or a form that may hold one. In doubt it says yes.
func (d pdf) hasPicture(number int) bool {
	objects, err := d.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: d.page(number)})
	if err != nil {
		return true
	}
	for i := range objects.Count {
		object, err := d.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: d.page(number), Index: i})
		if err != nil {
			return true
		}
		kind, err := d.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || kind.Type == enums.FPDF_PAGEOBJ_IMAGE || kind.Type == enums.FPDF_PAGEOBJ_FORM {
			return true
		}
	}
	return false
}
