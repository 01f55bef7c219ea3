package wording

import (
	"cmp"
	"fmt"

	"wamcp/domain"
)

// Fact is something that an export states about itself, with a value for each line.
type Fact struct {
	Name   string
	Values []string
}

// Facts lists what a heading says, except the chat's name and the verdict.
func (w Words) Facts(head domain.Heading) (facts []Fact) {
	labels := w.Labels()
	coverage := head.Coverage
	add := func(name string, values ...string) {
		if n := len(facts); n > 0 && facts[n-1].Name == name {
			facts[n-1].Values = append(facts[n-1].Values, values...)
		} else {
			facts = append(facts, Fact{name, values})
		}
	}
	add(labels.StopReason, Join(string(coverage.StopReason), w.StopReason(coverage.StopReason)))
	for _, gap := range coverage.Gaps {
		add(labels.Gaps, fmt.Sprintf("%s: %s (%s)", w.Span(gap.From, gap.To), w.GapCause(gap.Cause), gap.Cause))
	}
	add(labels.Chat, w.Chat(head.Chat))
	add(labels.Period, w.Period(head.Period))
	if head.Period.To.After(head.CapturedAt) {
		add(labels.Period, labels.EndsAfterCapture)
	}
	if covered := (domain.Period{From: coverage.From, To: coverage.To}); !covered.IsZero() {
		add(labels.Covered, w.Period(covered))
	}
	add(labels.Messages, w.Messages(head.MessageCount))
	if head.Volume != nil {
		add(labels.Volume, w.Volume(*head.Volume))
	}
	if head.Originals != nil {
		add(labels.Originals, w.Originals(*head.Originals))
	}
	if head.Transcripts != nil {
		add(labels.Transcripts, w.Transcripts(*head.Transcripts))
	}
	add(labels.Timezone, head.Timezone)
	add(labels.CapturedAt, w.Stamp(head.CapturedAt))
	add(labels.SyncedAt, w.SyncedAt(coverage))
	for _, span := range coverage.Imports {
		add(labels.Imports, Join(w.Import(span), "SHA-256 "+span.SHA256))
	}
	if head.OwnerPhone != "" {
		add(labels.Account, head.OwnerPhone)
	}
	if members := w.Members(head); members != "" {
		add(labels.Members, members)
	}
	for _, p := range head.Participants {
		add(labels.Participants, Join(cmp.Or(p.Name, labels.Unnamed), cmp.Or(p.Phone, labels.NoNumber), w.Role(p)))
	}
	return facts
}

// Members counts a group's members, and says if only the authors are listed. It is "" for other chats.
func (w Words) Members(head domain.Heading) string {
	return Join(
		when(head.MemberCount > 0, w.Number(head.MemberCount)),
		w.tIf(head.Listed == domain.ListAuthors, "only the authors of the messages are listed"),
	)
}

// Legend says how to read a layout of bubbles.
func (w Words) Legend(head domain.Heading) string {
	attachments := w.t("The original attachments are in a folder that goes with this document.")
	if head.Originals == nil {
		attachments = w.t("Photos, audio and other attachments are only described.")
	}
	return joinWith(" ", w.t("The account owner's messages are on the right."), w.Labels().ChosenNames, attachments)
}

// Volume says which of an export's messages a volume holds.
func (w Words) Volume(v domain.Volume) string {
	return w.t("%d · messages no. %d to %d, of %s", v.Number, v.First, v.Last, w.Number(v.Total))
}

// Closing is the last line of a document, which says whether another volume follows. v is nil if there is only one.
func (w Words) Closing(v *domain.Volume, messages int) string {
	switch {
	case v == nil:
		return Join(w.Labels().End, w.Messages(messages))
	case v.Last == v.Total:
		return Join(w.Labels().End, w.Messages(v.Total), fmt.Sprintf("%d volumes", v.Number))
	}
	return w.t("Continued in volume %d", v.Number+1)
}
