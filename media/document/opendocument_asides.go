package document

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"
)

// take reads or passes over the whole of an element that is not part of the text.
func (d *openDocument) take(decoder *xml.Decoder, element xml.StartElement) (isTaken bool, err error) {
	var omitted omission
	switch element.Name.Local {
	case "style", "list-style", "outline-style":
		return true, d.styles.add(decoder, element)
	case "default-style":
		var style struct {
			Text struct {
				Language string `xml:"language,attr"`
			} `xml:"text-properties"`
		}
		err = decoder.DecodeElement(&style, &element)
		d.language = cmp.Or(style.Text.Language, d.language)
		return true, err
	case "tracked-changes":
		return true, d.readChanges(decoder, element)
	case "master-styles":
		if d.body == "text" {
			return false, nil
		}
		return true, d.noteMargins(decoder, element)
	case "notes":
		var page struct {
			Paragraphs []words `xml:"frame>text-box>p"`
		}
		err = decoder.DecodeElement(&page, &element)
		if slices.ContainsFunc(page.Paragraphs, func(p words) bool { return strings.TrimSpace(p.String()) != "" }) {
			d.out.notes.omit(speakerNotes)
		}
		return true, err
	case "section", "hidden-text":
		if attribute(element, "display") != "none" && !isTrue(attribute(element, "is-hidden")) {
			return false, nil
		}
		omitted = hiddenText
	case "header", "header-left", "header-first", "footer", "footer-left", "footer-first":
		if attribute(element, "display") != "false" {
			return false, nil
		}
	case "annotation":
		omitted = comments
	case "image":
		if !strings.Contains(attribute(element, "href"), "ObjectReplacements/") && !strings.Contains(attribute(element, "href"), "TablePreview") {
			omitted = pictures
		}
	case "object", "object-ole":
		omitted = "charts or " + objects
	case "plugin":
		omitted = recordings
	case "a":
		if len(d.links) <= maxLinks {
			d.links = append(d.links, relationship{Type: "hyperlink", Mode: "External", Target: attribute(element, "href")})
		}
		return false, nil
	case "binary-data", "number": // the second is a copy of a label
	default:
		return false, nil
	}
	d.out.notes.omit(omitted)
	return true, decoder.Skip()
}

// words is the text of a paragraph, less its fields and not in order.
type words struct {
	Own   string   `xml:",chardata"`
	Spans []string `xml:"span"`
}

func (w words) String() string { return w.Own + " " + strings.Join(w.Spans, " ") }

// noteMargins looks into the headers and footers of a spreadsheet's pages.
func (d *openDocument) noteMargins(decoder *xml.Decoder, element xml.StartElement) error {
	type region struct {
		Paragraphs []words `xml:"p"`
	}
	var masters struct {
		Pages []struct {
			Name    string `xml:"name,attr"`
			Margins []struct {
				region
				Display string   `xml:"display,attr"`
				Regions []region `xml:",any"`
			} `xml:",any"`
		} `xml:"master-page"`
	}
	err := decoder.DecodeElement(&masters, &element)
	for _, page := range masters.Pages {
		for _, margin := range page.Margins {
			for _, region := range append(margin.Regions, margin.region) {
				if d.pageStyles[page.Name] && margin.Display != "false" && slices.ContainsFunc(region.Paragraphs, func(p words) bool { return hasOwnWords(p.String()) }) {
					d.out.notes.omit(margins)
				}
			}
		}
	}
	return err
}

// readChanges reads the list of tracked changes. A deletion's text is either there, or marked where it stood.
func (d *openDocument) readChanges(decoder *xml.Decoder, element xml.StartElement) error {
	var changes struct {
		Regions []struct {
			ID       string    `xml:"id,attr"`
			Deletion *struct{} `xml:"deletion"`
		} `xml:"changed-region"`
		OfRows  []struct{} `xml:"deletion"`
		OfCells []struct{} `xml:"cell-content-change"`
	}
	err := decoder.DecodeElement(&changes, &element)
	for _, region := range changes.Regions {
		if region.Deletion != nil {
			d.deleted[region.ID] = true
		}
	}
	if len(d.deleted)+len(changes.OfRows)+len(changes.OfCells) > 0 {
		d.out.notes.omit(deletions)
	}
	return err
}
