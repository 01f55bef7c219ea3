package document

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// maxUnpacked bounds the XML that is read from one file.
const maxUnpacked = 128 << 20

// maxNesting is how deep the elements of a document may lie.
const maxNesting = 256

// parts is a zip of XML files that is being read.
type parts struct {
	files  map[string]*zip.File // by partKey
	budget uint64
	out    *output
}

func newParts(archive *zip.Reader, limit int) *parts {
	p := &parts{files: map[string]*zip.File{}, budget: maxUnpacked, out: &output{limit: limit}}
	for _, file := range archive.File {
		p.files[partKey(file.Name)] = file
	}
	return p
}

// partKey ignores case, as the format does, and the backslashes that some programs for Windows write.
func partKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

func (p *parts) has(name string) bool { return p.files[partKey(name)] != nil }

// parse relies on archive/zip, which fails a file that outgrows its stated size.
func (p *parts) parse(name string, read func(*boundedTokens) error) error {
	file := p.files[partKey(name)]
	switch {
	case file == nil:
		return fmt.Errorf("a part: %w", fs.ErrNotExist)
	case IsEncrypted(file):
		return ErrPassword
	case file.UncompressedSize64 > p.budget:
		return ErrTooLarge
	}
	p.budget -= file.UncompressedSize64
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if err := read(newBoundedTokens(content)); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, content) // its checksum is compared at the end
	return err
}

// decode reads a part into value, which a part that is absent leaves as it is.
func (p *parts) decode(name string, value any) error { return p.decodeUpTo(maxHeld, name, value) }

func (p *parts) decodeUpTo(elements int, name string, value any) error {
	if !p.has(name) {
		return nil
	}
	return p.parse(name, func(tokens *boundedTokens) error {
		tokens.room = elements
		return xml.NewTokenDecoder(tokens).Decode(value)
	})
}

// visitor reads a part's tokens. It may take a whole element from the decoder.
type visitor interface {
	start(*xml.Decoder, xml.StartElement) error
	end(name string)
}

// textVisitor is a visitor of a format in which text and elements stand side by side.
type textVisitor interface{ text(xml.CharData) }

// walk visits each token of a part, until there is enough text.
func (p *parts) walk(name string, v visitor) error {
	ofText, wantsText := v.(textVisitor)
	return p.parse(name, func(tokens *boundedTokens) error {
		decoder := xml.NewTokenDecoder(tokens)
		for !p.out.isFull() {
			tokens.room = maxHeld
			token, err := decoder.Token()
			switch token := token.(type) {
			case xml.StartElement:
				err = v.start(decoder, token)
			case xml.EndElement:
				v.end(token.Name.Local)
			case xml.CharData:
				if wantsText {
					ofText.text(token)
				}
			}
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		}
		return errFull
	})
}

// walkLinked walks a part of a DOCX, XLSX or PPTX, notes the links that its text lacks, and returns its relationships.
func (p *parts) walkLinked(name string, v visitor) (relationships, error) {
	since := p.out.text.Len()
	if err := p.walk(name, v); err != nil {
		return nil, err
	}
	related, err := p.relationships(name)
	p.out.noteLinks(related, since)
	return related, err
}

// relationship leads from one part to another, or to an address outside the file.
type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
	Mode   string `xml:"TargetMode,attr"`
}

type relationships []relationship

// relationships returns those of a part, or of the whole file for "". A Type is its last word, and a Target the full name of a part.
func (p *parts) relationships(part string) (relationships, error) {
	var list struct {
		Items relationships `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := p.decode(folder+"_rels/"+name+".rels", &list)
	for i := range list.Items {
		r := &list.Items[i]
		r.Type = path.Base(r.Type)
		if absolute, isAbsolute := strings.CutPrefix(r.Target, "/"); isAbsolute {
			r.Target = absolute
		} else if r.Mode != "External" {
			r.Target = path.Join(folder, r.Target)
		}
	}
	return list.Items, err
}

// first returns the target of the first relationship of a type, or "".
func (list relationships) first(kind string) string {
	for _, r := range list {
		if r.Type == kind {
			return r.Target
		}
	}
	return ""
}

// targets maps IDs to targets.
func (list relationships) targets() map[string]string {
	targets := map[string]string{}
	for _, r := range list {
		targets[r.ID] = r.Target
	}
	return targets
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// reference is an element that points to another part.
type reference struct {
	Attributes []xml.Attr `xml:",any,attr"`
}

// id is the relationship's ID, whose namespace differs between the strict and the usual format.
func (r reference) id() string {
	for _, a := range r.Attributes {
		if a.Name.Local == "id" && a.Name.Space != "" {
			return a.Value
		}
	}
	return ""
}

// setting is an element that gives one value. It is nil where the element is absent.
type setting struct {
	Value string `xml:"val,attr"`
}

func (s *setting) String() string {
	if s == nil {
		return ""
	}
	return s.Value
}

// isOn reads a switch, which is on unless its value says otherwise.
func (s *setting) isOn() bool { return s != nil && (s.Value == "" || isTrue(s.Value)) }

func isTrue(value string) bool { return value == "1" || value == "true" || value == "on" }
