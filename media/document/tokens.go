package document

import (
	"encoding/xml"
	"io"

	"golang.org/x/net/html/charset"
)

// A few bytes of XML can take a hundred in memory, so the size of a part does not bound that.
const (
	// maxHeld is how many elements may be taken from a decoder at once.
	maxHeld = 500_000
	// maxHeldStrings is that for a workbook's shared strings, which are many and small.
	maxHeldStrings = 5_000_000
	// maxToken is the most bytes of one tag or text.
	maxToken = 8 << 20
	// maxDepth is for all elements, those that are passed over too.
	maxDepth = 10_000
)

// boundedTokens is an [xml.TokenReader] that fails with [ErrTooIntricate] before a part takes too much memory.
type boundedTokens struct {
	raw   *xml.Decoder
	input io.Reader
	// room is how many more elements may be read, and tokenRoom how many more bytes of the open token.
	room, tokenRoom int
	depth           int
}

func newBoundedTokens(input io.Reader) *boundedTokens {
	b := &boundedTokens{input: input}
	b.raw = xml.NewDecoder(b)
	b.raw.CharsetReader = charset.NewReaderLabel
	return b
}

// Token leaves namespaces, and the matching of ends with starts, to the decoder that calls it.
func (b *boundedTokens) Token() (xml.Token, error) {
	b.tokenRoom = maxToken
	token, err := b.raw.RawToken()
	switch token.(type) {
	case xml.StartElement:
		b.depth++
		b.room--
	case xml.EndElement:
		b.depth--
	}
	if b.room < 0 || b.depth > maxDepth {
		return nil, ErrTooIntricate
	}
	return token, err
}

func (b *boundedTokens) Read(into []byte) (int, error) {
	if b.tokenRoom <= 0 {
		return 0, ErrTooIntricate
	}
	n, err := b.input.Read(into)
	b.tokenRoom -= n
	return n, err
}
