package chatfile_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomLayout gives a layout for package time, with the date in that order.
func randomLayout(r *rand.Rand, frame string, order source.DateOrder, seconds bool) string {
	day, month, year := pick(r, "2", "02"), pick(r, "1", "01"), pick(r, "06", "2006")
	fields := map[source.DateOrder][]string{"dmy": {day, month, year}, "mdy": {month, day, year}, "ymd": {"2006", month, day}}[order]
	date := strings.Join(fields, pick(r, "/", ".", "-"))
	if frame == "%s " {
		date = strings.Join(fields, ". ") + "."
	}
	hour, half := "15", ""
	if r.IntN(2) == 0 {
		hour, half = pick(r, "3", "03"), pick(r, "", " ", "\u00a0", "\u202f", "\u2009")+pick(r, "PM", "pm")
	}
	clock := []string{hour, "04"}
	if seconds {
		clock = append(clock, "05")
	}
	return date + pick(r, " ", ", ", " klo ") + strings.Join(clock, pick(r, ":", ".")) + half
}

// randomEntry gives an entry without its time, and what an export writes for it.
func randomEntry(r *rand.Rand) (flatEntry, string) {
	sender := pick(r, "Iara", "Beto - Portaria", "~ Nina", "+55 11 90000-0001", "🧑\u200d🍳", "ليلى", "Amara")
	text := "oi"
	for range r.IntN(6) {
		text += pick(r, " ", "\n", "\n\n", ": ", " - ") +
			pick(r, "ação", "🎉", "21/05/2026 14:00 dentista", "Beto saiu", "<b>", "[x]", "10:30", "<Mídia oculta>?", "https://example.com")
	}
	e := flatEntry{Sender: sender, Type: domain.TextMessage, Text: text}
	switch r.IntN(8) {
	case 0:
		notice := pick(r, "Beto saiu", `Iara criou o grupo "Obra: fase 2"`, encryption)
		return flatEntry{Type: domain.SystemMessage, Text: notice}, notice
	case 1:
		e.Edited = true
		text += pick(r, " <Mensagem editada>", " "+lrm+"<This message was edited>")
	case 2:
		e.Text, e.Deleted = "", true
		text = pick(r, "", lrm) + pick(r, "Mensagem apagada", "Se eliminó este mensaje.")
	case 3:
		e.Type, e.Attachment = domain.ImageMessage, "porta.jpg"
		e.Details.Media = &domain.Media{Name: "porta.jpg", Mime: "image/jpeg"}
		text = pick(r, lrm+"porta.jpg (arquivo anexado)\n"+text, text+" "+lrm+"<attached: porta.jpg>")
	}
	return e, sender + ": " + text
}

// randomChat starts on the 13th of a month, so that the digits settle the order.
func randomChat(r *rand.Rand, frame string, order source.DateOrder, count int) ([]flatEntry, string) {
	seconds := r.IntN(2) == 0
	layout := randomLayout(r, frame, order, seconds)
	dotted := pick(r, strings.NewReplacer(), strings.NewReplacer("am", "a.m.", "pm", "p.m."), strings.NewReplacer("am", "a.\u00a0m.", "pm", "p.\u00a0m."))
	now := time.Date(2012+r.IntN(14), time.Month(1+r.IntN(12)), 13, 0, 0, 0, 0, time.UTC)
	var all []flatEntry
	var text strings.Builder
	for len(all) < count {
		entry, rest := randomEntry(r)
		entry.Time = now
		if !seconds {
			entry.Time = now.Truncate(time.Minute)
		}
		all = append(all, entry)
		fmt.Fprintf(&text, pick(r, "", lrm)+frame+"%s\n", dotted.Replace(now.Format(layout)), rest)
		now = now.Add(time.Duration(r.IntN(pick(r, 5, 3600, 40*86400))) * time.Second)
	}
	return all, text.String()
}

func TestGeneratedChatsRoundTrip(t *testing.T) {
	for _, frame := range []string{"%s - ", "[%s] ", "%s: ", "%s "} {
		for _, order := range []source.DateOrder{source.DayFirst, source.MonthFirst, source.YearFirst} {
			t.Run(fmt.Sprintf(frame, order), func(t *testing.T) {
				for seed := range uint64(60) {
					r := rand.New(rand.NewPCG(seed, 1))
					want, text := randomChat(r, frame, order, 30)
					saved := strings.ReplaceAll(text, "\n", pick(r, "\n", "\r\n", "\r"))
					refused(t, saveText(t, saved+"\xff\n"), utc, domain.InvalidRequest, fmt.Sprintf("line %d is not", 1+strings.Count(text, "\n")))
					f := openText(t, saved)
					equal(t, f.DateOrder, order)
					equal(t, entries(t, f), want)
					if t.Failed() {
						t.Fatalf("seed %d:\n%s", seed, text)
					}
				}
			})
		}
	}
}
