package text

import (
	"slices"
	"strings"
	"unicode"

	"wamcp/domain"
)

// Text beyond these limits is not wamcp's own wording, and is not searched for any.
const (
	longestSaid = 8 << 10
	// mostParts is how many sentences and clauses one format, with its arguments, may span inside a longer text.
	mostParts = 12
	// mostPartsInAll is how many a text may have and still be cut into them. The work grows faster than their number.
	mostPartsInAll = 64
	// deepestCause is how far causes may nest.
	deepestCause = 5
)

// fewWords is the length in bytes below which a format's own words may fit another sentence by chance.
const fewWords = 15

// Translate puts in a language, which is Portuguese if empty, what a service has said in English: an error, a hint or a note.
//
// Such text is relayed between processes and stored in records with its arguments filled in, so Translate finds the
// formats that it was made from, among the keys of the catalogue's folder "errors". An argument stays as it is, unless the
// translation takes it with %v: that marks a cause, or other words of wamcp's, and is translated in turn.
// A sentence that no format fits stays English, whole.
func Translate(lang domain.Language, english string) string {
	if lang == domain.English || english == "" || len(english) > longestSaid {
		return english
	}
	return translator{}.text(english, 0).words
}

// rendering is one way to translate a text.
type rendering struct {
	words string
	// unknown counts the bytes of the sentences that stay English, and fixed those that are formats' own words.
	unknown, fixed int
}

// beats prefers the rendering that leaves less in English, and then the one that takes less of the text for arguments.
func (r rendering) beats(other *rendering) bool {
	return other == nil || r.unknown < other.unknown || r.unknown == other.unknown && r.fixed > other.fixed
}

// translator remembers the texts that it has done, since each is tried as an argument of several formats.
type translator map[string]rendering

// text renders a sequence of sentences. It tries each way to group the parts into formats, from the end backwards.
func (t translator) text(english string, depth int) rendering {
	if done, found := t[english]; found {
		return done
	}
	if depth > deepestCause {
		return rendering{words: english, unknown: len(english)}
	}
	parts := partsOf(english)
	if len(parts) > mostPartsInAll {
		parts = []part{{end: len(english), endsSentence: true}}
	}
	// rest[i] is the best rendering from part i to the end. It is nil in the middle of an unknown sentence.
	rest := make([]*rendering, len(parts)+1)
	rest[len(parts)] = &rendering{}
	for first, opening := range slices.Backward(parts) {
		mayStayEnglish := first == 0 || parts[first-1].endsSentence
		for last := first; last < len(parts); last++ {
			span := english[opening.start:parts[last].end]
			// A single word among others, such as May in "Dr. May", is more likely the rest of a name than a word of ours.
			mayBeOurs := span == english || last-first < mostParts && (strings.Contains(span, " ") || depth > 0 && isListed(parts, first))
			var head *rendering
			if rest[last+1] != nil && mayBeOurs {
				head = t.formatted(span, depth)
			}
			if mayStayEnglish && parts[last].endsSentence {
				mayStayEnglish = false
				if head == nil {
					head = &rendering{words: span, unknown: len(span)}
				}
			}
			if head == nil {
				continue
			}
			tail := rest[last+1]
			whole := rendering{head.words + parts[last].separator + tail.words, head.unknown + tail.unknown, head.fixed + tail.fixed}
			if whole.beats(rest[first]) {
				rest[first] = &whole
			}
		}
	}
	t[english] = *rest[0]
	return *rest[0]
}

// formatted renders a text as the one format that fits it best. It is nil if none does.
func (t translator) formatted(english string, depth int) (best *rendering) {
	for _, f := range formatsFor(english) {
		args, fits := f.match(english)
		if !fits {
			continue
		}
		if r, isSure := t.render(f, args, depth); isSure && r.beats(best) {
			best = &r
		}
	}
	// Errors have no full stop, and get one when a hint follows them.
	if bare, hasStop := strings.CutSuffix(english, "."); hasStop && !strings.HasSuffix(bare, ".") {
		if r := t.formatted(bare, depth); r != nil && r.beats(best) {
			r.words += "."
			return r
		}
	}
	return best
}

// render fills a format's translation. It is not sure if a format of few words has taken unknown prose for an argument,
// as "Give %s." would with any sentence that starts so.
func (t translator) render(f *format, args map[int]string, depth int) (r rendering, isSure bool) {
	r.fixed = f.fixed
	tookProse := false
	r.words = f.fill(args, func(v verb, arg string) string {
		if v.letter == 'v' {
			if nested := t.text(arg, depth+1); nested.fixed > 0 {
				r.fixed += nested.fixed - 1 // so that a format with these very words wins
				return nested.words
			}
		}
		tookProse = tookProse || v.letter != 'q' && isProse(arg)
		return arg
	})
	return r, !tookProse || r.fixed >= fewWords
}

// isProse tells several words from a single name, a path, or a list of numbers or codes.
func isProse(arg string) bool {
	return strings.Contains(arg, " ") && strings.ContainsFunc(arg, unicode.IsLower) && !strings.ContainsAny(arg, `/\`)
}

// part is a sentence or a clause of a text.
type part struct {
	start, end   int
	separator    string
	endsSentence bool
}

// isListed reports whether part i has only semicolons beside it.
func isListed(parts []part, i int) bool {
	return (i == 0 || parts[i-1].separator == "; ") && (i == len(parts)-1 || parts[i].separator == "; ")
}

// partsOf cuts a text wherever one format may end and another begin. A sentence keeps its full stop.
func partsOf(english string) (parts []part) {
	start := 0
	for i := 0; i < len(english); i++ {
		p := part{start: start, end: i}
		switch rest := english[i:]; {
		case strings.HasPrefix(rest, "\n"):
			p.separator, p.endsSentence = "\n", true
		case strings.HasPrefix(rest, ". "), strings.HasPrefix(rest, "? "):
			p.end++
			p.separator, p.endsSentence = " ", true
		case strings.HasPrefix(rest, ": "), strings.HasPrefix(rest, "; "):
			p.separator = rest[:2]
		default:
			continue
		}
		parts = append(parts, p)
		start = p.end + len(p.separator)
		i = start - 1
	}
	return append(parts, part{start: start, end: len(english), endsSentence: true})
}
