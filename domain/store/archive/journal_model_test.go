package archive_test

import (
	"fmt"
	"slices"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// looks is all that a reader would notice of a message.
func looks(m domain.Message) string {
	if m.Deleted {
		return "deleted"
	}
	var responses []string
	for _, reaction := range m.Reactions {
		responses = append(responses, string(reaction.SenderID)+reaction.Emoji)
	}
	for i := 0; m.Poll != nil && i < len(m.Poll.Options); i++ {
		for _, voter := range m.Poll.Options[i].Voters {
			responses = append(responses, string(voter.ContactID)+m.Poll.Options[i].Name)
		}
	}
	slices.Sort(responses)
	return fmt.Sprint(m.Missing, m.Text, responses)
}

// model knows nothing of the journal. It compares all messages after each batch, and owes the reader each one that looks different.
type model struct {
	fixture
	seen map[domain.MessageID]string
	// owed has a message for each time that it changed, in order.
	owed []domain.MessageID
}

func (m *model) observe() {
	for _, message := range m.messages(archive.Filter{}) {
		if m.seen[message.ID] != looks(message) {
			m.seen[message.ID] = looks(message)
			m.owed = append(m.owed, message.ID)
		}
	}
}

func distinct(ids []domain.MessageID) (all []domain.MessageID) {
	for _, id := range ids {
		if !slices.Contains(all, id) {
			all = append(all, id)
		}
	}
	return all
}

// shuffled tells the events of a story, bar the first few, in any order and some of them twice.
func (s *story) shuffled(first int) []domain.Batch {
	events := slices.Clone(s.events[first:])
	for range len(events) / 2 {
		events = append(events, pick(s, events...))
	}
	s.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
	return events
}

// The reader takes pages of any size at any moment, and goes on from each page's waypoint.
func TestNewsMissesAndRepeatsNothing(t *testing.T) {
	kinds := map[domain.NewsKind]bool{}
	for seed := range uint64(20) {
		s, f := newStory(seed), open(t).follow()
		const cast = 8 // the events that say who is who
		f.apply(s.events[:cast]...)
		m := &model{fixture: f.fixture, seen: map[domain.MessageID]string{}}
		// round is what was owed when the reader last started on the list, and has not been given yet.
		var round []domain.MessageID
		read := func(limit int) {
			rows := f.page(limit)
			for _, row := range rows {
				if len(round) == 0 {
					round, m.owed = distinct(m.owed), nil
				}
				if len(round) == 0 || round[0] != row.Message.ID {
					t.Fatalf("seed %d: got %s %+v, want the first of %v", seed, row.Message.ID, row, round)
				}
				round = round[1:]
				kinds[row.News.Change] = true
			}
			if len(rows) < limit && len(round)+len(m.owed) > 0 {
				t.Fatalf("seed %d: missed %v and %v", seed, round, m.owed)
			}
		}
		for _, batch := range s.shuffled(cast) {
			f.apply(batch)
			m.observe()
			if s.IntN(4) == 0 {
				read(1 + s.IntN(3))
			}
		}
		read(1000)
	}
	if len(kinds) < 5 {
		t.Errorf("the stories led only to %v", kinds)
	}
}

// Here chats and people merge on the way, so a message may be stored twice and a change may find its target late.
func TestNewsKeepsACopyTrueThroughMerges(t *testing.T) {
	for seed := range uint64(20) {
		s, f := newStory(seed), open(t).follow()
		var given []domain.Message
		for _, batch := range s.shuffled(0) {
			f.apply(batch)
			if s.IntN(3) == 0 {
				rows := f.page(1 + s.IntN(3))
				for _, row := range rows {
					given = append(given, row.Message)
				}
			}
		}
		rows := f.page(1000)
		for _, row := range rows {
			given = append(given, row.Message)
		}
		f.read(func(r *archive.Reader) error {
			// What was last given under each of a message's IDs. A merge may join two reactions into one, which is no news.
			last := map[domain.MessageID]map[domain.MessageID]domain.Message{}
			for _, m := range given {
				now, err := r.FullMessage(m.ID)
				f.ok(err)
				if last[now.ID] == nil {
					last[now.ID] = map[domain.MessageID]domain.Message{}
				}
				last[now.ID][m.ID] = m
			}
			for _, m := range f.messages(archive.Filter{}) {
				if !amountsTo(last[m.ID], m) {
					t.Errorf("seed %d: the reader has %+v of %+v", seed, last[m.ID], m)
				}
			}
			return nil
		})
	}
}

// amountsTo reports whether the copies of a message have its text and, among them, all its reactions.
func amountsTo(copies map[domain.MessageID]domain.Message, m domain.Message) bool {
	hasText, emojis := false, []string{}
	for _, known := range copies {
		hasText = hasText || known.Text == m.Text && known.Deleted == m.Deleted
		for _, reaction := range known.Reactions {
			emojis = append(emojis, reaction.Emoji)
		}
	}
	return hasText && !slices.ContainsFunc(m.Reactions, func(r domain.Reaction) bool { return !slices.Contains(emojis, r.Emoji) })
}
