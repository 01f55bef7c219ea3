package exports

import (
	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// RedactionRules say what an export leaves out.
type RedactionRules struct {
	Kinds []domain.RedactionKind `json:"kinds,omitempty"`
	// People is set from [Selectors.Redacted].
	People []domain.PersonID `json:"people,omitempty"`
	Texts  []string          `json:"texts,omitempty"`
}

// IsZero reports whether nothing is to be removed.
func (rules RedactionRules) IsZero() bool {
	return len(rules.Kinds)+len(rules.People)+len(rules.Texts) == 0
}

// resolve checks the rules, and sets People. chats is empty for all chats.
func (rules *RedactionRules) resolve(_ *archive.Reader, people []string, _ []domain.ChatID) error {
	if len(people) > 0 || !rules.IsZero() {
		return errNotBuilt()
	}
	return nil
}

// redact returns a volume as it is to be written.
func (t *task) redact(_ *archive.Reader, doc document) (document, error) { return doc, nil }
