package exports

import (
	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/exports/redact"
)

// indexRedactor redacts what a collection says outside its documents: the index, and the names of folders and files.
// With no rules it changes nothing.
func (r Request) indexRedactor(reader *archive.Reader, c collection) (*redact.Redactor, error) {
	if r.Redact.IsZero() {
		return redact.New(redact.Rules{}), nil
	}
	var chats []domain.ChatID
	for _, m := range c.members {
		if m.count > 0 {
			chats = append(chats, m.chat.ID)
		}
	}
	return r.Redact.redactor(reader, chats)
}

// shownName is the name that a chat's folder goes by. It is redacted again once clean, since cleaning may join what was apart.
func (w *collectionWriter) shownName(chat domain.Chat) (name string) {
	w.redactor.Uncounted(func() { name = w.redactor.Name(cleanName(w.redactor.Chat(chat).Name)) })
	return name
}

// redactFile redacts what the index says of a file, and returns its name, clean.
func (w *collectionWriter) redactFile(f *sentFile) string {
	w.redactor.Pseudonym(f.senderID, f.sender) // one who is known only by a number gets one here
	m := f.message()
	w.redactor.Message(&m)
	f.sender, f.stated = m.Sender, *m.Media
	return cleanName(w.redactor.Text(cleanName(f.stated.Name)))
}

// redactSummary redacts the heading of the index, and states in it and in the result what the whole export has removed.
// Call it after all else has been redacted.
func (w *collectionWriter) redactSummary(head domain.Heading) domain.Heading {
	if w.Redact.IsZero() {
		return head
	}
	head = w.redactor.Heading(head)
	stated := domain.Redaction{Attachments: domain.AttachmentsLeftOut, Removed: w.redactor.Removals()}
	if w.IncludesMedia() {
		stated.Attachments = domain.AttachmentsUnredacted
	}
	w.result.Redaction = w.removals.add(volumeKey{}, stated)
	head.Redaction = w.result.Redaction
	return head
}
