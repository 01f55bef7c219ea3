package sandbox_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"
	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain/whatsapp/sandbox"
)

const (
	moreRemain = hist.Conversation_COMPLETE_BUT_MORE_MESSAGES_REMAIN_ON_PRIMARY
	noneRemain = hist.Conversation_COMPLETE_AND_NO_MORE_MESSAGE_REMAIN_ON_PRIMARY
)

var newest = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// seedAges gives Ana's chat a message D<n> from n days before newest, for each n.
func (r *rig) seedAges(days ...int) {
	for _, n := range days {
		r.seed(message{ID: fmt.Sprint("D", n), Chat: ana, Text: "x", Time: newest.AddDate(0, 0, -n)})
	}
}

func (r *rig) ids(blobs ...*hist.HistorySync) []string {
	return slices.Sorted(maps.Keys(r.parse(blobs...)))
}

// askBefore requests older history and returns the phone's notice, which is nil if it stayed silent.
func (r *rig) askBefore(chat types.JID, anchor string) *waE2E.HistorySyncNotification {
	r.Helper()
	info := types.MessageInfo{MessageSource: types.MessageSource{Chat: chat}, ID: anchor, Timestamp: newest}
	request, err := r.cli.SendPeerMessage(r.Context(), r.cli.BuildHistorySyncRequest(&info, 50))
	r.ok(err)
	r.drained()
	m, answered := take(r, func(m *events.Message) bool {
		return m.Message.GetProtocolMessage().GetHistorySyncNotification().GetPeerDataRequestSessionID() == request.ID
	})
	if !answered {
		return nil
	}
	return m.Message.ProtocolMessage.HistorySyncNotification
}

func (r *rig) pageBefore(chat types.JID, anchor string) ([]string, *hist.Conversation) {
	r.Helper()
	r.equal("sync type", r.askBefore(chat, anchor).GetSyncType(), waE2E.HistorySyncType_ON_DEMAND)
	blob := next[*events.HistorySync](r).Data
	r.equal("chat of the answer", blob.Conversations[0].GetID(), chat.String())
	return r.ids(blob), blob.Conversations[0]
}

func TestReachOfFirstSync(t *testing.T) {
	for name, c := range map[string]struct {
		sandbox.Options
		want []string
	}{
		"a year":  {sandbox.Options{InlineBootstrap: true}, []string{"D0", "D10", "D100", "D20"}},
		"all":     {sandbox.Options{AllHistory: true, ChunkSize: 1}, []string{"D0", "D10", "D100", "D20", "D400"}},
		"10 days": {sandbox.Options{HistoryDays: 10}, []string{"D0", "D10"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.Options)
			r.seedAges(20, 400, 0, 100, 10)
			r.equal("messages", r.ids(r.pair()...), c.want)
			r.equal("copies", r.srv.Status().Counters["history messages"], len(c.want))
		})
	}
}

func TestHistoryHoldsTheOutcomeOfChanges(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.seed(
		message{ID: "TEXT", Chat: ana, Text: "primeira"}, message{Chat: ana, SecretEdit: "TEXT", Text: "segunda"},
		message{Chat: ana, FromMe: true, React: "TEXT", Text: "👍"}, message{Chat: ana, FromMe: true, React: "TEXT", Text: "🎉"},
		message{Chat: ana, React: "TEXT", Text: "😮"}, message{Chat: ana, React: "TEXT"},
		message{ID: "PHOTO", Chat: ana, Media: &sandbox.Media{Kind: sandbox.Image}}, message{Chat: ana, Edit: "PHOTO", Text: "legenda"},
		message{ID: "GONE", Chat: team, Sender: bob, Text: "ops"}, message{Chat: team, Sender: bob, Revoke: "GONE"},
		message{ID: "POLL", Chat: team, Sender: ana, Raw: []byte(poll)},
		message{Chat: team, Sender: bob, Vote: "POLL", Text: "sim"}, message{Chat: team, Sender: bob, Vote: "POLL", Text: "não"},
	)
	blobs := r.pair()
	r.equal("rows", r.ids(blobs...), []string{"GONE", "PHOTO", "POLL", "TEXT"})
	got := r.parse(blobs...)
	r.equal("edit", got["TEXT"].Message.GetConversation(), "segunda")
	r.equal("edited caption", got["PHOTO"].Message.GetImageMessage().GetCaption(), "legenda")
	reactions := got["TEXT"].SourceWebMsg.Reactions
	r.equal("reactions", []any{len(reactions), reactions[0].GetText(), reactions[0].GetKey().GetFromMe()}, []any{1, "🎉", true})
	r.equal("revoke", []any{got["GONE"].Message == nil, got["GONE"].SourceWebMsg.GetMessageStubType()}, []any{true, waWeb.WebMessageInfo_REVOKE})
	votes := got["POLL"].SourceWebMsg.PollUpdates
	r.equal("votes", []any{len(votes), votes[0].GetPollUpdateMessageKey().GetParticipant(), votes[0].GetVote().GetSelectedOptions()},
		[]any{1, r.lid(bob).String(), whatsmeow.HashPollOptions([]string{"não"})})
}

func TestBackfillByEitherAddress(t *testing.T) {
	r := newRig(t, sandbox.Options{PageSize: 2})
	r.pair()
	r.seedAges(0, 1, 2, 3, 4)
	for _, chat := range []types.JID{r.lid(ana), pn(ana)} {
		for _, c := range []struct {
			anchor string
			page   []string
			end    hist.Conversation_EndOfHistoryTransferType
		}{
			{"D0", []string{"D1", "D2"}, moreRemain},
			{"D2", []string{"D3", "D4"}, noneRemain},
			{"D4", nil, noneRemain},
			{"known only by its time", []string{"D1", "D2"}, moreRemain},
		} {
			page, conv := r.pageBefore(chat, c.anchor)
			r.equal("before "+c.anchor, []any{page, conv.EndOfHistoryTransferType}, []any{c.page, &c.end})
		}
	}
}

func TestBackfillFaults(t *testing.T) {
	r := linked(t)
	r.seedAges(0, 1)
	for _, c := range []struct {
		fault             sandbox.FaultKind
		ignored, answered types.JID
		ignoredAnchor     string
	}{
		{sandbox.HistoryOnlyByLID, pn(ana), r.lid(ana), "D0"},
		{sandbox.HistoryOnlyByNumber, r.lid(ana), pn(ana), "D0"},
		{sandbox.IgnoreWebAnchor, pn(ana), pn(ana), r.cli.GenerateMessageID()},
	} {
		r.inject(sandbox.Fault{Kind: c.fault, Count: sandbox.Always})
		r.equal(string(c.fault)+" is silent", r.askBefore(c.ignored, c.ignoredAnchor) == nil, true)
		page, _ := r.pageBefore(c.answered, "D0")
		r.equal(string(c.fault)+" answers", page, []string{"D1"})
		r.inject(sandbox.Fault{Kind: sandbox.Clear})
	}

	r.inject(sandbox.Fault{Kind: sandbox.PhoneSilent})
	r.equal("silent", r.askBefore(pn(ana), "D0") == nil, true)

	r.inject(sandbox.Fault{Kind: sandbox.OmitEndMarker})
	page, conv := r.pageBefore(pn(ana), "D0")
	r.equal("no marker", []any{page, conv.EndOfHistoryTransferType == nil}, []any{[]string{"D1"}, true})

	r.inject(sandbox.Fault{Kind: sandbox.DenyHistory})
	page, conv = r.pageBefore(pn(ana), "D0")
	r.equal("denied", []any{len(page), conv.GetEndOfHistoryTransferType()}, []any{0, hist.Conversation_COMPLETE_ON_DEMAND_SYNC_WITH_MORE_MSG_ON_PRIMARY_BUT_NO_ACCESS})

	r.inject(sandbox.Fault{Kind: sandbox.DenyAccess})
	note := r.askBefore(pn(ana), "D0")
	r.equal("no access", []any{note.GetSyncType(), note.GetMessageAccessStatus().CompleteAccessGranted}, []any{waE2E.HistorySyncType_MESSAGE_ACCESS_STATUS, new(false)})

	r.inject(sandbox.Fault{Kind: sandbox.NoHistory})
	r.equal("no history", r.askBefore(pn(ana), "D0").GetSyncType(), waE2E.HistorySyncType_NO_HISTORY)
}

func TestCorpusSyncsOnce(t *testing.T) {
	r := emptyRig(t, sandbox.Options{ChunkSize: 100})
	r.ok(r.srv.Seed(sandbox.Corpus{Messages: 500, Days: 200}.Lines()...))
	r.equal("distinct", len(r.parse(r.pair()...)), 500)
	r.equal("sent", r.srv.Status().Counters["history messages"], 500)
}

func BenchmarkSeed100k(b *testing.B) {
	lines := sandbox.Corpus{Messages: 100_000}.Lines()
	for b.Loop() {
		srv, err := sandbox.Start(sandbox.Options{})
		if err != nil {
			b.Fatal(err)
		}
		if err := srv.Seed(lines...); err != nil {
			b.Fatal(err)
		}
		srv.Close()
	}
}
