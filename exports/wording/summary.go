package wording

import (
	"cmp"
	"fmt"
	"slices"

	"wamcp/domain"
	"wamcp/domain/text"
)

// The labels of facts.
const (
	ChatLabel         text.Message = "Chat"
	PeriodLabel       text.Message = "Requested period"
	TimezoneLabel     text.Message = "Time zone"
	CapturedLabel     text.Message = "Captured at"
	MessagesLabel     text.Message = "Contents"
	StopLabel         text.Message = "Stopping condition"
	SyncedLabel       text.Message = "Synced up to"
	CoveredLabel      text.Message = "Stretch covered"
	GapsLabel         text.Message = "Gaps"
	ImportsLabel      text.Message = "Stretches imported from files"
	ParticipantsLabel text.Message = "Participants"
	VolumeLabel       text.Message = "This volume"
	OriginalsLabel    text.Message = "Attachments"
	TranscriptsLabel  text.Message = "Transcripts"
	AccountLabel      text.Message = "Copied from account"
	MembersLabel      text.Message = "Group members"
)

var chatKinds = map[domain.ChatKind]text.Message{
	domain.GroupChat: "group", domain.ChannelChat: "channel", domain.StatusChat: "status updates",
}

// ChatKind names a kind of chat.
func (w Words) ChatKind(kind domain.ChatKind) string {
	return w.T(cmp.Or(chatKinds[kind], "direct chat"))
}

// Fact is something that an export states about itself, with a value for each line.
type Fact struct {
	Label  text.Message
	Values []string
}

// Facts lists what a heading says, except the chat's name and the notices. A dossier leaves to each chat what is that chat's.
func (w Words) Facts(head domain.Heading) []Fact {
	facts := w.facts(head, w.Messages(head.MessageCount))
	if !head.IsDossier() {
		return facts
	}
	ofEach := []text.Message{StopLabel, ChatLabel, CoveredLabel, SyncedLabel, ParticipantsLabel}
	return slices.DeleteFunc(facts, func(fact Fact) bool { return slices.Contains(ofEach, fact.Label) })
}

func (w Words) facts(head domain.Heading, contents string) (facts []Fact) {
	coverage := head.Coverage
	add := func(label text.Message, value string) {
		if n := len(facts); n > 0 && facts[n-1].Label == label {
			facts[n-1].Values = append(facts[n-1].Values, value)
		} else {
			facts = append(facts, Fact{label, []string{value}})
		}
	}
	add(StopLabel, Join(string(coverage.StopReason), w.Ending(coverage)))
	for _, gap := range coverage.Gaps {
		add(GapsLabel, fmt.Sprintf("%s: %s (%s)", w.Span(gap.From, gap.To), w.GapCause(gap.Cause), gap.Cause))
	}
	add(ChatLabel, Join(w.ChatKind(head.Chat.Kind), head.Chat.Phone, w.tIf(head.Chat.Imported, "imported from a file")))
	add(PeriodLabel, w.Period(head.Period))
	if head.Period.To.After(head.CapturedAt) {
		add(PeriodLabel, w.T("The period had not ended yet: nothing later than the capture is here."))
	}
	if covered := (domain.Period{From: coverage.From, To: coverage.To}); !covered.IsZero() {
		add(CoveredLabel, w.Period(covered))
	}
	add(MessagesLabel, contents)
	if v := head.Volume; v != nil {
		add(VolumeLabel, w.T("%d · messages no. %d to %d, of %s", v.Number, v.First, v.Last, w.Number(v.Total)))
	}
	if o := head.Originals; o != nil {
		add(OriginalsLabel, Join(w.Count(o.Included, "1 included", "%s included"), w.countIfAny(o.Missing, "1 not obtained", "%s not obtained")))
	}
	if t := head.Transcripts; t != nil {
		skipped := w.countIfAny(t.Skipped, "1 recording not transcribed", "%s recordings not transcribed")
		add(TranscriptsLabel, Join(w.Count(t.Made, "1 machine-made", "%s machine-made"), skipped))
	}
	add(TimezoneLabel, head.Timezone)
	add(CapturedLabel, w.Stamp(head.CapturedAt))
	add(SyncedLabel, cmp.Or(w.tIf(coverage.SyncedAt.IsZero(), "no sync on record"), w.Stamp(coverage.SyncedAt)))
	for _, span := range coverage.Imports {
		add(ImportsLabel, Join(w.Import(span), "SHA-256 "+span.SHA256))
	}
	if head.OwnerPhone != "" {
		add(AccountLabel, head.OwnerPhone)
	}
	onlyAuthors := w.tIf(head.Listed == domain.ListAuthors, "only the authors of the messages are listed")
	if members := Join(when(head.MemberCount > 0, w.Number(head.MemberCount)), onlyAuthors); members != "" {
		add(MembersLabel, members)
	}
	for _, p := range head.Participants {
		add(ParticipantsLabel, Join(w.Name(p.Name), w.Phone(p), w.Role(p)))
	}
	return facts
}

// Title heads every document.
func (w Words) Title(head domain.Heading) string {
	if head.IsDossier() {
		return w.either(head.Excerpt != nil, "Dossier of selected WhatsApp messages", "Dossier of WhatsApp conversations")
	}
	return w.either(head.Excerpt != nil, "Selection of WhatsApp messages", "Copy of a WhatsApp conversation")
}

// Origin says how the copy was made.
func (w Words) Origin(c domain.Coverage) string {
	if c.IsFromBackups() {
		return w.T("This document is a copy made from a backup by wamcp, an unofficial program, and was neither issued nor authenticated by WhatsApp.")
	}
	return w.T("This document is a copy made by wamcp, an unofficial linked device, and was neither issued nor authenticated by WhatsApp.")
}

// ChosenNames explains the mark before a name to a reader who has only the document.
func (w Words) ChosenNames() string {
	return w.T("A name that starts with ~ was not given by the account's owner.")
}

// Legend says how to read a layout of bubbles.
func (w Words) Legend(head domain.Heading) string {
	attachments := w.either(head.Originals != nil, "The original attachments are in a folder that goes with this document.",
		"Photos, audio and other attachments are only described.")
	return joinWith(" ", w.T("The account owner's messages are on the right."), w.ChosenNames(), attachments)
}

// Closing follows the last message, so that a reader notices a missing last page or volume.
func (w Words) Closing(head domain.Heading) string {
	volumes := ""
	if v := head.Volume; v != nil {
		if v.Last < v.Total {
			return w.T("Continued in volume %d", v.Number+1)
		}
		volumes = fmt.Sprintf("%d volumes", v.Number)
	}
	end := w.either(head.IsDossier(), "End of the dossier", "End of the copy")
	omitted := ""
	if head.Excerpt != nil {
		end = w.T("End of the selection")
		omitted = w.leftOut(head.Excerpt.Omitted)
	}
	return Join(end, when(head.IsDossier(), w.Subject(head)), w.Messages(head.TotalMessages()), omitted, volumes)
}
