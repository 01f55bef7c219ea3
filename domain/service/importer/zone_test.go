package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/importer"
	"wamcp/domain/store/archive"
)

// exchange is 100 messages with Ana, a step apart, among them some that recur and some photos.
func exchange(start time.Time, step time.Duration) (messages []domain.Incoming) {
	for i := range 100 {
		m := said(ana, []domain.Address{ana, me}[i%2], "00:00:00", fmt.Sprint("item ", i))
		switch i % 5 {
		case 1:
			m.Text = "ok"
		case 2:
			m = photo(ana, m.Sender, "00:00:00", m.Text)
		}
		m.ID, m.Time = fmt.Sprint("ID", i), start.Add(time.Duration(i)*step+7*time.Second)
		messages = append(messages, m)
	}
	return messages
}

// exported is the file of a phone in São Paulo.
func (r *rig) exported(messages []domain.Incoming) string {
	zone, err := time.LoadLocation(zoneName)
	r.ok(err)
	var text strings.Builder
	for _, m := range messages {
		name, words := "Ana Lima", m.Text
		if m.FromMe {
			name = "Caio"
		}
		if m.File != nil {
			words = "<Mídia oculta>"
		}
		fmt.Fprintf(&text, "%s - %s: %s\n", m.Time.In(zone).Format("02/01/2006 15:04"), name, words)
	}
	return text.String()
}

// isExactly expects each message once, in its minute.
func (r *rig) isExactly(chat domain.ChatID, want []domain.Incoming) {
	r.Helper()
	got := r.messages(chat)
	r.equal("messages", len(got), len(want))
	for i, m := range got {
		r.equal("message", fmt.Sprint(m.Time.Unix()/60, m.Text), fmt.Sprint(want[i].Time.Unix()/60, want[i].Text))
	}
}

var intoAna = request{Into: "Ana Lima", Me: "Caio", DateOrder: "dmy"}

func stated(req request) request {
	req.ZoneStated = true
	return req
}

// wrongZones has exchanges, by the zone in which they are misread.
var wrongZones = map[string][]domain.Incoming{
	"America/Manaus":  exchange(at("06:00:00"), 6*time.Minute),
	"America/Noronha": exchange(at("06:00:00"), time.Minute),
	"Asia/Kathmandu":  exchange(at("06:00:00"), 15*time.Minute),
	// Summer time starts in the course of these, which São Paulo no longer has.
	"Europe/Lisbon":    exchange(at("06:00:00"), 2*time.Hour),
	"America/Santiago": exchange(at("06:00:00"), 5*time.Hour),
}

func TestHistoryDoesNotDoubleAnImportInAWrongZone(t *testing.T) {
	for zone, messages := range wrongZones {
		for _, piece := range []int{100, 1} {
			t.Run(fmt.Sprint(zone, " in pieces of ", piece), func(t *testing.T) {
				t.Parallel()
				r := linked(t)
				text := r.exported(messages)
				chat := r.in(zone).add(text, stated(intoAna)).ChatID
				first := r.messages(chat)[0].ID
				for _, some := range slices.Backward(slices.Collect(slices.Chunk(messages, piece))) {
					r.history(some...)
				}
				r.isExactly(chat, messages)
				r.equal("what an old ID names", read(r, func(a *archive.Reader) (domain.FullMessage, error) { return a.FullMessage(first) }).Text, "item 0")

				r.in(zone).refuses(text, stated(intoAna), "would double")
				r.counts(r.add(text, intoAna), 0, 100)
			})
		}
	}
}

func TestAWrongZoneIsCorrectedByImportingAgain(t *testing.T) {
	for zone, messages := range wrongZones {
		t.Run(zone, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			text, req := r.exported(messages), request{DateOrder: "dmy"}
			chat := r.in(zone).add(text, stated(req)).ChatID
			before := r.messages(chat)
			r.refuses(text, req, string(importer.MoveToZone))
			r.counts(r.add(text, stated(req)), 0, 100)
			r.isExactly(chat, messages)
			r.equal("the last ID", r.messages(chat)[99].ID, before[99].ID)
			r.equal("hits", len(r.find(archive.Filter{Query: "item"})), 60)
			r.equal("the zone on record", r.coverage(chat, "06:00:00", "07:00:00").Imports[0].Timezone, zoneName)
		})
	}
}

func TestWhatHistoryDoesNotReachIsCorrectedToo(t *testing.T) {
	r := linked(t)
	messages := wrongZones["America/Manaus"]
	text := r.exported(messages)
	chat := r.in("America/Manaus").add(text, intoAna).ChatID
	r.history(messages[60:]...)
	r.equal("messages", len(r.messages(chat)), 100)
	r.equal("the hour after the file is complete", r.coverage(chat, "16:00:00", "16:50:00").Complete, false)
	r.equal("moved", r.add(text, intoAna).Moved, 60)
	r.isExactly(chat, messages)
}

func TestACorrectionRemovesWhatWasDoubled(t *testing.T) {
	r := linked(t)
	messages := wrongZones["America/Manaus"]
	text := r.exported(messages)
	chat := r.in("America/Manaus").add(text, intoAna).ChatID
	r.history(messages[98:]...)
	r.equal("messages, while too few agree", len(r.messages(chat)), 102)
	r.add(text, stated(intoAna))
	r.isExactly(chat, messages)
}

func TestOverlappingFilesAreCorrectedOneByOne(t *testing.T) {
	r := newRig(t)
	messages, req := wrongZones["America/Manaus"], stated(request{DateOrder: "dmy"})
	older, newer := r.exported(messages[:70]), r.exported(messages[40:])
	chat := r.in("America/Manaus").add(older, req).ChatID
	r.refuses(newer, req, string(importer.GiveEitherZone))
	r.in("America/Manaus").add(newer, req)
	r.warns(r.add(older, req), "Other files")
	r.counts(r.add(newer, req), 0, 60)
	r.isExactly(chat, messages)
}

func TestAnInterruptedCorrectionIsFinished(t *testing.T) {
	r := newRig(t)
	messages, req := wrongZones["America/Manaus"], stated(request{DateOrder: "dmy"})
	text := r.exported(messages)
	first := r.in("America/Manaus").add(text, req)
	var moves []archive.Move
	chat := read(r, func(a *archive.Reader) (archive.Destination, error) {
		chat, err := a.Destination(first.ChatID)
		for fingerprint := range a.Fingerprints(chat.Party, chat.Extent) {
			moves = append(moves, archive.Move{Position: fingerprint.Position, Minute: fingerprint.Minute() - 60})
		}
		return chat, err
	})
	r.ok(r.Archive.PlanMoves(t.Context(), chat.Party, first.SHA256, moves))
	r.equal("complete meanwhile", r.coverage(chat.ID, "08:00:00", "09:00:00").Complete, false)
	r.counts(r.add(text, req), 0, 100)
	r.isExactly(chat.ID, messages)
}

func TestWordsThatAreSaidAgainAreNotTakenForAWrongZone(t *testing.T) {
	r := linked(t)
	chat := r.add(android("08:00 Ana Lima: bom dia", "09:00 Ana Lima: o portão está aberto de novo", "09:01 Caio: vou ver"), intoAna).ChatID
	r.history(said(ana, ana, "10:00:05", "o portão está aberto de novo"), said(ana, me, "10:01:05", "vou ver"))
	r.equal("messages", len(r.messages(chat)), 5)
}
