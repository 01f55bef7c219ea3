package archive

import (
	"slices"
	"time"

	"wamcp/domain"
)

// feedLength is how many live messages a reader of the feed may fall behind.
const feedLength = 100_000

// storeLive stores a message that has just come. The first time that its content is there,
// it enters the feed and perhaps the inbox.
func (w *writer) storeLive(in *domain.Incoming) {
	chat, sender := w.ensure(in.Chat), w.senderOf(in)
	whole := func() (row, bool) {
		m, found := w.find(chat, sender, in.ID)
		return m, found && !m.flags.has(flagReplaceable)
	}
	_, known := whole()
	w.storeNew(in)
	kind := w.party(chat).kind
	if known || sender == nobody || in.Type == domain.SystemMessage || kind != domain.DirectChat && kind != domain.GroupChat {
		return
	}
	if m, stored := whole(); stored {
		w.exec(`INSERT INTO feed (ref, at) VALUES (?, ?)`, m.ref, millis(time.Now()))
		w.exec(`DELETE FROM feed WHERE seq <= (SELECT max(seq) FROM feed) - ?`, feedLength)
		w.offerToInbox(&m, in)
	}
}

// Arrival is a message that came live to a direct chat or a group: not with history, and not sent from here.
type Arrival struct {
	// Message names its chat.
	Message domain.Message
	Kind    domain.ChatKind
	// ToSelf marks a message in the owner's chat with themselves.
	ToSelf bool
	// Answers is WhatsApp's ID of the message that it replies to.
	Answers string
	// QuotesFile is set if Message.ReplyTo has an attachment.
	QuotesFile bool
}

// FeedAt is the position at which the feed ended at a moment.
func (r *Reader) FeedAt(moment time.Time) int64 {
	return r.number(`SELECT seq FROM feed WHERE at < ? ORDER BY seq DESC LIMIT 1`, millis(moment))
}

// NextArrival returns the first readable message after a position in the feed, if any, and the position to continue from.
func (r *Reader) NextArrival(after int64) (*Arrival, int64) {
	for ref := int64(0); r.one(`SELECT seq, ref FROM feed WHERE seq > ? ORDER BY seq LIMIT 1`, args{after}, &after, &ref); {
		m, err := r.message(messageID(ref))
		if err != nil || m.flags.has(flagDeleted) {
			continue // it is hidden, or gone
		}
		arrival := &Arrival{Message: r.showAcross(&m), Kind: r.party(m.chat).kind, ToSelf: m.chat == owner}
		if reply := r.extraOf(&m).Reply; reply != nil {
			quoted, _ := r.repliedTo(&m, reply)
			arrival.Answers = reply.ID
			arrival.QuotesFile = r.extraOf(&quoted).Media != nil
		}
		return arrival, after
	}
	return nil, after
}

// isAmong reports whether a person is one of some people, under any ID that was merged into theirs.
func (t *txn) isAmong(person int64, people []domain.PersonID) bool {
	return person != nobody && slices.ContainsFunc(people, func(id domain.PersonID) bool {
		return t.partyByID(string(id)).id == t.party(person).id
	})
}

func (r *Reader) IsAmong(id domain.PersonID, people []domain.PersonID) bool {
	return r.isAmong(r.byPublic(string(id)), people)
}

// HasAnyOf reports whether one of some people is in a readable chat. The owner is in all of them.
func (r *Reader) HasAnyOf(id domain.ChatID, people []domain.PersonID) (bool, error) {
	chat, err := r.chat(id)
	if err != nil {
		return false, err
	}
	present := append(column[int64](r.txn, `SELECT person FROM members WHERE chat = ? AND NOT gone`, chat.id), owner, chat.id)
	return slices.ContainsFunc(present, func(person int64) bool { return r.isAmong(person, people) }), nil
}
