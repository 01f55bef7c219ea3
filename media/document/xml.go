package document

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

const signatureSpace = "http://www.w3.org/2000/09/xmldsig#"

// readXML gives a line for each element, indented by its depth, with its attributes and text. An NF-e is otherwise one long
// line, with its accents perhaps as entities and half of it a signature. It reports false for HTML and for what is not XML.
func readXML(text string, limit int, notes *notes) (outline string, isXML bool) {
	if !strings.HasPrefix(strings.TrimSpace(text), "<") {
		return "", false
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var o outliner
	for o.lines.Len() <= limit+len("\n") {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = o.add(decoder, token)
		}
		if _, isMalformed := errors.AsType[*xml.SyntaxError](err); isMalformed && strings.HasPrefix(text, "<?xml") {
			notes.remark(malformedRemark)
		}
		if err != nil {
			return "", false
		}
	}
	if o.isSigned {
		notes.omit(signature)
	}
	return strings.TrimPrefix(o.lines.String(), "\n"), o.lines.Len() > 0
}

type outliner struct {
	lines strings.Builder
	depth int
	// isAfterName says that the last line ends with an element's name or attributes, so that its text may follow.
	isAfterName bool
	isSigned    bool
}

func (o *outliner) add(decoder *xml.Decoder, token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		return o.start(decoder, token)
	case xml.EndElement:
		o.depth--
		o.isAfterName = false
	case xml.Comment:
		o.newLine("<!-- " + strings.TrimSpace(unifyLineEnds(string(token))) + " -->")
	case xml.CharData:
		switch text := strings.TrimSpace(strings.ReplaceAll(string(token), "\r", "")); {
		case text == "":
		case o.depth == 0:
			return ErrUnknown
		case o.isAfterName:
			o.lines.WriteString(": " + text)
			o.isAfterName = false
		default:
			o.newLine(text)
		}
	}
	return nil
}

func (o *outliner) start(decoder *xml.Decoder, element xml.StartElement) error {
	switch {
	case o.depth == 0 && strings.EqualFold(element.Name.Local, "html"):
		return ErrUnknown
	case o.depth > maxNesting:
		return ErrTooIntricate
	case element.Name == xml.Name{Space: signatureSpace, Local: "Signature"} && o.depth > 0:
		o.isSigned = true
		return decoder.Skip()
	}
	o.newLine(element.Name.Local)
	for _, a := range element.Attr {
		if cmp.Or(a.Name.Space, a.Name.Local) != "xmlns" {
			o.lines.WriteString(" " + a.Name.Local + `="` + strings.Join(strings.Fields(a.Value), " ") + `"`)
		}
	}
	o.depth++
	o.isAfterName = true
	return nil
}

func (o *outliner) newLine(text string) {
	o.lines.WriteString("\n" + strings.Repeat(" ", o.depth) + text)
	o.isAfterName = false
}
