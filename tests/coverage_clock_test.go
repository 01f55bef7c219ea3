package tests

import (
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestAClockThatIsAheadVouchesOnlyForWhatHasHappened(t *testing.T) {
	// For WhatsApp, the computer's yesterday has not begun.
	const ahead = 72 * time.Hour
	w := newWorld(t, sandbox.Options{ClockOffset: -ahead}, cast(daily(bia, 30)[:25]...)...)
	c := w.link()
	w.equal("while connected", c.call("get_messages", `{"selector": "Bia", "period": "últimos 10 dias"}`).Coverage.verdict(), "complete period_covered")
	c.close()

	w.deliver(sandbox.Message{Chat: bia, Text: "na fila", Time: time.Now().AddDate(0, 0, -1)})
	read := w.serve("--offline").call("get_messages", `{"selector": "Bia", "period": "ontem"}`)
	w.equal("with a message waiting at WhatsApp", read.Coverage.verdict(), "partial offline")
}

func TestAClockThatIsBehindDoesNotMakeAStaleArchiveComplete(t *testing.T) {
	const behind = 3 * time.Hour
	now := time.Now().Add(behind)
	w := newWorld(t, sandbox.Options{ClockOffset: behind}, cast(append(daily(bia, 30),
		saidAt(bia, "há pouco", now.Add(-2*time.Minute)), saidAt(bia, "agora", now.Add(-time.Minute)))...)...)
	c := w.link()
	// The period holds the present by either clock, also around midnight.
	period := now.AddDate(0, 0, -10).Format(time.DateOnly) + ".." + now.AddDate(0, 0, 2).Format(time.DateOnly)
	const days = `{"selector": "Bia", "period": %s}`
	w.equal("while connected", c.call("get_messages", days, period).Coverage.verdict(), "complete period_covered")
	c.close()

	w.deliver(sandbox.Message{Chat: bia, Text: "na fila", Time: now})
	c = w.serve("--offline")
	w.equal("with a message waiting at WhatsApp", c.call("get_messages", days, period).Coverage.verdict(), "partial offline")
	w.equal("the list of chats", c.call("list_chats", `{}`).Coverage.verdict(), "partial offline")
}
