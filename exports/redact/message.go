package redact

import (
	"cmp"
	"slices"
	"strings"

	"wamcp/domain"
)

// Entry redacts e. What e points to is never written to: a part that changes is copied first.
func (r *Redactor) Entry(e *domain.Entry) {
	r.Message(&e.Message)
	e.Revisions = each(r, e.Revisions, func(revision domain.Revision) domain.Revision {
		revision.Text = r.Text(revision.Text)
		return revision
	})
}

// Message is like [Redactor.Entry].
func (r *Redactor) Message(m *domain.Message) {
	if m.ChatID != "" {
		chat := r.chatOf(m)
		m.ChatID, m.ChatName = chat.ID, chat.Name
	}
	m.Sender, m.SenderID = r.person(m.Sender, m.SenderID)
	m.Text, m.Transcript = r.Text(m.Text), r.Text(m.Transcript)
	m.Papers = each(r, m.Papers, r.paper)
	m.Quote = pointed(r, m.Quote, func(q domain.Quote) domain.Quote {
		q.Sender, q.Text = r.Name(q.Sender), r.Text(q.Text)
		return q
	})
	m.Attempts = each(r, m.Attempts, func(a domain.Attempt) domain.Attempt {
		a.Sender, a.SenderID = r.person(a.Sender, a.SenderID)
		a.Text = r.Text(a.Text)
		return a
	})
	m.Reactions = each(r, m.Reactions, func(reaction domain.Reaction) domain.Reaction {
		reaction.Sender, reaction.SenderID = r.person(reaction.Sender, reaction.SenderID)
		reaction.Emoji = r.Text(reaction.Emoji) // a sender may put any text there
		return reaction
	})
	m.Labels = each(r, m.Labels, r.Text)
	r.details(&m.Details)
}

// chatOf is the chat that a message of a dossier names. It is counted in the heading, and not with each message.
func (r *Redactor) chatOf(m *domain.Message) domain.Chat {
	if chat := (domain.Chat{ID: m.ChatID, Name: m.ChatName, Kind: cmp.Or(m.ChatKind, domain.DirectChat)}); chat != r.chat {
		r.chat = chat
		r.Uncounted(func() { r.shownChat = r.Chat(chat) })
	}
	return r.shownChat
}

func (r *Redactor) details(d *domain.Details) {
	d.Media = pointed(r, d.Media, func(m domain.Media) domain.Media {
		m.Name, m.Mime = r.Text(m.Name), r.Text(m.Mime)
		return m
	})
	d.Location = pointed(r, d.Location, func(l domain.Location) domain.Location {
		l.Name, l.Address = r.Text(l.Name), r.Text(l.Address)
		return l
	})
	d.Contacts = each(r, d.Contacts, r.card)
	d.Poll = pointed(r, d.Poll, r.poll)
	d.Event = pointed(r, d.Event, r.event)
	d.Payment = pointed(r, d.Payment, r.payment)
	d.StickerPack = pointed(r, d.StickerPack, func(p domain.StickerPack) domain.StickerPack {
		p.Name, p.Publisher = r.Text(p.Name), r.Text(p.Publisher)
		return p
	})
	d.LinkPreview, d.Ad = pointed(r, d.LinkPreview, r.webPage), pointed(r, d.Ad, r.webPage)
	d.Unsupported = r.Text(d.Unsupported)
}

func (r *Redactor) person(name string, id domain.PersonID) (string, domain.PersonID) {
	if r.cast.untouched[id] == name && name != "" {
		return name, id
	}
	a := r.cast.byID[id]
	if a == nil {
		shown := r.Text(name)
		if shown == name {
			r.cast.untouched[id] = name
		}
		return shown, id
	}
	r.count(a.counter)
	return a.name, shownID(r, id)
}

func (r *Redactor) paper(p domain.Paper) domain.Paper {
	p.Code, p.Issuer = domain.PaperCode(r.Text(string(p.Code))), domain.PaperCode(r.Text(string(p.Issuer)))
	p.Amount = domain.Decimal(r.amount(string(p.Amount)))
	p.Payee, p.City, p.Key, p.TxID = r.Text(p.Payee), r.Text(p.City), r.Text(p.Key), r.Text(p.TxID)
	return p
}

// amount lets only a chosen text remove a decimal, whose digits may pass for a phone's.
func (r *Redactor) amount(decimal string) string {
	if len(r.rules.Texts) == 0 && strings.Trim(decimal, "0123456789") == "." {
		return decimal
	}
	return r.Text(decimal)
}

// card hides all of a card that has a hidden person's number or name, since it may know them by others too.
func (r *Redactor) card(c domain.ContactCard) domain.ContactCard {
	owner := r.ownerOf(c.Name)
	for _, number := range c.Phones {
		if owner == nil {
			owner = r.ownerOf(number)
		}
	}
	if owner == nil {
		return domain.ContactCard{Name: r.Text(c.Name), Phones: each(r, c.Phones, r.Phone)}
	}
	r.count(owner.counter)
	return domain.ContactCard{Name: owner.mark, Phones: each(r, c.Phones, func(number string) string { return r.hiddenPhone(number, owner) })}
}

// ownerOf is the hidden person whose name or number is all of a field, or nil.
func (r *Redactor) ownerOf(field string) *alias {
	for _, found := range r.find(field) {
		person := int(found.counter - firstPerson)
		isWhole := found.start == 0 && found.end == len(field) && found.mark != r.marks.name
		if isWhole && person >= 0 && person < len(r.rules.People) {
			return r.cast.byID[r.rules.People[person].IDs[0]]
		}
	}
	return nil
}

func (r *Redactor) poll(p domain.Poll) domain.Poll {
	p.Options = each(r, p.Options, func(option domain.PollOption) domain.PollOption {
		option.Name = r.Text(option.Name)
		option.Voters = each(r, option.Voters, func(v domain.Voter) domain.Voter {
			v.Name, v.ContactID = r.person(v.Name, v.ContactID)
			return v
		})
		return option
	})
	return p
}

func (r *Redactor) event(e domain.Event) domain.Event {
	e.Place = r.Text(e.Place)
	e.Answers = each(r, e.Answers, func(a domain.EventAnswer) domain.EventAnswer {
		a.Name, a.ContactID = r.person(a.Name, a.ContactID)
		return a
	})
	return e
}

// payment takes a key for what its sender says that it is.
func (r *Redactor) payment(p domain.Payment) domain.Payment {
	switch {
	case strings.EqualFold(p.KeyType, "phone") && r.rules.Phones:
		p.Key = r.Phone(p.Key)
	case strings.EqualFold(p.KeyType, "cpf") && r.rules.CPFs && p.Key != "":
		p.Key = r.marks.cpf
		r.count(cpfs)
	default:
		p.Key = r.Text(p.Key)
	}
	p.Payee, p.Amount = r.Text(p.Payee), r.amount(p.Amount)
	p.Method, p.KeyType, p.Currency, p.Status = r.Text(p.Method), r.Text(p.KeyType), r.Text(p.Currency), r.Text(p.Status)
	return p
}

func (r *Redactor) webPage(p domain.WebPage) domain.WebPage {
	return domain.WebPage{Title: r.Text(p.Title), Description: r.Text(p.Description), URL: r.Text(p.URL)}
}

// pointed returns p, or a copy if redact changes what it points to.
func pointed[T any](r *Redactor, p *T, redact func(T) T) *T {
	if p == nil {
		return nil
	}
	before := r.edits
	if redacted := redact(*p); r.edits != before {
		return new(redacted)
	}
	return p
}

// each returns all, or a copy if redact changes any of them.
func each[T any](r *Redactor, all []T, redact func(T) T) []T {
	before := r.edits
	isCopy := false
	for i := range all {
		redacted := redact(all[i])
		if r.edits == before {
			continue
		}
		if !isCopy {
			all, isCopy = slices.Clone(all), true
		}
		all[i] = redacted
	}
	return all
}
