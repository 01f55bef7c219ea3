package inbound_test

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waAdv"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/store/sqlstore"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	_ "modernc.org/sqlite"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// Everybody here is invented. The key store knows both addresses of the owner and of Ana.
const (
	owner    = "5511900000000@s.whatsapp.net"
	ownerLID = "100000000000000@lid"
	ana      = "5511900000001@s.whatsapp.net"
	anaLID   = "100000000000001@lid"
	bia      = "5511900000002@s.whatsapp.net"
	biaLID   = "100000000000002@lid"
	group    = "120363000000000001@g.us"
	channel  = "120363000000000002@newsletter"
	list     = "1700000000@broadcast"
)

var sent = time.Unix(1_750_000_000, 0)

// rig is a reader over a paired client that never connects.
type rig struct {
	*inbound.Reader
	client *whatsmeow.Client
	db     *sql.DB
}

func newRig(tb testing.TB) rig {
	tb.Helper()
	db, err := sql.Open("sqlite", ":memory:?_pragma=foreign_keys(1)")
	check(tb, err)
	db.SetMaxOpenConns(1)
	tb.Cleanup(func() { db.Close() })
	container := sqlstore.NewWithDB(db, "sqlite", nil)
	check(tb, container.Upgrade(tb.Context()))

	device := container.NewDevice()
	device.ID, device.LID = new(jid("5511900000000:7@s.whatsapp.net")), jid("100000000000000:7@lid")
	device.Account = &waAdv.ADVSignedDeviceIdentity{
		Details: []byte{1}, AccountSignature: make([]byte, 64), AccountSignatureKey: make([]byte, 32), DeviceSignature: make([]byte, 64),
	}
	check(tb, device.Save(tb.Context()))
	check(tb, device.LIDs.PutLIDMapping(tb.Context(), jid(ownerLID), jid(owner))) // as pairing does
	check(tb, device.LIDs.PutLIDMapping(tb.Context(), jid(anaLID), jid(ana)))
	client := whatsmeow.NewClient(device, nil)
	return rig{inbound.New(client), client, db}
}

func (r rig) event(tb testing.TB, event any) domain.Batch {
	tb.Helper()
	batch, err := r.Event(context.Background(), event)
	check(tb, err)
	return batch
}

func (r rig) history(tb testing.TB, blob string) domain.Batch {
	tb.Helper()
	return r.historyParts(tb, parse[waHistorySync.HistorySync](blob))[0]
}

func (r rig) historyParts(tb testing.TB, history *waHistorySync.HistorySync) []domain.Batch {
	tb.Helper()
	encoded, err := proto.MarshalOptions{AllowPartial: true}.Marshal(history)
	check(tb, err)
	parts, err := r.encodedHistory(encoded)
	check(tb, err)
	return parts
}

func (r rig) encodedHistory(encoded []byte) (parts []domain.Batch, err error) {
	blob, err := inbound.ReadBlob(encoded)
	if err != nil {
		return nil, err
	}
	err = r.History(context.Background(), blob, time.Now(), inbound.HistorySink{
		Secrets: func([]*waHistorySync.Conversation, map[string]bool) error { return nil },
		Batch: func(batch domain.Batch) error {
			parts = append(parts, batch)
			return nil
		},
	})
	return parts, err
}

func info(chat, sender string) types.MessageInfo {
	source := types.MessageSource{Chat: jid(chat), Sender: jid(sender)}
	from := inbound.Address(source.Sender)
	source.IsFromMe = from == owner || from == ownerLID
	return types.MessageInfo{MessageSource: source, ID: "M1", Timestamp: sent}
}

// live is the event for a message given as protobuf JSON.
func live(chat, sender, message string) *events.Message {
	return liveProto(chat, sender, parse[waE2E.Message](message))
}

func liveProto(chat, sender string, m *waE2E.Message) *events.Message {
	return (&events.Message{Info: info(chat, sender), RawMessage: m}).UnwrapRaw()
}

func parse[T any, P interface {
	*T
	proto.Message
}](text string) P {
	m := P(new(T))
	if err := (protojson.UnmarshalOptions{AllowPartial: true}).Unmarshal([]byte(text), m); err != nil {
		panic(err)
	}
	return m
}

func jid(text string) types.JID {
	parsed, err := types.ParseJID(text)
	if err != nil {
		panic(err)
	}
	return parsed
}

func key(chat, sender domain.Address, id string) domain.Key {
	return domain.Key{Chat: chat, Sender: sender, ID: id}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func same[T any](tb testing.TB, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Errorf("(-want +got):\n%s", diff)
	}
}

func only[T any](tb testing.TB, items []T) T {
	tb.Helper()
	if len(items) != 1 {
		tb.Fatalf("got %d items, want one: %+v", len(items), items)
	}
	return items[0]
}
