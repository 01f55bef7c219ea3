package pdf

import (
	"slices"

	"wamcp/exports/markup"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/segmenter"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

const (
	shapingEm = 1000
	// The shaper's work grows faster than its input, so endless piles of accents and runs are cut.
	maxGrapheme = 32
	maxRun      = 512

	maxMissingGlyphs = 50
	missingWidth     = 0.7 // ems
)

// appearance is what the cells of a run share.
type appearance struct {
	face  *face
	style style
	level bidi.Level // odd is right to left
	// plain text is drawn by gofpdf; any other, glyph by glyph.
	plain bool
}

func (a appearance) rtl() bool { return a.level%2 == 1 }

// cell is the smallest piece of a line: a letter with its accents, a ligature, an emoji.
type cell struct {
	appearance
	start, end int // in the paragraph's runes
	width      float64
	glyphs     []glyph // left to right; none if plain
}

// glyph is a shape and its place. Lengths are in ems, and ID 0 is a missing glyph.
type glyph struct {
	id              font.GID
	dx, dy, advance float64
}

// typesetter turns text into lines.
type typesetter struct {
	fonts     *fonts
	segmenter segmenter.Segmenter
	bidi      bidi.Paragraph
	shaper    shaping.HarfbuzzShaper
	missing   []string
}

// plainCells is the fast path for a paragraph that needs no shaping, as most do not.
func (t *typesetter) plainCells(p markup.Text, base style) ([]cell, bool) {
	if slices.ContainsFunc(p.Runes, func(r rune) bool { return r > 0xFFFF }) { // as most emoji are
		return nil, false
	}
	cells := make([]cell, len(p.Runes))
	for i, r := range p.Runes {
		s := p.Styles[i] | base
		f := t.fonts.primary(s)
		width := f.plainWidth(r)
		if width == 0 || s&mono != 0 && t.fonts.body[0].plainWidth(r) == 0 {
			return nil, false
		}
		cells[i] = cell{appearance: appearance{face: f, style: s, plain: true}, start: i, end: i + 1, width: width}
	}
	return cells, true
}

// cells shapes a paragraph, in reading order, and reports whether it runs right to left.
func (t *typesetter) cells(p markup.Text, base style) (cells []cell, rtl bool) {
	if cells, ok := t.plainCells(p, base); ok {
		return cells, false
	}
	levels, rtl := t.levels(p.Runes)
	graphemes := t.graphemes(p, base, levels)
	cells = make([]cell, 0, len(graphemes))
	for i := 0; i < len(graphemes); {
		run := graphemes[i]
		i++
		if run.plain || run.face == nil {
			cells = append(cells, run)
			continue
		}
		script := language.LookupScript(p.Runes[run.start])
		for ; i < len(graphemes) && graphemes[i].appearance == run.appearance && !run.face.hasBitmaps && run.end-run.start < maxRun; i++ {
			next := language.LookupScript(p.Runes[graphemes[i].start])
			if !script.Strong() {
				script = next
			} else if next.Strong() && next != script {
				break
			}
			run.end = graphemes[i].end
		}
		cells = append(cells, t.shape(p.Runes, run, script)...)
	}
	return cells, rtl
}

// levels gives the bidirectional level of each rune.
func (t *typesetter) levels(runes []rune) (levels []bidi.Level, rtl bool) {
	levels = make([]bidi.Level, len(runes))
	rtl, mixed := direction(runes)
	if !mixed {
		return levels, false
	}
	base := bidi.LeftToRight
	if rtl {
		base = bidi.RightToLeft
	}
	runs := t.bidi.Segment(runes, base)
	for i := range runs.NumRuns() {
		run := runs.Run(i)
		if !rtl && run.Level == 2 {
			// The library merges a number that ends a right-to-left passage with the text that follows.
			run.End = run.Start + numberLength(runes[run.Start:run.End])
		}
		for k := run.Start; k < run.End; k++ {
			levels[k] = run.Level
		}
	}
	return levels, rtl
}

// graphemes gives each grapheme its appearance. Only plain ones get a width; invisible ones get no face.
func (t *typesetter) graphemes(p markup.Text, base style, levels []bidi.Level) []cell {
	cells := make([]cell, 0, len(p.Runes))
	t.segmenter.Init(p.Runes)
	for all := t.segmenter.GraphemeIterator(); all.Next(); {
		start := all.Grapheme().Offset
		for runes := range slices.Chunk(all.Grapheme().Text, maxGrapheme) {
			c := cell{appearance: appearance{style: p.Styles[start] | base, level: levels[start]}, start: start, end: start + len(runes)}
			if slices.ContainsFunc(runes, func(r rune) bool { return !invisible(r) }) {
				c.face = t.fonts.faceFor(runes, c.style)
				if len(runes) == 1 && !c.rtl() {
					c.width = c.face.plainWidth(runes[0])
					c.plain = c.width > 0
				}
			}
			cells = append(cells, c)
			start = c.end
		}
	}
	return cells
}

// shape splits a run into cells, and finds their glyphs.
func (t *typesetter) shape(runes []rune, run cell, script language.Script) (cells []cell) {
	input := shaping.Input{Text: runes, RunStart: run.start, RunEnd: run.end, Face: run.face.font(), Size: fixed.I(shapingEm), Script: script}
	if run.rtl() && !run.face.hasBitmaps {
		input.Direction = di.DirectionRTL
	}
	for _, g := range t.shaper.ShapeNoExtents(input).Glyphs {
		if len(cells) == 0 || cells[len(cells)-1].start != g.TextIndex() {
			cells = append(cells, cell{appearance: run.appearance, start: g.TextIndex(), end: g.TextIndex() + g.RunesCount()})
		}
		c := &cells[len(cells)-1]
		placed := glyph{g.GlyphID, ems(g.XOffset), ems(g.YOffset), ems(g.Advance)}
		if placed.id == 0 {
			placed = glyph{advance: missingWidth}
			t.noteMissing(runes[c.start:c.end], run.face)
		}
		c.glyphs = append(c.glyphs, placed)
		c.width += placed.advance
	}
	if input.Direction == di.DirectionRTL {
		slices.Reverse(cells)
	}
	return cells
}

func ems(length fixed.Int26_6) float64 { return float64(length) / 64 / shapingEm }

func (t *typesetter) noteMissing(runes []rune, f *face) {
	for _, r := range runes {
		if len(t.missing) < maxMissingGlyphs && !f.has(r) && !invisible(r) && !slices.Contains(t.missing, string(r)) {
			t.missing = append(t.missing, string(r))
		}
	}
}
