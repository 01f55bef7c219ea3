package archive_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/sqlite"
)

func photo(chat, sender domain.Address, second int, id string) domain.Incoming {
	m := says(chat, sender, second, id)
	m.Type, m.Details.Media, m.File = domain.ImageMessage, &domain.Media{Mime: "small"}, &domain.File{SHA256: []byte("small")}
	return m
}

// hdCopy is what the adapter makes of an HD copy of m. The copy's ID is also its file's type and hash.
func hdCopy(m domain.Incoming, id string, sent time.Time) domain.Batch {
	file, _ := json.Marshal(domain.BetterFile{ID: id, Type: m.Type, Media: domain.Media{Mime: id}, SHA256: []byte(id)})
	return domain.Batch{Changes: []domain.Change{
		{Target: domain.Key{Chat: m.Chat, Sender: m.Sender, ID: id}, Kind: domain.ChangeCopyOf, Actor: m.Sender, At: sent, Value: m.ID},
		{Target: m.Key, Kind: domain.ChangeBetterFile, Actor: m.Sender, At: sent, Value: string(file)},
	}}
}

func changed(target domain.Key, kind domain.ChangeKind, second int, value string) domain.Batch {
	return domain.Batch{Changes: []domain.Change{{Target: target, Kind: kind, Actor: target.Sender, At: at(second), Value: value}}}
}

var firstFetch = domain.Batch{State: &domain.StateUpdate{StateLog: domain.StateLog{Name: "log", Fetched: true}, Whole: true}}

// keptContent lists the wordings and files that the table of changes holds.
func (f fixture) keptContent() (values string) {
	f.Helper()
	db, err := sqlite.OpenForReading(f.path)
	f.ok(err)
	defer db.Close()
	f.ok(db.QueryRow(`SELECT ifnull(group_concat(value), '') FROM changes WHERE kind != ?`, int(domain.ChangeCopyOf)).Scan(&values))
	return values
}

func TestDeletingAnHDCopyOnThePhoneDeletesItsPhoto(t *testing.T) {
	original, hd := photo(group, ana, 1, "foto"), domain.Key{Chat: group, Sender: ana, ID: "HD"}
	reply := says(group, bia, 5, "bonita")
	reply.Reply = &domain.Reply{ID: "foto", Text: "foto"}
	events := []domain.Batch{
		live(original), hdCopy(original, hd.ID, at(2)), changed(hd, domain.ChangeEdit, 3, "legenda"), live(reply),
		logged(1, domain.MarkDeleted, hd, "", domain.MarkOn),
	}
	for keep, want := range map[bool]string{false: "bonita false >", true: "legenda true, bonita false >legenda"} {
		for seed := range uint64(20) {
			f := open(t)
			f.apply(firstFetch)
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(events)) {
				f.ok(f.Apply(t.Context(), events[i], archive.WriteOptions{KeepDeleted: keep}))
			}
			var got []string
			for _, m := range f.messages(archive.Filter{}) {
				row := fmt.Sprint(m.Text, " ", m.DeletedForMe)
				if m.Quote != nil {
					row += " >" + m.Quote.Text
				}
				got = append(got, row)
			}
			if got := strings.Join(got, ", "); got != want {
				t.Errorf("keep_deleted %t, seed %d: got %q, want %q", keep, seed, got, want)
			}
			if kept := f.keptContent(); !keep && kept != "" {
				t.Errorf("seed %d: kept %q", seed, kept)
			}
		}
	}
}

func TestAFalseCopyTurnsNoDeletionOnAnotherMessage(t *testing.T) {
	f := open(t)
	hers, his := photo(group, ana, 1, "da Ana"), photo(group, bia, 2, "da Bia")
	f.apply(firstFetch, live(hers, his),
		hdCopy(photo(group, bia, 1, hers.ID), "X", at(3)), logged(1, domain.MarkDeleted, domain.Key{Chat: group, Sender: ana, ID: "X"}, "", domain.MarkOn),
		hdCopy(photo(group, bia, 1, hers.ID), "Y", at(3)), logged(2, domain.MarkDeleted, domain.Key{Chat: group, ID: "Y"}, "", domain.MarkOn),
		logged(3, domain.MarkDeleted, domain.Key{Chat: group, Sender: bia, ID: "Z"}, "", domain.MarkOn), hdCopy(his, "Z", time.Now().Add(time.Hour)))
	if got := fmt.Sprint(f.texts(archive.Filter{})); got != "[da Ana da Bia]" {
		t.Errorf("got %s", got)
	}
}

func TestASenderCannotSwapAPhotoForAnother(t *testing.T) {
	m := photo(ana, ana, 0, "recibo")
	for name, c := range map[string]struct {
		later []domain.Batch
		want  string
	}{
		"a second copy":       {[]domain.Batch{hdCopy(m, "first", at(1)), hdCopy(m, "second", at(2))}, "first"},
		"the first came late": {[]domain.Batch{hdCopy(m, "second", at(2)), hdCopy(m, "first", at(1))}, "first"},
		"a week later":        {[]domain.Batch{hdCopy(m, "late", noon.AddDate(0, 0, 7))}, "small"},
		"after deleting it":   {[]domain.Batch{changed(m.Key, domain.ChangeRevoke, 1, ""), hdCopy(m, "blank", at(2))}, "small"},
	} {
		f := open(t)
		for _, batch := range append([]domain.Batch{live(m)}, c.later...) {
			f.ok(f.Apply(t.Context(), batch, archive.WriteOptions{KeepDeleted: true}))
		}
		if got := f.messages(archive.Filter{})[0].Media.Mime; got != c.want {
			t.Errorf("%s: the file is %q, want %q", name, got, c.want)
		}
	}
}

func TestNoHDCopyOutlivesItsPhoto(t *testing.T) {
	m := photo(ana, ana, 0, "foto")
	replay := []domain.Batch{hdCopy(m, "HD", at(1)), changed(domain.Key{Chat: ana, Sender: ana, ID: "HD"}, domain.ChangeEdit, 2, "legenda")}

	purged := open(t)
	purged.apply(live(m))
	id := purged.messages(archive.Filter{})[0].ID
	var set archive.Pruning
	purged.read(func(r *archive.Reader) (err error) {
		set, err = r.PruningOf(id)
		return err
	})
	purged.ok(purged.Prune(t.Context(), "purge", set.Refs))
	purged.apply(replay...)
	if kept := purged.keptContent(); kept != "" {
		t.Errorf("after a purge: kept %q", kept)
	}

	expired := open(t)
	expired.apply(live(m), hdCopy(photo(ana, ana, 0, "never came"), "orphan", at(1)))
	_, err := expired.Expire(t.Context(), at(60))
	expired.ok(err)
	for _, batch := range replay {
		expired.ok(expired.Apply(t.Context(), batch, archive.WriteOptions{KeptFrom: at(60)}))
	}
	if kept := expired.keptContent(); kept != "" {
		t.Errorf("after expiry: kept %q", kept)
	}
}

func TestReadingAgainKeepsWhatWasDoneToAMessage(t *testing.T) {
	unread := func(second int, id string) domain.Incoming {
		m := says(ana, ana, second, id)
		m.Type, m.Text, m.Details.Unsupported, m.Raw = domain.UnsupportedMessage, "", "newMessage", []byte(id)
		return m
	}
	starred, edited, reply := unread(1, "starred"), unread(2, "edited"), unread(3, "reply")
	edited.Edited, reply.Reply = true, &domain.Reply{ID: "purged"}
	f := open(t)
	f.apply(past(starred, edited, reply), logged(1, domain.MarkStarred, starred.Key, "", domain.MarkOn))
	f.ok(f.Reread(t.Context(), 1, func(_ context.Context, raw domain.RawMessage) (domain.Batch, bool, error) {
		m := says(raw.Chat, raw.Sender, 0, raw.ID)
		if raw.ID == reply.ID {
			m.Reply = &domain.Reply{ID: "purged", Text: "segredo"}
		}
		return live(m), true, nil
	}, archive.WriteOptions{}))
	all := f.messages(archive.Filter{})
	if got, want := fmt.Sprintf("%t %q %t %q", all[0].Starred, all[1].Text, all[1].Edited, all[2].Quote.Text), `true "edited" true ""`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
