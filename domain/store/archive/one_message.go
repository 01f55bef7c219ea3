package archive

import (
	"slices"
	"strings"
	"time"

	"wamcp/domain"
)

const (
	maxChain    = 10
	maxReplies  = 20
	replyWindow = 5000 // messages after the one answered
)

func (r *Reader) message(id domain.MessageID) (row, error) {
	if err := domain.CheckID(id); err != nil {
		return row{}, err
	}
	m, found := r.rowOfRef(refOf(id))
	switch {
	case !found || r.hasEnded(&m):
		return m, domain.Errorf(domain.NotFound, "no message has the ID %s", id).WithRemedy(domain.FindMessage)
	case !r.mayRead(m.chat):
		return m, errNotAllowed()
	}
	return m, nil
}

// PositionOf is a message's place in a list of messages.
func (r *Reader) PositionOf(id domain.MessageID) (Position, error) {
	m, err := r.message(id)
	return Position{Key: m.key}, err
}

// Transcript is all of what a machine has made of a message's file, or "".
func (r *Reader) Transcript(id domain.MessageID) (string, error) {
	m, err := r.message(id)
	if err != nil {
		return "", err
	}
	return r.transcript(m.key), nil
}

func (r *Reader) FullMessage(id domain.MessageID) (domain.FullMessage, error) {
	m, err := r.message(id)
	if err != nil {
		return domain.FullMessage{}, err
	}
	replies := r.rows(`(SELECT * FROM messages WHERE chat = ? AND key > ? ORDER BY key LIMIT ?) m
		WHERE extra != '' AND extra ->> '$.reply.id' = ? LIMIT ?`, m.chat, m.key, replyWindow, m.waID, maxReplies)
	record := domain.FullMessage{Message: r.showAcross(&m), ReplyChain: r.chain(m), Replies: r.showAll(replies)}
	r.addChanges(&record, m)
	return record, nil
}

// addChanges fills in what the changes to m tell: its wordings, its deletion and its receipts.
func (r *Reader) addChanges(record *domain.FullMessage, m row) {
	for _, c := range r.changesTo(&m) {
		at := r.timeOrZero(c.at / 1000)
		switch {
		case c.kind == changeOriginal:
			addRevision(record, record.Time, r.ShowText(c.value))
		case c.kind == domain.ChangeEdit && r.mayChange(&m, c):
			addRevision(record, at, r.ShowText(c.value))
		case c.kind == domain.ChangeRevoke && r.mayChange(&m, c):
			record.DeletedAt = at
		case c.kind == domain.ChangeDelivered || c.kind == domain.ChangeRead:
			addReceipt(record, r.showPerson(r.party(c.actor)), c.kind, at)
		}
	}
}

// addRevision takes a zero time for an edit that history reported, which a dated one may repeat.
func addRevision(record *domain.FullMessage, at time.Time, text string) {
	record.Revisions = slices.DeleteFunc(record.Revisions, func(rev domain.Revision) bool { return rev.Time.IsZero() && rev.Text == text })
	if n := len(record.Revisions); n == 0 || record.Revisions[n-1].Text != text {
		record.Revisions = append(record.Revisions, domain.Revision{Time: at, Text: text})
	}
}

// addReceipt keeps each person's first receipt of a kind.
func addReceipt(record *domain.FullMessage, from domain.Person, kind domain.ChangeKind, at time.Time) {
	i := slices.IndexFunc(record.Receipts, func(r domain.Receipt) bool { return r.ContactID == from.ID })
	if i < 0 {
		i = len(record.Receipts)
		record.Receipts = append(record.Receipts, domain.Receipt{Name: from.Name, ContactID: from.ID})
	}
	receipt := &record.Receipts[i]
	when := &receipt.DeliveredAt
	if kind == domain.ChangeRead {
		when = &receipt.ReadAt
		receipt.Read = true
	}
	if when.IsZero() {
		*when = at
	}
}

func (r *Reader) chain(m row) (chain []domain.Message) {
	seen := map[int64]bool{}
	for len(chain) < maxChain {
		seen[m.key] = true
		reply := r.extraOf(&m).Reply
		if reply == nil {
			break
		}
		var found bool
		if m, found = r.repliedTo(&m, reply); !found || seen[m.key] {
			break
		}
		chain = append(chain, r.show(&m))
	}
	return chain
}

// Around returns up to n messages on each side of one, oldest first.
func (r *Reader) Around(id domain.MessageID, n int) (before, after []domain.Message, err error) {
	m, err := r.message(id)
	if err != nil {
		return nil, nil, err
	}
	before = r.showAll(r.rows(`messages m WHERE chat = ? AND key < ? ORDER BY key DESC LIMIT ?`, m.chat, m.key, n))
	slices.Reverse(before)
	return before, r.showAll(r.rows(`messages m WHERE chat = ? AND key > ? ORDER BY key LIMIT ?`, m.chat, m.key, n)), nil
}

func (r *Reader) showAll(rows []row) []domain.Message {
	shown := make([]domain.Message, len(rows))
	for i := range rows {
		shown[i] = r.show(&rows[i])
	}
	return shown
}

// Subject is a message that an action quotes, copies or changes.
type Subject struct {
	domain.Message
	// Target has no ID if WhatsApp does not know the message by any that the archive has.
	Target domain.Target
	// Stored is the text in the form of [domain.Incoming.Text].
	Stored string
	// Automatic is true if wamcp sent the message by a rule, with no request from the assistant.
	Automatic bool
}

// Subject returns a readable message, with its chat.
func (r *Reader) Subject(id domain.MessageID) (Subject, error) {
	m, err := r.message(id)
	if err != nil {
		return Subject{}, err
	}
	return Subject{Message: r.showAcross(&m), Target: r.target(&m), Stored: m.text, Automatic: m.flags.has(flagAutomatic)}, nil
}

func (r *Reader) target(m *row) domain.Target {
	target := domain.Target{FromMe: m.sender == owner, Time: r.time(secondOf(m.key)), Type: domain.MessageTypes[m.kind]}
	target.Sender = r.preferredAddress(m.sender)
	if !m.flags.has(flagImported) && !strings.HasPrefix(m.waID, domain.SyntheticPrefix) {
		target.ID = m.waID
	}
	return target
}

// UnreadTargets lists, newest first, a chat's unread messages: at most limit, and at least the newest that came.
func (r *Reader) UnreadTargets(id domain.ChatID, limit int) (targets []domain.Target, err error) {
	chat, err := r.chat(id)
	if err != nil {
		return nil, err
	}
	for _, m := range r.rows(`messages m WHERE chat = ? AND sender != ? AND type NOT IN (?, ?) ORDER BY key DESC LIMIT ?`,
		chat.id, owner, systemType, callType, min(max(r.unread(chat), 1), limit)) {
		if target := r.target(&m); target.ID != "" {
			targets = append(targets, target)
		}
	}
	return targets, nil
}
