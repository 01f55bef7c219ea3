package archive

import (
	"slices"

	"wamcp/domain"
	"wamcp/domain/replies"
)

const (
	// turnBatch is how many messages are timed together, so that their texts can be read in one query.
	turnBatch = 4096
	// freshGreeting is the silence after which a bare greeting starts a new conversation.
	freshGreeting = 6 * hour
	// freshOpening is the same, if nothing was asked, for a message that opens with one, for any that is not the owner's, and for a side's own next.
	freshOpening = 4 * day
	// freshMatter is the same for any message.
	freshMatter = 30 * day
)

// turn is a message as the index has it. Its text is read only if it can start or end a wait.
type turn struct {
	row
	hasText bool
}

// pending is one side's messages that the other has yet to answer.
type pending struct {
	first, last turn
	// reactedAt is the second of the owner's reaction to one of them, and lapsesAt that after which nothing answers them. Either may be 0.
	reactedAt, lapsesAt int64
}

// stopwatch times the responses of one chat, whose messages it is given oldest first.
type stopwatch struct {
	*judge
	batch []turn
	// reactions has the second of the owner's reaction to messages of the batch.
	reactions map[int64]int64
	// mine and theirs are what each side waits for an answer to.
	mine, theirs *pending
	// myResponses and theirResponses are in seconds.
	myResponses, theirResponses []int64
}

func (s *stopwatch) add(m row) {
	if m.flags.has(unspoken) || m.kind == callType {
		return
	}
	if s.batch = append(s.batch, turn{row: m}); len(s.batch) == turnBatch {
		s.flush()
	}
}

func (s *stopwatch) finish() {
	s.flush()
	s.countReaction(maxTime)
}

func (s *stopwatch) flush() {
	s.readTexts()
	s.readReactions()
	for i := range s.batch {
		s.take(&s.batch[i])
	}
	s.batch = s.batch[:0]
}

// readTexts reads the texts at which the turn changes. A caption seldom matters, and is read when it does.
func (s *stopwatch) readTexts() {
	var keys []int64
	var places []int
	for i := range s.batch {
		if s.batch[i].is(domain.TextMessage) && (i == 0 || (s.batch[i].sender == owner) != (s.batch[i-1].sender == owner)) {
			keys, places = append(keys, s.batch[i].key), append(places, i)
		}
	}
	if len(keys) == 0 {
		return
	}
	var index int64
	var text string
	s.each(`SELECT j.key, m.text FROM json_each(?) j CROSS JOIN messages m ON m.key = j.value`, args{s.encode(keys)}, func() {
		t := &s.batch[places[index]]
		t.text, t.hasText = text, true
	}, &index, &text)
}

func (s *stopwatch) readReactions() {
	var changed []int64
	for i := range s.batch {
		if m := &s.batch[i]; m.flags.has(flagChanged) && m.sender != owner {
			changed = append(changed, m.key)
		}
	}
	s.reactions = map[int64]int64{}
	if len(changed) == 0 {
		return
	}
	for _, m := range s.rows(`json_each(?1) j CROSS JOIN messages m ON m.key = j.value WHERE EXISTS (
		SELECT 1 FROM changes c CROSS JOIN parties p ON p.id = c.actor
		WHERE bucket = m.ref >> ?2 << ?2 AND c.kind = ?3 AND ifnull(merged_into, p.id) = ?4)`, s.encode(changed), serialBits, int(domain.ChangeReaction), owner) {
		if reaction, reacted := s.ownersReaction(&m); reacted {
			s.reactions[m.key] = reaction.at / 1000
		}
	}
}

func (s *stopwatch) withText(t *turn) *row {
	if !t.hasText {
		t.hasText = s.one(`SELECT text FROM messages WHERE key = ?`, args{t.key}, &t.text)
	}
	return &t.row
}

// take lets a message end the other side's wait, and start its own side's.
func (s *stopwatch) take(t *turn) {
	s.countReaction(secondOf(t.key))
	own, other, responses := &s.theirs, &s.mine, &s.theirResponses
	if t.sender == owner {
		own, other, responses = &s.mine, &s.theirs, &s.myResponses
	}
	if *own != nil && s.isLeftBehind(*own, t) {
		*own = nil
	}
	if *own == nil || *other != nil {
		if t.is(domain.TextMessage) {
			s.withText(t)
		}
		kind := s.kindOf(&t.row)
		if *other != nil {
			ends, counts := s.answers(t, kind, *other)
			if counts {
				*responses = append(*responses, secondsBetween(&(*other).first.row, &t.row))
			}
			if ends {
				*other = nil
			}
		}
		if *own == nil && kind == replies.Content {
			*own = &pending{first: *t}
		}
	}
	if p := *own; p != nil {
		p.last = *t
		if at, reacted := s.reactions[t.key]; reacted && p.reactedAt == 0 {
			p.reactedAt = at
		}
	}
}

// isLeftBehind reports whether a side's new message starts afresh, so that an answer to it says nothing of how long p waited.
func (s *stopwatch) isLeftBehind(p *pending, t *turn) bool {
	return p.lapsesAt != 0 || secondsBetween(&p.last.row, &t.row) > freshOpening && !s.asks(p)
}

// answers says whether a message of some kind ends a wait, and whether it counts as the response.
func (s *stopwatch) answers(t *turn, kind replies.Kind, p *pending) (ends, counts bool) {
	silence := secondsBetween(&p.last.row, &t.row)
	switch {
	case p.lapsesAt != 0 && secondOf(t.key) > p.lapsesAt:
		return true, false
	case kind == replies.Wish, kind == replies.Greeting && silence > freshGreeting:
		if !s.asks(p) { // the answer may be the very next thing said
			p.lapsesAt = secondOf(t.key) + hour
		}
		return false, false
	case kind == replies.Content && silence > freshOpening && (t.sender != owner || silence > freshMatter || replies.Opens(s.withText(t).text)):
		return true, s.asks(p)
	case kind == replies.SignOff, kind.Closes() && t.sender != owner:
		return true, s.asks(p)
	}
	return true, true
}

func (s *stopwatch) asks(p *pending) bool {
	return s.expectationOf(s.withText(&p.first)).Asks() || p.last.key != p.first.key && s.expectationOf(s.withText(&p.last)).Asks()
}

// countReaction ends the others' wait if the owner had reacted by a second. History may date a reaction like its target, which gives no time.
func (s *stopwatch) countReaction(second int64) {
	p := s.theirs
	if p == nil || p.reactedAt == 0 || p.reactedAt > second {
		return
	}
	if p.reactedAt > secondOf(p.last.key) {
		s.myResponses = append(s.myResponses, p.reactedAt-secondOf(p.first.key))
	}
	s.theirs = nil
}

func responseTime(waits []int64) *domain.ResponseTime {
	n := len(waits)
	if n == 0 {
		return nil
	}
	slices.Sort(waits)
	return &domain.ResponseTime{Responses: n, MedianSeconds: (waits[(n-1)/2] + waits[n/2]) / 2, P90Seconds: waits[(n*9+9)/10-1]}
}
