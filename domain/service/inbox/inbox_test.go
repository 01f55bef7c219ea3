package inbox_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/service/inbox"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
)

// Everybody here is invented.
const (
	me    domain.Address = "5511900000000@s.whatsapp.net"
	ana   domain.Address = "5511900000001@s.whatsapp.net"
	bia   domain.Address = "5511900000002@s.whatsapp.net"
	group domain.Address = "120363000000000001@g.us"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// fixture is an archive whose inbox takes Ana's requests.
type fixture struct {
	*testing.T
	archive  *archive.Archive
	settings settings.Settings
}

func open(t *testing.T) *fixture {
	a, err := archive.Open(t.Context(), filepath.Join(t.TempDir(), "archive.db"))
	f := &fixture{T: t, archive: a}
	f.ok(err)
	t.Cleanup(func() { a.Close() })
	f.ok(a.Link(t.Context(), domain.AddressPair{Phone: me}, "device", noon))
	f.receive(message(ana, ana, 0, "oi"))
	f.ok(a.Read(t.Context(), archive.Unrestricted, func(r *archive.Reader) error {
		person, err := r.Person(ana.Phone())
		f.settings.Inbox = settings.Inbox{From: []domain.PersonID{person.ID}, Prefix: "/ia", Cooldown: 5 * time.Second, MaxLength: 12}
		return err
	}))
	return f
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// message has its text as its ID.
func message(chat, sender domain.Address, second time.Duration, text string) domain.Incoming {
	key := domain.Key{Chat: chat, Sender: sender, ID: text}
	return domain.Incoming{Key: key, Time: noon.Add(second * time.Second), Type: domain.TextMessage, Text: text}
}

func (f *fixture) options() archive.WriteOptions {
	return archive.WriteOptions{Inbox: inbox.Rules(f.settings.Inbox)}
}

func (f *fixture) receive(messages ...domain.Incoming) {
	f.Helper()
	f.ok(f.archive.Apply(f.Context(), domain.Batch{Messages: messages}, f.options()))
}

func (f *fixture) send(out domain.Outgoing) {
	f.Helper()
	out.Text = out.ID
	f.ok(f.archive.Hold(f.Context(), out, noon.Add(time.Hour)))
	f.ok(f.archive.Resolve(f.Context(), out.ID, domain.Dispatch{Verdict: domain.Acknowledged}, f.options()))
}

// expect compares the listed items, each as its text and its count of skipped requests.
func (f *fixture) expect(want ...string) {
	f.Helper()
	var got []string
	f.ok(f.archive.Read(f.Context(), archive.Unrestricted, func(r *archive.Reader) error {
		for _, chat := range inbox.Chats(r, f.settings.Inbox, archive.ChatFilter{Limit: 10}) {
			for _, item := range chat.Item.Inbox {
				got = append(got, fmt.Sprint(item.Text, " +", item.Skipped))
			}
		}
		return nil
	}))
	if !slices.Equal(got, want) {
		f.Errorf("the inbox has %q, want %q", got, want)
	}
}

func TestWhatIsARequest(t *testing.T) {
	f := open(t)
	forwarded := message(ana, ana, 30, "/ia forwarded")
	forwarded.Details.Forwarded = true
	f.receive(
		message(group, ana, 10, "/IÁ first"), message(ana, ana, 12, "/ia too soon"), message(ana, ana, 20, "/iate"), forwarded,
		message(group, bia, 40, "/ia stranger"), message(ana, ana, 50, "/ia a long request"),
	)
	f.expect("/IÁ first +1", "/ia a long r… +0")
}

func TestWhatAnswersARequest(t *testing.T) {
	f := open(t)
	f.receive(message(ana, ana, 10, "/ia one"), message(ana, ana, 20, "/ia two"), message(group, ana, 30, "/ia three"))

	f.send(domain.Outgoing{ID: "which of two?", To: ana})
	f.send(domain.Outgoing{ID: "unquoted, in a group", To: group})
	f.send(domain.Outgoing{ID: "automatic", To: ana, Reply: &domain.Reply{ID: "/ia one"}, Automatic: true})
	f.expect("/ia one +0", "/ia two +0", "/ia three +0")

	f.send(domain.Outgoing{ID: "quoted", To: ana, Reply: &domain.Reply{ID: "/ia two"}})
	f.expect("/ia one +0", "/ia three +0")

	f.send(domain.Outgoing{ID: "the only one left", To: ana})
	f.expect("/ia three +0")
}

func TestClearLeavesWhatTheCallerMayNotRead(t *testing.T) {
	f := open(t)
	f.receive(message(ana, ana, 10, "/ia direct"), message(group, ana, 20, "/ia group"))
	direct, err := archive.Query(t.Context(), f.archive, archive.Unrestricted, func(r *archive.Reader) domain.ChatID { return r.ChatAt(ana) })
	f.ok(err)
	f.settings.ReadAllow = []domain.ChatID{direct}
	policies := policy.NewSource(func() (settings.Settings, error) { return f.settings, nil }, policy.Options{Timezone: "UTC"}, time.Now)
	service := inbox.Service{Gate: archive.NewGate(f.archive, policies), Store: f.archive}

	result, err := service.Clear(t.Context(), "")
	if err != nil || result.Cleared != 1 {
		t.Errorf("cleared %d: %v", result.Cleared, err)
	}
	f.expect("/ia group +0")
}
