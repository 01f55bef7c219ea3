package wording

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
)

var removedKinds = map[domain.RedactionKind]struct{ label, inSentence text.Message }{
	domain.RedactPhones: {"Phone numbers ## removed", "phone numbers ## removed"},
	domain.RedactCPFs:   {"CPFs ## removed", "CPFs ## removed"},
	domain.RedactEmails: {"E-mail addresses ## removed", "e-mail addresses ## removed"},
}

// Redacted says, for the cover, what is removed from a document, and whether attachments come with it. It is "" with no redaction.
func (w Words) Redacted(head domain.Heading) string {
	if head.Redaction == nil {
		return ""
	}
	var parts []string
	rules := map[string]int{}
	for _, removal := range head.Redaction.Removed {
		rules[removal.What]++
	}
	for _, kind := range domain.RedactionKinds {
		parts = append(parts, w.tIf(rules[string(kind)] > 0, removedKinds[kind].inSentence))
	}
	parts = append(parts,
		w.countIfAny(rules[domain.RemovedPerson], "the name and number of 1 person", "the names and numbers of %s people"),
		w.countIfAny(rules[domain.RemovedText], "1 chosen text", "%s chosen texts"))
	list := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
	return joinWith(" ", w.T("Removed from this copy: %s. Marks in square brackets stand in their place, and are counted at the end.", list), w.redactedAttachments(head))
}

func (w Words) redactedAttachments(head domain.Heading) string {
	return w.either(head.Redaction.Attachments == domain.AttachmentsUnredacted,
		"The attachments were included on request, as they are: nothing was removed from them.",
		"The attachments were left out, since nothing can be removed from them.")
}

// removed says how often each thing was removed.
func (w Words) removed(head domain.Heading) Note {
	note := Note{Title: w.either(head.Volume == nil, "What was removed", "What was removed from this volume")}
	add := func(line string) {
		if line != "" {
			note.Lines = append(note.Lines, NoteLine{Text: line})
		}
	}
	texts, hasPeople, hasPhones := 0, false, false
	for _, removal := range head.Redaction.Removed {
		what := w.T(removedKinds[domain.RedactionKind(removal.What)].label)
		switch removal.What {
		case string(domain.RedactPhones):
			hasPhones = true
		case domain.RemovedPerson:
			what, hasPeople = w.T("A person's name and number"), true
		case domain.RemovedText:
			texts++
			what = w.T("Chosen text %d", texts)
		}
		add(w.T("%s, shown as %s: %s", what, removal.Mark, w.Count(removal.Count, "1 time ## removed", "%s times ## removed")))
	}
	add(w.T("The counts take in the heading and the names of senders. A pseudonym stands for the same person in every copy made from this account's archive."))
	add(w.tIf(hasPhones, "Somebody who is known only by a number has a pseudonym in its place."))
	add(w.tIf(hasPeople, "[name] stands for a name that a hidden person shares with somebody else."))
	add(w.redactedAttachments(head))
	add(w.tIf(head.Seals.Signed, "The digital signature has the signer's certificate, from which nothing was removed."))
	add(w.T("The removal is automatic, and misses such things as a nickname or a number written in words. Read the document before filing it."))
	return note
}
