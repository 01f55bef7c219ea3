package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// maxAnnotations is how many of one page's annotations are read.
const maxAnnotations = 2000

// passwordFlag marks a text field whose value is never shown (ISO 32000-1, table 228).
const passwordFlag = 1 << 13

// annotations is what lies on top of a page: the fields of a form, typed text, comments and the like.
type annotations struct {
	entries []entry
	// areDrawn is set if any may show something.
	areDrawn bool
	leftOut  omissions
}

// entry is a field, or a box of typed text.
type entry struct {
	filling
	// isText is set if its appearance spells its value, unlike a check box's or a button's.
	isText bool
	// isUndrawn is set for typed text that has no appearance, for which PDFium makes none.
	isUndrawn bool
}

// annotations reads the page's annotations, and readies them to be drawn: fields get the appearance that they lack, and secret ones are hidden.
func (p pdfPage) annotations() (a annotations) {
	count := ask(p.pdf, p.engine.FPDFPage_GetAnnotCount, requests.FPDFPage_GetAnnotCount{Page: p.ref}).Count
	a.leftOut.annotations = max(count-maxAnnotations, 0)
	startFields := true
	for i := range min(count, maxAnnotations) {
		ref := ask(p.pdf, p.engine.FPDFPage_GetAnnot, requests.FPDFPage_GetAnnot{Page: p.ref, Index: i}).Annotation
		kind := ask(p.pdf, p.engine.FPDFAnnot_GetSubtype, requests.FPDFAnnot_GetSubtype{Annotation: ref}).Subtype
		if kind == enums.FPDF_ANNOT_SUBTYPE_WIDGET && startFields {
			startFields = false
			p.loadFields()
		}
		if !slices.Contains(wordless, kind) {
			a.add(annotation{p, ref}, kind)
		}
		ask(p.pdf, p.engine.FPDFPage_CloseAnnot, requests.FPDFPage_CloseAnnot{Annotation: ref})
	}
	return a
}

var (
	// wordless are the kinds of annotation that say nothing of their own.
	wordless = []enums.FPDF_ANNOTATION_SUBTYPE{enums.FPDF_ANNOT_SUBTYPE_LINK, enums.FPDF_ANNOT_SUBTYPE_POPUP}
	// handMarks are those that change what a page says, in a way that its text cannot show.
	handMarks = []enums.FPDF_ANNOTATION_SUBTYPE{enums.FPDF_ANNOT_SUBTYPE_INK, enums.FPDF_ANNOT_SUBTYPE_STRIKEOUT}
)

func (a *annotations) add(n annotation, kind enums.FPDF_ANNOTATION_SUBTYPE) {
	var e entry
	isSecret := ask(n.pdf, n.engine.FPDFAnnot_GetFlags, requests.FPDFAnnot_GetFlags{Annotation: n.ref}).Flags&(enums.FPDF_ANNOT_FLAG_HIDDEN|enums.FPDF_ANNOT_FLAG_NOVIEW) != 0
	switch {
	case kind == enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		e = n.field()
		isSecret = isSecret || ask(n.pdf, n.engine.FPDFAnnot_GetFormFieldFlags, requests.FPDFAnnot_GetFormFieldFlags{FormHandle: n.form, Annotation: n.ref}).Flags&passwordFlag != 0
	case kind == enums.FPDF_ANNOT_SUBTYPE_FREETEXT:
		e = entry{filling: filling{text: n.value("Contents")}, isText: true}
		e.isUndrawn = !ask(n.pdf, n.engine.FPDFAnnot_HasKey, requests.FPDFAnnot_HasKey{Annotation: n.ref, Key: "AP"}).HasKey
	case kind == enums.FPDF_ANNOT_SUBTYPE_FILEATTACHMENT:
		a.leftOut.files++
	case slices.Contains(handMarks, kind):
		a.leftOut.handMarks++
	case n.value("Contents") != "":
		a.leftOut.comments++
	}
	e.box = n.upright.apply(boxOf(ask(n.pdf, n.engine.FPDFAnnot_GetRect, requests.FPDFAnnot_GetRect{Annotation: n.ref}).Rect))
	if isSecret || e.width() == 0 || e.height() == 0 {
		ask(n.pdf, n.engine.FPDFAnnot_SetFlags, requests.FPDFAnnot_SetFlags{Annotation: n.ref, Flags: enums.FPDF_ANNOT_FLAG_HIDDEN})
		if e.text != "" && e.text != unticked {
			a.leftOut.secrets++
		}
		return
	}
	a.areDrawn = true
	if kind == enums.FPDF_ANNOT_SUBTYPE_WIDGET || kind == enums.FPDF_ANNOT_SUBTYPE_FREETEXT {
		a.entries = append(a.entries, e)
	}
}

// loadFields has PDFium take in the page's fields, even those that the file's list of fields lacks, and draw those with no appearance.
func (p pdfPage) loadFields() {
	if p.form == "" {
		p.form = ask(p.pdf, p.engine.FPDFDOC_InitFormFillEnvironment, requests.FPDFDOC_InitFormFillEnvironment{Document: p.document, FormFillInfo: noViewer}).FormHandle
	}
	ask(p.pdf, p.engine.FORM_OnAfterLoadPage, requests.FORM_OnAfterLoadPage{Page: p.ref, FormHandle: p.form})
	ask(p.pdf, p.engine.FORM_OnBeforeClosePage, requests.FORM_OnBeforeClosePage{Page: p.ref, FormHandle: p.form})
}

// noViewer has the callbacks that PDFium requires of a viewer of forms.
var noViewer = structs.FPDF_FORMFILLINFO{
	FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
	FFI_SetCursor:          func(enums.FXCT) {},
	FFI_SetTimer:           func(int, func(int)) int { return 0 },
	FFI_KillTimer:          func(int) {},
	FFI_GetLocalTime:       func() (none structs.FPDF_SYSTEMTIME) { return none },
	FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
	FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
	FFI_ExecuteNamedAction: func(string) {},
}

// annotation is one that is open in PDFium.
type annotation struct {
	pdfPage
	ref references.FPDF_ANNOTATION
}

func (n annotation) value(key string) string {
	return tidyValue(ask(n.pdf, n.engine.FPDFAnnot_GetStringValue, requests.FPDFAnnot_GetStringValue{Annotation: n.ref, Key: key}).Value)
}

// field returns the entry of a field, without its box.
func (n annotation) field() (e entry) {
	e.name = tidyValue(cmp.Or(
		ask(n.pdf, n.engine.FPDFAnnot_GetFormFieldAlternateName, requests.FPDFAnnot_GetFormFieldAlternateName{FormHandle: n.form, Annotation: n.ref}).FormFieldAlternateName,
		wordsOfName(ask(n.pdf, n.engine.FPDFAnnot_GetFormFieldName, requests.FPDFAnnot_GetFormFieldName{FormHandle: n.form, Annotation: n.ref}).FormFieldName)))
	value := tidyValue(ask(n.pdf, n.engine.FPDFAnnot_GetFormFieldValue, requests.FPDFAnnot_GetFormFieldValue{FormHandle: n.form, Annotation: n.ref}).FormFieldValue)
	switch kind := ask(n.pdf, n.engine.FPDFAnnot_GetFormFieldType, requests.FPDFAnnot_GetFormFieldType{FormHandle: n.form, Annotation: n.ref}).FormFieldType; kind {
	case enums.FPDF_FORMFIELD_TYPE_PUSHBUTTON:
	case enums.FPDF_FORMFIELD_TYPE_CHECKBOX, enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON:
		// PDFium's own answer takes a box with neither a state nor an appearance for a ticked one.
		isOn := func(key string) bool { return n.value(key) != "" && n.value(key) != "Off" }
		if e.text = unticked; isOn("AS") || isOn("V") && kind == enums.FPDF_FORMFIELD_TYPE_CHECKBOX {
			e.text = ticked
		}
	case enums.FPDF_FORMFIELD_TYPE_COMBOBOX, enums.FPDF_FORMFIELD_TYPE_LISTBOX:
		e.text = cmp.Or(n.chosen(), value)
	case enums.FPDF_FORMFIELD_TYPE_SIGNATURE:
		e.isText, e.name = true, ""
	default:
		e.isText, e.text = true, cmp.Or(value, n.value("V"))
	}
	return e
}

// madeUpName matches the names that editors give to fields.
var madeUpName = regexp.MustCompile(`(?i)^(\pL{0,2}|texto?|text ?(box|field)|caixa de \pL+|check ?box|campo|field|untitled)[\d_ ]*$`)

// wordsOfName returns the last part of a field's full name, such as "form[0].cidade[0]", or "" if that says nothing.
func wordsOfName(full string) string {
	name, _, _ := strings.Cut(full[strings.LastIndex(full, ".")+1:], "[")
	return madeUpName.ReplaceAllString(name, "")
}

// chosen returns a choice's selected options as they are shown, since its value may be a code for them.
func (n annotation) chosen() string {
	var labels []string
	for i := range ask(n.pdf, n.engine.FPDFAnnot_GetOptionCount, requests.FPDFAnnot_GetOptionCount{FormHandle: n.form, Annotation: n.ref}).OptionCount {
		if ask(n.pdf, n.engine.FPDFAnnot_IsOptionSelected, requests.FPDFAnnot_IsOptionSelected{FormHandle: n.form, Annotation: n.ref, Index: i}).IsOptionSelected {
			labels = append(labels, ask(n.pdf, n.engine.FPDFAnnot_GetOptionLabel, requests.FPDFAnnot_GetOptionLabel{FormHandle: n.form, Annotation: n.ref, Index: i}).OptionLabel)
		}
	}
	return tidyValue(strings.Join(labels, ", "))
}

// fillings returns what the annotations say, given the text that they draw. An entry's value comes before its appearance, which
// may be clipped or out of date. Text that belongs to no entry, such as a stamp's, stands for itself.
func (a annotations) fillings(appearances []filling) (fillings []filling) {
	shown := make([]string, len(a.entries))
	for _, appearance := range appearances {
		if i := a.entryUnder(appearance.box); i >= 0 {
			shown[i] = strings.TrimSpace(shown[i] + " " + appearance.text)
		} else {
			fillings = append(fillings, appearance)
		}
	}
	for i, e := range a.entries {
		if e.isText && (e.text == "" || isFormatOf(shown[i], e.text)) {
			e.text = shown[i]
		}
		fillings = append(fillings, e.filling)
	}
	return fillings
}

// entryUnder returns the index of the entry that draws in b, or -1. Of several it takes the one that starts nearest.
func (a annotations) entryUnder(b box) int {
	best := -1
	distance := func(i int) float32 { return abs(a.entries[i].left-b.left) + abs(a.entries[i].top-b.top) }
	start := box{b.left, max(b.bottom, b.top-4), min(b.right, b.left+4), b.top}
	for i, e := range a.entries {
		if (e.holds(b) || e.holds(start)) && (best < 0 || distance(i) < distance(best)) {
			best = i
		}
	}
	return best
}

func abs(x float32) float32 { return max(x, -x) }

// isFormatOf reports whether shown is a bare number with the marks that a field's format adds, as "R$ 1.234,50" is of "1234.5".
func isFormatOf(shown, value string) bool {
	digits := func(text string) string {
		return strings.Trim(strings.Map(func(c rune) rune {
			if c < '0' || c > '9' {
				return -1
			}
			return c
		}, text), "0")
	}
	whole, fraction, _ := strings.Cut(value, ".")
	isBare := strings.Trim(whole+fraction, "0123456789") == ""
	return isBare && digits(value) != "" && digits(shown) == digits(value) && strings.ContainsAny(shown, ".,-/$")
}

// flatten makes the appearances of annotations the last objects of the page, so that PDFium draws them and gives their text.
func (p pdfPage) flatten(a annotations) {
	if a.areDrawn {
		ask(p.pdf, p.engine.FPDFPage_Flatten, requests.FPDFPage_Flatten{Page: p.ref, Usage: requests.FPDFPage_FlattenUsageNormalDisplay})
	}
}

// drawTyped writes on the page the typed text that has no appearance.
func (p pdfPage) drawTyped(a annotations) {
	const size = 11
	toOwn := matrix{A: p.upright.A, B: p.upright.C, C: p.upright.B, D: p.upright.D} // a turn is undone by its transpose
	for _, e := range a.entries {
		if !e.isUndrawn || e.text == "" {
			continue
		}
		for i, line := range strings.Split(e.text, "\n") {
			run := ask(p.pdf, p.engine.FPDFPageObj_NewTextObj, requests.FPDFPageObj_NewTextObj{Document: p.document, Font: "Helvetica", FontSize: size}).PageObject
			place := matrix{A: 1, D: 1, E: e.left, F: e.top - size*float32(i+1)}.then(toOwn)
			ask(p.pdf, p.engine.FPDFText_SetText, requests.FPDFText_SetText{PageObject: run, Text: line})
			ask(p.pdf, p.engine.FPDFPageObj_Transform, requests.FPDFPageObj_Transform{PageObject: run, Transform: structs.FPDF_FS_MATRIX(place)})
			ask(p.pdf, p.engine.FPDFPage_InsertObject, requests.FPDFPage_InsertObject{Page: p.ref, PageObject: run})
		}
	}
}
