package wording

import (
	"cmp"
	"slices"
	"strconv"

	"wamcp/domain"
	"wamcp/domain/text"
)

// Subject is the name of a document's chat, or the number of a dossier's chats.
func (w Words) Subject(head domain.Heading) string {
	if head.IsDossier() {
		return w.T("%s chats ## of a dossier", w.Number(len(head.Sections)))
	}
	return w.ChatName(head.Chat)
}

// ChatName is a chat's name, or else its number.
func (w Words) ChatName(chat domain.Chat) string { return w.Name(cmp.Or(chat.Name, chat.Phone)) }

// dossierCoverage counts the chats that may lack messages. Their gaps and stopping conditions stand with each.
func (w Words) dossierCoverage(head domain.Heading) Notice {
	meaning := w.T("According to the records, no chat lacks a message of the requested period, up to the moment of capture.")
	switch lacks := head.Coverage.MayLack(); {
	case lacks && head.Excerpt != nil:
		meaning = w.unsureSource()
	case lacks:
		meaning = w.Coverage(head.Coverage)
	case head.Excerpt != nil:
		meaning = w.sureSource()
	}
	meaning += " " + w.T("Each chat gives its own coverage and gaps, under its heading.")
	return Notice{Title: w.dossierVerdict(head), Lines: []string{meaning}, IsWarning: head.Coverage.MayLack()}
}

func (w Words) dossierVerdict(head domain.Heading) string {
	partial := 0
	for _, section := range head.Sections {
		if section.Coverage.MayLack() {
			partial++
		}
	}
	if partial == 0 {
		return w.chatVerdict(head)
	}
	return w.T("%s in %d of %d chats ## a verdict", w.chatVerdict(head), partial, len(head.Sections))
}

// TableOfContents heads the list of a dossier's chats.
func (w Words) TableOfContents() string { return w.T("Table of contents") }

// PartName is a chat's number in a dossier, and its name.
func (w Words) PartName(part domain.Part) string {
	return strconv.Itoa(part.Number) + ". " + w.ChatName(part.Chat)
}

// PartPlace says which of a dossier's chats starts here, and whether it goes on from the volume before.
func (w Words) PartPlace(head domain.Heading, part domain.Part) string {
	place := w.T("Chat %d of %d", part.Number, len(head.Sections))
	if part.IsContinued() {
		return place + ", " + w.T("continued from volume %d", head.Volume.Number-1)
	}
	return place
}

// PartSummary is what the table of contents says of a chat besides its name.
func (w Words) PartSummary(head domain.Heading, part domain.Part) string {
	return Join(w.ChatKind(part.Chat.Kind), part.Chat.Phone, w.partContents(head, part), w.chatVerdict(head.Of(part.Section)))
}

// partContents counts a chat's messages, and says which of them are in this volume.
func (w Words) partContents(head domain.Heading, part domain.Part) string {
	count := w.Messages(part.MessageCount)
	if part.MessageCount > 0 {
		count += " (" + w.numbers(part.First, part.Last()) + ")"
	}
	here := ""
	switch {
	case head.Volume == nil:
	case !part.IsHere:
		here = w.T("not in this volume")
	case part.From > 0:
		here = w.T("in this volume: %s", w.numbers(part.From, part.To))
	}
	return Join(count, w.leftOut(part.Omitted), here)
}

func (w Words) numbers(first, last int) string {
	if first == last {
		return w.Ordinal(first)
	}
	return w.T("no. %d to %d", first, last)
}

// PartFacts lists what a dossier says of one chat, without what its cover says of all.
func (w Words) PartFacts(head domain.Heading, part domain.Part) []Fact {
	ofAll := []text.Message{PeriodLabel, VolumeLabel, OriginalsLabel, TranscriptsLabel, TimezoneLabel, CapturedLabel, AccountLabel}
	facts := w.facts(head.Of(part.Section), w.partContents(head, part))
	return slices.DeleteFunc(facts, func(fact Fact) bool { return slices.Contains(ofAll, fact.Label) })
}

// EmptyPart stands in the place of the messages of a chat that has none in the dossier. It is "" for any other.
func (w Words) EmptyPart(part domain.Part) string {
	switch {
	case part.MessageCount > 0:
		return ""
	case part.Omitted > 0:
		return Join(w.T("No message of this chat was chosen"), w.omitted(part.Omitted))
	}
	return w.T("The stored history has no message of this chat in the period")
}
