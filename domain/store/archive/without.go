package archive

import (
	"slices"

	"wamcp/domain"
)

// One page of [Reader.Without] goes through at most maxHitsRead hits. If there are more, it looks up at most
// maxProbes of the chats or people that those hits did not account for.
const (
	maxHitsRead = 20_000
	maxProbes   = 200
)

// Absent is a chat, or a person in a group, from whom a search has no hit.
type Absent struct {
	// Chat and Person are the same party. [Absentees.ArePeople] says which to show.
	Chat   domain.Chat
	Person domain.Person
	// OnlyMine marks a chat that does have hits, all of them the owner's. Asking for a thing is not having got it.
	OnlyMine bool
	// Unread counts the files that may hold a hit which would take it off the list.
	Unread int
}

// Absentees is a page of [Reader.Without].
type Absentees struct {
	Rows []Listed[Absent]
	// ArePeople is set if the rows are not to be shown as chats: in groups, and for senders whose own chats may not be read.
	ArePeople bool
	// NoHits is set if the query has no hit in all of the scope, as happens to a mistyped one.
	NoHits bool
	// Resume is set when the page stopped before the end of the list, and is where to continue.
	Resume Position
	// Match is nil unless [Filter.IsSearch].
	Match *Match
}

// Without lists up to f.Limit of those in f's scope that have no hit, by order of creation. They are f's senders if it has
// any but the owner, the members of its chat if that is a group, and otherwise its chats.
// No typo is corrected: while nobody has sent the "contrato", whoever wrote "contato" would pass for having sent it.
func (r *Reader) Without(f Filter) (page Absentees, err error) {
	after := f.After.Key
	f.After = Position{}
	s, err := r.selection(f)
	if err != nil {
		return page, err
	}
	p, err := r.plan(f, manyNames)
	if err != nil {
		return page, err
	}
	if p.Literal != "" {
		return page, domain.Errorf(domain.InvalidRequest, "the query has no words").WithHint("Give a word, a number or an emoji.")
	}
	if f.IsSearch() {
		page.Match, page.NoHits = &p.match, len(p.Clauses) > 0 && r.lacks(p.all, s)
	}
	inGroup := s.chat != nobody && r.party(s.chat).kind == domain.GroupChat
	candidates, arePeople := r.expected(s, inGroup)
	isHidden := func(id int64) bool { return !r.mayRead(id) }
	page.ArePeople = arePeople && (inGroup || s.Kind == domain.GroupChat || slices.ContainsFunc(candidates, isHidden))
	// Among all senders, the owner's own hits do not show that a chat has sent anything.
	ownerApart := !arePeople && len(s.senders) == 0
	known, sawAll := r.hitsByParty(p.all, s, arePeople, ownerApart)
	probes := 0
	for _, id := range slices.DeleteFunc(candidates, func(id int64) bool { return id <= after }) {
		if len(page.Rows) == f.Limit || probes == maxProbes {
			page.Resume.Key = after
			break
		}
		after = id
		narrowed := s
		if arePeople {
			narrowed.senders = []int64{id}
		} else {
			narrowed.chat, narrowed.among = id, chatSet{}
		}
		found := known[id]
		if found != someHit && !sawAll {
			found = r.probe(p.all, narrowed, ownerApart)
			probes++
		}
		if found == someHit {
			continue
		}
		absent := Absent{Chat: r.showChat(r.party(id)), Person: r.showPerson(r.party(id)), OnlyMine: found == ownersHit}
		if page.Match != nil {
			absent.Unread = r.unreadOf(narrowed, ownerApart)
		}
		page.Rows = append(page.Rows, Listed[Absent]{absent, Position{Key: id}})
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

// finding is the most that a search has found of one chat or person.
type finding int

const (
	noHit finding = iota
	ownersHit
	someHit
)

// hitsByParty sorts the first hits by their sender or their chat, and reports whether those were all the hits.
func (r *Reader) hitsByParty(m matcher, s selection, bySender, ownerApart bool) (known map[int64]finding, sawAll bool) {
	from, params := `SELECT key FROM messages m WHERE `+r.where(s), args{s.from, s.to}
	var gaveUpAt int64
	if m.expression != "" || len(s.Has) > 0 || s.needsIndex() {
		var keys []int64
		s.Limit = maxHitsRead
		keys, gaveUpAt = r.keysOf(m, s)
		from, params = `SELECT value AS key FROM json_each(?)`, args{r.encode(append([]int64{}, keys...))}
	}
	known = map[int64]finding{}
	var chat, sender, count, total int64
	var isShown bool
	defer r.interruptibly()()
	r.each(`SELECT m.chat, m.sender, `+r.notEnded()+`, count(*)
		FROM (`+from+` LIMIT ?) h CROSS JOIN messages m ON m.key = h.key GROUP BY 1, 2, 3`, append(params, maxHitsRead), func() {
		total += count
		switch {
		case !isShown:
		case bySender:
			known[sender] = someHit
		case ownerApart && sender == owner:
			known[chat] = max(known[chat], ownersHit)
		default:
			known[chat] = someHit
		}
	}, &chat, &sender, &isShown, &count)
	return known, total < maxHitsRead && gaveUpAt == 0
}

// probe looks for one hit in a selection that has been narrowed to a chat or a sender.
func (r *Reader) probe(m matcher, s selection, ownerApart bool) finding {
	switch {
	case !r.has(m, s):
		return noHit
	case ownerApart && !r.has(m.except(anyTag(senderTag(owner))), s):
		return ownersHit
	}
	return someHit
}

// unreadOf counts the unread files of a selection that has been narrowed to a chat or a sender.
func (r *Reader) unreadOf(s selection, ownerApart bool) int {
	s, hasFiles := s.ofTypes(fileTypes...)
	if !hasFiles {
		return 0
	}
	return len(r.unreadRefs(r.filesOf(s, ownerApart), maxFilesChecked, maxUnreadCounted))
}
