package archive_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// life does random things to an archive.
type life struct {
	fixture
	random *rand.Rand
	sent   []domain.Incoming
}

func oneOf[T any](l *life, all ...T) T { return all[l.random.IntN(len(all))] }

func (l *life) text() string {
	var words []string
	for range 1 + l.random.IntN(8) {
		words = append(words, oneOf(l, secret(l.random.IntN(500)), secret(l.random.IntN(500)), "bom", "dia", "Ação", "1.250,00", "apto302", "👍🏽",
			"สัญญา", "合同", "www.loja.com", "a\x00b", "mal\xffformado", domain.Mention(biaLID), strings.Repeat("longa", 30)))
	}
	return strings.Join(words, " ")
}

func (l *life) message() domain.Incoming {
	sender := oneOf(l, ana, anaLID, bia, biaLID)
	m := says(oneOf(l, sender, group), sender, l.random.IntN(600), fmt.Sprint("id", l.random.IntN(2000)))
	m.Text = l.text()
	switch l.random.IntN(8) {
	case 0:
		m = withFile(m, fmt.Sprintf("Ata\xff%d.pdf", l.random.IntN(9)))
	case 1:
		m.Reply = &domain.Reply{ID: fmt.Sprint("id", l.random.IntN(2000)), Sender: ana, Text: l.text()}
	case 2:
		m.Missing, m.Text = true, ""
	}
	l.sent = append(l.sent, m)
	return m
}

func (l *life) step() {
	if len(l.sent) == 0 {
		l.apply(live(l.message()))
	}
	old := oneOf(l, l.sent...)
	switch n := l.random.IntN(100); {
	case n < 25:
		var batch []domain.Incoming
		for range 1 + l.random.IntN(60) {
			batch = append(batch, l.message())
		}
		l.apply(oneOf(l, live, past)(batch...))
	case n < 45:
		l.apply(changed(old.Key, domain.ChangeEdit, l.random.IntN(600), l.text()))
	case n < 65:
		l.apply(changed(old.Key, domain.ChangeRevoke, 600, ""))
	case n < 72:
		old.Missing, old.Text = false, l.text()
		l.apply(live(old))
	case n < 80:
		l.ok(l.KeepReading(l.Context(), fmt.Appendf(nil, "Ata\xff%d.pdf", l.random.IntN(9)), domain.Reading{Text: l.text()}))
	case n < 82:
		l.apply(oneOf(l, alias(ana, anaLID), alias(bia, biaLID)))
	case n < 96:
		from := l.random.IntN(600)
		l.prune(archive.Filter{Period: domain.Period{From: at(from), To: at(from + oneOf(l, 2, 5, 20, 200))}})
	default:
		l.ok(l.MergeIndex(l.Context()))
	}
}

// postings lists every occurrence of every term in the index.
func (f fixture) postings() string {
	f.Helper()
	f.tamper(`CREATE VIRTUAL TABLE IF NOT EXISTS postings USING fts5vocab (search, instance)`)
	return f.value(`SELECT ifnull(group_concat(concat_ws(' ', term, doc, col, offset), char(10)), '') FROM postings`)
}

func TestAfterAnyHistoryTheIndexIsAsIfBuiltAnew(t *testing.T) {
	for seed := range uint64(3) {
		l := &life{fixture: open(t), random: rand.New(rand.NewPCG(seed, 0))}
		l.tamper(fmt.Sprintf(`INSERT INTO search (search, rank) VALUES ('pgsz', %d)`, 64<<(seed%3*2)))
		for range 100 {
			l.step()
		}
		l.tamper(`INSERT INTO search (search) VALUES ('integrity-check')`)
		l.ok(l.Check(t.Context()))
		kept, found := l.postings(), l.onDisk()
		stored := l.value(`SELECT concat((SELECT group_concat(text || extra) FROM messages), (SELECT group_concat(value) FROM changes),
			(SELECT group_concat(text || details) FROM readings))`)
		for end := range found {
			if !strings.Contains(stored, end) {
				t.Errorf("seed %d: the files have %s, and no table does", seed, end)
			}
		}
		l.tamper(`UPDATE meta SET value = 'earlier' WHERE name = 'index_edition'`)
		l.apply(live(says(ana, ana, 700, "")))
		l.prune(archive.Filter{Period: domain.Period{From: at(700)}})
		l.ok(l.BuildIndex(t.Context(), func(int) {}))
		if anew := l.postings(); anew != kept {
			t.Errorf("seed %d: the index has %d postings, and a new one %d", seed, strings.Count(kept, "\n"), strings.Count(anew, "\n"))
		}
	}
}
