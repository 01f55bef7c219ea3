package actions

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

const excerptLength = 200

// replyLine is the first line of a reply's preview.
const replyLine text.Message = "In reply to %s"

// loadSource loads a message that the action uses. It records it, so that confirming checks it against read_allow and for changes.
func (p *plan) loadSource(id domain.MessageID) (m archive.Subject, err error) {
	if id == "" {
		return m, invalid("kind %s needs message_id", p.kind.name).WithRemedy(FindSubject)
	}
	p.record.Sources = append(p.record.Sources, id)
	m, err = query(p, func(r *archive.Reader) (archive.Subject, error) { return r.Subject(id) })
	if err != nil {
		return m, err
	}
	seen, err := digestOf(m)
	p.record.Situation.Messages = append(p.record.Situation.Messages, seen)
	return m, err
}

// bindMessage loads a message that WhatsApp knows, and binds the action to its chat. The draft need not name that chat.
// If the kind has an act, the message is its target.
func (p *plan) bindMessage(id domain.MessageID) (archive.Subject, error) {
	m, err := p.loadSource(id)
	if err != nil {
		return m, err
	}
	if m.Target.ID == "" || m.Type == domain.SystemMessage || m.Type == domain.CallMessage {
		return m, invalid("that is a notice, a call or an imported message, which WhatsApp cannot be pointed to").WithHint("Choose another message, or use the phone.")
	}
	p.selector = cmp.Or(strings.TrimSpace(p.selector), string(m.ChatID))
	if err := p.bindConversation(); err != nil {
		return m, err
	}
	if p.to.ID != m.ChatID {
		return m, invalid("that message is in another chat").WithHint("Leave the chat out, or use kind forward to pass the message on.")
	}
	if p.out.Act != "" {
		p.out.Targets = []domain.Target{m.Target}
	}
	return m, nil
}

// bindUndeletedMessage is [plan.bindMessage], and refuses a deleted message.
func (p *plan) bindUndeletedMessage(id domain.MessageID) (archive.Subject, error) {
	m, err := p.bindMessage(id)
	if err == nil && m.Deleted {
		err = invalid("that message was deleted").WithHint("Choose another message.")
	}
	return m, err
}

// cite gives the sender, time and start of a message, by which a person can tell which one it is.
func (p *plan) cite(m archive.Subject) string {
	return fmt.Sprintf("%s, %s: “%s”", untrustedLine(m.Sender), p.formatTime(m.Time), untrustedLine(summary(m.Text, m.Type)))
}

func summary(content string, kind domain.MessageType) string {
	return cmp.Or(text.Excerpt(content, excerptLength), "["+string(kind)+"]")
}

// limitToWindow makes the action expire when WhatsApp stops accepting it for m.
// Later, WhatsApp would still acknowledge it, but phones would ignore it.
func (p *plan) limitToWindow(m archive.Subject, window time.Duration, inWords string) error {
	deadline := m.Time.Add(window)
	if !p.record.CreatedAt.Before(deadline) {
		return invalid("WhatsApp allows kind %s for %s after a message is sent, and that has passed", p.kind.name, inWords).
			WithHint("Send a correction as a reply instead.")
	}
	if deadline.Before(p.record.ExpiresAt) {
		p.record.ExpiresAt = deadline
	}
	return nil
}

// bindRecipient binds a new message to its chat, and to the message that it replies to, if any.
func (p *plan) bindRecipient() error {
	if p.ReplyTo == "" {
		return p.bindConversation()
	}
	m, err := p.bindUndeletedMessage(p.ReplyTo)
	if err != nil {
		return err
	}
	// The excerpt goes out, so it must not carry the names under which the owner saved those mentioned.
	m.Text = domain.ReplaceMentions(m.Stored, func(domain.Address) string { return "@…" })
	p.out.Reply = &domain.Reply{ID: m.Target.ID, Sender: m.Target.Sender, Text: summary(m.Text, m.Type)}
	p.describe(replyLine, p.cite(m))
	return nil
}
