package inbound_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"go.mau.fi/whatsmeow/types/events"
	waLog "go.mau.fi/whatsmeow/util/log"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"wamcp/domain"
)

// FuzzMessage reads the bytes as a stored message, and also delivers its content live.
func FuzzMessage(f *testing.F) {
	seeds := []*waE2E.Message{vote(secret, iv), secretEdit(secret, iv), parse[waE2E.Message](edit(hello))}
	for _, c := range contentCases {
		seeds = append(seeds, parse[waE2E.Message](c.message))
	}
	for _, m := range seeds {
		data, err := proto.MarshalOptions{AllowPartial: true}.Marshal(&waWeb.WebMessageInfo{Message: m, Participant: new(anaLID)})
		check(f, err)
		f.Add(data)
	}
	r := newRig(f)
	check(f, r.client.Store.MsgSecrets.PutMessageSecret(f.Context(), jid(ana), jid(ana), "T", secret))
	f.Fuzz(func(t *testing.T, data []byte) {
		var web waWeb.WebMessageInfo
		if (proto.UnmarshalOptions{AllowPartial: true}).Unmarshal(data, &web) != nil {
			return
		}
		r.deliverEverywhere(t, &web)
	})
}

// TestRandomMessagesAreStorable reaches the deep fields that mutated bytes seldom do.
func TestRandomMessagesAreStorable(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	check(t, r.client.Store.MsgSecrets.PutMessageSecret(t.Context(), jid(ana), jid(ana), "T", secret))
	fields := (&waE2E.Message{}).ProtoReflect().Descriptor().Fields()
	for i := range 20 * fields.Len() {
		web := &waWeb.WebMessageInfo{}
		fill(random, web.ProtoReflect(), 2)
		web.Message = &waE2E.Message{}
		fillField(random, web.Message.ProtoReflect(), fields.Get(i%fields.Len()), 4)
		r.deliverEverywhere(t, web)
	}
}

// fill sets about half of the fields of m, or a few if it has very many.
func fill(random *rand.Rand, m protoreflect.Message, depth int) {
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		if depth > 0 && random.IntN(max(2, fields.Len()/10)) == 0 {
			fillField(random, m, fields.Get(i), depth)
		}
	}
}

func fillField(random *rand.Rand, m protoreflect.Message, field protoreflect.FieldDescriptor, depth int) {
	if field.IsMap() {
		return
	}
	value := m.NewField(field)
	if field.IsList() {
		value = value.List().NewElement()
	}
	pick := random.IntN(60)
	switch blank := value.Interface().(type) {
	case protoreflect.Message:
		fill(random, blank, depth-1)
	case string:
		value = protoreflect.ValueOf([]string{"", "T", anaLID, "@100000000000001 \xff\ufdd0", "{}"}[pick%5])
	case []byte:
		value = protoreflect.ValueOf([][]byte{{1}, iv, secret}[pick%3])
	case bool:
		value = protoreflect.ValueOf(pick%2 == 0)
	case int64:
		value = protoreflect.ValueOf([]int64{math.MinInt64, sent.Unix(), math.MaxInt64}[pick%3])
	case uint64:
		value = protoreflect.ValueOf([]uint64{0, uint64(sent.Unix()), math.MaxUint64}[pick%3])
	case float64:
		value = protoreflect.ValueOf([]float64{1, math.NaN(), math.Inf(-1)}[pick%3])
	case protoreflect.EnumNumber:
		values := field.Enum().Values()
		value = protoreflect.ValueOf(values.Get(random.IntN(values.Len())).Number())
	}
	if field.IsList() {
		m.Mutable(field).List().Append(value)
	} else {
		m.Set(field, value)
	}
}

func (r rig) deliverEverywhere(t *testing.T, web *waWeb.WebMessageInfo) {
	t.Helper()
	r.client.Log = failingLog{waLog.Noop, t}
	for chat, sender := range map[string]string{ana: ana, group: owner, channel: channel} {
		e := liveProto(chat, sender, web.Message)
		if chat == channel {
			e.NewsletterMeta = &events.NewsletterMessageMeta{EditTS: sent}
		}
		storable(t, r.event(t, e))
		parts := r.historyParts(t, &waHistorySync.HistorySync{Conversations: []*waHistorySync.Conversation{
			{ID: &chat, Messages: []*waHistorySync.HistorySyncMsg{{Message: web}}},
		}})
		storable(t, parts[0])
	}
}

// failingLog fails a test on the panics that a reader survives.
type failingLog struct {
	waLog.Logger
	t *testing.T
}

func (l failingLog) Errorf(format string, args ...any) { l.t.Errorf(format, args...) }

func storable(t *testing.T, batch domain.Batch) {
	t.Helper()
	_, err := json.Marshal(batch)
	check(t, err)
	for _, m := range batch.Messages {
		shown := domain.ReplaceMentions(m.Text, func(domain.Address) string { return "" })
		switch {
		case m.Chat == "" || m.ID == "" || m.Type == "" || m.Time.IsZero(), (m.Type == domain.SystemMessage) != (m.Notice != nil):
			t.Errorf("incomplete row %+v", m)
		case !utf8.ValidString(m.Text) || strings.ContainsAny(shown, domain.Mention("")):
			t.Errorf("unsafe text %q", m.Text)
		case m.Details.ViewOnce && (m.Text != "" || m.File != nil || m.Raw != nil || m.Details.Media != nil):
			t.Errorf("view-once content in %+v", m)
		}
	}
}
