package archive

import (
	"slices"

	"wamcp/domain"
)

// maxProbes bounds how many chats or people one page of [Reader.Without] looks at.
const maxProbes = 2000

// Absent is a chat, or a person in a group, from whom a search has no hit.
type Absent struct {
	// Chat and Person are the same party. [Absentees.InGroup] says which to show.
	Chat   domain.Chat
	Person domain.Person
	// OnlyMine marks a chat that does have hits, all of them the owner's. Asking for a thing is not having got it.
	OnlyMine bool
	// Unread counts its files that may hold a hit.
	Unread int
}

// Absentees is a page of [Reader.Without].
type Absentees struct {
	Rows []Listed[Absent]
	// InGroup is set if the rows are people, and not chats.
	InGroup bool
	// Resume is set when the page stopped before the end of the list, and is where to continue.
	Resume Position
}

// Without lists up to f.Limit of those in f's scope that have no hit, by order of creation. They are f's senders if it has
// any but the owner, the members of its chat if that is a group, and otherwise its chats.
func (r *Reader) Without(f Filter) (page Absentees, err error) {
	after := f.After.Key
	f.After = Position{}
	s, err := r.selection(f)
	if err != nil {
		return page, err
	}
	terms, literal, err := parseQuery(f.Query)
	if err != nil {
		return page, err
	}
	if literal != "" {
		return page, domain.Errorf(domain.InvalidRequest, "the query has no words").WithHint("Give a word, a number or an emoji.")
	}
	inGroup := s.chat != nobody && r.party(s.chat).kind == domain.GroupChat
	candidates, arePeople := r.expected(s, inGroup)
	page.InGroup = inGroup && arePeople
	for probes, id := range slices.DeleteFunc(candidates, func(id int64) bool { return id <= after }) {
		if len(page.Rows) == f.Limit || probes == maxProbes {
			page.Resume.Key = after
			break
		}
		after = id
		probe := s
		if arePeople {
			probe.senders = []int64{id}
		} else {
			probe.chat, probe.among = id, chatSet{}
		}
		if absent, is := r.absent(terms, probe, id); is {
			page.Rows = append(page.Rows, Listed[Absent]{absent, Position{Key: id}})
		}
	}
	return page, nil
}

// expected lists, in order, the parties from whom a hit is expected, and says whether they are senders or chats.
func (r *Reader) expected(s selection, inGroup bool) (ids []int64, arePeople bool) {
	others := slices.DeleteFunc(slices.Clone(s.senders), func(id int64) bool { return id == owner })
	switch {
	case len(others) > 0:
		slices.Sort(others)
		return slices.Compact(others), true
	case inGroup && len(s.senders) == 0:
		return r.intColumn(`SELECT person FROM members WHERE chat = ? AND NOT gone AND person != ? ORDER BY person`, s.chat, owner), true
	case s.chat != nobody:
		return []int64{s.chat}, false
	}
	kinds := ChatFilter{Kind: s.Kind}.Kinds()
	return r.intColumn(`SELECT id FROM parties WHERE id != ? AND `+isListedChat+` AND `+r.allowed("id")+` AND `+ofKinds(kinds)+` ORDER BY id`, owner), false
}

// absent describes a party, if probe, which is narrowed to it, has no hit.
func (r *Reader) absent(terms string, probe selection, id int64) (absent Absent, is bool) {
	has := func(expression string) bool {
		return r.number(r.hits(probe)+` LIMIT 1`, expression, probe.from, probe.to) != 0
	}
	if all := probe.narrow(terms); has(all) {
		if len(probe.senders) > 0 || has("("+all+") NOT "+anyTag(senderTag(owner))) {
			return absent, false
		}
		absent.OnlyMine = true
	}
	absent.Chat, absent.Person = r.showChat(r.party(id)), r.showPerson(r.party(id))
	if terms != "" {
		absent.Unread = r.unreadFiles(probe).Count
	}
	return absent, true
}
