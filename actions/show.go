package actions

import (
	"context"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/profile"
)

// Get returns an action as it stands now, with its history.
func (l *Ledger) Get(ctx context.Context, id domain.ActionID) (Action, error) {
	r, err := l.current(ctx, id)
	if err != nil {
		return Action{}, err
	}
	action, err := l.show(ctx, r)
	if err == nil && r.Message.Act == "" { // the receipts of a message acted on are not the action's
		action.Receipts, err = l.receipts(ctx, action.MessageID)
	}
	for _, step := range r.Steps {
		step.At = step.At.Truncate(time.Second).In(action.CreatedAt.Location())
		action.History = append(action.History, step)
	}
	return action, err
}

// Wait returns an action once it is no longer being dispatched or waiting for a person, or as it is after patience.
func (l *Ledger) Wait(ctx context.Context, id domain.ActionID, patience time.Duration) (Action, error) {
	for deadline := time.Now().Add(patience); ; {
		action, err := l.Get(ctx, id)
		if waits := action.Status == Dispatching || action.NeedsApproval; err != nil || !waits || time.Now().After(deadline) {
			return action, err
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return action, ctx.Err()
		}
	}
}

// Entries lists every action, newest first, without loading them. One that has no date counts as the newest.
func (l *Ledger) Entries() ([]profile.Entry, error) {
	entries, err := l.catalog.NewestFirst(l.account.Profile.Actions(), func(id string) bool { return domain.IsID(domain.ActionID(id)) })
	undated := slices.IndexFunc(entries, func(entry profile.Entry) bool { return entry.Created.IsZero() })
	if undated < 0 {
		return entries, err
	}
	for i := range entries[undated:] {
		entries[undated+i].Created = l.account.Now()
	}
	return slices.Concat(entries[undated:], entries[:undated]), err
}

// Load returns the action of an entry as it stands now, or says that it is unreadable.
func (l *Ledger) Load(ctx context.Context, entry profile.Entry) (Action, error) {
	id := domain.ActionID(entry.ID)
	r, err := l.read(id)
	if err != nil {
		return Action{ID: id, Status: Unreadable, Reason: err.Error(), Warnings: []string{}}, nil //nolint:nilerr // the action says it
	}
	if r.Status == Pending || r.Status == Dispatching || r.Status == Unconfirmed {
		if r, err = l.current(ctx, id); err != nil {
			return Action{}, err
		}
	}
	return l.show(ctx, r)
}

// List returns every action, newest first.
func (l *Ledger) List(ctx context.Context) ([]Action, error) {
	entries, err := l.Entries()
	if err != nil {
		return nil, err
	}
	var all []Action
	for _, entry := range entries {
		action, err := l.Load(ctx, entry)
		if err != nil {
			return nil, err
		}
		all = append(all, action)
	}
	return all, nil
}

func (l *Ledger) show(ctx context.Context, r *record) (Action, error) {
	view, err := l.account.View()
	if err != nil {
		return Action{}, err
	}
	settings, err := l.account.Settings()
	local := func(t time.Time) time.Time { return t.Truncate(time.Second).In(view.Zone) }
	action := Action{
		ID: r.ID, Kind: r.Kind, Status: r.Status, Sent: r.Status == Sent, Target: r.Target, From: r.From, Preview: r.Preview, Attachment: attachmentOf(r),
		CreatedAt: local(r.CreatedAt), Reason: r.Reason, record: r,
	}
	action.Warnings = action.WarningsIn(domain.English)
	action.isFresh = r.isFresh(l.account.Now())
	switch r.Status {
	case Pending:
		action.ConfirmationPhrase, action.ExpiresAt, action.NeedsApproval = r.Phrase, local(r.ExpiresAt), awaitsApproval(r, settings)
		action.Hint = "Nothing has been sent. Show the user the recipient, the number that sends, the preview and any warnings. " +
			"Only if they agree, call again with op confirm, action_id, and confirmation_phrase as confirmation_text."
		if action.NeedsApproval {
			l.explain(ctx, &action, settings)
			action.Hint += " It also needs their own approval, which an MCP server asks them for on confirming. They can give it beforehand with `" +
				l.account.Command + " actions approve " + string(r.ID) + "` in a terminal."
		}
	case Sent:
		// A failure here must not make a message that went out look like an error.
		own, verified, _ := l.reload(context.WithoutCancel(ctx), r)
		if action.Delivery = domain.Accepted; r.isLocal() {
			action.Delivery = ""
		} else if verified {
			action.MessageID, action.Delivery = own.ID, own.Delivery
		}
	case Dispatching:
		action.Hint = "Another call is sending it. Do not prepare it again; check with whatsapp_jobs, op wait and this action_id."
	case Unconfirmed:
		action.Hint = "It may have gone out. Do not send it again: ask the user to look at the chat on the phone. " +
			"whatsapp_jobs with this action_id turns to sent if a receipt comes."
	default:
	}
	if r.Permit != nil {
		l.explainPermit(&action)
	}
	return action, err
}

func needsApproval(risky bool, level settings.Approval) bool {
	return level == settings.ApproveAlways || level == settings.ApproveRisky && risky
}

func awaitsApproval(r *record, settings settings.Settings) bool {
	if r.Mandate != "" {
		return !r.Approved && !r.Mandate.holds(settings)
	}
	risky := r.Risky || r.Shown.isReasonToAsk(settings)
	return !r.Approved && (r.NeedsApproval || needsApproval(risky, settings.Approval))
}
