package pdf

import (
	"cmp"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
)

// maxSystemFaces bounds memory: one CJK face takes tens of megabytes.
const maxSystemFaces = 8

// systemFonts finds installed fonts for what the built-in ones lack.
// A failure here costs only glyphs, which the report lists.
type systemFonts struct {
	candidates []fontscan.Footprint // not yet tried, best first
	loaded     []*face
	absent     map[rune]bool // nil until the first scan
}

// find returns a face for the grapheme's base, or nil.
func (s *systemFonts) find(grapheme []rune) *face {
	base := grapheme[0]
	if i := slices.IndexFunc(s.loaded, func(f *face) bool { return f.covers(grapheme) }); i >= 0 {
		return s.loaded[i]
	}
	if i := slices.IndexFunc(s.loaded, func(f *face) bool { return f.has(base) }); i >= 0 {
		return s.loaded[i]
	}
	if s.absent == nil {
		s.candidates = installedFonts()
		s.absent = map[rune]bool{}
	}
	for len(s.loaded) < maxSystemFaces && !s.absent[base] {
		i := slices.IndexFunc(s.candidates, func(c fontscan.Footprint) bool { return c.Runes.Contains(base) })
		if i < 0 {
			s.absent[base] = true
			break
		}
		f := loadOutlines(s.candidates[i].Location, base)
		s.candidates = slices.Delete(s.candidates, i, i+1)
		if f != nil {
			s.loaded = append(s.loaded, f)
			return f
		}
	}
	return nil
}

// installedFonts lists the system's fonts, plainest first. fontscan keeps its index in the user's cache folder.
func installedFonts() []fontscan.Footprint {
	defer ignoreDamagedFont()
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	all, err := fontscan.SystemFonts(log.New(io.Discard, "", 0), filepath.Join(cache, "wamcp"))
	if err != nil {
		return nil
	}
	// Emoji fonts are huge and hold pictures; a last-resort font has a placeholder for everything.
	all = slices.DeleteFunc(all, func(f fontscan.Footprint) bool {
		return strings.Contains(f.Family, "emoji") || strings.Contains(f.Family, "lastresort")
	})
	slices.SortStableFunc(all, func(a, b fontscan.Footprint) int { return cmp.Compare(distanceFromPlain(a), distanceFromPlain(b)) })
	return all
}

// distanceFromPlain is how far a font is from an upright sans-serif of normal weight.
func distanceFromPlain(f fontscan.Footprint) float64 {
	distance := math.Abs(float64(f.Aspect.Weight - font.WeightNormal))
	if f.Aspect.Style == font.StyleItalic {
		distance += 1000
	}
	if !strings.Contains(f.Family, "sans") {
		distance += 50
	}
	return distance
}

// loadOutlines returns the face at a location, or nil unless it has an outline for r.
func loadOutlines(at fontscan.Location, r rune) *face {
	defer ignoreDamagedFont()
	file, err := os.Open(at.File)
	if err != nil {
		return nil
	}
	defer file.Close()
	loaders, err := opentype.NewLoaders(file)
	if err != nil || int(at.Index) >= len(loaders) {
		return nil
	}
	parsed, err := font.NewFont(loaders[at.Index])
	if err != nil {
		return nil
	}
	loaded := font.NewFace(parsed)
	id, _ := loaded.NominalGlyph(r)
	if _, ok := loaded.GlyphDataOutline(id); !ok {
		return nil
	}
	return &face{font: func() *font.Face { return loaded }}
}

// ignoreDamagedFont, deferred, keeps a parser's panic over somebody's font file from ending the export.
func ignoreDamagedFont() { _ = recover() }
