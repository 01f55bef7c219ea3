package wording

import "wamcp/domain"

// Redacted says, for the cover, what is removed from a document, and whether attachments come with it. It is "" with no redaction.
func (w Words) Redacted(domain.Heading) string { return "" }

// removed says how often each thing was removed.
func (w Words) removed(domain.Heading) Note { return Note{} }
