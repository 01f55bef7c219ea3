package archive_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// logged is a batch with one entry of a log.
func logged(version uint64, kind domain.MarkKind, target domain.Key, label, value string) domain.Batch {
	mark := domain.Mark{Entry: fmt.Sprint(kind, target, label), Kind: kind, Target: target, Label: label, Value: value, Version: version, At: time.Now()}
	return domain.Batch{Marks: []domain.Mark{mark}, State: &domain.StateUpdate{StateLog: domain.StateLog{Name: "log", Fetched: true, Version: version}}}
}

func TestMarksCommuteAndSurviveAMerge(t *testing.T) {
	reply := says(ana, me, 5, "resposta")
	reply.Reply = &domain.Reply{ID: "segredo", Text: "segredo"}
	removed := logged(9, domain.MarkMuted, domain.Key{Chat: ana}, "", "0")
	removed.Marks[0].Removed = true
	carousel := live(says(group, bia, 3, "do grupo"), says(group, bia, 3, domain.PartPrefix+"1"))
	carousel.Changes = []domain.Change{{Target: carousel.Messages[0].Key, Kind: domain.ChangePart, Actor: bia, At: at(3), Value: domain.PartPrefix + "1"}}
	events := []domain.Batch{
		alias(ana, anaLID), alias(bia, biaLID),
		live(says(ana, ana, 1, "guardada")), past(says(anaLID, anaLID, 1, "guardada")),
		live(says(ana, ana, 2, "segredo")), past(says(ana, ana, 2, "segredo")), live(reply),
		carousel, live(says(group, me, 4, "minha")),
		{Marks: []domain.Mark{{Kind: domain.MarkPinned, Target: domain.Key{Chat: ana}, Value: domain.MarkOn}}},
		logged(1, domain.MarkLabelName, domain.Key{}, "1", "Novo"),
		logged(2, domain.MarkLabelName, domain.Key{}, "1", "Pago"),
		logged(3, domain.MarkLabelled, domain.Key{Chat: anaLID}, "1", domain.MarkOn),
		logged(4, domain.MarkPinned, domain.Key{Chat: ana}, "", domain.MarkOn),
		logged(5, domain.MarkPinned, domain.Key{Chat: anaLID}, "", ""),
		logged(6, domain.MarkStarred, domain.Key{Chat: anaLID, ID: "guardada"}, "", domain.MarkOn),
		logged(7, domain.MarkMuted, domain.Key{Chat: ana}, "", "0"),
		logged(8, domain.MarkMuted, domain.Key{Chat: anaLID}, "", "0"),
		removed, // the mute has only moved to the other address
		logged(10, domain.MarkDeleted, domain.Key{Chat: anaLID, ID: "segredo"}, "", domain.MarkOn),
		logged(11, domain.MarkDeleted, domain.Key{Chat: group, Sender: biaLID, ID: "do grupo"}, "", domain.MarkOn),
	}
	for seed := range uint64(25) {
		f := open(t)
		f.apply(domain.Batch{State: &domain.StateUpdate{StateLog: domain.StateLog{Name: "log", Fetched: true}, Whole: true}})
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(events) + 6) {
			f.apply(events[i%len(events)])
		}
		f.apply(logged(12, domain.MarkDeleted, domain.Key{Chat: group, ID: "minha"}, "", domain.MarkOn)) // another's, with the same ID
		var got []string
		for _, m := range f.messages(archive.Filter{}) {
			if m.Quote != nil {
				m.Text += ">" + m.Quote.Text
			}
			got = append(got, fmt.Sprintf("%s %t", m.Text, m.Starred))
		}
		f.read(func(r *archive.Reader) error {
			for _, chat := range r.Chats(archive.ChatFilter{View: archive.Recent, Label: "pago", Limit: 10}) {
				got = append(got, fmt.Sprintf("%v pinned %t muted %t", chat.Item.Labels, chat.Item.Pinned, chat.Item.Muted))
			}
			return nil
		})
		if got, want := strings.Join(got, ", "), "guardada true, minha false, resposta> false, [Pago] pinned false muted true"; got != want {
			t.Errorf("seed %d: got %q, want %q", seed, got, want)
		}
	}
}
