package tools

import (
	"bytes"
	"reflect"
	"slices"

	"wamcp/domain"
	"wamcp/domain/text"
)

// sizeOf is the bytes of a value as JSON, and an allowance for hosts that encode it again:
// some escape <, > and &, and Codex prints a second copy as a string, with quotes and backslashes escaped.
func sizeOf(value any) int {
	encoded, _ := encode(value) // a failure shows when the result is encoded
	count := func(c byte) int { return bytes.Count(encoded, []byte{c}) }
	return len(encoded) + (count('"')+count('\\')+1)/2 + 5*(count('<')+count('>')+count('&'))
}

// cut is how much is kept: characters of each text, people of each list of reactions or voters, and items of any other list.
type cut struct{ text, people, items int }

// cuts go from the mildest to one that leaves any row small enough for a page.
var cuts = []cut{
	{maxRowText + len("…"), 25, 50}, {maxRowText + len("…"), 3, 50}, {4000, 3, 25}, {3000, 3, 25}, {2000, 3, 25},
	{1000, 3, 25}, {500, 3, 12}, {250, 3, 12}, {120, 0, 12}, {60, 0, 5}, {30, 0, 1}, {16, 0, 0},
}

// shrink cuts what a pointer leads to, no more than it must to fit in room. It returns its size, and whether it was cut.
// It goes by reflection, so that no field which a sender controls can be forgotten.
func shrink(pointer any, room int) (size int, wasCut bool) {
	size = sizeOf(pointer)
	for _, c := range cuts {
		if size <= room {
			break
		}
		if c.apply(reflect.ValueOf(pointer)) {
			size, wasCut = sizeOf(pointer), true
		}
	}
	return size, wasCut
}

// apply reports whether it changed anything.
func (c cut) apply(v reflect.Value) (changed bool) {
	switch v.Kind() {
	case reflect.Pointer:
		return !v.IsNil() && c.apply(v.Elem())
	case reflect.Interface:
		if v.IsNil() {
			return false
		}
		held := reflect.New(v.Elem().Type()).Elem()
		held.Set(v.Elem())
		changed = c.apply(held)
		v.Set(held)
	case reflect.String:
		// IDs and the names of kinds have types of their own.
		if short := text.Excerpt(v.String(), c.text); v.Type() == reflect.TypeFor[string]() && short != v.String() {
			v.SetString(short)
			return true
		}
	case reflect.Slice:
		return c.list(v)
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[domain.Message]() {
			return c.message(v.Addr().Interface().(*domain.Message))
		}
		return c.fields(v)
	}
	return changed
}

func (c cut) fields(v reflect.Value) (changed bool) {
	for i := range v.NumField() {
		if field := v.Type().Field(i); field.IsExported() && !slices.Contains([]string{"Hint", "NextCursor"}, field.Name) {
			changed = c.apply(v.Field(i)) || changed
		}
	}
	return changed
}

func (c cut) list(v reflect.Value) (changed bool) {
	keep := c.items
	switch v.Interface().(type) {
	case []domain.Reaction, []domain.Voter:
		keep = c.people
	case []domain.Message, []domain.InboxItem, []domain.Gap, []domain.PaperFlag: // these are few, and one left out would mislead
		keep = v.Len()
	}
	if changed = v.Len() > keep; changed {
		v.SetLen(keep)
	}
	for i := range v.Len() {
		changed = c.apply(v.Index(i)) || changed
	}
	return changed
}

// message cuts a message, and sets the fields that say so.
func (c cut) message(m *domain.Message) bool {
	transcript, reactions, papers := m.Transcript, len(m.Reactions), len(m.Papers)
	changed := c.fields(reflect.ValueOf(m).Elem())
	if c.items == 0 && (m.Transcript != "" || m.Quote != nil || !reflect.ValueOf(m.Details).IsZero()) {
		m.Transcript, m.Quote, m.Details = "", nil, domain.Details{}
		changed = true
	}
	m.Truncated = m.Truncated || changed
	m.TranscriptTruncated = m.TranscriptTruncated || m.Transcript != transcript
	m.MoreReactions += reactions - len(m.Reactions)
	m.MorePapers += papers - len(m.Papers)
	return changed
}

func shortenAll(length int, lists ...[]domain.Message) {
	for _, messages := range lists {
		for i := range messages {
			text.Shorten(&messages[i], length)
		}
	}
}
