package push

import (
	"context"
	"encoding/json"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/store/shown"
	"wamcp/domain/text"
	"wamcp/media"
)

// Anybody can send a file, and later messages wait behind it. Past these limits it is left to whatsapp_get_media.
const (
	maxDownload     = 32 << 20
	downloadTimeout = 20 * time.Second
	// maxText is the length at which lists also cut a message.
	maxText = 6000
	source  = "whatsapp"
)

// event is what a notification's content holds, as JSON.
type event struct {
	Source      string          `json:"source"`
	Self        domain.Person   `json:"self"`
	ChatKind    domain.ChatKind `json:"chat_kind"`
	Message     domain.Message  `json:"message"`
	Text        string          `json:"text"`
	Attachments []attachment    `json:"attachments,omitempty"`
}

// attachment is a file of the message or of its quote, or else why it is missing.
type attachment struct {
	MessageID domain.MessageID `json:"message_id"`
	*media.File
	Error *domain.Error `json:"error,omitempty"`
}

// origin says where a message came from. A permission request brings it back.
type origin struct {
	Source  string           `json:"source,omitempty"`
	User    domain.PersonID  `json:"user"`
	Session domain.ChatID    `json:"session"`
	Thread  domain.MessageID `json:"thread"`
}

type notification struct {
	Content string `json:"content"`
	Meta    origin `json:"meta"`
	// Attachments are paths, which Hooman gives to its model.
	Attachments []string `json:"attachments,omitempty"`
}

func (p *Pusher) push(arrival *query.Arrival) error {
	m := arrival.Message
	if m.FromMe && !arrival.ToSelf {
		return nil
	}
	if asked, _, err := p.answerIn(arrival); asked != nil || err != nil {
		return err
	}
	if short := text.Excerpt(m.Text, maxText); short != m.Text {
		m.Text, m.Truncated = short, true
	}
	e := event{Source: source, Self: arrival.Self, ChatKind: arrival.Kind, Message: m, Text: m.Text}
	if m.Media != nil {
		e.Attachments = append(e.Attachments, p.download(m.ID))
	}
	if arrival.QuotesFile {
		e.Attachments = append(e.Attachments, p.download(m.ReplyTo))
	}
	// Marshal escapes < and >, so a sender cannot close the tag in which a host wraps the content.
	content, err := json.Marshal(e)
	if err != nil {
		return err
	}
	n := notification{Content: string(content), Meta: origin{User: m.SenderID, Session: m.ChatID, Thread: m.ID}}
	p.NoteShown(p.ctx, shown.Content{Chats: []domain.ChatID{m.ChatID}})
	p.permissions.lastPushed.Store(m.ChatID, m.ID)
	if err := p.notify(claudePush, n); err != nil { // Claude Code names the source itself
		return err
	}
	n.Meta.Source = source
	for _, a := range e.Attachments {
		if a.File != nil {
			n.Attachments = append(n.Attachments, a.Path)
		}
	}
	return p.notify(hoomanPush, n)
}

func (p *Pusher) download(id domain.MessageID) attachment {
	ctx, cancel := context.WithTimeout(p.ctx, downloadTimeout)
	defer cancel()
	size, err := p.Query.AttachmentSize(ctx, id)
	if size > maxDownload {
		err = domain.Errorf(domain.TooLarge, "a file over %d MB is not downloaded unasked", maxDownload>>20).WithHint("Get it with whatsapp_get_media.")
	}
	var file media.File
	if err == nil {
		file, err = p.Download(ctx, id)
	}
	if err != nil {
		return attachment{MessageID: id, Error: p.Voice.Error(err)}
	}
	return attachment{MessageID: id, File: &file}
}
