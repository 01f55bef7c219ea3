package archive_test

import (
	"fmt"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/archive"
)

func (f fixture) share(messages ...domain.Incoming) {
	f.Helper()
	for i := range messages {
		messages[i].Details.SharedHistory = true
	}
	f.ok(f.ApplyBundle(f.Context(), domain.Bundle{}, messages, archive.WriteOptions{}))
}

func TestABundleLooksNobodyUpPastReadAllow(t *testing.T) {
	f := open(t)
	reply := says(group, bia, 3, "resposta")
	reply.Reply = &domain.Reply{ID: "forjada", Sender: anaLID}
	f.apply(alias(ana, anaLID), named(ana, domain.SavedName, "Ana Advogada"), named(bia, domain.SavedName, "Bia"), live(reply))
	f.share(says(group, anaLID, 1, "forjada"), says(group, bia, 2, "antiga"))
	chat := f.messages(archive.Filter{})[0].ChatID

	for _, allow := range [][]domain.ChatID{nil, {chat}} {
		f.ok(f.Read(t.Context(), archive.View{Allow: policy.AllowList(allow)}, func(r *archive.Reader) error {
			page, err := r.Messages(archive.Filter{Chat: chat, OldestFirst: true, Limit: 10})
			f.ok(err)
			stats, err := r.Stats(chat, domain.Period{}, 100)
			f.ok(err)
			run, err := r.Range(chat, domain.Period{}, 10)
			for place, shown := range map[string]any{
				"sender": page.Messages[0].Item.Sender, "quote": page.Messages[2].Item.Quote.Sender,
				"ranking": stats.Ranking, "participants": r.ParticipantsOf(run, domain.ListAll),
			} {
				if strings.Contains(fmt.Sprint(shown), "Advogada") != (allow == nil) {
					t.Errorf("allow %v, %s: %v", allow, place, shown)
				}
			}
			if got := page.Messages[1].Item.Sender; got != "Bia" {
				t.Errorf("allow %v: one who has written in the chat is %q", allow, got)
			}
			return err
		}))
	}
}

func TestAMergeLetsNoSharedMessageFillAGap(t *testing.T) {
	for _, as := range [][2]domain.Address{{ana, anaLID}, {anaLID, ana}} {
		f := open(t)
		f.share(says(group, as[0], 1, "M"))
		f.apply(live(domain.Incoming{Key: domain.Key{Chat: group, Sender: as[1], ID: "M"}, Time: at(1), Type: domain.UnsupportedMessage, Missing: true}), alias(ana, anaLID))
		if all := f.messages(archive.Filter{}); len(all) != 1 || !all[0].Missing {
			t.Errorf("shared as %s: got %+v", as[0], all)
		}
	}
}
