// Package markdown turns the Markdown that assistants write into WhatsApp's formatting.
//
// It only replaces marks where they stand, and never renders the text anew. So code, lists,
// blank lines and WhatsApp's own *bold*, _italic_ and ~strikethrough~ keep every byte.
package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
)

// ToWhatsApp converts bold, strikethrough, headings and links.
func ToWhatsApp(source string) string {
	document, links := parse(source)
	c := converter{source: source, links: links}
	c.children(document, false)
	slices.SortStableFunc(c.edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, e := range c.edits {
		out.WriteString(source[done:e.start] + e.with)
		done = e.stop
	}
	return out.String() + source[done:]
}

// edit replaces the bytes [start, stop) of the source. No two overlap.
type edit struct {
	start, stop int
	with        string
}

type converter struct {
	source string
	links  map[ast.Node]linkEnds
	edits  []edit
}

func (c *converter) replace(start, stop int, with string) {
	c.edits = append(c.edits, edit{start, stop, with})
}

func (c *converter) children(parent ast.Node, inBold bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Heading:
			c.heading(n)
		case *span:
			c.span(n, inBold)
		case *ast.Link:
			c.link(n, string(n.Destination), inBold)
		case *ast.Image:
			c.link(n, string(n.Destination), inBold)
		default:
			c.children(n, inBold)
		}
	}
}

func (c *converter) heading(h *ast.Heading) {
	if h.Lines().Len() == 0 {
		return
	}
	title := h.Lines().At(0)
	before := strings.TrimRight(c.source[:title.Start], " \t")
	after, _, _ := strings.Cut(c.source[title.Stop:], "\n")
	c.replace(len(strings.TrimRight(before, "#")), title.Start, "*")
	c.children(h, true)
	c.replace(title.Stop, title.Stop+len(strings.TrimSuffix(after, "\r")), "*")
}

func (c *converter) span(s *span, inBold bool) {
	mark := c.source[s.open : s.open+s.width]
	inner, wraps := s.FirstChild().(*span)
	switch {
	case !c.standsApart(s):
		return
	case mark == "~~":
		mark = "~"
	case s.width == 2 && inBold:
		mark = ""
	case s.width == 2:
		mark = "*"
		inBold = true
	// A single asterisk is WhatsApp's bold, unless Markdown's bold around or inside it shows that italic is meant.
	case mark == "*" && (inBold || wraps && inner.width == 2 && c.source[inner.open] == '*' && c.standsApart(inner)):
		mark = "_"
	}
	c.replace(s.open, s.open+s.width, mark)
	c.children(s, inBold)
	c.replace(s.close, s.close+s.width, mark)
}

const longestURL = 2000

var extension = regexp.MustCompile(`^\.\pL`)

// standsApart tells formatting from what only parses as such: 2**3**4, __init__.py, part of a URL, or the masked
// CPF ***.456.789-**. WhatsApp formats nothing inside a word.
func (c *converter) standsApart(s *span) bool {
	inWord := func(r rune, _ int) bool { return unicode.In(r, unicode.L, unicode.N) }
	before := c.source[:s.open]
	after := c.source[s.close+s.width:]
	content := strings.Trim(c.source[s.open+s.width:s.close], "*")
	isMask := strings.IndexAny(content, ".-") == 0 && strings.Trim(content, "0123456789.-/*") == ""
	word := before[max(0, len(before)-longestURL):]
	inURL := strings.Contains(word[strings.LastIndexAny(word, " \t\n)")+1:], "://")
	return !isMask && !inURL && !extension.MatchString(after) &&
		!inWord(utf8.DecodeLastRuneInString(strings.TrimRight(before, "*"))) && !inWord(utf8.DecodeRuneInString(strings.TrimLeft(after, "*")))
}

var webAddress = regexp.MustCompile(`(?i)^(https?://|www\.|mailto:|tel:)`)

// link writes "label (address)", since WhatsApp has no link that hides its address. It leaves list[0](x) alone.
func (c *converter) link(n ast.Node, destination string, inBold bool) {
	ends := c.links[n]
	start := n.Pos()
	label := start + strings.IndexByte(c.source[start:], '[') + 1
	switch {
	case !webAddress.MatchString(destination):
		c.children(n, inBold)
	case c.source[ends.label:ends.stop] == "]("+destination+")" && (label == ends.label || c.source[label:ends.label] == destination):
		c.replace(start, ends.stop, destination)
	default:
		c.replace(start, label, "")
		c.children(n, inBold)
		c.replace(ends.label, ends.label+len("]"), " ")
	}
}
