package exports

import (
	"iter"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/exports/redact"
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

// redactor applies the rules, and knows the people of some chats.
func (rules RedactionRules) redactor(r *archive.Reader, chats []domain.ChatID) (*redact.Redactor, error) {
	if err := rules.checkKinds(); err != nil { // a later release may have stored the request
		return nil, err
	}
	applied := redact.Rules{
		Phones: slices.Contains(rules.Kinds, domain.RedactPhones), CPFs: slices.Contains(rules.Kinds, domain.RedactCPFs),
		Emails: slices.Contains(rules.Kinds, domain.RedactEmails), Texts: rules.Texts, Language: r.Language(),
	}
	for _, id := range rules.People {
		known, err := r.Footprint(id)
		if err != nil {
			return nil, err
		}
		phones, err := r.PhonesSavedAlike(id)
		if err != nil {
			return nil, err
		}
		person := redact.Person{IDs: known.IDs, Chats: known.Chats, Names: known.Names, Phones: append(phones, known.Phone)}
		for _, address := range known.Addresses {
			digits, _, _ := strings.Cut(string(address), "@") // a mention that was not recognised shows those of a hidden address
			person.Phones = append(person.Phones, "+"+digits)
		}
		applied.People = append(applied.People, person)
	}
	redactor := redact.New(applied)
	members := r.MembersOf(chats)
	redactor.Meet(append(members.Others, members.Owner))
	return redactor, nil
}

// redact returns a volume as it is to be written. Its counts are whole, and in the result's, once its entries have been read.
func (t *task) redact(r *archive.Reader, doc document) (document, error) {
	if t.Redact.IsZero() {
		return doc, nil
	}
	chats := []domain.ChatID{doc.head.Chat.ID}
	for _, section := range doc.head.Sections {
		chats = append(chats, section.Chat.ID)
	}
	redactor, err := t.Redact.redactor(r, chats)
	if err != nil {
		return document{}, err
	}
	for _, p := range doc.head.Participants {
		redactor.Meet([]domain.Person{p.Person})
	}
	head, entries := doc.head, doc.entries
	stated := &domain.Redaction{Attachments: domain.AttachmentsLeftOut, Removed: redactor.Removals()}
	if head.Originals != nil {
		stated.Attachments = domain.AttachmentsUnredacted
	}
	doc.head = redactor.Heading(head)
	doc.head.Redaction = stated
	doc.entries = func(yield func(*domain.Entry, error) bool) {
		redactor.Reset() // the entries may have been read before
		redactor.Heading(head)
		for e, err := range redactedEntries(r, redactor, entries) {
			if !yield(e, err) {
				return
			}
		}
		stated.Removed = redactor.Removals()
		t.result.Redaction = t.removals.add(volumeKey{chats[0], head.FirstNumber()}, *stated)
	}
	return doc, nil
}

// redactedEntries redacts entries as they are read from r.
func redactedEntries(r *archive.Reader, redactor *redact.Redactor, entries iter.Seq2[*domain.Entry, error]) iter.Seq2[*domain.Entry, error] {
	return func(yield func(*domain.Entry, error) bool) {
		r.SetMask(redactor)
		defer r.SetMask(nil)
		for e, err := range entries {
			if err == nil {
				redactor.Entry(e)
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

// volumeKey is the same each time that a volume is written. A dossier has no chat.
type volumeKey struct {
	chat         domain.ChatID
	firstMessage int
}

// removals adds up what the files of an export have removed.
type removals struct {
	total []domain.Removal
	// last is the latest volume, which alone can be written again, and lastRemoved what it has added to total.
	last        volumeKey
	lastRemoved []domain.Removal
}

// add counts a volume, in the place of any earlier attempt at it, and returns the totals.
func (sum *removals) add(volume volumeKey, stated domain.Redaction) *domain.Redaction {
	total := slices.Clone(stated.Removed)
	for i := range sum.total {
		total[i].Count += sum.total[i].Count
		if volume == sum.last {
			total[i].Count -= sum.lastRemoved[i].Count
		}
	}
	*sum = removals{total, volume, stated.Removed}
	stated.Removed = total
	return &stated
}

// redactionHint is what a result says of its redaction, or "" if it has none.
func redactionHint(redaction *domain.Redaction) string {
	if redaction == nil {
		return ""
	}
	hint := "Redaction is automatic: tell the user to read the document before filing it."
	if redaction.HasUnmatched() {
		hint += " A person or text to remove matched nothing (count 0 in redaction), which may be a typo. Tell the user."
	}
	if redaction.Attachments == domain.AttachmentsUnredacted {
		hint += " The attachments are not redacted."
	}
	return hint
}
