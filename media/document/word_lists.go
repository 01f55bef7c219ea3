package document

import (
	"cmp"
	"strconv"
	"strings"
)

// wordLevel is a level of a list, as numbering.xml has it.
type wordLevel struct {
	Depth  int      `xml:"ilvl,attr"`
	Start  *setting `xml:"start"`
	Format *setting `xml:"numFmt"`
	// OlderFormat stands in for a format that only newer versions of Word have.
	OlderFormat  *setting      `xml:"AlternateContent>Fallback>numFmt"`
	Pattern      *setting      `xml:"lvlText"`
	RestartAfter *setting      `xml:"lvlRestart"`
	Style        *setting      `xml:"pStyle"`
	Legal        *setting      `xml:"isLgl"`
	Run          runProperties `xml:"rPr"`
}

// wordDefinition gives the levels of any number of lists, which share one count.
type wordDefinition struct {
	ID     string      `xml:"abstractNumId,attr"`
	Levels []wordLevel `xml:"lvl"`
	// SameAs names a style whose list has the levels.
	SameAs *setting `xml:"numStyleLink"`
}

type wordOverride struct {
	Depth int        `xml:"ilvl,attr"`
	Start *setting   `xml:"startOverride"`
	Level *wordLevel `xml:"lvl"`
}

// wordList is what a paragraph's numId names.
type wordList struct {
	written [maxLevels]wordLevel
	levels  listLevels
	counter *listCounter
	// restarts marks the levels that start again at this list's first item of that level.
	restarts [maxLevels]bool
}

func (p *parts) readWordLists(name string, styles wordStyles) (map[string]*wordList, error) {
	var part struct {
		Definitions []wordDefinition `xml:"abstractNum"`
		Lists       []struct {
			ID         string         `xml:"numId,attr"`
			Definition *setting       `xml:"abstractNumId"`
			Overrides  []wordOverride `xml:"lvlOverride"`
		} `xml:"num"`
	}
	err := p.decode(name, &part)
	definitions, counters := map[string]wordDefinition{}, map[string]*listCounter{}
	for _, definition := range part.Definitions {
		definitions[definition.ID], counters[definition.ID] = definition, &listCounter{}
	}
	definitionOf := map[string]string{}
	for _, list := range part.Lists {
		definitionOf[list.ID] = list.Definition.String()
	}
	lists := map[string]*wordList{}
	for _, list := range part.Lists {
		definition, found := definitions[definitionOf[list.ID]]
		if definition.SameAs != nil {
			definition, found = definitions[definitionOf[styles.byID[definition.SameAs.Value].Paragraph.List.String()]]
		}
		if len(lists) > maxWordLists {
			return nil, ErrTooIntricate
		}
		if found && list.ID != "0" { // which turns a style's numbering off
			lists[list.ID] = newWordList(definition, list.Overrides, counters[definition.ID])
		}
	}
	return lists, err
}

// maxWordLists is more than Word allows.
const maxWordLists = 32_768

func newWordList(definition wordDefinition, overrides []wordOverride, counter *listCounter) *wordList {
	list := &wordList{counter: counter}
	for _, level := range definition.Levels[:min(len(definition.Levels), maxLevels)] {
		list.written[clampDepth(level.Depth)] = level
	}
	for _, override := range overrides {
		depth := clampDepth(override.Depth)
		if override.Level != nil {
			list.written[depth] = *override.Level
		}
		if override.Start != nil {
			list.written[depth].Start, list.restarts[depth] = override.Start, true
		}
	}
	for depth, written := range list.written {
		level := listLevel{
			format:  numeral(cmp.Or(written.Format, written.OlderFormat).String()),
			pattern: written.Pattern.String(), start: integer(written.Start.String()), allDigits: written.Legal.isOn(),
		}
		if written.RestartAfter != nil { // it counts levels from 1, and 0 is never
			level.keptAcross = max(depth-integer(written.RestartAfter.Value), 0)
		}
		list.levels[depth] = level
	}
	return list
}

// depthOf prefers the paragraph's own level, then the one that is tied to its style.
func (list *wordList) depthOf(paragraph paragraphProperties, style wordStyle) int {
	for depth, level := range list.written {
		if paragraph.Level == nil && level.Style != nil && level.Style.Value == style.ID {
			return depth
		}
	}
	return clampDepth(integer(cmp.Or(paragraph.Level, style.Paragraph.Level).String()))
}

// writeLabel counts a paragraph that is in a list, and writes its number or bullet.
func (w *wordReader) writeLabel(paragraph paragraphProperties) {
	style := w.styles.of(paragraph)
	list := w.lists[cmp.Or(paragraph.List, style.Paragraph.List).String()]
	if list == nil {
		return
	}
	depth := list.depthOf(paragraph, style)
	if list.restarts[depth] {
		list.restarts[depth] = false
		list.counter.restart(depth, list.levels[depth].start)
	}
	list.counter.advance(&list.levels, depth)
	look := list.written[depth].Run.over(w.styles.resolve(paragraph, paragraph.End))
	label := list.counter.label(&list.levels, depth, look.Language.String(), &w.out.notes)
	if look.Capitals.isOn() {
		label = strings.ToUpper(label)
	}
	if !list.written[depth].Run.Hidden.isOn() {
		w.out.writeRun(label, look.isStruck())
	}
}

func clampDepth(depth int) int { return min(max(depth, 0), maxLevels-1) }

// integer is 0 for what is absent or is not a number.
func integer(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
