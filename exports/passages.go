package exports

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"wamcp/exports/markup"
)

// passage is a stretch of text in one style.
type passage struct {
	Text, Class string
	// URL is set if the passage is a link.
	URL string
}

// passages parts a message by its styles.
func passages(text string) (all []passage) {
	t := markup.Parse(text)
	for start, end := 0, 0; start < len(t.Runes); start = end {
		for end < len(t.Runes) && t.Styles[end] == t.Styles[start] {
			end++
		}
		var classes []string
		for bit, class := range [...]string{"bold", "italic", "mono", "strike"} {
			if t.Styles[start]&(markup.Bold<<bit) != 0 {
				classes = append(classes, class)
			}
		}
		all = append(all, passage{Text: string(t.Runes[start:end]), Class: strings.Join(classes, " ")})
	}
	return all
}

// webAddress finds what may be a link. It ends at a space, a quotation mark, an emoji or a character that is not shown.
var webAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:https?://|www\.)[^\pZ\pC\p{So}<>"“”\\]+`)
})

// linkedPassages is like [passages], and makes links of web addresses. A link leads to the address that it shows.
func linkedPassages(text string) (all []passage) {
	for _, p := range passages(text) {
		done := 0
		for _, span := range webAddress().FindAllStringIndex(p.Text, -1) {
			start := span[0]
			shown := trimPunctuation(p.Text[start:span[1]])
			target := linkTarget(shown)
			if target == "" || strings.HasSuffix(p.Text[:start], "@") { // the latter is part of an e-mail address
				continue
			}
			all = append(all, passage{Text: p.Text[done:start], Class: p.Class}, passage{Text: shown, Class: p.Class, URL: target})
			done = start + len(shown)
		}
		all = append(all, passage{Text: p.Text[done:], Class: p.Class})
	}
	return all
}

// trimPunctuation drops what belongs to the sentence around an address. A bracket that the address opened stays.
func trimPunctuation(address string) string {
	trimmed := strings.TrimRight(address, ".,;:!?…'’*)]}")
	for _, pair := range []string{"()", "[]"} {
		opening, closing := pair[:1], pair[1:]
		if strings.Count(trimmed, opening) > strings.Count(trimmed, closing) && strings.HasPrefix(address[len(trimmed):], closing) {
			trimmed += closing
		}
	}
	return trimmed
}

// linkTarget is where an address leads, or "" if it should not be a link.
// One with a user name is not, since https://bank.example@other.example reads as the bank's.
func linkTarget(address string) string {
	if strings.HasPrefix(strings.ToLower(address), "www.") {
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil {
		return ""
	}
	return address
}
