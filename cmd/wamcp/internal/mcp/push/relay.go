package push

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
)

const (
	// sendPatience is how long Hooman waits for an answer. A question that is later than that is of no use.
	sendPatience = 2 * time.Minute
	maxQuestions = 1000
)

// relay is what a Channel remembers for permission requests.
type relay struct {
	// offered is set if the host was told that requests can be relayed.
	offered bool
	// lastPushed holds a domain.MessageID for each domain.ChatID that the host has heard from.
	lastPushed sync.Map

	mu sync.Mutex
	// questions are by WhatsApp's ID of the message that asks.
	questions map[string]*question
}

type question struct {
	request
	expires time.Time
	decided sync.Once
}

func (r *relay) notePush(from origin) { r.lastPushed.Store(from.Session, from.Thread) }

// ask puts a request into the chat that it came from. One that certainly reaches nobody is denied, so that the host need not wait.
func (c *Channel) ask(params json.RawMessage) {
	settings, err := c.app.Settings()
	q := &question{expires: c.app.Now().Add(settings.ActionTTL)}
	if err == nil && !c.relay.offered {
		err = errors.New("the relay was off when this server started")
	}
	if err == nil {
		q.request, err = readRequest(params, settings.Language)
	}
	if err == nil {
		err = c.post(q, settings)
	}
	if err == nil || c.ctx.Err() != nil {
		return
	}
	c.app.Log.Warn("a permission request was not relayed", "error", err)
	if q.ID != "" && slices.ContainsFunc(q.Options, func(o option) bool { return o.ID == deny }) {
		_ = c.decide(q, deny) // a host that is gone needs no answer
	}
}

func (c *Channel) post(q *question, settings settings.Settings) error {
	ctx, cancel := context.WithTimeout(c.ctx, sendPatience)
	defer cancel()
	subject, err := c.subjectOf(ctx, q.Meta, settings.Relay)
	if err != nil {
		return err
	}
	// With the text in the occasion, a host that uses an ID again cannot have an old yes count for something else.
	text := q.question(settings.Language)
	scheduled, err := c.app.Ledger.Schedule(ctx, actions.Automatic{Mandate: actions.RelayPermissions, Subject: subject, Occasion: q.ID + "\n" + text, Text: text})
	if errors.Is(err, actions.ErrOtherChatRead) {
		return errors.Join(err, c.postRefusal(ctx, subject, settings.Language))
	}
	if err != nil {
		return err
	}
	// A reply can be stored before the send has returned.
	isNew, err := c.relay.await(scheduled.WhatsAppID, q, c.app.Now())
	if err == nil && !isNew {
		return nil
	}
	var action actions.Action
	if err == nil {
		action, err = c.app.Ledger.SendScheduled(ctx, scheduled)
	}
	if err != nil {
		_, unrecorded := c.app.Ledger.CancelUnrestricted(context.WithoutCancel(ctx), scheduled.ID)
		return errors.Join(err, unrecorded)
	}
	if action.Status == actions.Failed || action.Status == actions.Cancelled {
		return errors.New("its message was not sent; see `wamcp actions`")
	}
	return nil
}

// postRefusal tells a chat, once for each message, that a request cannot be shown there. It holds nothing
// of the request and takes no answer, since that would approve what nobody saw.
func (c *Channel) postRefusal(ctx context.Context, subject domain.MessageID, lang domain.Language) error {
	text := lang.Pick(
		"O assistente pediu uma permissão que não pode ser dada por aqui: ele leu outra conversa, e o pedido poderia revelá-la. "+
			"Quem cuida desta conta pode confiar nesta conversa (trusted_chats).",
		"The assistant asked for a permission that cannot be given here: it has read another chat, which the request could reveal. "+
			"The owner of this account can trust this chat (trusted_chats).")
	scheduled, err := c.app.Ledger.Schedule(ctx, actions.Automatic{Mandate: actions.RelayPermissions, Subject: subject, Occasion: "refused", Text: text, Fixed: true})
	if err != nil {
		return err
	}
	if _, err := c.app.Ledger.SendScheduled(ctx, scheduled); err != nil {
		_, unrecorded := c.app.Ledger.CancelUnrestricted(context.WithoutCancel(ctx), scheduled.ID)
		return errors.Join(err, unrecorded)
	}
	return nil
}

// subjectOf returns the message that led to a request, if its chat may be asked.
func (c *Channel) subjectOf(ctx context.Context, from origin, rule settings.Relay) (domain.MessageID, error) {
	last, pushed := c.relay.lastPushed.Load(from.Session)
	if !pushed || !rule.IsOn() {
		return "", errors.New("the relay is off, or meta.session is not a chat from which a message was pushed")
	}
	id := cmp.Or(from.Thread, last.(domain.MessageID))
	return id, c.app.Gate.Read(ctx, func(r *archive.Reader) error {
		subject, err := r.Subject(id)
		if err != nil {
			return err
		}
		if subject.ChatID != from.Session {
			return errors.New("meta.thread is not a message of meta.session")
		}
		if answerable, err := r.HasAnyOf(from.Session, rule.Approvers); answerable || err != nil {
			return err
		}
		return errors.New("nobody of relay_approvers is in that chat")
	})
}

// await has q wait for a reply to a message, and reports whether no other question did already.
func (r *relay) await(whatsAppID string, q *question, now time.Time) (isNew bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.questions, func(_ string, old *question) bool { return !now.Before(old.expires) })
	if r.questions[whatsAppID] != nil {
		return false, nil
	}
	if len(r.questions) >= maxQuestions {
		return false, errors.New("too many were asked within action_ttl")
	}
	r.questions[whatsAppID] = q
	return true, nil
}

// answerIn returns the question that an arrival answers, if any, and the option chosen.
func (c *Channel) answerIn(arrival *archive.Arrival) (q *question, chosen string, err error) {
	c.relay.mu.Lock()
	q = c.relay.questions[arrival.Answers]
	c.relay.mu.Unlock()
	m := arrival.Message
	if q == nil || !c.app.Now().Before(q.expires) || m.ChatID != q.Meta.Session || m.Type != domain.TextMessage || m.Forwarded {
		return nil, "", nil
	}
	settings, err := c.app.Settings()
	if chosen = q.named(m.Text); err != nil || chosen == "" || !settings.Relay.IsOn() {
		return nil, "", err
	}
	mayAnswer, err := archive.Query(c.ctx, c.app.Archive, archive.Unrestricted, func(r *archive.Reader) bool { return r.IsAmong(m.SenderID, settings.Relay.Approvers) })
	if err != nil || !mayAnswer {
		return nil, "", err
	}
	return q, chosen, nil
}

func (c *Channel) passAnswer(arrival *archive.Arrival) error {
	q, chosen, err := c.answerIn(arrival)
	if q == nil {
		return err
	}
	return c.decide(q, chosen)
}

// decide gives the host the first answer to a question, and no other.
func (c *Channel) decide(q *question, chosen string) (err error) {
	q.decided.Do(func() { err = c.notify(hoomanPermission, decision{q.ID, chosen}) })
	return err
}
