package archive_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// drawn writes an excerpt as its texts, with context in brackets and the counts of omissions between them.
func drawn(r *archive.Reader, selected archive.Range) (parts []string, err error) {
	index := 0
	for m, err := range r.Stream(selected) {
		if err != nil {
			return nil, err
		}
		place := selected.PlaceOf(index)
		index++
		if place.IsContext {
			m.Text = "(" + m.Text + ")"
		}
		parts = append(parts, fmt.Sprint(place.OmittedBefore), m.Text)
		if place.OmittedAfter > 0 {
			parts = append(parts, fmt.Sprint(place.OmittedAfter))
		}
	}
	return parts, nil
}

// drawnByHand is what [drawn] must give, worked out from all of a period's messages.
func drawnByHand(all []domain.Message, isChosen func(domain.Message) bool, context, limit int) (parts []string) {
	var kept []int
	for i := range all {
		if slices.ContainsFunc(all[max(0, i-context):min(len(all), i+context+1)], isChosen) {
			kept = append(kept, i)
		}
	}
	next := 0
	for _, i := range kept[max(0, len(kept)-limit):] {
		text := all[i].Text
		if !isChosen(all[i]) {
			text = "(" + text + ")"
		}
		parts = append(parts, fmt.Sprint(i-next), text)
		next = i + 1
	}
	if next > 0 && next < len(all) {
		parts = append(parts, fmt.Sprint(len(all)-next))
	}
	return parts
}

func TestAnExcerptHasWhatItsRuleChoosesAndCountsTheRest(t *testing.T) {
	f := open(t)
	random := rand.New(rand.NewPCG(19, 1))
	words := []string{"aluguel", "bolo", "chave", "🙂"}
	var batch domain.Batch
	for n := range 900 {
		text := fmt.Sprint(words[random.IntN(4)], " ", words[random.IntN(4)], " n", n)
		chat := []domain.Address{group, group, group, ana}[random.IntN(4)]
		sender := []domain.Address{ana, me, bia}[random.IntN(3)]
		if chat == ana {
			sender = ana
		}
		batch.Messages = append(batch.Messages, says(chat, sender, n/2, text))
	}
	f.apply(batch)
	everything := f.messages(archive.Filter{})
	chat := everything[slices.IndexFunc(everything, func(m domain.Message) bool { return m.ChatKind == domain.GroupChat })].ChatID

	for range 100 {
		var period domain.Period
		if random.IntN(2) == 0 {
			period = domain.Period{From: at(random.IntN(100)), To: at(350 + random.IntN(100))}
		}
		all := f.messages(archive.Filter{Chat: chat, Period: period})
		rule := archive.Rule{Context: random.IntN(2) * random.IntN(5)}
		switch random.IntN(4) {
		case 0:
			for range 1 + random.IntN(12) { // some are of the other chat, or outside the period
				rule.IDs = append(rule.IDs, everything[random.IntN(len(everything))].ID)
			}
		case 1:
			rule.Senders = []domain.PersonID{all[random.IntN(len(all))].SenderID}
		case 2:
			rule.Senders = []domain.PersonID{all[random.IntN(len(all))].SenderID}
			fallthrough
		default:
			rule.Query = []string{"aluguel", "aluguel chave", "🙂"}[random.IntN(3)]
		}
		isChosen := func(m domain.Message) bool {
			lacks := func(word string) bool { return !strings.Contains(m.Text, word) }
			return (rule.IDs == nil || slices.Contains(rule.IDs, m.ID)) && (rule.Senders == nil || m.SenderID == rule.Senders[0]) &&
				!slices.ContainsFunc(strings.Fields(rule.Query), lacks)
		}
		limit := []int{7, 1000}[random.IntN(2)]
		want := drawnByHand(all, isChosen, rule.Context, limit)
		f.read(func(r *archive.Reader) error {
			selected, err := r.Excerpt(chat, period, rule, limit)
			f.ok(err)
			cut := random.IntN(selected.Count + 1)
			first, err := drawn(r, r.Part(selected, 0, cut))
			f.ok(err)
			second, err := drawn(r, r.Part(selected, cut, selected.Count-cut))
			if got := slices.Concat(first, second); !slices.Equal(got, want) || selected.Count+selected.Excerpt.Omitted != len(all) {
				t.Fatalf("%+v, at most %d: %d kept and %d omitted of %d\n got %q\nwant %q", rule, limit, selected.Count, selected.Excerpt.Omitted, len(all), got, want)
			}
			return err
		})
	}
}

// A page of a search stops after reading 5,000 messages, and falls back on typos and on some of the words.
func TestAnExcerptReadsToTheEndAndGuessesNothing(t *testing.T) {
	f := open(t)
	const many = 5200
	batch := live(says(ana, ana, 0, "o aluguel venceu"))
	for n := range many {
		batch.Messages = append(batch.Messages, says(ana, ana, 1+n, fmt.Sprint("um dois tres quatro cinco seis sete 🙂 n", n)))
	}
	f.apply(batch)
	chat := f.messages(archive.Filter{})[0].ChatID
	for query, want := range map[string]int{
		"aluguel": 1, "aluguéis": 1, "alugel": 0, "aluguel atrasado": 0, "🙂": many, "sete": many,
		`"um dois tres quatro cinco seis sete"`: many, `"um dois tres quatro cinco seis oito"`: 0,
	} {
		f.read(func(r *archive.Reader) error {
			selected, err := r.Excerpt(chat, domain.Period{}, archive.Rule{Query: query}, 1_000_000)
			if selected.Count != want {
				t.Errorf("%s chooses %d, and should choose %d", query, selected.Count, want)
			}
			return err
		})
	}
}
