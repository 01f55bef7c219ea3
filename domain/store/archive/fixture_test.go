package archive_test

import (
	"path/filepath"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// Everybody here is invented.
const (
	me     domain.Address = "5511900000000@s.whatsapp.net"
	myLID  domain.Address = "200000000000000@lid"
	ana    domain.Address = "5511900000001@s.whatsapp.net"
	anaLID domain.Address = "200000000000001@lid"
	bia    domain.Address = "553188880005@s.whatsapp.net"
	biaLID domain.Address = "200000000000002@lid"
	group  domain.Address = "120363000000000001@g.us"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func at(second int) time.Time { return noon.Add(time.Duration(second) * time.Second) }

// fixture is an archive linked to me.
type fixture struct {
	testing.TB
	*archive.Archive
	path string
}

func open(tb testing.TB) fixture {
	tb.Helper()
	f := fixture{TB: tb, path: filepath.Join(tb.TempDir(), "a #1?.db")}
	var err error
	f.Archive, err = archive.Open(tb.Context(), f.path)
	f.ok(err)
	tb.Cleanup(func() { f.Close() })
	f.ok(f.Link(tb.Context(), domain.AddressPair{Phone: me, Hidden: myLID}, "device", noon))
	return f
}

func (f fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) apply(batches ...domain.Batch) {
	f.Helper()
	for _, batch := range batches {
		f.ok(f.Apply(f.Context(), batch, archive.WriteOptions{}))
	}
}

func (f fixture) read(read func(*archive.Reader) error) {
	f.Helper()
	f.ok(f.Read(f.Context(), archive.Unrestricted, read))
}

// messages lists what a filter finds, oldest first.
func (f fixture) messages(filter archive.Filter) (all []domain.Message) {
	f.Helper()
	filter.OldestFirst, filter.Limit = true, 1000
	f.read(func(r *archive.Reader) error {
		page, err := r.Messages(filter)
		for _, listed := range page.Messages {
			all = append(all, listed.Item)
		}
		return err
	})
	return all
}

func (f fixture) texts(filter archive.Filter) (all []string) {
	f.Helper()
	for _, m := range f.messages(filter) {
		all = append(all, m.Text)
	}
	return all
}

// says is a text message whose ID is its text.
func says(chat, sender domain.Address, second int, text string) domain.Incoming {
	return domain.Incoming{Key: domain.Key{Chat: chat, Sender: sender, ID: text}, FromMe: sender == me, Time: at(second), Type: domain.TextMessage, Text: text}
}

func live(messages ...domain.Incoming) domain.Batch { return domain.Batch{Messages: messages} }

func past(messages ...domain.Incoming) domain.Batch {
	return domain.Batch{Messages: messages, History: &domain.History{}}
}

func named(person domain.Address, source domain.NameSource, name string) domain.Batch {
	return domain.Batch{Names: []domain.Name{{Person: person, Source: source, Name: name, At: noon}}}
}

func alias(phone, hidden domain.Address) domain.Batch {
	return domain.Batch{Aliases: []domain.AddressPair{{Phone: phone, Hidden: hidden}}}
}
