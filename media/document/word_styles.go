package document

import "cmp"

// maxAncestors bounds a chain of styles that are based on one another, which in a damaged file may be a loop.
const maxAncestors = 32

// runProperties are those of a run of text, or of a paragraph's end, which its number shares.
type runProperties struct {
	Style        *setting `xml:"rStyle"`
	Strike       *setting `xml:"strike"`
	DoubleStrike *setting `xml:"dstrike"`
	Hidden       *setting `xml:"vanish"`
	Capitals     *setting `xml:"caps"`
	Position     *setting `xml:"vertAlign"`
	Language     *setting `xml:"lang"`
	Deleted      *setting `xml:"del"`
	MovedAway    *setting `xml:"moveFrom"`
}

// over returns r, with what it leaves unsaid taken from base.
func (r runProperties) over(base runProperties) runProperties {
	r.Strike = cmp.Or(r.Strike, base.Strike)
	r.DoubleStrike = cmp.Or(r.DoubleStrike, base.DoubleStrike)
	r.Hidden = cmp.Or(r.Hidden, base.Hidden)
	r.Capitals = cmp.Or(r.Capitals, base.Capitals)
	r.Position = cmp.Or(r.Position, base.Position)
	if r.Language.String() == "" {
		r.Language = base.Language
	}
	return r
}

func (r runProperties) isStruck() bool { return r.Strike.isOn() || r.DoubleStrike.isOn() }

type paragraphProperties struct {
	Style *setting      `xml:"pStyle"`
	List  *setting      `xml:"numPr>numId"`
	Level *setting      `xml:"numPr>ilvl"`
	End   runProperties `xml:"rPr"`
	// Section is set on the last paragraph of a section.
	Section *struct{} `xml:"sectPr"`
}

type wordStyle struct {
	ID        string              `xml:"styleId,attr"`
	Type      string              `xml:"type,attr"`
	Default   string              `xml:"default,attr"`
	BasedOn   *setting            `xml:"basedOn"`
	Paragraph paragraphProperties `xml:"pPr"`
	Run       runProperties       `xml:"rPr"`
}

// wordStyles has each style with what it inherits.
type wordStyles struct {
	byID     map[string]wordStyle
	normal   string // the style of a paragraph that names none
	defaults runProperties
}

func (p *parts) readWordStyles(name string) (wordStyles, error) {
	var part struct {
		Defaults runProperties `xml:"docDefaults>rPrDefault>rPr"`
		Styles   []wordStyle   `xml:"style"`
	}
	err := p.decode(name, &part)
	styles := wordStyles{byID: map[string]wordStyle{}, defaults: part.Defaults}
	written := map[string]wordStyle{}
	for _, style := range part.Styles {
		written[style.ID] = style
		if style.Type == "paragraph" && isTrue(style.Default) {
			styles.normal = style.ID
		}
	}
	delete(written, "")
	for id, style := range written {
		base, found := written[style.BasedOn.String()]
		for i := 0; found && i < maxAncestors; i++ {
			style.Run = style.Run.over(base.Run)
			style.Paragraph.List = cmp.Or(style.Paragraph.List, base.Paragraph.List)
			style.Paragraph.Level = cmp.Or(style.Paragraph.Level, base.Paragraph.Level)
			base, found = written[base.BasedOn.String()]
		}
		styles.byID[id] = style
	}
	return styles, err
}

func (s wordStyles) of(paragraph paragraphProperties) wordStyle {
	return s.byID[cmp.Or(paragraph.Style.String(), s.normal)]
}

// resolve returns how a run of a paragraph looks.
func (s wordStyles) resolve(paragraph paragraphProperties, run runProperties) runProperties {
	outer, inner := s.of(paragraph).Run, s.byID[run.Style.String()].Run
	inner.Strike = toggle(outer.Strike, inner.Strike)
	inner.Hidden = toggle(outer.Hidden, inner.Hidden)
	return run.over(inner).over(outer).over(s.defaults)
}

// toggle joins a switch of a paragraph's style with that of a run's style, which reverses it or leaves it alone.
func toggle(outer, inner *setting) *setting {
	switch {
	case !inner.isOn():
		return outer
	case outer.isOn():
		return &setting{Value: "false"}
	}
	return inner
}
