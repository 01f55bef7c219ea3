package actions

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

var (
	histories = flag.Int("histories", 1000, "how many histories TestHistories runs")
	firstSeed = flag.Int("first-history", 0, "the seed of its first history")
	// trustSandbox changes a global of whatsmeow, so it comes before any client starts.
	trustSandbox = sync.OnceFunc(sandbox.Trust)
)

// historiesPerFixture keeps the sandbox's memory small in a long run.
const historiesPerFixture = 500

// TestHistories takes actions through seeded sequences of confirmations, faults, races and kills,
// and holds all that the ledger says against what the sandbox saw.
func TestHistories(t *testing.T) {
	trustSandbox()
	end := *firstSeed + *histories
	if testing.Short() {
		end = min(end, *firstSeed+30)
	}
	for first := *firstSeed; first < end; first += historiesPerFixture {
		t.Run(fmt.Sprint("from ", first), func(t *testing.T) {
			t.Parallel()
			s, outcomes := newFixture(t), map[Status]int{}
			var all []*history
			for seed := first; seed < min(first+historiesPerFixture, end); seed++ {
				h := runHistory(s, seed)
				all = append(all, h)
				outcomes[h.status]++
			}
			// A frame that was written late, or again, has come by now.
			s.restart()
			frames := 0
			for _, h := range all {
				frames += h.checkEvidence().Frames
			}
			for _, sent := range s.server.Sent() {
				frames -= sent.Frames
			}
			if frames != 0 {
				t.Errorf("%d frames belong to no action", -frames)
			}
			t.Log(outcomes)
		})
	}
}

// history is one action's life, and the model of it.
type history struct {
	*fixture
	random *rand.Rand
	seed   int
	log    []string

	action    Action
	messageID string
	// status is what the ledger last said.
	status Status
	// unapproved is set while a person's yes is missing, and dispatched once a confirmation was free to send.
	unapproved, dispatched bool
	// retried is set if the recipient asked for the message to be encrypted again, which takes a second frame.
	retried bool
}

func runHistory(s *fixture, seed int) *history {
	h := &history{fixture: s, seed: seed, random: rand.New(rand.NewPCG(uint64(seed), 0)), status: Pending}
	s.ahead.Add(int64(time.Minute))
	text := fmt.Sprint("história ", seed)
	if h.unapproved = h.random.IntN(5) == 0; h.unapproved {
		text += "\u200b"
	}
	var err error
	h.action, err = h.anyLedger().Prepare(s.Context(), Draft{Selector: "+" + sandbox.AnaLimaPhone, Text: text})
	s.ok(err)
	h.messageID = h.record().Message.ID
	for range 2 + h.random.IntN(5) {
		move := moves[h.random.IntN(len(moves))]
		h.log = append(h.log, move.name)
		move.play(h)
		now, err := h.anyLedger().Get(s.Context(), h.action.ID)
		s.ok(err)
		h.observe(now)
	}
	files, err := filepath.Glob(s.ledgers[0].path(h.action.ID, ".*"))
	s.ok(err)
	for _, file := range files {
		s.ok(os.Remove(file))
	}
	return h
}

func (h *history) anyLedger() *Ledger { return h.ledgers[h.random.IntN(len(h.ledgers))] }

func (h *history) record() *record {
	r, err := h.ledgers[0].read(h.action.ID)
	h.ok(err)
	return r
}

func (h *history) require(holds bool, format string, args ...any) {
	if !holds {
		h.Helper()
		h.Fatalf("history %d %q: %s", h.seed, h.log, fmt.Sprintf(format, args...))
	}
}

// observe checks how the ledger says that the action stands, with no send under way.
func (h *history) observe(now Action) {
	h.require(now.Status == h.status || h.status == Unconfirmed && now.Status == Sent, "it is %s, want %s", now.Status, h.status)
	h.require(now.Sent == (now.Status == Sent), "it is %s with sent %t", now.Status, now.Sent)
	h.status = now.Status
	h.checkEvidence()
}

// checkEvidence holds the promises against what WhatsApp saw.
func (h *history) checkEvidence() sandbox.Sent {
	seen, most := h.seen(h.messageID), 0
	switch {
	case h.retried:
		most = 2
	case h.dispatched:
		most = 1
	}
	copies := seen.Received[sandbox.AnaLimaPhone]
	h.require(seen.Frames <= most && copies <= 1, "%d frames and %d copies, want at most %d frames", seen.Frames, copies, most)
	wentOut := seen.Acks > 0 || copies > 0
	h.require(h.status != Sent || wentOut, "a false sent: %+v", seen)
	h.require(!wentOut || slices.Contains([]Status{Sent, Unconfirmed}, h.status), "a false %s: %+v", h.status, seen)
	return seen
}
