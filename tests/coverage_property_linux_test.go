package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

var coverageSeeds = flag.Int("coverage-seeds", 8, "the number of histories that TestACompleteAnswerHoldsAllThatThePhoneHas plays")

// mishaps is one random history of an account, with what its phone holds.
type mishaps struct {
	*world
	rng   *rand.Rand
	c     *client
	phone []sandbox.Message
	// complete counts the answers that said so.
	complete int
}

// mishapChats are by selector. The first has the most messages.
var mishapChats = [][2]string{{"Bia", bia}, {"Caio", caio}, {"Coral", choir}, {"Status", sandbox.StatusChat}}

func TestACompleteAnswerHoldsAllThatThePhoneHas(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*coverageSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := &mishaps{rng: rand.New(rand.NewPCG(seed, 12))}
			m.begin(t)
			if seed%2 == 0 {
				m.askAfterTheFirstSync()
			}
			for range 12 {
				m.step()
			}
			m.fault(sandbox.Clear, 0)
			m.fault(sandbox.Disconnect, 1)
			m.run("config", "set", "backfill_timeout", "30s")
			m.arrive(bia)
			m.c.settle()
			m.complete = 0
			m.eventually("a complete answer once the faults are over", func() bool {
				m.export(mishapChats[0], "")
				return m.complete > 0
			})
		})
	}
}

func (m *mishaps) chance(oneIn int) bool { return m.rng.IntN(oneIn) == 0 }

func (m *mishaps) anyChat() [2]string { return mishapChats[m.rng.IntN(len(mishapChats))] }

func (m *mishaps) write(chat string, at time.Time) sandbox.Message {
	message := sandbox.Message{Chat: chat, Sender: duda, Text: fmt.Sprint("recado ", len(m.phone)), Time: at}
	m.phone = append(m.phone, message)
	return message
}

func (m *mishaps) arrive(chat string) { m.deliver(m.write(chat, time.Now())) }

// begin fills the phone, and links it with the faults of a first sync armed. It does not wait for that sync.
func (m *mishaps) begin(t *testing.T) {
	var lines []sandbox.Line
	for i, chat := range mishapChats[:3] {
		for range 1 + m.rng.IntN(40>>i) {
			lines = append(lines, sandbox.Line{Message: m.write(chat[1], time.Now().Add(-time.Duration(1+m.rng.IntN(40*24))*time.Hour))})
		}
		lines = append(lines, sandbox.Line{Message: m.write(chat[1], time.Now().Add(-time.Hour))},
			sandbox.Line{Message: m.write(chat[1], time.Now().AddDate(0, 0, -4))})
		if m.chance(3) {
			lines = append(lines, sandbox.Line{Message: m.write(chat[1], time.Now().AddDate(m.rng.IntN(2)*30, 0, 30))})
		}
	}
	opts := sandbox.Options{HistoryDays: 5 + m.rng.IntN(40), ChunkSize: 5 + m.rng.IntN(30), PageSize: 5 + m.rng.IntN(20), StatusStanzas: m.chance(2)}
	m.world = newWorld(t, opts, cast(lines...)...)
	m.run("config", "set", "backfill_timeout", "1s")
	for _, fault := range []sandbox.FaultKind{sandbox.OmitGroup, sandbox.EmptyGroup, sandbox.DownloadError} {
		if m.chance(2) {
			m.fault(fault, 1+m.rng.IntN(4))
		}
	}
	m.pair()
	m.c = m.serve()
}

// askAfterTheFirstSync asks while the archive holds nothing else. Later steps give each chat a message, and fetch its history.
func (m *mishaps) askAfterTheFirstSync() {
	m.eventually("the first sync and the names", func() bool {
		return m.c.try("get_chat_info", `{"selector": "Bia"}`).Error == nil && m.c.call("status", `{}`).Sync.Pending == 0
	})
	m.searchIn("últimos 3 dias")
	m.readIn(mishapChats[0], "", "oldest", true)
}

// step makes one thing go wrong, and asks while it is wrong.
func (m *mishaps) step() {
	switch m.rng.IntN(12) {
	case 0:
		m.c.whileSuspended(func() {
			for range 20 + m.rng.IntN(60) {
				m.arrive(m.anyChat()[1])
			}
		})
	case 1:
		defer m.blockWriter()()
		m.arrive(m.anyChat()[1])
		m.search()
		return
	case 2:
		m.fault(sandbox.DeadSocket, 1)
		defer m.fault(sandbox.Disconnect, 1)
		m.arrive(m.anyChat()[1])
		m.search()
		return
	case 3:
		m.c.kill()
		m.arrive(m.anyChat()[1])
		m.c = m.serve("--offline")
		m.read(m.anyChat())
		m.c.close()
		m.c = m.serve()
	case 4, 5:
		m.fault(sandbox.EmptyEnd, 1+m.rng.IntN(6))
		m.export(m.anyChat(), "")
	case 6:
		m.fault(sandbox.DownloadError, 1+m.rng.IntN(2))
		m.export(m.anyChat(), m.anyPeriod())
	case 7:
		m.fault(sandbox.Disconnect, 1)
		m.arrive(m.anyChat()[1])
	default:
		m.arrive(m.anyChat()[1])
	}
	m.read(m.anyChat())
	m.search()
}

func (m *mishaps) anyPeriod() string {
	return []string{"", "hoje", "últimos 3 dias", "últimos 10 dias", "últimos 30 dias", "semana passada"}[m.rng.IntN(6)]
}

// read walks through a chat's pages, and may have the phone fill the archive in mid-walk.
func (m *mishaps) read(chat [2]string) {
	m.readIn(chat, m.anyPeriod(), []string{"newest", "oldest"}[m.rng.IntN(2)], m.chance(3))
}

func (m *mishaps) readIn(chat [2]string, period, order string, backfills bool) {
	m.walk(chat[1], func(cursor string) result {
		if cursor != "" && backfills {
			m.export(chat, "")
			backfills = false
		}
		return m.c.try("get_messages", `{"selector": %s, "period": %s, "order": %s, "limit": 7, "cursor": %s}`, chat[0], period, order, cursor)
	})
}

func (m *mishaps) search() { m.searchIn(m.anyPeriod()) }

func (m *mishaps) searchIn(period string) {
	m.walk("", func(cursor string) result {
		return m.c.call("find", `{"query": "recado", "period": %s, "limit": 50, "cursor": %s}`, period, cursor)
	})
}

func (m *mishaps) walk(chat string, page func(cursor string) result) {
	var all []message
	for cursor := ""; ; {
		answer := page(cursor)
		if m.isUnknownChat(answer) {
			return
		}
		all, cursor = append(all, answer.Messages...), answer.NextCursor
		if cursor == "" {
			m.check(chat, answer, all)
			return
		}
	}
}

func (m *mishaps) export(chat [2]string, period string) {
	export := m.c.try("get_chat", `{"selector": %s, "period": %s}`, chat[0], period)
	if m.isUnknownChat(export) {
		return
	}
	file := as[result](m.world, m.content(m.c.awaitJob(export).Files[0]))
	m.check(chat[1], file, file.Messages)
}

// isUnknownChat reports whether nothing has named the chat yet. Any other error fails the test.
func (m *mishaps) isUnknownChat(answer result) bool {
	if answer.Error != nil && answer.Error.Code != "not_found" {
		m.Fatal(answer.raw)
	}
	return answer.Error != nil
}

// check is the property. A message dated in the future belongs to no period that anybody knows.
func (m *mishaps) check(chat string, answer result, got []message) {
	if !answer.Coverage.Complete {
		return
	}
	m.complete++
	from, to, has := answer.Period.From, answer.Period.To, texts(got)
	for _, message := range m.phone {
		at := message.Time.Truncate(time.Second)
		inPeriod := !at.Before(from) && (to.IsZero() || at.Before(to)) && at.Before(time.Now())
		if inPeriod && (chat == "" || chat == message.Chat) && !slices.Contains(has, message.Text) {
			m.Fatalf("a complete answer for %q from %v to %v lacks %q of %v in %s; its coverage is %+v",
				chat, from, to, message.Text, at, message.Chat, answer.Coverage)
		}
	}
}
