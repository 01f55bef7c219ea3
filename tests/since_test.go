package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

// newsPage is an answer to find with since.
type newsPage struct {
	result
	Mark     string `json:"mark"`
	Messages []struct {
		Text         string `json:"text"`
		Change       string `json:"change"`
		PreviousText string `json:"previous_text"`
		Responses    []struct {
			Sender, Emoji string
			Choices       []string
			Removed       bool
		} `json:"responses"`
	} `json:"messages"`
}

// told is each row as its change, its text and its details.
func (page newsPage) told() string {
	var rows []string
	for _, m := range page.Messages {
		row := []string{strings.TrimSpace(m.Change + " " + m.Text)}
		if m.PreviousText != "" {
			row = append(row, "was", m.PreviousText)
		}
		for _, r := range m.Responses {
			row = append(row, fmt.Sprint(r.Sender, map[bool]string{false: "+", true: "-"}[r.Removed], r.Emoji, strings.Join(r.Choices, ",")))
		}
		rows = append(rows, strings.Join(row, " "))
	}
	return strings.Join(rows, " | ")
}

func (c *client) markOf(tool, format string, args ...any) string {
	c.w.Helper()
	mark := as[newsPage](c.w, c.call(tool, format, args...).raw).Mark
	c.w.equal(tool+" gives a mark", mark != "", true)
	return mark
}

// since asks what is new after a mark, with any more fields.
func (c *client) since(mark string, fields ...string) newsPage {
	c.w.Helper()
	asked := "{" + strings.Join(append(fields, request(`"since": %s`, mark)), ", ") + "}"
	answer := c.call("find", "%s", json.RawMessage(asked))
	page := as[newsPage](c.w, answer.raw)
	page.raw = answer.raw
	return page
}

func TestWhatIsNewSinceILastAsked(t *testing.T) {
	w, c := withCast(t)
	amount := w.deliver(sandbox.Message{Chat: bia, Text: "O faturamento foi R$ 80.000"})
	order := w.deliver(sandbox.Message{Chat: caio, Text: "pode pagar a guia"})
	question := w.deliver(sandbox.Message{Chat: duda, FromMe: true, Text: "posso transmitir?"})
	poll := w.deliver(sandbox.Message{Chat: choir, Sender: bia, Raw: []byte(pizzaPoll)})
	c.settle()
	marks := []string{
		c.markOf("find", `{"since": "now"}`), c.markOf("find", `{"query": "guia"}`), c.markOf("find", `{"query": "guia", "without": true}`),
		c.markOf("list_chats", `{"view": "awaiting_reply"}`), c.markOf("get_messages", `{"selector": "Bia"}`),
	}
	unfinished := c.call("find", `{"period": "últimas 2 horas", "limit": 3}`).NextCursor
	nothing := c.since(marks[0])
	w.equal("at once", nothing.told()+nothing.Coverage.verdict(), "complete period_covered")
	end := c.call("find", `{"period": "hoje"}`).Coverage.To.Format(time.RFC3339)
	byPeriod := c.call("find", `{"period": %s}`, "desde "+end)
	w.contains("an empty period's hint", c.refuses("invalid_period", "get_messages", `{"selector": "Bia", "period": %s}`, end+".."+end).Hint, "as since")
	w.equal("a period from coverage.to", len(byPeriod.Messages), 0)
	w.contains("its hint", byPeriod.Hint, "as since")

	w.deliver(sandbox.Message{Chat: bia, Edit: amount, Text: "O faturamento foi R$ 180.000"})
	w.deliver(sandbox.Message{Chat: caio, Revoke: order})
	w.deliver(sandbox.Message{Chat: duda, React: question, Text: "👍"})
	w.deliver(sandbox.Message{Chat: bia, Text: "esqueci a nota 42", Time: ago(10 * time.Minute)})
	w.deliver(sandbox.Message{Chat: choir, Sender: caio, Text: "bom dia"})
	w.ok(w.server.Redeliver(question))
	c.settle()
	five := []string{
		"edited O faturamento foi R$ 180.000 was O faturamento foi R$ 80.000", "deleted", "reacted posso transmitir? Duda+👍",
		"arrived esqueci a nota 42", "arrived bom dia",
	}
	// A list's last page does not show what came after its first, so its mark is the first's.
	marks = append(marks, nothing.Mark, c.markOf("find", `{"period": "últimas 2 horas", "limit": 3, "cursor": %s}`, unfinished))
	other := w.serve()
	for i, mark := range marks {
		page := other.since(mark)
		w.equal(fmt.Sprint("after mark ", i), page.told()+" "+page.Coverage.verdict(), strings.Join(five, " | ")+" complete period_covered")
		w.equal("the deleted words", strings.Contains(page.raw, "guia"), false)
	}
	other.close()

	inLines := as[struct{ Text, Mark string }](w, c.call("find", `{"since": %s, "format": "lines"}`, marks[0]).raw)
	for _, part := range []string{"In order of arrival", "change: edited; was «O faturamento foi R$ 80.000»", "change: deleted", "Duda reaction «👍»"} {
		w.contains("in lines", inLines.Text, part)
	}
	w.equal("after the lines", c.since(inLines.Mark).told(), "")

	first := c.since(marks[0], `"limit": 2`)
	w.equal("a first page", first.told(), strings.Join(five[:2], " | "))
	w.equal("by its cursor", c.since(marks[0], request(`"cursor": %s`, first.NextCursor)).told(), strings.Join(five[2:], " | "))
	rest := c.since(first.Mark)
	w.equal("by its mark", rest.told(), strings.Join(five[2:], " | "))
	for fields, want := range map[string][]string{
		`"selector": "Bia"`: {five[0], five[3]}, `"senders": ["Caio", "me"]`: {five[1], five[2], five[4]}, `"kind": "group"`: five[4:],
		`"query": "80000"`: five[:2], `"types": ["image"]`: nil, `"sender": "Duda"`: five[2:3], `"sender": "Duda", "kind": "group"`: nil,
		`"period": "últimos 8 minutos", "sender": "Bia"`: five[:1],
	} {
		w.equal(fields, c.since(marks[0], fields).told(), strings.Join(want, " | "))
	}

	c.close()
	w.deliver(sandbox.Message{Chat: duda, React: question})
	w.deliver(sandbox.Message{Chat: choir, Sender: duda, Vote: poll, Text: "Sim"})
	w.deliver(sandbox.Message{Chat: bia, FromMe: true, Text: "do celular"})
	c = w.serve("--offline")
	offline := c.since(rest.Mark)
	w.equal("offline", offline.told()+offline.Coverage.verdict(), "partial offline")
	c.close()
	c = w.serve()
	c.settle()
	w.run("config", "set", "approval", "phrase")
	w.equal("a send", c.confirm(c.call("send_message", `{"selector": "Bia", "text": "daqui"}`)).Status, "sent")
	w.ok(w.server.Seed(sandbox.Line{Message: sandbox.Message{Chat: caio, Text: "do histórico", Time: ago(48 * time.Hour)}}))
	w.ok(w.server.PushHistory())
	c.settle()
	later := c.since(offline.Mark)
	w.equal("after a restart", later.told()+" "+later.Coverage.verdict(),
		"reacted posso transmitir? Duda-👍 | voted Pizza? Duda+Sim | arrived do celular | arrived daqui | arrived do histórico complete period_covered")
	w.equal("and then", c.since(later.Mark).told(), "")
}

func TestWhatIsNewHidesWhatMustBeHiddenAndAdmitsWhatItLacks(t *testing.T) {
	w, c := withCast(t, sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "antes", Time: ago(time.Hour)}})
	mark := c.markOf("find", `{"since": "now"}`)
	w.deliver(sandbox.Message{Chat: bia, Text: "sumiu", Time: ago(30 * time.Minute), Expiration: time.Minute})
	w.deliver(sandbox.Message{Chat: bia, Text: "jabuticaba"})
	w.deliver(sandbox.Message{Chat: caio, Text: "reservada"})
	w.deliver(sandbox.Message{Chat: bia, Text: "visível"})
	c.settle()
	c.purgeWord("jabuticaba")
	w.equal("without the ended and the purged", c.since(mark).told(), "arrived reservada | arrived visível")

	w.run("config", "set", "read_allow", "Bia")
	allowed := c.since(mark)
	w.equal("under read_allow", allowed.told(), "arrived visível")
	c.refuses("invalid_request", "find", `{"since": %s, "order": "newest"}`, mark)
	for _, bad := range []string{"ontem", mark[:len(mark)-1], mark + "0"} {
		w.contains("the hint", c.refuses("invalid_request", "find", `{"since": %s}`, bad).Hint, `since "now"`)
	}

	w.fault(sandbox.IgnoreRetry, sandbox.Always)
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	id := w.deliver(sandbox.Message{Chat: bia, Text: "ilegível", Time: ago(10 * time.Minute), Corrupt: true})
	w.eventually("the placeholder", func() bool { return c.since(allowed.Mark).told() == "arrived" })
	lacking := c.since(allowed.Mark)
	w.equal("complete with a placeholder", lacking.Coverage.Complete, false)
	w.contains("its gap", lacking.Coverage.causes(), "undecrypted")
	w.ok(w.server.Redeliver(id))
	w.eventually("the message", func() bool { return c.since(lacking.Mark).told() == "arrived ilegível" })

	// This is what trimming leaves once a mark is older than all that is kept.
	w.tamper("archive.db", `UPDATE meta SET value = json_set(value, '$.live.lost', (SELECT max(seq) - 1 FROM journal)) WHERE name = 'journal';
		DELETE FROM journal WHERE seq < (SELECT max(seq) FROM journal)`)
	old := c.since(mark)
	w.equal("an old mark", old.told()+" "+old.Coverage.verdict(), "arrived ilegível partial mark_too_old")
	w.contains("its gap", old.Coverage.causes(), "not_tracked")
	w.contains("its hint", old.Hint, "by period")
}

func TestAnImportedMessageIsNewOnceWhereverItMoves(t *testing.T) {
	w, c := withCast(t)
	start := time.Now().AddDate(0, 0, -3).In(zone)
	var export []byte
	var lines []sandbox.Line
	var want []string
	for i := range 40 {
		m := sandbox.Message{Chat: bia, Text: fmt.Sprint("recado ", i), Time: start.Add(time.Duration(i) * 7 * time.Minute)}
		lines = append(lines, sandbox.Line{Message: m})
		if i < 39 {
			export = fmt.Appendf(export, "%s - Bia: %s\n", m.Time.Format("02/01/2006 15:04"), m.Text)
			want = append(want, "arrived "+m.Text)
		}
	}
	before := c.markOf("find", `{"since": "now"}`)
	command := []string{"import", w.saveExport("chat.txt", export), "--into", "Bia", "--date-order", "dmy", "--timezone"}
	w.run(append(command, "America/Manaus")...)
	imported := c.since(before, `"limit": 100`)
	w.equal("a file in a wrong zone", imported.told(), strings.Join(want, " | "))

	w.ok(w.server.Seed(lines[10:]...))
	w.ok(w.server.PushHistory())
	c.settle()
	w.contains("the same file in its zone", w.run(append(command, zoneName)...), "Moved:       10")
	w.equal("after history and the move", c.since(imported.Mark).told(), "arrived recado 39")
	w.equal("all at once", c.since(before, `"limit": 100`).told(), strings.Join(append(want, "arrived recado 39"), " | "))
}

// What such a process stored would be missing from the journal.
func TestAProcessOfTheEarlierFormatCannotCommit(t *testing.T) {
	w := fromRelease(t, releases+"/4")
	db, err := sqlite.OpenForWriting(w.inProfile("archive.db"))
	w.ok(err)
	defer db.Close()
	recordStamp := func() error {
		_, err := db.Exec(`INSERT OR REPLACE INTO meta (name, value) VALUES ('stamp', '{"number":41,"id":"x"}')`)
		return err
	}
	w.ok(recordStamp())
	w.run("call", "--offline", "status")
	w.equal("the last statement of each of its commits fails", sqlite.IsFailure(recordStamp()), true)
}
