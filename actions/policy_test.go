package actions

import (
	"context"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/whatsapp/sandbox"
	"wamcp/exports"
)

// hookedConnection calls its hooks at the last step before the claim, and at the first after it.
type hookedConnection struct {
	Connection
	beforeClaim, afterClaim func()
}

func (c hookedConnection) Ready(ctx context.Context) error {
	c.beforeClaim()
	return c.Connection.Ready(ctx)
}

func (c hookedConnection) Send(ctx context.Context, id domain.ActionID, out domain.Outgoing, timeout time.Duration) domain.Dispatch {
	c.afterClaim()
	return c.Connection.Send(ctx, id, out, timeout)
}

func (s *fixture) prepareText(l *Ledger, text string) Action {
	action, err := l.Prepare(s.Context(), Draft{Selector: "+" + sandbox.AnaLimaPhone, Text: text})
	s.ok(err)
	return action
}

func TestTheClaimAndTheSocketIgnoreTheCallsSnapshot(t *testing.T) {
	t.Parallel()
	s := newFixture(t)
	other := string(domain.NewID[domain.ChatID]())
	for _, l := range s.ledgers { // the leader, and a process that relays to it
		real := l.cfg.Connection
		for _, rule := range []struct{ key, forbids, allows string }{{"read_only", "true", "false"}, {"send_allow", other, ""}, {"read_allow", other, ""}} {
			action := s.prepareText(l, rule.key)
			ctx, err := l.cfg.Policies.Begin(t.Context())
			s.ok(err)
			forbid := func() { s.set(rule.key, rule.forbids) }

			l.cfg.Connection = hookedConnection{real, forbid, func() {}}
			if _, err := l.Confirm(ctx, action.ID, action.ConfirmationPhrase); !domain.HasCode(err, domain.Forbidden) {
				t.Errorf("%s changed before the claim, and confirming gives %v", rule.key, err)
			}
			s.set(rule.key, rule.allows)

			l.cfg.Connection = hookedConnection{real, func() {}, forbid}
			if got, err := l.Confirm(ctx, action.ID, action.ConfirmationPhrase); err != nil || got.Status != Failed {
				t.Errorf("%s changed after the claim, and confirming gives %s, %v", rule.key, got.Status, err)
			}
			s.set(rule.key, rule.allows)
		}
	}
	if sent := s.server.Sent(); len(sent) > 0 {
		t.Errorf("WhatsApp saw %+v", sent)
	}
}

func TestTheLedgerAppliesReadAllowItself(t *testing.T) {
	t.Parallel()
	s := newFixture(t)
	l := s.ledgers[0]
	id := s.prepareText(l, "Oi").ID
	earlier, err := l.cfg.Policies.Begin(t.Context())
	s.ok(err)
	s.set("read_allow", string(domain.NewID[domain.ChatID]()))

	refusals := map[string]error{}
	_, refusals["Get"] = l.Get(t.Context(), id)
	_, refusals["Cancel"] = l.Cancel(t.Context(), id)
	_, refusals["Wait, with an earlier snapshot,"] = l.Wait(earlier, id, 0)
	for call, err := range refusals {
		if !domain.HasCode(err, domain.Forbidden) {
			t.Errorf("%s gives %v", call, err)
		}
	}
	entries, err := l.Entries()
	s.ok(err)
	if action, visible, err := l.Load(t.Context(), entries[0]); visible || err != nil || action.Preview != "" {
		t.Errorf("a list gets %+v, %v", action, err)
	}
	all, err := l.ListUnrestricted(t.Context())
	if err != nil || len(all) != 1 || all[0].Status != Pending {
		t.Errorf("the owner's list is %+v, %v", all, err)
	}
}

// oneExport stands for a finished export of a chat.
type oneExport struct {
	Exports
	chat domain.ChatID
}

func (e oneExport) Foresee(_ context.Context, _ domain.JobID, _ string, every jobs.Interval) (exports.Request, jobs.Timetable, error) {
	return exports.Request{Chat: e.chat}, jobs.Timetable{Start: time.Now(), Every: every}, nil
}

func TestAPendingScheduleIsHeldToReadAllow(t *testing.T) {
	t.Parallel()
	s := newFixture(t)
	l := s.ledgers[0]
	l.cfg.Exports = oneExport{chat: s.prepareText(l, "Oi").Target.ChatID}
	job := domain.NewID[domain.JobID]()
	ask := func() (Action, error) { return l.AskToRepeat(t.Context(), job, "", jobs.Daily, "") }
	first, err := ask()
	s.ok(err)
	s.ok(l.Decide(t.Context(), first.ID, Decision{Approves: true}))

	// From here on only the pending permit can answer, since a new one would need the exports.
	l.cfg.Exports = nil
	s.set("read_allow", string(domain.NewID[domain.ChatID]()))
	if got, err := ask(); !domain.HasCode(err, domain.Forbidden) || got.ID != "" {
		t.Errorf("asking again gives %+v, %v", got, err)
	}
	if _, err := l.Confirm(t.Context(), first.ID, first.ConfirmationPhrase); !domain.HasCode(err, domain.Forbidden) {
		t.Errorf("confirming gives %v", err)
	}
	s.set("read_allow", string(first.Target.ChatID))
	if got, err := ask(); err != nil || got.ID != first.ID {
		t.Errorf("with its chat allowed, asking again gives %+v, %v", got, err)
	}
}

func TestShorteningTheTTLMakesNoRoomForMoreActions(t *testing.T) {
	t.Parallel()
	s := newFixture(t)
	l := s.ledgers[0]
	s.set("action_ttl", "24h")
	r := s.prepareText(l, "Oi").record
	for range MaxPending - 1 {
		r.ID, r.Stamp = domain.NewID[domain.ActionID](), ""
		s.ok(l.write(r))
	}
	s.set("action_ttl", "1m")
	s.ahead.Store(int64(2 * time.Minute))
	if _, err := l.Prepare(t.Context(), Draft{Selector: "+" + sandbox.AnaLimaPhone, Text: "Oi"}); !domain.HasCode(err, domain.RateLimited) {
		t.Errorf("one action more than the limit gives %v", err)
	}
}
