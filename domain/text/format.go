package text

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// format is a format for package fmt, read backwards: it recognises a text that was made from it.
type format struct {
	translation string
	// words are the fixed texts around the verbs, and fixed is their length in all.
	words []string
	fixed int
	// pattern captures each verb's text, and numbers says which argument that is.
	pattern func() *regexp.Regexp
	numbers []int
}

// errorFormats are listed under their first byte, which is "" for those that start with a verb.
var errorFormats = sync.OnceValue(func() map[string][]*format {
	formats := map[string][]*format{}
	translations := load[string]("pt/errors")
	for _, english := range slices.Sorted(maps.Keys(translations)) {
		f := newFormat(english, translations[english])
		first := firstByte(f.words[0])
		formats[first] = append(formats[first], f)
	}
	return formats
})

// formatsFor returns the formats that start as a text does.
func formatsFor(english string) []*format {
	return slices.Concat(errorFormats()[firstByte(english)], errorFormats()[""])
}

func firstByte(s string) string { return s[:min(len(s), 1)] }

// verbPatterns match what each verb prints. A verb that is not here may print anything.
var verbPatterns = map[byte]string{
	'd': `(-?\d+)`,
	'f': `(-?\d+(?:\.\d+)?)`,
	'q': `("(?:[^"\\]|\\.)*")`,
}

func newFormat(english, translation string) *format {
	words, verbs := splitFormat(english)
	f := &format{translation: translation, words: words, fixed: len(strings.Join(words, ""))}
	for _, v := range verbs {
		f.numbers = append(f.numbers, v.number)
	}
	f.pattern = sync.OnceValue(func() *regexp.Regexp {
		var pattern strings.Builder
		for i, v := range verbs {
			pattern.WriteString(regexp.QuoteMeta(words[i]) + cmp.Or(verbPatterns[v.letter], "(.*?)"))
		}
		return regexp.MustCompile("(?s)^" + pattern.String() + regexp.QuoteMeta(words[len(verbs)]) + "$")
	})
	return f
}

// match returns the arguments, as they were printed and by their numbers, from which f made a text.
func (f *format) match(english string) (args map[int]string, fits bool) {
	// These checks are cheap, and spare compiling nearly every pattern.
	if !strings.HasPrefix(english, f.words[0]) || !strings.HasSuffix(english, f.words[len(f.words)-1]) ||
		slices.ContainsFunc(f.words, func(word string) bool { return !strings.Contains(english, word) }) {
		return nil, false
	}
	found := f.pattern().FindStringSubmatch(english)
	if found == nil {
		return nil, false
	}
	args = map[int]string{}
	for i, number := range f.numbers {
		args[number] = found[i+1]
	}
	return args, true
}

// fill puts printed arguments into the translation. Each goes through show first.
func (f *format) fill(args map[int]string, show func(verb, string) string) string {
	words, verbs := splitFormat(f.translation)
	var out strings.Builder
	for i, v := range verbs {
		out.WriteString(words[i] + show(v, args[v.number]))
	}
	return out.String() + words[len(verbs)]
}

// verb is a place in a format, for the argument of a number that counts from 1.
type verb struct {
	letter byte
	number int
}

var verbSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[-+#0-9.]*(?:\[(\d+)\])?([a-zA-Z%])`) })

// splitFormat returns a format's verbs, and the words before each and after the last.
func splitFormat(format string) (words []string, verbs []verb) {
	word, done, number := "", 0, 0
	for _, at := range verbSyntax().FindAllStringSubmatchIndex(format, -1) {
		word += format[done:at[0]]
		done = at[1]
		letter := format[at[4]]
		if letter == '%' {
			word += "%"
			continue
		}
		number++
		if at[2] >= 0 {
			number, _ = strconv.Atoi(format[at[2]:at[3]]) // the pattern takes only digits
		}
		words = append(words, word)
		verbs = append(verbs, verb{letter, number})
		word = ""
	}
	return append(words, word+format[done:]), verbs
}
