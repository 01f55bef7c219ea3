package archive_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/sqlite"
)

// value runs a query for one text, behind the archive's back.
func (f fixture) value(query string, params ...any) (text string) {
	f.Helper()
	db, err := sqlite.OpenForReading(f.path)
	f.ok(err)
	defer db.Close()
	f.ok(db.QueryRowContext(f.Context(), query, params...).Scan(&text))
	return text
}

func (f fixture) terms(column string) string {
	f.Helper()
	return f.value(`SELECT ifnull(group_concat(term, ' '), '') FROM search_terms WHERE col = ?`, column)
}

func withFile(m domain.Incoming, name string) domain.Incoming {
	m.Type, m.Details.Media, m.File = domain.DocumentMessage, &domain.Media{Name: name}, &domain.File{SHA256: []byte(name)}
	return m
}

// A change to what this expects needs a new indexEdition, or else entries made before it can no longer be erased.
func TestTheTokensOfThisEdition(t *testing.T) {
	for text, want := range map[string]string{
		"R$ 1.250,00":         "00 1 250 r | 0n000521 0n0521",
		"529.982.247-25":      "247 25 529 982 | 0n289925 0n52742289925 0n742289925",
		"12.ABC.345/01DE-35":  "01de 12 345 35 abc | 01 0n53ed10543cba21 0n543cba21 0ncba21 0ned10543cba21 de",
		"(11) 98765-4321":     "11 4321 98765 | 0n123456789 0n12345678911 0n56789 0n5678911",
		"11987654321":         "11987654321 | 0n12345678911",
		"Apto302, 1º andar 👍": "0e1f44d 1o andar apto302 | 0n1203 0n203otpa 1 302 apto o",
		"สัญญา":               "ญญา ส | 0me31 ญ ส า",
		"Reunião amanhã":      "amanha reuniao | ",
	} {
		f := open(t)
		f.apply(live(says(ana, ana, 0, text)))
		if got := f.terms("words") + " | " + f.terms("parts"); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
	f := open(t)
	f.apply(live(withFile(says(ana, ana, 0, ""), "ExtratoBB112026.pdf")))
	if got, want := f.terms("parts"), "0n620211bbotartxe 0nfdp620211bbotartxe 112026 bb extrato extratobb"; got != want {
		t.Errorf("a file's name gives %q, want %q", got, want)
	}
}

func TestInnerTokensTakeNoPartInQuotationsOrPrefixes(t *testing.T) {
	f := open(t)
	f.apply(live(says(ana, ana, 0, "apto302 paga 1.250,00 hoje")))
	for query, want := range map[string]int{`"apto302 paga 1.250,00 hoje"`: 1, "ap*": 1, `"302"`: 0, `"apto"`: 0, "30*": 0, "0n*": 0, "0n0521": 0} {
		if got := len(f.texts(archive.Filter{Query: query})); got != want {
			t.Errorf("%s finds %d", query, got)
		}
	}
}

func TestTagsTellApartAnyNumberOfParties(t *testing.T) {
	f := open(t)
	f.apply(live(says(ana, ana, 0, "oi ana")))
	f.tamper(`INSERT INTO parties (id, public, kind) VALUES (65535, 'filler', 'direct')`)
	f.apply(live(says(bia, bia, 1, "oi bia")))
	for _, m := range f.messages(archive.Filter{}) {
		for _, filter := range []archive.Filter{{Query: "oi", Chat: m.ChatID}, {Query: "oi", Senders: []domain.PersonID{m.SenderID}}} {
			if got := f.texts(filter); !slices.Equal(got, []string{m.Text}) {
				t.Errorf("%+v finds %q", filter, got)
			}
		}
	}
}

func TestAnEntryIsErasedWhateverHappenedToIt(t *testing.T) {
	paper := withFile(says(anaLID, anaLID, 0, "ata de "+domain.Mention(biaLID)), "Ata2026.pdf")
	transcribe := func(text string) func(fixture) {
		return func(f fixture) { f.ok(f.KeepReading(t.Context(), paper.File.SHA256, domain.Reading{Text: text})) }
	}
	applying := func(batch domain.Batch) func(fixture) { return func(f fixture) { f.apply(batch) } }
	events := []func(fixture){
		applying(live(paper)), applying(live(withFile(says(group, bia, 1, "de novo"), "Ata2026.pdf"))), applying(live(says(ana, ana, 2, "oi"))),
		transcribe("saldo 1.250,00"), transcribe("outra leitura"), applying(alias(ana, anaLID)), applying(alias(bia, biaLID)),
		applying(changed(paper.Key, domain.ChangeEdit, 5, "ata corrigida")),
	}
	for seed := range uint64(8) {
		f := open(t)
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(events) + 3) {
			events[i%len(events)](f)
		}
		if got := f.texts(archive.Filter{Query: "corrigida"}); len(got) != 1 {
			t.Errorf("seed %d: the edit finds %q", seed, got)
		}
		f.prune(archive.Filter{})
		if left := f.terms("words") + f.terms("parts") + f.terms("filters"); left != "" {
			t.Errorf("seed %d: the index still has %q", seed, left)
		}
	}
}

func TestAnIndexOfAnotherEditionIsBuiltAnew(t *testing.T) {
	f := open(t)
	f.apply(live(says(anaLID, anaLID, 0, "fica"), says(ana, ana, 1, "sai")))
	f.tamper(`UPDATE meta SET value = 'earlier' WHERE name = 'index_edition'; INSERT INTO search (rowid, words) VALUES (1, 'outrora')`)
	f.prune(archive.Filter{Query: "sai"})
	f.apply(alias(ana, anaLID), live(says(ana, ana, 2, "nova")))
	err := f.Read(t.Context(), archive.Unrestricted, func(r *archive.Reader) error {
		_, err := r.Pruning(archive.Filter{Query: "fica"})
		return err
	})
	if !domain.HasCode(err, domain.Indexing) {
		t.Errorf("a search meanwhile gave %v", err)
	}
	latest := f.messages(archive.Filter{})[0]
	f.ok(f.Read(t.Context(), archive.Unrestricted, func(r *archive.Reader) error {
		rule := archive.Rule{Senders: []domain.PersonID{latest.SenderID}, Types: []domain.MessageType{domain.TextMessage}}
		selected, err := r.Excerpt(latest.ChatID, domain.Period{}, rule, 10)
		if selected.Count != 2 {
			t.Errorf("an excerpt by sender and type has %d messages meanwhile", selected.Count)
		}
		return err
	}))
	f.ok(f.BuildIndex(t.Context(), func(int) {}))
	if got := f.terms("words"); got != "fica nova" {
		t.Errorf("the index has %q", got)
	}
	chat := f.messages(archive.Filter{Query: "nova"})[0].ChatID
	if got := f.texts(archive.Filter{Query: "fica", Chat: chat}); len(got) != 1 {
		t.Errorf("the chats that were merged meanwhile have %q", got)
	}
}

func TestNoQuoteOrEditOutlivesARevokeInAnyOrder(t *testing.T) {
	original := says(group, bia, 0, "id")
	original.Text = secret(1)
	quoting := func(chat domain.Address) domain.Batch {
		m := says(chat, ana, 3, "resposta")
		m.Reply = &domain.Reply{ID: original.ID, Sender: bia, Text: secret(1)}
		return live(m)
	}
	events := []domain.Batch{
		quoting(group), quoting(ana), changed(original.Key, domain.ChangeEdit, 1, secret(2)), changed(original.Key, domain.ChangeRevoke, 5, ""), live(original),
	}
	for seed := range uint64(16) {
		f := open(t)
		// Every other time, the message itself never comes.
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(events) - int(seed%2)) {
			f.apply(events[i])
		}
		if left := f.onDisk(); len(left) > 0 {
			t.Errorf("seed %d: the files have %v", seed, left)
		}
	}
}

func TestOnlyItsAuthorsRevokeTakesTheQuoteOfAnAbsentMessage(t *testing.T) {
	f := open(t)
	reply := says(group, me, 3, "resposta")
	reply.Reply = &domain.Reply{ID: "id", Sender: bia, Text: "devo 5.000"}
	const tenDays = 10 * 24 * 60 * 60
	f.apply(live(reply), changed(domain.Key{Chat: group, Sender: ana, ID: "id"}, domain.ChangeRevoke, 5, ""),
		changed(domain.Key{Chat: group, Sender: bia, ID: "id"}, domain.ChangeRevoke, tenDays, ""))
	if got := f.messages(archive.Filter{})[0].Quote.Text; got != "devo 5.000" {
		t.Errorf("after another's revoke and a late one, the quote is %q", got)
	}
}

func TestAPurgeTakesTheEditsOfAMessageThatSharesItsID(t *testing.T) {
	f := open(t)
	purged, other := says(group, bia, 0, "id"), says(group, ana, 1, "id")
	purged.Text = secret(1)
	f.apply(live(purged, other), changed(purged.Key, domain.ChangeEdit, 2, secret(2)), changed(other.Key, domain.ChangeEdit, 2, "fica"))
	f.prune(archive.Filter{Query: secret(2)})
	again := purged
	again.Sender = biaLID
	f.apply(changed(purged.Key, domain.ChangeEdit, 3, secret(3)), live(purged), live(again), alias(bia, biaLID))
	if got := fmt.Sprint(f.texts(archive.Filter{}), f.onDisk()); got != "[fica] map[]" {
		t.Errorf("got %s", got)
	}
}

func TestAScrubWaitsForALongReaderAndWritersDoNot(t *testing.T) {
	f := open(t)
	f.apply(live(says(ana, ana, 0, "id")), changed(domain.Key{Chat: ana, Sender: ana, ID: "id"}, domain.ChangeEdit, 1, secret(1)))
	f.read(func(export *archive.Reader) error {
		export.Totals()
		f.prune(archive.Filter{})
		if err := f.Scrub(t.Context(), func(context.Context) error { return nil }); !errors.Is(err, sqlite.ErrInUse) {
			t.Errorf("a scrub beside a reader gave %v", err)
		}
		f.apply(live(says(ana, ana, 2, "oi")))
		return nil
	})
	due, err := archive.Inspect(t.Context(), f.Archive, archive.Bookkeeping.NeedsScrub)
	if left := f.onDisk(); err != nil || !due || len(left) > 0 {
		t.Errorf("afterwards: due is %t, the files have %v; %v", due, left, err)
	}
}
