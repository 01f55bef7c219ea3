package actions

import (
	"context"
	"errors"

	"wamcp/domain"
)

// permit makes a record a question about something other than a message. No draft names its kind: the ledger
// records one when a request needs it. It is asked and answered as any action is, is used once, and sends nothing:
// its Message has no ID, and only says which chat it concerns.
//
//	pending ──a yes, then a confirmation──▶ done ──the fetch fails──▶ failed
//	   └──▶ cancelled | expired
type permit struct {
	// Draft is the SHA-256 of the frozen draft whose file is at a URL, and Action what was prepared from that file.
	Draft  []byte          `json:"draft,omitempty"`
	Action domain.ActionID `json:"action,omitempty"`
	// Repeat is the export that is to recur, and Job the schedule that was made of it.
	Repeat *repetition  `json:"repeat,omitempty"`
	Job    domain.JobID `json:"job,omitempty"`
}

// askPermit records r as a pending question, whatever the level of approval.
func (l *Ledger) askPermit(ctx context.Context, r *record) (Action, error) {
	r.NeedsApproval = true
	r.setStatus(Pending, "", r.CreatedAt)
	if err := l.write(r); err != nil {
		return Action{}, err
	}
	return l.show(ctx, r)
}

// usePermit is the confirmation of a permit. For a URL, it answers with the new action that would send the file.
func (l *Ledger) usePermit(ctx context.Context, r *record) (Action, error) {
	if r.Status != Pending {
		return l.replayPermit(ctx, r.ID)
	}
	action, err := r.kind().usePermit(l, ctx, r)
	switch {
	case errors.Is(err, errPermitEnded):
		return l.replayPermit(ctx, r.ID)
	case errors.Is(err, errUnapproved):
		return l.showAwaiting(ctx, r)
	case err != nil:
		l.noteRefusal(ctx, r.ID, err)
	}
	return action, err
}

var errPermitEnded = errors.New("the permit is no longer pending")

// spendPermit marks a permit as used, if a person has said yes and use succeeds. It succeeds for one caller only.
func (l *Ledger) spendPermit(ctx context.Context, id domain.ActionID, use func(*record) error) (*record, error) {
	return l.update(ctx, id, func(r *record) error {
		switch {
		case r.Status != Pending:
			return errPermitEnded
		case !r.Approved:
			return errUnapproved
		}
		if err := use(r); err != nil {
			return err
		}
		r.setStatus(Done, "", l.cfg.Now())
		return nil
	})
}

// replayPermit repeats what came of a permit, and does nothing.
func (l *Ledger) replayPermit(ctx context.Context, id domain.ActionID) (Action, error) {
	r, err := l.update(ctx, id, unchanged)
	if err == nil && r.Permit.Action != "" {
		r, err = l.update(ctx, r.Permit.Action, unchanged)
	}
	if err != nil {
		return Action{}, err
	}
	return l.replay(ctx, r)
}

// explainPermit replaces the advice for a send with that for a permit.
func (a *Action) explainPermit() {
	a.NextActionID = a.record.Permit.Action
	a.JobID = a.record.Permit.Job
	a.Advice = domain.Advice{}
	switch kind := a.record.kind(); {
	case a.Status == Pending:
		a.Suggest(kind.whilePending)
	case a.Status == Done && kind.whenDone != nil:
		kind.whenDone(a)
	}
	if a.NeedsApproval {
		a.Suggest(ApprovePermit, string(a.ID))
	}
}
