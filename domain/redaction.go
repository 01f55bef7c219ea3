package domain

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
}

// Removal is one rule of a redaction.
type Removal struct {
	// What is a [RedactionKind], "person" or "text".
	What string `json:"what"`
	// Mark is what stands in the place of each value, such as a person's pseudonym.
	Mark  string `json:"mark"`
	Count int    `json:"count"`
}
