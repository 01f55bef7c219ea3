package archive

import (
	"encoding/binary"
	"hash/crc32"
	"strings"
	"time"

	"wamcp/domain"
)

// Filter selects messages. The zero value selects all, newest first.
type Filter struct {
	Chat domain.ChatID
	// Kind keeps the chats of one kind, and Senders the messages of any of some people.
	Kind    domain.ChatKind
	Senders []domain.PersonID
	Types   []domain.MessageType
	Period  domain.Period
	// Query is read by [search.Parse], except in a removal.
	Query string
	// Has keeps the messages with any of some traits. A removal does not take it.
	Has []domain.Trait
	// Shared keeps only messages with a file or a link, and Links only those with a link.
	Shared, Links bool
	OldestFirst   bool
	After         Position
	Limit         int
}

// IsSearch reports whether f looks into what messages say, and so cannot judge a file that has not been read.
func (f Filter) IsSearch() bool { return f.Query != "" || len(f.Has) > 0 }

// selection is a Filter in the terms of the tables.
type selection struct {
	Filter
	chat     int64
	among    chatSet // without chat
	senders  []int64
	from, to int64 // keys
}

func (r *Reader) selection(f Filter) (s selection, err error) {
	s.Filter = f
	s.from, s.to = keyRange(f.Period)
	switch {
	case f.After.Key == 0:
	case f.OldestFirst:
		s.from = max(s.from, f.After.Key+1)
	default:
		s.to = min(s.to, f.After.Key)
	}
	if f.Chat != "" {
		chat, err := r.chat(f.Chat)
		if err != nil {
			return s, err
		}
		if f.Kind != "" && f.Kind != chat.kind {
			return s, domain.Errorf(domain.InvalidRequest, "that chat is of kind %s, not %s", chat.kind, f.Kind).WithHint("Leave out kind when a chat is named.")
		}
		s.chat = chat.id
	} else {
		s.among = r.readable(f.Kind)
	}
	for _, id := range f.Senders {
		sender, err := r.person(id)
		if err != nil {
			return s, err
		}
		s.senders = append(s.senders, sender.id)
	}
	return s, nil
}

func (s selection) direction() string {
	if s.OldestFirst {
		return " ASC"
	}
	return " DESC"
}

// where is the condition on messages m, which takes s.from and s.to as parameters.
func (r *Reader) where(s selection) string {
	conditions := []string{`m.key >= ? AND m.key < ?`, s.among.holds("m.chat"), r.notEnded()}
	if s.chat != nobody {
		conditions[1] = idIs("m.chat", s.chat)
	}
	if len(s.senders) > 0 {
		conditions = append(conditions, `m.sender IN `+sqlList(s.senders))
	}
	if len(s.Types) > 0 {
		numbers := mapped(s.Types, func(kind domain.MessageType) int64 { return int64(typeNumbers[kind]) })
		conditions = append(conditions, `m.type IN `+sqlList(numbers))
	}
	return strings.Join(conditions, " AND ")
}

// pageOf is a FROM clause that takes s.from, s.to and s.Limit.
func (r *Reader) pageOf(s selection) string {
	return `messages m WHERE ` + r.where(s) + ` ORDER BY m.key` + s.direction() + ` LIMIT ?`
}

func (r *Reader) scan(s selection) []row {
	from := r.pageOf(s)
	skipsRows := len(s.senders) > 0 || len(s.Types) > 0 || !s.among.isAll()
	if skipsRows {
		return r.rowsByKeys(`SELECT key FROM `+from, s.direction(), s.from, s.to, s.Limit)
	}
	return r.rows(from, s.from, s.to, s.Limit)
}

// needsIndex reports whether the index is the way to the messages of s, even with no words to look up.
func (s selection) needsIndex() bool {
	isSparse := len(s.senders) > 0 || len(s.Types) > 0 || s.Kind != "" && s.among.only
	return s.Shared || s.Links || s.chat == nobody && isSparse
}

// Page is part of a list of messages.
type Page struct {
	Messages []Listed[domain.Message]
	// Resume is set when a search stopped before the end of the list, and is where to continue.
	Resume Position
	// Match is nil unless [Filter.IsSearch].
	Match *Match
}

// pick finds the rows of s that have all of a query, and the key at which it stopped before the end, if it did.
func (r *Reader) pick(p *plan, s selection) (rows []row, resume int64) {
	switch {
	case p.Literal != "":
		rows, position := r.scanForLiteral(p.Literal, s)
		return rows, position.Key
	case len(p.Clauses) > 0 || len(s.Has) > 0:
		keys, resume := r.keysOf(p.all, s)
		return r.rowsAt(keys, s), resume
	case s.needsIndex():
		return r.rowsMatching("", s), 0
	}
	return r.scan(s), 0
}

// Messages lists up to f.Limit messages. Without f.Chat, each names its chat.
// If no message has all of f.Query, the first page corrects its typos, and failing that ranks by some of its words.
func (r *Reader) Messages(f Filter) (page Page, err error) {
	s, err := r.selection(f)
	if err != nil {
		return page, err
	}
	p, err := r.plan(f, namesToRead(f))
	if err != nil {
		return page, err
	}
	rows, resume := r.pick(p, s)
	isHopeless := func() bool { return len(rows) == 0 && resume == 0 && f.After.Key == 0 && len(p.Clauses) > 0 }
	if isHopeless() && r.correct(p) {
		rows, resume = r.pick(p, s)
	}
	if isHopeless() {
		rows = r.rank(p, s)
	}
	if resume != 0 {
		page.Resume, p.match.StoppedEarly = p.position(resume), len(rows) < s.Limit
	}
	if f.IsSearch() {
		page.Match = &p.match
	}
	show := r.show
	if f.Chat == "" {
		show = r.showAcross
	}
	for i := range rows {
		page.Messages = append(page.Messages, Listed[domain.Message]{show(&rows[i]), p.position(rows[i].key)})
	}
	return page, nil
}

// Count is how many messages of a chat f selects, its query and place aside. It stops counting at limit.
func (r *Reader) Count(f Filter, limit int) (int, error) {
	f.After = Position{}
	s, err := r.selection(f)
	if err != nil {
		return 0, err
	}
	defer r.interruptibly()()
	return int(r.number(`SELECT count(*) FROM (SELECT 1 FROM messages m WHERE `+r.where(s)+` LIMIT ?)`, s.from, s.to, limit)), nil
}

// Tally is a checksum of messages, by which the last page of a list tells whether the earlier ones still hold.
// Before is of those older than the second in which the first page was read, and Since of the others.
type Tally struct{ Before, Since int64 }

// Add counts the message at a place. A placeholder counts differently from the message that replaces it.
func (t *Tally) Add(place Position, placeholder bool, start time.Time) {
	sum := &t.Before
	if secondOf(place.Key) >= seconds(start) {
		sum = &t.Since
	}
	mark := place.Key << 1
	if placeholder {
		mark++
	}
	*sum = int64(uint32(*sum + checksum(mark)))
}

func checksum(n int64) int64 {
	return int64(crc32.ChecksumIEEE(binary.BigEndian.AppendUint64(nil, uint64(n))))
}

// tallyChunk is how many messages are in memory while they are counted.
const tallyChunk = 5000

// TallyPassed counts the messages of f that lie behind f.After, which are those that its earlier pages would give now.
func (r *Reader) TallyPassed(f Filter, start time.Time) (tally Tally, err error) {
	p, err := r.plan(f, namesToRead(f))
	if err != nil {
		return tally, err
	}
	passed := f.After.Key
	f.After = Position{}
	f.Limit = tallyChunk
	s, err := r.selection(f)
	if err != nil {
		return tally, err
	}
	if s.OldestFirst {
		s.to = min(s.to, passed+1)
	} else {
		s.from = max(s.from, passed)
	}
	s.OldestFirst = true
	for {
		rows, resume := r.pick(p, s)
		for _, m := range rows {
			tally.Add(Position{Key: m.key}, m.flags.has(flagMissing), start)
		}
		if len(rows) == s.Limit {
			resume = rows[len(rows)-1].key
		}
		if resume == 0 {
			return tally, nil
		}
		s.from = resume + 1
	}
}

// TallyArrivals counts all that has reached the archive, for answers that sum messages up and do not list them.
// snapshot is a [Position.Snapshot], or 0. Whatever does not come after it counts as Before, since it can reorder the list.
func (r *Reader) TallyArrivals(snapshot int64, start time.Time) Tally {
	since := r.number(`SELECT count(*) FROM messages WHERE key >= ?`, max(firstKey(seconds(start)), snapshot+1))
	// A piece of history can bring chats and unread counts with no message.
	before := r.number(`SELECT number FROM arrivals`) - since + int64(r.Sync().Done)
	return Tally{Before: checksum(before), Since: checksum(since)}
}
