package archive_test

import (
	"testing"

	"wamcp/domain"
	"wamcp/domain/names"
	"wamcp/domain/store/archive"
)

func TestTheZeroViewShowsNothing(t *testing.T) {
	t.Parallel()
	f := searchable(t)
	f.apply(named(ana, domain.SavedName, "Ana"))
	m := f.messages(archive.Filter{})[0]
	f.ok(f.Read(t.Context(), archive.View{}, func(r *archive.Reader) error {
		for _, filter := range []archive.Filter{{}, {Query: "reunião"}, {Query: "???"}, {Links: true}, {Types: domain.MessageTypes}} {
			filter.Limit = 10
			if page, err := r.Messages(filter); err != nil || len(page.Messages) > 0 {
				t.Errorf("%+v lists %d messages, with error %v", filter, len(page.Messages), err)
			}
		}
		for what, count := range map[string]int{
			"chats":          len(r.Chats(archive.ChatFilter{View: archive.Recent, Limit: 10})),
			"waiting chats":  len(r.Waits(archive.ChatFilter{View: archive.AwaitingReply, Query: "Ana", Label: "Work", Limit: 10}).Chats),
			"named chats":    len(r.NamedChats()),
			"chats found":    len(r.FindChats("Ana", names.Doubtful, archive.Position{})),
			"people found":   len(r.FindPeople("Ana", names.Doubtful, archive.Position{})),
			"messages total": r.Totals().Messages,
		} {
			if count > 0 {
				t.Errorf("%s: %d", what, count)
			}
		}
		if arrival, _ := r.NextArrival(0); arrival != nil {
			t.Errorf("the feed gives %q", arrival.Message.Text)
		}
		if e, err := r.Evidence("", domain.Period{}); err != nil || r.Lacking(e, func([]archive.Span) bool { return true }, 1) != nil {
			t.Errorf("the evidence names a chat, or ended with %v", err)
		}
		_, messageErr := r.FullMessage(m.ID)
		_, chatErr := r.Chat(string(m.ChatID))
		for _, err := range []error{messageErr, chatErr, r.CheckAllows(nil)} {
			if !domain.HasCode(err, domain.Forbidden) {
				t.Errorf("a read by ID ended with %v", err)
			}
		}
		return nil
	}))
}
