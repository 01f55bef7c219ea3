package query_test

import (
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/tests/stores"
)

// Everybody here is invented.
const (
	ana = "+5511900000001"
	bia = "+5511900000002"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// fixture has two messages from each of ana and bia.
type fixture struct {
	*testing.T
	*query.Service
	stores *stores.Stores
}

func open(t *testing.T) fixture {
	t.Parallel()
	f := fixture{T: t}
	p, err := profile.Open(t.TempDir(), "test")
	f.ok(err)
	s := stores.Open(t, p, stores.Options{})
	f.stores = s
	f.Service = query.New(query.Config{Gate: s.Gate, History: s.History, Connection: s.Connection, Now: s.Now})
	f.ok(s.Archive.Link(t.Context(), domain.AddressPair{Phone: "5511900000000@s.whatsapp.net"}, "device", noon))
	for _, minute := range []int{10, 20} {
		f.receive(ana, minute)
		f.receive(bia, minute)
	}
	return f
}

func (f fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) receive(number string, minute int) {
	from := domain.Address(number[1:] + "@s.whatsapp.net")
	at := noon.Add(time.Duration(minute) * time.Minute)
	m := domain.Incoming{Key: domain.Key{Chat: from, Sender: from, ID: at.String()}, Time: at, Type: domain.TextMessage, Text: "boleto"}
	f.ok(f.stores.Archive.Apply(f.Context(), domain.Batch{Messages: []domain.Incoming{m}}, archive.WriteOptions{}))
}

func (f fixture) allowOnly(number string) domain.ChatID {
	chat, err := f.Chat(f.Context(), number)
	f.ok(err)
	f.ok(f.stores.Profile.Set(f.Context(), "read_allow", string(chat.ID), settings.ByOwner))
	return chat.ID
}

func firstPage() *query.Walk {
	return &query.Walk{Bookmark: query.Bookmark{Start: time.Now().UnixMilli()}, Limit: 10}
}

func TestListsLeaveOutChatsOutsideReadAllow(t *testing.T) {
	f := open(t)
	allowed := f.allowOnly(ana)
	var chats query.ChatPage
	f.ok(f.Chats(t.Context(), archive.ChatFilter{View: archive.Recent}, "", firstPage(), func(page query.ChatPage) { chats = page }))
	if len(chats.Chats) != 1 || chats.Chats[0].Item.ID != allowed {
		t.Errorf("listed %+v", chats.Chats)
	}
	var found query.Found
	search := query.Search{Selection: query.Selection{Query: "boleto"}, InMessages: true}
	f.ok(f.Find(t.Context(), search, firstPage(), func(page query.Found) { found = page }))
	if len(found.Hits) != 2 || found.Hits[0].Item.ChatID != allowed || found.Hits[1].Item.ChatID != allowed {
		t.Errorf("found %+v", found.Hits)
	}
}

func TestAChatOutsideReadAllowIsRefusedByItsIDs(t *testing.T) {
	f := open(t)
	var earlier query.MessagePage
	f.ok(f.Messages(t.Context(), query.Selection{Chat: bia}, firstPage(), func(page query.MessagePage) { earlier = page }))
	chat := string(earlier.Chat.ID)
	f.allowOnly(ana)

	_, ofMessage := f.Message(t.Context(), earlier.Messages[0].Item.ID, 1)
	ofMessages := f.Messages(t.Context(), query.Selection{Chat: chat}, firstPage(), func(query.MessagePage) { t.Error("its messages were given") })
	ofInfo := f.ChatInfo(t.Context(), chat, "", true, firstPage(), func(query.ChatDetails, []domain.Participant) error {
		t.Error("its details were given")
		return nil
	})
	for _, err := range []error{ofMessage, ofMessages, ofInfo} {
		if !domain.HasCode(err, domain.Forbidden) {
			t.Errorf("got %v", err)
		}
	}
}

func TestTheLastPageTellsOfAMessageThatCameBehindTheCursor(t *testing.T) {
	f := open(t)
	selection := query.Selection{Chat: ana}
	first := firstPage()
	f.ok(f.Messages(t.Context(), selection, first, func(page query.MessagePage) {
		first.Taken, first.Next = 1, &page.Messages[0].Position
	}))
	readLast := func() (*query.Walk, *domain.Coverage) {
		last := &query.Walk{Bookmark: first.Bookmark, Continued: true, Limit: 10}
		last.Position = *first.Next
		var coverage *domain.Coverage
		f.ok(f.Messages(t.Context(), selection, last, func(page query.MessagePage) { coverage = page.Coverage }))
		return last, coverage
	}
	if last, _ := readLast(); last.Changed {
		t.Error("a change was reported before there was one")
	}
	f.receive(ana, 30)
	if last, coverage := readLast(); !last.Changed || coverage.Gaps[0].Cause != domain.GapBehindCursor {
		t.Errorf("got %+v", coverage)
	}
}
