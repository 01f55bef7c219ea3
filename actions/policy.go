package actions

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/files"
)

func errReadOnly() error {
	return domain.Errorf(domain.Forbidden, "sending is turned off").
		WithHint("Only the owner can allow it: `wamcp config set read_only false`, and no --read-only flag.")
}

var errUnapproved = errors.New("a person has yet to approve")

// admit returns the settings if they let r go out now.
func (l *Ledger) admit(ctx context.Context, r *record) (settings.Settings, error) {
	settings, err := l.account.Settings()
	if err != nil {
		return settings, err
	}
	return settings, l.admitUnder(ctx, r, settings)
}

// AdmitAtSocket is the last word on a claimed action, in the process that writes it to WhatsApp.
func (l *Ledger) AdmitAtSocket(ctx context.Context, id domain.ActionID) error {
	r, err := l.read(id)
	if err != nil {
		return err
	}
	// This process's own --read-only binds its own client, and not those that it relays for.
	settings, err := l.account.Profile.Settings()
	if err != nil {
		return err
	}
	if !l.account.Now().Before(r.expiry(settings)) {
		return errExpired()
	}
	return l.admitUnder(ctx, r, settings)
}

func (l *Ledger) admitUnder(ctx context.Context, r *record, settings settings.Settings) error {
	err := l.checkPolicy(ctx, r.Target.ChatID, settings)
	if err == nil && len(settings.ReadAllow) > 0 {
		err = l.account.Gate.Read(ctx, r.checkReadable)
	}
	if err == nil {
		err = l.checkSituation(ctx, r)
	}
	if err == nil && awaitsApproval(r, settings) {
		err = errUnapproved
	}
	return err
}

// CheckReadable refuses an action whose chats, or a message or export that it draws on, reader may not read.
func (a Action) CheckReadable(reader *archive.Reader) error {
	if a.record == nil {
		return nil
	}
	return a.record.checkReadable(reader)
}

func (r *record) checkReadable(reader *archive.Reader) error {
	if r.isLocal() && r.Target.ChatID == "" {
		return reader.CheckAllows(r.Searched)
	}
	for _, chat := range []domain.ChatID{r.Target.ChatID, r.SourceChat} {
		if _, err := reader.Chat(string(chat)); domain.HasCode(err, domain.Forbidden) {
			return err
		}
	}
	for _, id := range r.Sources {
		if _, err := reader.FullMessage(id); domain.HasCode(err, domain.Forbidden) {
			return err
		}
	}
	if r.Kind != contactKind.name || r.CardTyped || len(r.Message.Contacts) == 0 {
		return nil
	}
	if reader.HidesNumber(r.Message.Contacts[0].Phones[0]) {
		return domain.Errorf(domain.Forbidden, "the person on that card is outside read_allow").WithHint("Only the owner can widen the list, with `wamcp config set read_allow` in a terminal.")
	}
	return nil
}

// checkPolicy applies the owner's rules, at preparation and again at confirmation.
func (l *Ledger) checkPolicy(ctx context.Context, chat domain.ChatID, settings settings.Settings) error {
	if settings.ReadOnly {
		return errReadOnly()
	}
	if chat == "" { // the action reaches past any one chat
		if len(settings.SendAllow) > 0 {
			return domain.Errorf(domain.Forbidden, "with send_allow set, an action must keep to one chat").WithHint("Name a chat that is in the list.")
		}
		return nil
	}
	// Through a view, the list holds for either ID of a person whose two chats have been merged.
	err := l.account.Archive.Read(ctx, archive.View{Allow: policy.AllowList(settings.SendAllow)}, func(r *archive.Reader) error {
		_, err := r.Chat(string(chat))
		return err
	})
	if domain.HasCode(err, domain.Forbidden) {
		return domain.Errorf(domain.Forbidden, "that chat is not in send_allow").
			WithHint("Only the owner can widen the list, with `wamcp config set send_allow` in a terminal.")
	}
	return err
}

// spendRate counts one dispatch against the limits that all processes share. The ledger is locked.
func (l *Ledger) spendRate(settings settings.Settings) error {
	path, now := l.path("dispatches", recordFile), l.account.Now()
	var times []time.Time // oldest first
	if err := files.ReadJSON(path, &times); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return domain.Errorf(domain.Internal, "%v", err).WithHint("Delete %s, which only holds the times of recent sends.", path)
	}
	// A time far ahead was written before the clock was set back.
	times = slices.DeleteFunc(times, func(t time.Time) bool { return now.Sub(t).Abs() >= max(time.Minute, settings.SendInterval) })
	var wait time.Duration
	if n := len(times); n > 0 && settings.SendInterval > 0 {
		wait = times[n-1].Add(settings.SendInterval).Sub(now)
	}
	if n := len(times); n >= settings.SendPerMinute {
		wait = max(wait, times[n-settings.SendPerMinute].Add(time.Minute).Sub(now))
	}
	if wait > 0 {
		return domain.Errorf(domain.RateLimited, "messages are going out too fast").
			WithHint("Nothing was sent. Confirm the same action again in %d s.", (wait+time.Second-1)/time.Second)
	}
	return files.WriteJSON(path, append(times, now))
}
