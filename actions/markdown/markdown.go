// Package markdown turns the Markdown that assistants write into WhatsApp's formatting.
//
// It only removes and places marks, and never renders the text anew. So code, lists, blank lines,
// blanks to fill in, addresses and WhatsApp's own *bold*, _italic_ and ~strikethrough~ keep every byte,
// except that those marks too are kept off a URL.
package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// WhatsApp's marks.
const (
	bold   = '*'
	italic = '_'
	struck = '~'
)

// ToWhatsApp converts bold, strikethrough, headings and links.
func ToWhatsApp(source string) string {
	document, links := parse(source)
	c := converter{source: source, links: links, besideURL: bytesBesideURLs(source)}
	c.children(document)
	c.replace(len(source), len(source), "")
	return render(c.plain.String(), c.styles)
}

// converter goes through a source in order, and parts it into plain text and styles.
type converter struct {
	source    string
	links     map[ast.Node]linkEnds
	besideURL []bool

	// plain is the source up to done, without the marks that are converted.
	plain strings.Builder
	done  int
	// styles are those that have ended inside the innermost of open, which holds the marks of those that have not.
	styles []style
	open   []byte
}

// replace copies the source up to start, and puts with in place of what follows up to stop.
func (c *converter) replace(start, stop int, with string) {
	c.plain.WriteString(c.source[c.done:start] + with)
	c.done = stop
}

func (c *converter) children(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Heading:
			c.heading(n)
		case *span:
			c.span(n)
		case *ast.Link:
			c.link(n, string(n.Destination))
		case *ast.Image:
			c.link(n, string(n.Destination))
		default:
			c.children(n)
		}
	}
}

// styled gives a style to a node's content, which ends at stop. WhatsApp cannot nest a style in itself.
func (c *converter) styled(mark byte, n ast.Node, stop int) {
	if slices.Contains(c.open, mark) {
		c.children(n)
		return
	}
	start, before := c.plain.Len(), c.styles
	c.styles, c.open = nil, append(c.open, mark)
	c.children(n)
	c.replace(stop, stop, "")
	before = append(before, style{mark: mark, stretch: stretch{start, c.plain.Len()}, inner: c.styles})
	c.styles = before
	c.open = c.open[:len(c.open)-1]
}

func (c *converter) heading(h *ast.Heading) {
	if h.Lines().Len() == 0 {
		return
	}
	title := h.Lines().At(0)
	before := strings.TrimRight(c.source[:title.Start], " \t")
	after, _, _ := strings.Cut(c.source[title.Stop:], "\n")
	c.replace(len(strings.TrimRight(before, "#")), title.Start, "")
	c.styled(bold, h, title.Stop)
	c.replace(title.Stop, title.Stop+len(strings.TrimSuffix(after, "\r")), "")
}

func (c *converter) span(s *span) {
	isOwnStyle := s.width == 1 && len(c.open) == 0 && !holds(s, c.isConverted)
	if isOwnStyle && !c.touchesURL(s) || !s.isFormatting(c.source) {
		c.children(s)
		return
	}
	mark := c.source[s.open]
	switch {
	case mark == struck:
	case s.width == 2:
		mark = bold
	// A single asterisk is WhatsApp's bold, unless Markdown's bold around or inside it shows that italic is meant.
	case slices.Contains(c.open, bold) || holds(s, c.isBold):
		mark = italic
	}
	c.replace(s.open, s.open+s.width, "")
	c.styled(mark, s, s.close)
	c.replace(s.close, s.close+s.width, "")
}

// touchesURL reports whether a span in WhatsApp's own style has a mark beside a URL.
// Over several lines WhatsApp has no such style, and the mark may be the URL's last character.
func (c *converter) touchesURL(s *span) bool {
	return (c.besideURL[s.open] || c.besideURL[s.close]) && !strings.Contains(c.source[s.open:s.close], "\n")
}

// holds reports whether anything inside a node, at any depth, passes a test.
func holds(parent ast.Node, test func(ast.Node) bool) bool {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if test(n) || holds(n, test) {
			return true
		}
	}
	return false
}

// isConverted reports whether a node is Markdown that WhatsApp does not have.
func (c *converter) isConverted(node ast.Node) bool {
	switch n := node.(type) {
	case *span:
		return n.width == 2 && n.isFormatting(c.source)
	case *ast.Link:
		return webAddress.Match(n.Destination)
	case *ast.Image:
		return webAddress.Match(n.Destination)
	}
	return false
}

func (c *converter) isBold(node ast.Node) bool {
	s, isSpan := node.(*span)
	return isSpan && c.source[s.open] != struck && c.isConverted(s)
}

var webAddress = regexp.MustCompile(`(?i)^(https?://|www\.|mailto:|tel:)`)

// link writes "label (address)", since WhatsApp has no link that hides its address. It leaves list[0](x) alone.
func (c *converter) link(n ast.Node, destination string) {
	ends := c.links[n]
	start := n.Pos()
	label := start + strings.IndexByte(c.source[start:], '[') + 1
	switch {
	case !c.isConverted(n):
		c.children(n)
	case c.source[ends.label:ends.stop] == "]("+destination+")" && (label == ends.label || c.source[label:ends.label] == destination):
		c.replace(start, ends.stop, destination)
	default:
		c.replace(start, label, "")
		c.children(n)
		c.replace(ends.label, ends.label+len("]"), " ")
	}
}
