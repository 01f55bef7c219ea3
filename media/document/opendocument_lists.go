package document

import (
	"cmp"
	"encoding/xml"
)

// openLists numbers the items of an OpenDocument's lists, and its headings.
type openLists struct {
	// open has the lists around the text that is being read, the outermost first.
	open []openList
	// byID and byStyle have the counts that a later list may continue.
	byID, byStyle map[string]*listCounter
	headings      listCounter
	// isItemNew says that an item has started and its first paragraph has not.
	isItemNew bool
}

type openList struct {
	levels  *listLevels
	counter *listCounter
	depth   int
}

// startList starts a list, which is a level of the one around it if that is its parent's parent.
func (l *openLists) startList(element xml.StartElement, isNested bool, styles *openStyles) {
	name := attribute(element, "style-name")
	list := openList{levels: styles.lists[name]}
	if isNested && len(l.open) > 0 {
		outer := l.open[len(l.open)-1]
		list = openList{cmp.Or(list.levels, outer.levels), outer.counter, clampDepth(outer.depth + 1)}
	} else {
		if continued := attribute(element, "continue-list"); continued != "" {
			list.counter = l.byID[continued]
		} else if isTrue(attribute(element, "continue-numbering")) {
			list.counter = l.byStyle[name]
		}
		list.counter = cmp.Or(list.counter, &listCounter{})
		l.byID[attribute(element, "id")], l.byStyle[name] = list.counter, list.counter
	}
	l.open, l.isItemNew = append(l.open, list), false
}

func (l *openLists) endList() { l.open, l.isItemNew = l.open[:len(l.open)-1], false }

func (l *openLists) startItem(element xml.StartElement) {
	if len(l.open) == 0 {
		return
	}
	if list, start := l.open[len(l.open)-1], attribute(element, "start-value"); start != "" {
		list.counter.restart(list.depth, integer(start))
	}
	l.isItemNew = true
}

// next counts a paragraph or a heading, and returns its list. That has no levels if it takes no label.
func (l *openLists) next(element xml.StartElement, style openStyle, styles *openStyles) (list openList) {
	switch {
	case l.isItemNew:
		l.isItemNew = false
		list = l.open[len(l.open)-1]
		if list.levels == nil && style.List != nil {
			list.levels = styles.lists[*style.List]
		}
		if list.levels == nil && element.Name.Local == "h" {
			list.levels, list.counter = &styles.outline, &l.headings
		}
	case element.Name.Local == "h" && len(l.open) == 0 && !isTrue(attribute(element, "is-list-header")) && (style.List == nil || *style.List != ""):
		list = openList{&styles.outline, &l.headings, clampDepth(integer(attribute(element, "outline-level")) - 1)}
		if isTrue(attribute(element, "restart-numbering")) {
			list.counter.restart(list.depth, integer(cmp.Or(attribute(element, "start-value"), "1")))
		}
	}
	if list.levels != nil {
		list.counter.advance(list.levels, list.depth)
	}
	return list
}
