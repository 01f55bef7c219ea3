package tests

import (
	"fmt"
	"strings"
	"testing"
)

// Parties of the archive of release 2. Marcos was backfilled to the start with one answer; the group was not.
const (
	marcosInRelease2 = 13
	condoInRelease2  = 9
	anaInRelease2    = 3
)

// misled opens the data of release 2 after statements have left in it what that release wrote when the phone misled it.
func misled(t *testing.T, statements string, args ...any) (*world, *client) {
	t.Helper()
	w := fromRelease(t, releases+"/2")
	w.tamper("archive.db", fmt.Sprintf(statements, args...))
	return w, w.serve("--offline")
}

const (
	untilRelease2 = `{"selector": %s, "period": "até 2026-12-26"}`
	oneMoreAnswer = `INSERT INTO history_blobs (id, link, kind, position, progress, request, state, at)
		SELECT 'empty', link, kind, 0, 0, '', 'done', at FROM history_blobs WHERE kind = 'on_demand';`
)

func TestAnUpgradeWithdrawsWhatAnEmptyAnswerVouchedFor(t *testing.T) {
	w, c := misled(t, oneMoreAnswer+`INSERT INTO spans SELECT chat, 'on_demand', link, 0, min(start) FROM spans WHERE chat = %d`, condoInRelease2)
	w.equal("the chat that got the empty answer", c.call("get_messages", untilRelease2, "Condomínio").Coverage.verdict(), "partial not_backfilled")
	w.equal("a chat whose answer had messages", c.call("get_messages", untilRelease2, "Marcos").Coverage.verdict(), "complete start_of_history")
}

func TestAnUpgradeDoubtsAStartThatAnEmptyAnswerMayHaveGiven(t *testing.T) {
	w, c := misled(t, oneMoreAnswer+`UPDATE spans SET start = 0 WHERE chat = %d AND source = 'on_demand'`, marcosInRelease2)
	read := c.call("get_messages", untilRelease2, "Marcos").Coverage
	w.equal("the verdict", read.verdict(), "partial not_backfilled")
	w.equal("what the pages vouched for stays", read.From.Format("2006-01-02"), "2025-04-28")
}

func TestAnUpgradeTakesHistoryBackFromTheFuture(t *testing.T) {
	const year2061 = 2882174400
	w, c := misled(t, `
		UPDATE messages SET key = %[2]d << 16 WHERE key = (SELECT max(key) FROM messages WHERE chat = %[1]d AND text LIKE '%%bolo%%');
		UPDATE parties SET last_key = %[2]d << 16 WHERE id = %[1]d;
		UPDATE spans SET stop = %[2]d WHERE chat = %[1]d;
		UPDATE facts SET at = %[2]d000 WHERE party = %[1]d AND field = 'unread'`, anaInRelease2, year2061)
	w.equal("today, while unlinked", c.call("get_messages", `{"selector": "Ana Lima", "period": "últimos 2 dias"}`).Coverage.verdict(), "partial offline")
	last := c.call("get_messages", `{"selector": "Ana Lima", "limit": 1}`).Messages[0]
	w.equal("the chat's last message is the one really sent last", last.Text, "Chego às 15h")
	moved := c.call("find", `{"query": "bolo", "selector": "Ana Lima", "period": "2026-12-27"}`).Messages
	w.equal("the message is found on the day of linking", len(moved) == 1 && strings.Contains(moved[0].Text, "bolo"), true)
}

func TestAnUpgradeDoesNotVouchForStatusesThatMayHaveBeenDropped(t *testing.T) {
	w, c := misled(t, `UPDATE parties SET kind = 'status', name = 'Status', folded = 'status' WHERE id = %d`, condoInRelease2)
	const day = `{"selector": %s, "period": "2026-12-27"}`
	w.contains("the gaps of the statuses", c.call("get_messages", day, "Status").Coverage.causes(), "statuses_dropped")
	w.equal("those of another chat", c.call("get_messages", day, "Marcos").Coverage.causes(), "not_synced")
}

func TestAnUpgradeDoubtsAStartThatLaterPiecesContradict(t *testing.T) {
	w, c := misled(t, `INSERT INTO spans SELECT %d, 'bootstrap', id, 0, linked_at FROM links`, condoInRelease2)
	w.equal("the verdict", c.call("get_messages", untilRelease2, "Condomínio").Coverage.verdict(), "partial not_backfilled")
}
