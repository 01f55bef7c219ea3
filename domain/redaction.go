package domain

import "slices"

// RedactionKind is a sort of value that an export can leave out.
type RedactionKind string

const (
	RedactPhones RedactionKind = "phones"
	RedactCPFs   RedactionKind = "cpf"
	RedactEmails RedactionKind = "emails"
)

// RedactionKinds lists every kind, in the order in which front ends offer them.
var RedactionKinds = []RedactionKind{RedactPhones, RedactCPFs, RedactEmails}

// Redaction says what was removed from an export, and how often. It never holds a removed value.
type Redaction struct {
	Removed []Removal `json:"removed"`
	// Attachments says what became of them, since they cannot be redacted.
	Attachments string `json:"attachments" jsonschema:"enum=left_out,enum=unredacted"`
}

// The values of [Redaction.Attachments].
const (
	AttachmentsLeftOut    = "left_out"
	AttachmentsUnredacted = "unredacted"
)

// The values of [Removal.What] besides the kinds.
const (
	RemovedPerson = "person"
	RemovedText   = "text"
)

// Pseudonym is the source of a name that a redaction has put in the place of somebody's own.
const Pseudonym NameSource = "pseudonym"

// HasUnmatched reports whether a chosen person or text was found nowhere.
func (r Redaction) HasUnmatched() bool {
	return slices.ContainsFunc(r.Removed, func(removal Removal) bool {
		return removal.Count == 0 && (removal.What == RemovedPerson || removal.What == RemovedText)
	})
}

// Removal is one rule of a redaction.
type Removal struct {
	// What is a [RedactionKind], [RemovedPerson] or [RemovedText].
	What string `json:"what"`
	// Mark is what stands in the place of each value, such as a person's pseudonym.
	Mark  string `json:"mark"`
	Count int    `json:"count"`
}
