package chatfile

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// holdings has the files of a zip or a folder other than the chat's text, by their paths from the text, in NFC.
// A value says whether a message has named the file. It is nil for a text on its own, whose neighbours may be anything.
type holdings map[string]bool

func (c listing) holdings(text string) holdings {
	held := holdings{}
	for _, name := range c.files {
		base := path.Base(name)
		isLitter := strings.HasPrefix(base, "._") || slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, base)
		// The web writes the chat twice.
		if name != text && !isLitter && (base != "chat.md" || path.Base(text) != webTextName) {
			held[norm.NFC.String(strings.TrimPrefix(name, path.Dir(text)+"/"))] = false
		}
	}
	return held
}

func (h holdings) has(name string) bool {
	_, held := h[norm.NFC.String(name)]
	return held
}

func (h holdings) claim(name string) {
	if name != "" && h.has(name) && isPlainName(name) {
		h[norm.NFC.String(name)] = true
	}
}

// unclaimed counts the files that no message names, and lists the first few.
func (h holdings) unclaimed() (count int, examples string) {
	const most = 3
	var quoted []string
	for _, name := range slices.Sorted(maps.Keys(h)) {
		if h[name] {
			continue
		}
		if count++; count <= most {
			quoted = append(quoted, fmt.Sprintf("%.60q", cleanName(name)))
		} else if count == most+1 {
			quoted = append(quoted, "…")
		}
	}
	return count, strings.Join(quoted, ", ")
}

// maxWordings bounds the wordings that a markerSurvey remembers.
const maxWordings = 100

// markerSurvey finds the words that follow the name of an attached file, in a language that is not known here.
// A phone has one wording for all its files, so what a person types after a name loses to it.
type markerSurvey struct {
	held holdings
	// sure counts, by wording, the lines that only a phone would write, and likely those that merely name a file of the export.
	sure, likely map[string]int
	// settled is set once a line has had a known wording.
	settled bool
}

func (s *markerSurvey) add(r record, found *parsedEntry) {
	s.settled = s.settled || found.knownFileMarker
	if s.settled || r.label == nil || len(s.sure)+len(s.likely) >= maxWordings {
		return
	}
	line, _, _ := strings.Cut(r.body, "\n")
	name, words, _ := cutFileMarker(line)
	if name == "" || len(words) > maxMarkerBytes || !strings.ContainsFunc(words, unicode.IsLetter) {
		return
	}
	switch marked, held := startsMarked(line), s.held.has(name); {
	case marked && (held || isAndroidName(name)):
		s.sure[cleanName(words)]++
	case held, marked && hasExtension(name):
		s.likely[cleanName(words)]++
	}
}

// wording returns the commonest, or "". In a language that is known here, a person has typed any that is not sure.
func (s *markerSurvey) wording(knownLanguage bool) (best string) {
	counts := s.sure
	if len(counts) == 0 && !knownLanguage {
		counts = s.likely
	}
	if s.settled {
		return ""
	}
	for _, words := range slices.Sorted(maps.Keys(counts)) {
		if counts[words] > counts[best] {
			best = words
		}
	}
	return best
}
