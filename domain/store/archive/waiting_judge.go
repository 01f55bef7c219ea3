package archive

import (
	"slices"

	"wamcp/domain"
	"wamcp/domain/replies"
)

// Spans of time, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

func secondsBetween(earlier, later *row) int64 { return secondOf(later.key) - secondOf(earlier.key) }

// judge says what messages do in a conversation.
type judge struct {
	*Reader
	names replies.Names
}

// newJudge knows the owner's name, and those of some other people.
func (r *Reader) newJudge(people ...int64) *judge {
	return &judge{r, replies.NamesOf(mapped(append(people, owner), func(id int64) string { return r.party(id).name })...)}
}

// wordsOf is a message's text or, for a voice note, its transcript.
func (j *judge) wordsOf(m *row) string {
	if m.is(domain.AudioMessage) {
		return j.transcript(m.key)
	}
	return m.text
}

// kindOf takes for content all that it cannot read: a file, whatever its caption, a voice note with no transcript, a placeholder.
func (j *judge) kindOf(m *row) replies.Kind {
	switch {
	case m.is(domain.StickerMessage):
		return replies.SignOff
	case m.is(domain.TextMessage), m.is(domain.AudioMessage):
		return replies.Judge(j.wordsOf(m), j.names)
	}
	return replies.Content
}

func (j *judge) expectationOf(m *row) replies.Expectation { return replies.Expects(j.wordsOf(m)) }

// ownersReaction is the owner's present reaction to a message, unless wamcp made it to mark an item of the inbox.
func (r *Reader) ownersReaction(m *row) (change, bool) {
	reactions := r.reactionsTo(m)
	i := slices.IndexFunc(reactions, func(c change) bool { return c.actor == owner })
	if i < 0 || reactions[i].value == domain.QueuedReaction && r.exists(`SELECT 1 FROM inbox WHERE ref = ?`, m.ref) {
		return change{}, false
	}
	return reactions[i], true
}

func (r *Reader) ownerReacted(m *row) bool {
	_, reacted := r.ownersReaction(m)
	return reacted
}

// reactionsTo lists the reactions that a message has now.
func (r *Reader) reactionsTo(m *row) []change {
	if !m.flags.has(flagChanged) {
		return nil
	}
	return slices.DeleteFunc(r.latest(r.changesTo(m), domain.ChangeReaction), func(c change) bool { return c.value == "" })
}
