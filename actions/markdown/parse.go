package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// parse reads the part of Markdown that can be meant in a chat: no HTML, link definitions or underlined headings.
// goldmark's tree does not say where marks stand, so two of its parsers are wrapped in ones that record it.
func parse(source string) (ast.Node, map[ast.Node]linkEnds) {
	links := &linkParser{InlineParser: parser.NewLinkParser(), ends: map[ast.Node]linkEnds{}}
	spans := &spanParser{literals: literals{source: source, inAddress: addressBytes(source)}, closed: map[*parser.Delimiter]int{}}
	p := parser.NewParser(
		parser.WithBlockParsers(inOrder(
			parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(), parser.NewCodeBlockParser(),
			parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), links, parser.NewAutoLinkParser(), spans,
		)...),
	)
	return p.Parse(text.NewReader([]byte(source))), links.ends
}

func inOrder(parsers ...any) (ranked []util.PrioritizedValue) {
	for i, p := range parsers {
		ranked = append(ranked, util.Prioritized(p, i))
	}
	return ranked
}

// span is text between two marks of some width, which start at open and close.
type span struct {
	ast.Emphasis
	open, close, width int
	// opener and closer are the runs that the marks are part of.
	opener, closer *parser.Delimiter
}

// spanParser finds the spans of asterisks, underscores and tildes.
type spanParser struct {
	literals       literals
	opener, closer *parser.Delimiter
	// closed counts the characters at the start of a run that have ended a span.
	closed map[*parser.Delimiter]int
}

func (*spanParser) Trigger() []byte { return []byte("*_~") }

func (*spanParser) IsDelimiter(b byte) bool { return b == '*' || b == '_' || b == '~' }

func (p *spanParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	run := parser.ScanDelimiter(line, block.PrecendingCharacter(), 1, p)
	if run == nil {
		return nil
	}
	run.Segment = segment.WithStop(segment.Start + run.OriginalLength)
	p.literals.restrict(run)
	block.Advance(run.OriginalLength)
	pc.PushDelimiter(run)
	return run
}

// CanOpenCloser is last called, before OnMatch, with the pair that matched.
func (p *spanParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	p.opener, p.closer = opener, closer
	// A lone mark inside bold, as in **hotel 5* hoje**, is not half of its end.
	isUneven := opener.OriginalLength+closer.OriginalLength == 3
	return opener.Char == closer.Char && !isUneven
}

func (p *spanParser) OnMatch(width int) ast.Node {
	s := &span{width: width, open: p.opener.Segment.Start + p.closed[p.opener] + p.opener.Length, close: p.closer.Segment.Start + p.closed[p.closer]}
	s.opener, s.closer = p.opener, p.closer
	p.closed[p.closer] += width
	return s
}

// linkEnds is where a link's label has its closing bracket, and where the link stops.
type linkEnds struct{ label, stop int }

type linkParser struct {
	parser.InlineParser
	ends map[ast.Node]linkEnds
}

func (p *linkParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	_, before := block.Position()
	node := p.InlineParser.Parse(parent, block, pc)
	if node != nil {
		_, after := block.Position()
		p.ends[node] = linkEnds{before.Start, after.Start}
	}
	return node
}

func (p *linkParser) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	p.InlineParser.(parser.CloseBlocker).CloseBlock(parent, block, pc)
}
