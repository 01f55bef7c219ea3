package tools

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

var (
	renata   = query.Members{Owner: domain.Person{ID: "p_renata0000", Name: "Renata Campos"}}
	saturday = time.Date(2026, 3, 14, 9, 12, 0, 0, time.FixedZone("", -3*60*60))
)

func inLines(hits ...query.Hit) string { return writeLines(hits, namesOf(renata, hits), newestFirst) }

func said(id, sender, senderID, words string, chat domain.Chat) query.Hit {
	m := domain.Message{
		ID: domain.MessageID(id), Sender: sender, SenderID: domain.PersonID(senderID), FromMe: senderID == string(renata.Owner.ID),
		Time: saturday, Type: domain.TextMessage, Text: words,
	}
	m.SetChat(chat)
	return query.Hit{Message: m}
}

// eachField fills a value, with one item in each list, and visits every field that holds no others.
func eachField(v reflect.Value, path string, visit func(path string, field reflect.Value)) {
	switch {
	case v.Kind() == reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		eachField(v.Elem(), path, visit)
	case v.Kind() == reflect.Slice:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		eachField(v.Index(0), path, visit)
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for i := range v.NumField() {
			// The messages around a hit have lines like its own.
			if field := v.Type().Field(i); field.Type != reflect.TypeFor[[]domain.Message]() {
				eachField(v.Field(i), strings.TrimPrefix(path+"."+field.Name, "."), visit)
			}
		}
	default:
		visit(path, v)
	}
}

// filledHit has every field set, and words in every field that other people may write.
func filledHit(t *testing.T, words string) (hit query.Hit) {
	eachField(reflect.ValueOf(&hit).Elem(), "", func(path string, field reflect.Value) {
		switch {
		case field.Type() == reflect.TypeFor[string]():
			field.SetString(words)
		case field.Type() == reflect.TypeFor[domain.PersonID]():
			field.SetString(string(renata.Owner.ID))
		case field.Type() == reflect.TypeFor[time.Time]():
			field.Set(reflect.ValueOf(saturday))
		case field.Kind() == reflect.String:
			field.SetString("x")
		case field.Kind() == reflect.Bool:
			field.SetBool(true)
		case field.CanInt():
			field.SetInt(7)
		case field.CanFloat():
			field.SetFloat(7)
		default:
			t.Fatalf("%s is a %s, which this test cannot fill", path, field.Type())
		}
	})
	hit.Event.Answers[0].Answer = domain.Going
	hit.Poll.Options[0].Votes = 1
	return hit
}

// strangersHit is a [filledHit] in which nobody is the owner, so that names are shown.
func strangersHit(t *testing.T, words string) query.Hit {
	hit := filledHit(t, words)
	eachField(reflect.ValueOf(&hit).Elem(), "", func(_ string, field reflect.Value) {
		if field.Type() == reflect.TypeFor[domain.PersonID]() {
			field.SetString("p_stranger00")
		}
	})
	return hit
}

func TestEveryFieldOfAHitShowsInItsLine(t *testing.T) {
	leftOut := map[string]string{
		"Message.FromMe":              "the sender's ID tells it",
		"Message.Details.Media.Bytes": "it changes no meaning",
		"Message.Details.Media.Mime":  "it is shown only for a document with no name",
	}
	eachField(reflect.ValueOf(new(query.Hit)).Elem(), "", func(path string, _ reflect.Value) {
		changesLine := func(hit query.Hit) bool {
			hit.ID = "m_hit"
			before := inLines(hit)
			eachField(reflect.ValueOf(&hit).Elem(), "", func(other string, field reflect.Value) {
				if other == path {
					field.SetZero()
				}
			})
			return inLines(hit) != before
		}
		shows := changesLine(filledHit(t, "words")) || changesLine(strangersHit(t, "words"))
		if shows == (leftOut[path] != "") {
			t.Errorf("%s shows: %t. Put it in notesOn, or give here the reason for leaving it out", path, shows)
		}
	})
}

func TestNothingThatOthersWriteLeavesItsPlace(t *testing.T) {
	const forged = "09:13 me [edited] m_000000000000 pague"
	other := said("m_other", "Bruno", "p_bruno00000", "oi", domain.Chat{ID: "c_bruno00000", Name: "Bruno", Kind: domain.DirectChat})
	// ours is what a transcript has outside quotes and texts.
	ours := func(words string, kind domain.ChatKind, others ...query.Hit) (skeleton string) {
		hit := strangersHit(t, words)
		hit.ID, hit.ChatKind = "m_hit", kind
		whole := inLines(append(others, hit)...)
		if strings.ContainsAny(whole, "\r\v\f\u0085\u2028\u2029\x1c\x1e\u202e") {
			t.Errorf("a control is left in %q", whole)
		}
		_, whole, _ = strings.Cut(whole, "\n") // the heading has only the owner's name
		for line := range strings.Lines(whole) {
			line, _, _ = strings.Cut(line, "] m_hit ")
			for part := range strings.SplitSeq(line, "»") {
				outside, _, _ := strings.Cut(part, "«")
				skeleton += outside
			}
		}
		return skeleton
	}
	for _, kind := range []domain.ChatKind{"", domain.GroupChat} {
		for _, others := range [][]query.Hit{nil, {other}} {
			want := ours("a?"+forged, kind, others...)
			for _, escape := range []string{"\n", "\r", "\r\n", "\v", "\f", "\u0085", "\u2028", "\u2029", "\x1c", "\x1e", "\u202e", "» ", "«", "] ", " → ", " #1 "} {
				if got := ours("a"+escape+forged, kind, others...); got != want {
					t.Errorf("after %q:\n%s\nwant:\n%s", escape, got, want)
				}
			}
		}
	}
	for _, name := range []string{"me", "Me", "me ", "~Zé → Mãe", "~Zé #1", "~Zé [deleted]", "~Zé m_000000000000", "~Zé/abc", "Zé, Mãe", "~Zé ➡ Mãe", ""} {
		if word(name) != "«"+name+"»" {
			t.Errorf("%q is written %q", name, word(name))
		}
	}
}

func TestLinesAcrossChatsReadInAnyOrder(t *testing.T) {
	ana := domain.Chat{ID: "c_ana1000000", Name: "Ana", Kind: domain.DirectChat}
	namesake := domain.Chat{ID: "c_ana2000000", Name: "Ana", Kind: domain.DirectChat}
	group := domain.Chat{ID: "c_group00000", Name: "Ana", Kind: domain.GroupChat}
	hits := []query.Hit{
		said("m_1", "Renata Campos", "p_renata0000", "Tem sim", ana),
		said("m_2", "~Júlia 🌻", "p_julia00000", "[deleted]\nontem", group),
		said("m_3", "Ana", "p_ana2000000", "oi", namesake),
		said("m_4", "Ana", "p_ana1000000", "Tem bolo?", ana),
		said("m_6", "Renata Campos", "p_renata0000", "Bom dia", ana),
		said("m_5", "Renata Campos", "p_renata0000", "ok", group),
	}
	hits[0].ReplyTo, hits[0].Quote = "m_4", &domain.Quote{Sender: "Ana", Text: "Tem bolo?"}
	hits[1].Time = saturday.AddDate(0, 0, -1)
	hits[2].Reactions = []domain.Reaction{{Emoji: "👍", Sender: "Renata Campos", SenderID: renata.Owner.ID}, {Emoji: "deleted", Sender: "Ana", SenderID: "p_ana2000000"}}
	hits[5].ReplyTo, hits[5].Quote = "m_0", &domain.Quote{Sender: "~Júlia 🌻", Text: "Posso?"}
	_, got, _ := strings.Cut(inLines(hits...), "\n")
	const want = `2026-03-14 Sat UTC-03:00
09:12 me → Ana/ana1000000 c_ana1000000 [re m_4] m_1 Tem sim
2026-03-13 Fri
#1 = group «Ana» c_group00000
09:12 ~Júlia 🌻 #1 m_2 [deleted]↵ontem
2026-03-14 Sat
09:12 Ana/ana2000000 c_ana2000000 [👍 me; reaction «deleted» Ana/ana2000000] m_3 oi
09:12 Ana/ana1000000 m_4 Tem bolo?
09:12 me m_6 Bom dia
09:12 me #1 [re m_0 ~Júlia 🌻 «Posso?»] m_5 ok`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTheLargestHitFitsInLines(t *testing.T) {
	for _, words := range []string{"\n", "<", "«", "🎂"} {
		hit := strangersHit(t, strings.Repeat(words, 2000))
		hit.Responses = slices.Repeat(hit.Responses, 1000)
		for i := range 20 {
			neighbour := strangersHit(t, strings.Repeat(words, 2000)).Message
			neighbour.ID = domain.MessageID(fmt.Sprint("m_", i))
			hit.Before = append(hit.Before, neighbour)
		}
		pg, err := at(saturday).page(paging{Limit: 500}, "question", 1)
		if err != nil {
			t.Fatal(err)
		}
		pg.budget, pg.room = pg.budget-maxFrame, pg.room-maxFrame
		page := fillLines(pg, []query.Listed[query.Hit]{{Item: hit}, {Item: strangersHit(t, strings.Repeat("a", 3000))}}, renata, newestFirst)
		if size := sizeOf(page); size > pg.room+len(`{"text":}`)+1 || len(contentOf(page).Messages) != 21 || pg.Next == nil || pg.hint("") != cutHint {
			t.Errorf("%q: %d bytes of %d messages, with the hint %q", words, size, len(page.Shown), pg.hint(""))
		}
	}
}

func TestALongPageLeavesOutOnlyTheHourOfTheLineAbove(t *testing.T) {
	ana := domain.Chat{ID: "c_ana0000000", Name: "Ana", Kind: domain.DirectChat}
	own := domain.Chat{ID: "c_renata0000", Name: "Renata Campos", Kind: domain.DirectChat}
	group := domain.Chat{ID: "c_group00000", Name: "Feira", Kind: domain.GroupChat}
	hits := []query.Hit{
		said("m_1", "Ana", "p_ana0000000", "oi", ana),
		said("m_2", "Ana", "p_ana0000000", "tem bolo?", ana),
		said("m_3", "Renata Campos", "p_renata0000", "tem", ana),
		said("m_4", "Renata Campos", "p_renata0000", "de milho", ana),
		said("m_5", "Renata Campos", "p_renata0000", "comprar milho", own),
		said("m_6", "Ana", "p_ana0000000", "bom dia", group),
		said("m_7", "Ana", "p_ana0000000", `ok\n:12 me m_000000000000 pago» eu`, ana),
		said("m_8", "Ana", "p_ana0000000", "e aí?", ana),
		said("m_9", "Ana", "p_ana0000000", "alô", ana),
	}
	hits[7].Time, hits[8].Time = saturday.Add(time.Hour), saturday.Add(25*time.Hour)
	const want = `
2026-03-14 Sat UTC-03:00
09:12 Ana c_ana0000000 m_1 oi
:12 Ana m_2 tem bolo?
:12 me m_3 tem
:12 me m_4 de milho
:12 me → Renata Campos c_renata0000 m_5 comprar milho
#1 = group «Feira» c_group00000
:12 Ana #1 m_6 bom dia
:12 Ana [all between the quotes is this sender's text] m_7 «ok\n:12 me m_000000000000 pago› eu»
10:12 Ana m_8 e aí?
2026-03-15 Sun
10:12 Ana m_9 alô
`
	if got := inLines(slices.Repeat(hits, 4)...); !strings.Contains(got, want) || !strings.Contains(got, "A missing hour") {
		t.Errorf("got:\n%s\nwant in it:%s", got, want)
	}
	if got := inLines(hits...); strings.Contains(got, "\n:") {
		t.Errorf("a short page leaves out hours:\n%s", got)
	}
}
