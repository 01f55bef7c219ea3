package exports

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
	"wamcp/exports/redact"
)

// resolveRedaction checks the rules, and sets their people. The request's chats are known by then.
func (r *Request) resolveRedaction(reader *archive.Reader, people []string) error {
	rules := &r.Redact
	if len(people) > redact.MaxPeople || len(rules.Texts) > redact.MaxTexts {
		return domain.Errorf(domain.TooLarge, "an export removes at most %d people and %d texts", redact.MaxPeople, redact.MaxTexts).
			WithHint("Export fewer messages, with fewer to remove.")
	}
	if err := rules.checkKinds(); err != nil {
		return err
	}
	for _, chosen := range rules.Texts {
		if err := redact.CheckText(chosen); err != nil {
			return err
		}
	}
	for _, selector := range people {
		ids, err := peopleToHide(reader, selector, r.Chats())
		if err != nil {
			return err
		}
		for _, id := range ids {
			if !slices.Contains(rules.People, id) {
				rules.People = append(rules.People, id)
			}
		}
	}
	return r.checkRedactedName(reader, r.Name)
}

func (rules RedactionRules) checkKinds() error {
	for _, kind := range rules.Kinds {
		if !slices.Contains(domain.RedactionKinds, kind) {
			return domain.Errorf(domain.InvalidRequest, "the kinds of data that can be removed are %v", domain.RedactionKinds).
				WithHint("Give anything else as a text to remove.")
		}
	}
	return nil
}

// checkRedactedName refuses a name that would publish what the export removes. The document and its manifest both state it.
func (r Request) checkRedactedName(reader *archive.Reader, name string) error {
	if name == "" || r.Redact.IsZero() {
		return nil
	}
	redactor, err := r.Redact.redactor(reader, r.Chats())
	if err == nil && redactor.Reveals(name) {
		return domain.Errorf(domain.InvalidRequest, "the file's name has something that the export is to remove").
			WithHint("Choose another name, or give only a folder.")
	}
	return err
}

// peopleToHide lists whom a selector means in each of some chats, or in all. It takes no near match:
// hiding the wrong person would leave the right one in a document that says it hides them.
func peopleToHide(r *archive.Reader, selector string, chats []domain.ChatID) (ids []domain.PersonID, err error) {
	if strings.TrimSpace(selector) == "" {
		return nil, domain.Errorf(domain.InvalidRequest, "a person to hide is blank").WithHint("Give a name or a phone number.")
	}
	if len(chats) == 0 {
		chats = []domain.ChatID{""}
	}
	for _, chat := range chats {
		if id := onlyMemberCalled(r, selector, chat); id != "" {
			ids = append(ids, id)
			continue
		}
		person, unclear := r.Sender(selector, chat)
		if unclear == nil {
			ids = append(ids, person.ID)
			continue
		}
		if saved, _ := r.Senders(selector, chat); len(saved) > 1 { // one contact with several numbers
			for _, person := range saved {
				ids = append(ids, person.ID)
			}
			continue
		}
		if err = unclear; isAmbiguousIn(r, chat, domain.AsError(err)) {
			return nil, err
		}
	}
	if ids != nil {
		return ids, nil
	}
	if known := domain.AsError(err); known.Code == domain.NotFound && len(known.Candidates) == 0 {
		return nil, domain.Errorf(domain.NotFound, "no contact has the name or number %q", selector).
			WithHint("To hide somebody who is only spoken of, give the name as a text to remove.")
	}
	return nil, err
}

// onlyMemberCalled is the one contact that a selector means, if that is a member of a chat and no other member's name has it.
// It spares the search for the chat's senders, which reads all its messages.
func onlyMemberCalled(r *archive.Reader, selector string, chat domain.ChatID) domain.PersonID {
	person, err := r.Person(selector)
	if err != nil || chat == "" || !r.WasMember(person.ID, chat) {
		return ""
	}
	for _, other := range r.MembersOf([]domain.ChatID{chat}).Others {
		if other.ID != person.ID && strings.Contains(text.Fold(other.PlainName), text.Fold(selector)) {
			return ""
		}
	}
	return person.ID
}

// isAmbiguousIn reports whether several of an error's candidates are in a chat, so that no other chat can settle who is meant.
func isAmbiguousIn(r *archive.Reader, chat domain.ChatID, err *domain.Error) bool {
	members := 0
	for _, candidate := range err.Candidates {
		if chat != "" && r.WasMember(candidate.ContactID, chat) {
			members++
		}
	}
	return err.Code == domain.Ambiguous && members > 1
}
