package archive

import (
	"cmp"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
)

// ensure returns the party that has an address, and creates it if there is none.
func (w *writer) ensure(address domain.Address) int64 {
	if address == "" {
		return nobody
	}
	id, cached := w.addresses[address]
	if cached {
		return id
	}
	id = w.partyOrErased(address)
	if id == nobody {
		id = w.newParty(address.Kind(), onWhatsApp)
		w.attach(address, id)
		if address.Kind() == domain.StatusChat { // which WhatsApp gives no name to find it by
			w.setName(id, factSubject, "Status", 0)
		}
	}
	w.addresses[address] = id
	return id
}

func (w *writer) newParty(kind domain.ChatKind, from origin) int64 {
	public := domain.NewID[domain.ChatID]()
	return w.number(`INSERT INTO parties (public, kind, origin) VALUES (?, ?, ?) RETURNING id`,
		strings.TrimPrefix(string(public), public.Prefix()), kind, from)
}

// attach gives an address to a party, taking it from any other.
func (w *writer) attach(address domain.Address, id int64) {
	if previous := w.partyAt(address); previous != nobody {
		w.exec(`UPDATE parties SET phone = '' WHERE id = ? AND phone = ?`, previous, address.Phone())
	}
	w.exec(`INSERT OR REPLACE INTO addresses (address, party) VALUES (?, ?)`, address, id)
	if phone := address.Phone(); phone != "" {
		w.exec(`UPDATE parties SET phone = ? WHERE id = ?`, phone, id)
	}
	delete(w.addresses, address)
	clear(w.parties)
}

// join records that two addresses are one person's.
func (w *writer) join(alias domain.AddressPair) {
	if alias.Phone == "" || alias.Hidden == "" {
		return
	}
	byPhone := w.partyOrErased(alias.Phone)
	byHidden := w.partyOrErased(alias.Hidden)
	switch {
	case byPhone == nobody:
		w.attach(alias.Phone, w.ensure(alias.Hidden))
	case byPhone == byHidden:
	case byPhone != owner && w.hasHiddenAddress(byPhone):
		// The number has passed to another account, whose holder must not inherit the old chat.
		w.attach(alias.Phone, w.ensure(alias.Hidden))
	case byHidden == nobody:
		w.attach(alias.Hidden, byPhone)
	default:
		w.merge(min(byPhone, byHidden), max(byPhone, byHidden))
	}
}

func (w *writer) hasHiddenAddress(id int64) bool {
	address, ok := first(w.addressesOf(id))
	return ok && address.Phone() == ""
}

// laterFact ends an insert into facts. Ties go to the greater value, so that order of arrival never decides.
const laterFact = ` ON CONFLICT DO UPDATE SET value = excluded.value, at = excluded.at
	WHERE (excluded.at, excluded.value) > (facts.at, facts.value)`

func (w *writer) setFact(id int64, field, value string, at int64) (changed bool) {
	return w.exec(`INSERT INTO facts (party, field, value, at) VALUES (?, ?, ?, ?)`+laterFact, id, field, value, at)
}

func (w *writer) setName(id int64, field, name string, at int64) {
	if id != nobody && w.setFact(id, field, strings.TrimSpace(name), at) {
		w.rename(id)
	}
}

// rename gives a party its best name.
func (w *writer) rename(id int64) {
	names := map[string]string{}
	var field, value string
	w.each(`SELECT field, value FROM facts WHERE party = ?`, args{id}, func() { names[field] = value }, &field, &value)
	var source domain.NameSource
	if i := slices.IndexFunc(nameFields, func(field domain.NameSource) bool { return names[string(field)] != "" }); i >= 0 {
		source = nameFields[i]
	}
	name := cmp.Or(names[factSubject], names[string(source)])
	if source == domain.Username {
		source = domain.ChosenName
	}
	w.exec(`UPDATE parties SET name = ?2, name_source = ?3, folded = ?4 WHERE id = ?1 AND (name, name_source) != (?2, ?3)`,
		id, name, source, text.Fold(name))
	clear(w.parties)
}

// Aliases lists every number and hidden address that are known to be one person's.
func (b Bookkeeping) Aliases() []domain.AddressPair {
	var alias domain.AddressPair
	return collect(b.txn, `SELECT number.address, hidden.address FROM addresses hidden JOIN addresses number USING (party)
		WHERE hidden.address LIKE '%@lid' AND number.address LIKE '%@s.whatsapp.net'`, nil, &alias, &alias.Phone, &alias.Hidden)
}
