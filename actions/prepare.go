package actions

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/connection"
	"wamcp/domain/phone"
)

const (
	// MaxText is WhatsApp's limit on the characters of a message.
	MaxText = 65_536
	// MaxPending is how many actions may wait for confirmation at once.
	MaxPending = 100
)

// Draft is a message to prepare.
type Draft struct {
	// To is a selector, or a phone number that the archive need not know.
	To   string
	Text string
}

// Prepare records exactly what would go out, and to whom. It sends nothing.
func (l *Ledger) Prepare(ctx context.Context, draft Draft) (Action, error) {
	if err := checkText(draft.Text); err != nil {
		return Action{}, err
	}
	settings, err := l.account.Settings()
	if err != nil {
		return Action{}, err
	}
	if settings.ReadOnly {
		return Action{}, errReadOnly()
	}
	link, err := l.account.Connection.Report(ctx)
	if err != nil {
		return Action{}, err
	}
	to, err := l.recipient(ctx, draft.To)
	if unlinked := link.Err(); domain.HasCode(unlinked, domain.NotLinked) && !to.Imported {
		return Action{}, unlinked
	}
	if err != nil {
		return Action{}, err
	}
	if err := l.checkPolicy(ctx, to.ID, settings); err != nil {
		return Action{}, err
	}
	now := l.account.Now()
	r := &record{
		Version: recordVersion, ID: domain.NewID[domain.ActionID](), Kind: Text,
		Target:    Target{ChatID: to.ID, Name: to.Name, Phone: to.Phone},
		Message:   domain.Outgoing{ID: connection.NewMessageID(), To: to.Address, Text: draft.Text, Timer: to.Timer},
		CreatedAt: now, ExpiresAt: now.Add(settings.ActionTTL),
	}
	r.Preview, _ = expose(draft.Text)
	r.Phrase = phrase(r.ID, to.Chat, settings.Language)
	recent, err := l.recent(now.Add(-max(settings.ActionTTL, 24*time.Hour)))
	if err != nil {
		return Action{}, err
	}
	if count(recent, func(other *record) bool { return other.Status == Pending && now.Before(other.ExpiresAt) }) >= MaxPending {
		return Action{}, domain.Errorf(domain.RateLimited, "%d actions are waiting for confirmation", MaxPending).WithHint("Confirm or cancel some, or let them expire.")
	}
	r.Warnings, r.Risky = assess(r, to, link.State, recent)
	r.NeedsApproval = needsApproval(r.Risky, settings.Approval)
	r.become(Pending, "", now)
	if err := l.write(r); err != nil {
		return Action{}, err
	}
	return l.show(ctx, r)
}

func checkText(text string) error {
	switch length := utf8.RuneCountInString(text); {
	case strings.TrimSpace(text) == "":
		return domain.Errorf(domain.InvalidRequest, "text is empty").WithHint("Give the message in text.")
	case length > MaxText:
		return domain.Errorf(domain.TooLarge, "the text has %d characters, and WhatsApp allows %d", length, MaxText).WithHint("Shorten it, or split it in several messages.")
	case domain.Plain(text) != text:
		return domain.Errorf(domain.InvalidRequest, "the text holds characters that are not valid in a message").WithHint("Give it as plain Unicode text.")
	}
	return nil
}

// recipient resolves a selector. A number to which nothing has been written yet is looked up, and
// bound as WhatsApp spells it: a message to the other spelling of a Brazilian number goes nowhere.
func (l *Ledger) recipient(ctx context.Context, selector string) (archive.Recipient, error) {
	to, spellings, err := l.resolve(ctx, selector)
	if len(spellings) == 0 {
		return to, err
	}
	number, err := l.account.Connection.Lookup(ctx, spellings)
	if err != nil {
		return to, err
	}
	if number == "" {
		return to, domain.Errorf(domain.NotFound, "%s is not on WhatsApp", spellings[0]).WithHint("Check the number, with its area code.")
	}
	to, _, err = l.resolve(ctx, number)
	return to, err
}

// resolve also returns the spellings of a number that WhatsApp has yet to vouch for.
func (l *Ledger) resolve(ctx context.Context, selector string) (to archive.Recipient, spellings []string, err error) {
	err = l.account.Read(ctx, func(r *archive.Reader) error {
		chat, err := r.Chat(selector)
		if domain.HasCode(err, domain.NotFound) {
			spellings = phone.Readings(selector, r.Country())
		}
		if err != nil {
			return err
		}
		if to, err = r.Recipient(chat.ID); err != nil {
			return err
		}
		if !to.HasMessages && to.Phone != "" {
			spellings = phone.Readings(to.Phone, "")
		}
		return checkRecipient(to)
	})
	return to, spellings, err
}

func checkRecipient(to archive.Recipient) error {
	switch {
	case to.Address == "":
		return domain.Errorf(domain.InvalidRequest, "that chat has no address to send to: it was imported from a file").
			WithHint("Give the person's phone number as selector, with an account linked.")
	case to.Kind == domain.ChannelChat, to.Kind == domain.StatusChat, to.Address.IsBroadcast():
		return domain.Errorf(domain.InvalidRequest, "channels, statuses and broadcast lists cannot be written to").WithHint("Choose a person or a group.")
	}
	return nil
}

// recent reads the records that have changed since a moment. Unreadable ones have no bearing on a new action.
func (l *Ledger) recent(since time.Time) (records []*record, err error) {
	ids, err := l.ids(since)
	for _, id := range ids {
		if r, err := l.read(id); err == nil {
			records = append(records, r)
		}
	}
	return records, err
}

func count(records []*record, matches func(*record) bool) (n int) {
	for _, r := range records {
		if matches(r) {
			n++
		}
	}
	return n
}
