package redact

import (
	"slices"
	"strings"

	"wamcp/domain"
)

// Heading returns a redacted copy of h. What a dossier's heading repeats of its sections is counted once.
func (r *Redactor) Heading(h domain.Heading) domain.Heading {
	h.Chat, h.Coverage, h.OwnerPhone = r.Chat(h.Chat), r.coverage(h.Coverage), r.Phone(h.OwnerPhone)
	h.Sections = each(r, h.Sections, func(s domain.Section) domain.Section {
		s.Chat, s.Coverage, s.Participants = r.Chat(s.Chat), r.coverage(s.Coverage), r.participants(s.Participants, h.Participants)
		return s
	})
	redactParticipants := func() { h.Participants = r.participants(h.Participants, h.Participants) }
	if len(h.Sections) > 0 {
		r.Uncounted(redactParticipants)
	} else {
		redactParticipants()
	}
	h.Excerpt = pointed(r, h.Excerpt, func(e domain.Excerpt) domain.Excerpt {
		e.Query, e.Senders = r.Text(e.Query), each(r, e.Senders, r.Person)
		return e
	})
	return h
}

// Chat returns a redacted copy of c. A direct chat goes by its person's pseudonym, if there is one.
func (r *Redactor) Chat(c domain.Chat) domain.Chat {
	person := domain.Person{Name: c.Name, PlainName: c.Name, Phone: c.Phone}
	switch a := r.cast.byChat[c.ID]; {
	case a != nil:
		c.Name, c.Phone = r.under(a, person).Name, r.hiddenPhone(c.Phone, a)
	case c.Kind == domain.DirectChat:
		person.ID = c.ID.Person()
		person = r.Person(person)
		c.Name, c.Phone = person.Name, person.Phone
	default:
		c.Name, c.Phone = r.Text(c.Name), r.Phone(c.Phone)
	}
	c.ID = shownID(r, c.ID)
	return c
}

// Person returns a redacted copy of p.
func (r *Redactor) Person(p domain.Person) domain.Person {
	if r.Pseudonym(p.ID, p.PlainName) == "" {
		r.Uncounted(func() { p.PlainName = r.Text(p.PlainName) })
		p.Name, p.Phone = r.Text(p.Name), r.Phone(p.Phone)
		return p
	}
	a := r.cast.byID[p.ID]
	p = r.under(a, p)
	if r.isHidden(p.ID) {
		p.ID, p.Phone = shownID(r, p.ID), r.hiddenPhone(p.Phone, a)
	} else {
		p.Phone = r.Phone(p.Phone)
	}
	return p
}

func (r *Redactor) under(a *alias, p domain.Person) domain.Person {
	r.count(a.counter)
	p.Name, p.PlainName, p.NameSource = a.name, a.name, domain.Pseudonym
	return p
}

// hiddenPhone redacts a field that holds a hidden person's number.
func (r *Redactor) hiddenPhone(number string, owner *alias) string {
	if number == "" {
		return ""
	}
	r.count(owner.counter)
	return r.marks.phone
}

// participants redacts some of everybody. Where only a number told two people of one name apart, its mark has a code that does.
func (r *Redactor) participants(some, everybody []domain.Participant) []domain.Participant {
	bearers := map[string]int{}
	for _, p := range everybody {
		bearers[p.PlainName]++
	}
	shown := each(r, some, func(p domain.Participant) domain.Participant {
		hasNamesake := bearers[p.PlainName] > 1
		p.Person = r.Person(p.Person)
		if hasNamesake && p.Phone == r.marks.phone && p.NameSource != domain.Pseudonym {
			p.Phone = strings.TrimSuffix(p.Phone, "]") + " " + tagOf(p.ID)[:tagLength] + "]"
		}
		return p
	})
	// In its place among the names, a pseudonym would tell how the true one starts.
	pseudonym := func(p domain.Participant) string {
		if p.NameSource != domain.Pseudonym {
			return ""
		}
		return p.Name
	}
	shown = slices.Clone(shown)
	slices.SortStableFunc(shown, func(a, b domain.Participant) int { return strings.Compare(pseudonym(a), pseudonym(b)) })
	return shown
}

func (r *Redactor) coverage(c domain.Coverage) domain.Coverage {
	c.Lacking = pointed(r, c.Lacking, func(lacking domain.LackingChats) domain.LackingChats {
		lacking.Latest = each(r, lacking.Latest, r.Chat)
		return lacking
	})
	return c
}
