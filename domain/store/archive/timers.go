package archive

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"wamcp/domain"
)

const (
	// keepDelay is how long a message that arrives with its timer ended is stored, in case a keep follows it.
	keepDelay = 3 * time.Second
	// timerBatch is how many messages disappear in one transaction.
	timerBatch = 2000
	// disappearingMark is in the extra of every message that was sent under a timer.
	disappearingMark = `"disappearing":true`
)

// startTimer notes when a message that has just been stored disappears.
func (w *writer) startTimer(m *row, in *domain.Incoming) {
	if !in.Details.Disappearing || in.Notice != nil || w.party(m.chat).kind == domain.StatusChat {
		return
	}
	ends := in.Ends
	if ends.IsZero() { // it came in the wrapper of disappearing messages, and named no duration
		timer, _ := w.fact(m.chat, factTimer)
		life, _ := strconv.Atoi(timer) // 0 if the chat has none
		if life == 0 {
			return
		}
		ends = in.Time.Add(time.Duration(life) * time.Second)
	}
	w.exec(`INSERT OR IGNORE INTO timers (key, ends, stored_at, kept) VALUES (?, ?, ?, ?)`, m.key, seconds(ends), time.Now().Unix(), w.isKept(m))
}

// isKept reports whether the latest keep or undo on m was a keep.
func (t *txn) isKept(m *row) (kept bool) {
	for _, c := range t.changesTo(m) {
		if c.kind == domain.ChangeKeep {
			kept = c.value == domain.MarkOn
		}
	}
	return kept
}

// applyKeeps stops or restarts the timers of the messages that some changes keep or stop keeping, and of their parts.
func (w *writer) applyKeeps(changes []domain.Change) {
	for _, c := range changes {
		if c.Kind != domain.ChangeKeep && c.Kind != domain.ChangePart {
			continue
		}
		if m, found := w.find(w.partyAt(c.Target.Chat), w.partyAt(c.Target.Sender), c.Target.ID); found {
			w.updateTimer(&m)
		}
	}
}

func (w *writer) updateTimer(m *row) {
	kept := w.isKept(m)
	w.exec(`UPDATE timers SET kept = ? WHERE key = ?`, kept, m.key)
	for _, c := range w.changesTo(m) {
		if c.kind != domain.ChangePart {
			continue
		}
		if part, found := w.find(m.chat, m.sender, c.value); found {
			w.exec(`UPDATE timers SET kept = ? WHERE key = ?`, kept, part.key)
		}
	}
}

// hideEnded has the transaction leave out the messages whose timers had ended by a moment, and which still wait for removal.
func (t *txn) hideEnded(moment time.Time) {
	if !moment.IsZero() && t.exists(`SELECT 1 FROM timers WHERE NOT kept AND ends <= ? LIMIT 1`, moment.Unix()) {
		t.endedBy = moment.Unix()
	}
}

// hasEnded reports whether m's timer has ended, so that it must be hidden.
func (t *txn) hasEnded(m *row) bool {
	return t.endedBy != 0 && t.exists(`SELECT 1 FROM timers WHERE key = ? AND NOT kept AND ends <= ?`, m.key, t.endedBy)
}

// maskEnded shows a message whose timer has ended as deleted, for the queries that cannot skip it.
func (t *txn) maskEnded(m *row) {
	if t.endedBy != 0 && strings.Contains(m.extra, disappearingMark) && t.hasEnded(m) {
		m.text, m.extra = "", ""
		m.flags |= flagDeleted
	}
}

// notEnded is a condition on messages m that skips those whose timers have ended.
func (t *txn) notEnded() string {
	if t.endedBy == 0 {
		return "1"
	}
	return fmt.Sprintf(`NOT EXISTS (SELECT 1 FROM timers WHERE timers.key = m.key AND NOT kept AND ends <= %d)`, t.endedBy)
}

const dueTimers = `timers WHERE NOT kept AND ends <= ? AND stored_at <= ?`

// TimersDue reports whether [Archive.EndTimers] has anything to do.
func (b Bookkeeping) TimersDue(now time.Time) bool {
	return b.exists(`SELECT 1 FROM `+dueTimers+` LIMIT 1`, now.Unix(), now.Add(-keepDelay).Unix())
}

// EndTimers removes the disappearing messages whose time is up, for good. It leaves no gap in coverage, since
// the phone has lost them too. Their files go at the next [Archive.SweepFiles].
// With keepDeleted they stay instead, and lose their timers.
func (a *Archive) EndTimers(ctx context.Context, now time.Time, keepDeleted bool) error {
	return a.inSteps(ctx, func(w *writer) bool {
		due := w.rows(`messages m WHERE key IN (SELECT key FROM `+dueTimers+` ORDER BY ends LIMIT ?)`, now.Unix(), now.Add(-keepDelay).Unix(), timerBatch)
		var gone []erasure
		for i := range due {
			switch m := &due[i]; {
			case keepDeleted:
				w.exec(`DELETE FROM timers WHERE key = ?`, m.key)
			case w.isKept(m): // under an address that has only since proved to be this chat's
				w.updateTimer(m)
			default:
				gone = append(gone, erasure{chat: m.chat, author: w.preferredAddress(m.sender), waID: m.waID})
			}
		}
		w.eraseMessages(gone)
		return len(due) == timerBatch
	})
}

// isUntimed holds for the messages m that were sent to disappear, and that no timer will remove.
const isUntimed = `instr(m.extra, '` + disappearingMark + `') AND m.key NOT IN (SELECT key FROM timers)`

// CountUntimed counts the disappearing messages that no timer will remove: those that an earlier release stored, or keep_deleted kept.
func (r *Reader) CountUntimed() int {
	return int(r.number(`SELECT count(*) FROM messages m WHERE ` + isUntimed + ` AND ` + r.allowed("m.chat")))
}

// Untimed is the set of the messages of [Reader.CountUntimed] that f's chat, sender and period select.
func (r *Reader) Untimed(f Filter) (Pruning, error) {
	s, err := r.selection(Filter{Chat: f.Chat, Senders: f.Senders, Period: f.Period})
	if err != nil {
		return Pruning{}, err
	}
	return r.pruningWhere(s, isUntimed), nil
}
