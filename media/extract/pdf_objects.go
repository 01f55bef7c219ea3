package extract

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// A plan may have a million objects on a page. So many are looked at, and so many of its lines and shapes more closely.
const (
	maxObjects = 50_000
	maxPaths   = 3000
)

// object is a run of text, a picture or a path that a page draws.
type object struct {
	ref references.FPDF_PAGEOBJECT
	// toPage takes its coordinates to those of the upright page.
	toPage matrix
	// group is the form XObject that holds it, or "". A program that writes on a finished page puts each addition in one.
	group references.FPDF_PAGEOBJECT
}

// contents is what a page draws, each kind in the order of drawing.
type contents struct {
	texts, pictures, paths []object
	// count includes the objects of every kind.
	count int
}

// isCut reports whether the page may have more objects than were looked at.
func (c *contents) isCut() bool { return c.count >= maxObjects }

func (p pdfPage) countObjects() int {
	return ask(p.pdf, p.engine.FPDFPage_CountObjects, requests.FPDFPage_CountObjects{Page: p.ref}).Count
}

// contents lists a range of the page's objects, with all that is nested in them.
func (p pdfPage) contents(from, to int) (c contents) {
	for i := from; i < to && !c.isCut(); i++ {
		p.collect(&c, object{ref: ask(p.pdf, p.engine.FPDFPage_GetObject, requests.FPDFPage_GetObject{Page: p.ref, Index: i}).PageObject, toPage: p.upright})
	}
	return c
}

// collect needs no bound on its depth, since PDFium has one.
func (p pdfPage) collect(c *contents, o object) {
	c.count++
	p.handles++
	switch kind := ask(p.pdf, p.engine.FPDFPageObj_GetType, requests.FPDFPageObj_GetType{PageObject: o.ref}).Type; {
	case kind == enums.FPDF_PAGEOBJ_TEXT:
		c.texts = append(c.texts, o)
	case kind == enums.FPDF_PAGEOBJ_IMAGE:
		c.pictures = append(c.pictures, o)
	case kind == enums.FPDF_PAGEOBJ_PATH && len(c.paths) < maxPaths:
		c.paths = append(c.paths, o)
	case kind == enums.FPDF_PAGEOBJ_FORM:
		toPage := matrix(ask(p.pdf, p.engine.FPDFPageObj_GetMatrix, requests.FPDFPageObj_GetMatrix{PageObject: o.ref}).Matrix).then(o.toPage)
		for i := range ask(p.pdf, p.engine.FPDFFormObj_CountObjects, requests.FPDFFormObj_CountObjects{PageObject: o.ref}).Count {
			if c.isCut() {
				break
			}
			child := ask(p.pdf, p.engine.FPDFFormObj_GetObject, requests.FPDFFormObj_GetObject{PageObject: o.ref, Index: uint64(i)})
			p.collect(c, object{child.PageObject, toPage, o.ref})
		}
	}
}

func (p pdfPage) bounds(o object) box {
	b := ask(p.pdf, p.engine.FPDFPageObj_GetBounds, requests.FPDFPageObj_GetBounds{PageObject: o.ref})
	return o.toPage.apply(box{b.Left, b.Bottom, b.Right, b.Top})
}

// hide takes objects out of the page's text and picture, until show is called.
func (p pdfPage) hide(objects []object) (show func()) {
	set := func(active bool) {
		for _, o := range objects {
			ask(p.pdf, p.engine.FPDFPageObj_SetIsActive, requests.FPDFPageObj_SetIsActive{PageObject: o.ref, Active: active})
		}
	}
	set(false)
	return func() { set(true) }
}
