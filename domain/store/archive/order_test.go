package archive_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// story invents the events of one account. Each has a second of its own, since the order of
// live messages within a second is their order of arrival.
type story struct {
	*rand.Rand
	events []domain.Batch
	second int
}

var addresses = map[domain.Address][]domain.Address{me: {me}, ana: {ana, anaLID}, bia: {bia, biaLID}, group: {group}}

func pick[T any](s *story, choices ...T) T { return choices[s.IntN(len(choices))] }

// either is one of the addresses that WhatsApp may use for somebody.
func (s *story) either(who domain.Address) domain.Address { return pick(s, addresses[who]...) }

func (s *story) tick() int { s.second++; return s.second }

func newStory(seed uint64) *story {
	s := &story{Rand: rand.New(rand.NewPCG(seed, 0))}
	s.events = []domain.Batch{alias(ana, anaLID), alias(bia, biaLID), named(s.either(ana), domain.SavedName, "Ana Lima")}
	for _, name := range []string{"Bia", "Bia B."} {
		s.events = append(s.events,
			domain.Batch{Names: []domain.Name{{Person: s.either(bia), Source: domain.ChosenName, Name: name, At: at(s.tick())}}},
			domain.Batch{Chats: []domain.ChatUpdate{{Chat: group, Name: new("Grupo " + name), At: at(s.tick())}}})
	}
	s.events = append(s.events, domain.Batch{Chats: []domain.ChatUpdate{{Chat: group, At: at(s.tick()), WholeRoster: true,
		Members: []domain.Member{{Person: me}, {Person: s.either(ana), Admin: true}, {Person: s.either(bia)}}}}})
	for range 8 {
		s.tell()
	}
	return s
}

// tell adds a message, the forms in which it may come again, and what people do to it.
func (s *story) tell() {
	chat := pick(s, ana, bia, group)
	present := []domain.Address{me, chat}
	if chat == group {
		present = []domain.Address{me, ana, bia}
	}
	author, second := pick(s, present...), s.tick()
	id, isPoll := fmt.Sprint("texto", second), s.IntN(4) == 0
	copyOf := func() domain.Incoming {
		m := says(s.either(chat), s.either(author), second, id)
		if isPoll {
			m.Type, m.Details.Poll = domain.PollMessage, &domain.Poll{Options: []domain.PollOption{{Name: "sim"}, {Name: "não"}}}
		}
		return m
	}
	placeholder := copyOf()
	placeholder.Type, placeholder.Text, placeholder.Details, placeholder.Missing = domain.UnsupportedMessage, "", domain.Details{}, true
	deleted := placeholder
	deleted.Type, deleted.Missing, deleted.Deleted = domain.TextMessage, false, true
	edited := copyOf()
	edited.Text, edited.Edited = "final"+id, true
	s.events = append(s.events, live(copyOf()), pick(s, past(copyOf()), past(copyOf()), live(placeholder), live(placeholder), past(deleted), past(edited)))

	for range s.IntN(5) {
		when := s.tick()
		change := domain.Change{
			Target: domain.Key{Chat: s.either(chat), Sender: pick(s, "", s.either(author)), ID: id}, Actor: s.either(pick(s, append(present, author)...)), At: at(when),
			Kind: pick(s, domain.ChangeEdit, domain.ChangeEdit, domain.ChangeRevoke, domain.ChangeReaction, domain.ChangeReaction, domain.ChangeVote, domain.ChangeRead),
		}
		change.Value = map[domain.ChangeKind]string{
			domain.ChangeEdit: fmt.Sprint("editado", when), domain.ChangeReaction: pick(s, "👍", "😂", ""),
			domain.ChangeVote: fmt.Sprintf("%x", sha256.Sum256([]byte(pick(s, "sim", "não")))),
		}[change.Kind]
		s.events = append(s.events, domain.Batch{Changes: []domain.Change{change}})
	}
}

var opaqueID = regexp.MustCompile(`"[cpm]_\w+"`)

// dump is all that can be read of an archive, apart from the opaque IDs, which are random.
func (f fixture) dump() (lines []string) {
	add := func(value any) {
		encoded, err := json.Marshal(value)
		f.ok(err)
		lines = append(lines, opaqueID.ReplaceAllString(string(encoded), `"ID"`))
	}
	all := f.messages(archive.Filter{})
	f.read(func(r *archive.Reader) error {
		add(r.Totals())
		recent, waiting := archive.ChatFilter{View: archive.Recent, Limit: 10}, archive.ChatFilter{View: archive.AwaitingReply, All: true, Limit: 10}
		for _, list := range [][]archive.Listed[domain.ChatSummary]{r.Chats(recent), r.Waits(waiting).Chats} {
			for _, chat := range list {
				people, err := r.Participants(chat.Item.ID)
				f.ok(err)
				add(chat.Item)
				add(people)
			}
		}
		for _, m := range all {
			record, err := r.FullMessage(m.ID)
			f.ok(err)
			add(record)
		}
		return nil
	})
	for _, query := range []string{"texto*", "editado*", "final*", "sim"} {
		add(f.texts(archive.Filter{Query: query}))
	}
	return lines
}

func TestAnyOrderAndRepetitionGivesTheSameArchive(t *testing.T) {
	rounds := 40
	if testing.Short() {
		rounds = 2
	}
	var seen strings.Builder
	for seed := range uint64(rounds) {
		s, inOrder, shuffled := newStory(seed), open(t), open(t)
		inOrder.apply(s.events...)

		events := slices.Clone(s.events)
		for range len(events) / 2 {
			events = append(events, pick(s, s.events...))
		}
		s.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
		shuffled.apply(events[:len(events)/2]...)
		early := shuffled.messages(archive.Filter{})
		shuffled.apply(events[len(events)/2:]...)

		want := inOrder.dump()
		if diff := cmp.Diff(want, shuffled.dump()); diff != "" {
			t.Fatalf("seed %d (-in order +shuffled):\n%s", seed, diff)
		}
		shuffled.read(func(r *archive.Reader) error {
			for _, m := range early {
				_, chatErr := r.Chat(string(m.ChatID))
				_, senderErr := r.Person(string(m.SenderID))
				if record, err := r.FullMessage(m.ID); err != nil || chatErr != nil || senderErr != nil || !record.Time.Equal(m.Time) {
					t.Errorf("seed %d: an ID given out before a merge stopped working: %v, %v, %v", seed, err, chatErr, senderErr)
				}
			}
			return nil
		})
		seen.WriteString(strings.Join(want, "\n"))
	}
	for _, feature := range []string{`"edited"`, `"deleted"`, `"reactions"`, `"voters"`, `"revisions"`, `"receipts"`} {
		if !testing.Short() && !strings.Contains(seen.String(), feature) {
			t.Errorf("no story led to %s", feature)
		}
	}
}

func TestOrderWithinASecondIsKept(t *testing.T) {
	f := open(t)
	m := func(text string) domain.Incoming { return says(ana, ana, 0, text) }
	f.apply(
		live(m("5")), live(says(bia, bia, 0, "elsewhere")), live(m("6")),
		past(m("4"), m("5"), m("6"), m("7")), // overlaps what came live
		past(m("2"), m("3")), past(m("1")),   // older pieces come later
		live(m("8")),
	)
	got := slices.DeleteFunc(f.texts(archive.Filter{}), func(text string) bool { return text == "elsewhere" })
	if strings.Join(got, "") != "12345678" {
		t.Errorf("the order is %v", got)
	}
}

// A piece whose download fails is stored after pieces that were announced later. Here each cuts a second in two.
func TestOrderWithinASecondOutlivesRetriedPieces(t *testing.T) {
	m := func(second int, text string) domain.Incoming { return says(ana, ana, second, text) }
	pieces := []archive.Piece{
		{Blob: domain.HistoryBlob{ID: "a", Kind: domain.HistoryBootstrap}, Batch: past(m(-1, "8"))},
		{Blob: domain.HistoryBlob{ID: "b", Kind: domain.HistoryRecent, Order: 1}, Batch: past(m(-2, "5"), m(-2, "6"), m(-1, "7"))},
		{Blob: domain.HistoryBlob{ID: "c", Kind: domain.HistoryRecent, Order: 2}, Batch: past(m(-3, "3"), m(-2, "4"))},
		{Blob: domain.HistoryBlob{ID: "d", Kind: domain.HistoryFull, Order: 1}, Batch: past(m(-3, "1"), m(-3, "2"))},
	}
	for _, arrival := range []string{"abcd", "bcda", "acdb", "abdc", "cdab", "dbca", "dcba"} {
		f := open(t)
		for _, piece := range pieces {
			f.apply(domain.Batch{Blobs: []domain.HistoryBlob{piece.Blob}})
		}
		for _, id := range arrival {
			f.ok(f.ApplyHistory(t.Context(), archive.WriteOptions{}, slices.Values([]archive.Piece{pieces[id-'a']})))
		}
		if got := strings.Join(f.texts(archive.Filter{}), ""); got != "12345678" {
			t.Errorf("after %s the order is %s", arrival, got)
		}
	}
}

func TestSendersCannotOverwriteEachOtherWithOneID(t *testing.T) {
	f := open(t)
	first, second := says(group, ana, 0, "da Ana"), says(group, bia, 1, "da Bia")
	second.ID = first.ID
	f.apply(live(first), live(second), domain.Batch{Changes: []domain.Change{
		{Target: domain.Key{Chat: group, ID: first.ID}, Kind: domain.ChangeEdit, Actor: bia, At: at(2), Value: "mudada"},
	}})
	if diff := cmp.Diff([]string{"da Ana", "mudada"}, f.texts(archive.Filter{})); diff != "" {
		t.Error(diff)
	}
}
