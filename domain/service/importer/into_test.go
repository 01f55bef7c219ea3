package importer_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"wamcp/domain"
	"wamcp/domain/service/importer"
	"wamcp/domain/store/archive"
)

const (
	ana   domain.Address = "5511990000001@s.whatsapp.net"
	bia   domain.Address = "5511990000002@s.whatsapp.net"
	davi  domain.Address = "5511990000003@s.whatsapp.net"
	me    domain.Address = "5511990000009@s.whatsapp.net"
	block domain.Address = "120363000000000001@g.us"
)

// linked is a rig with an address book and a group.
func linked(t *testing.T) *rig {
	r := newRig(t)
	r.ok(r.Archive.Link(t.Context(), domain.AddressPair{Phone: me}, "device", r.Now()))
	r.ok(r.Archive.Apply(t.Context(), domain.Batch{
		Chats: []domain.ChatUpdate{{Chat: block, Name: new("Bloco")}},
		Names: []domain.Name{
			{Person: ana, Source: domain.SavedName, Name: "Ana Lima"},
			{Person: bia, Source: domain.ChosenName, Name: "Bia"},
			{Person: davi, Source: domain.SavedName, Name: "Davi"},
			{Person: "5511990000004@s.whatsapp.net", Source: domain.SavedName, Name: "Davi"},
		},
	}, archive.WriteOptions{}))
	return r
}

func said(chat, sender domain.Address, clock, text string) domain.Incoming {
	return domain.Incoming{Key: domain.Key{Chat: chat, Sender: sender, ID: clock + text}, FromMe: sender == me, Time: at(clock), Type: domain.TextMessage, Text: text}
}

func photo(chat, sender domain.Address, clock, content string) domain.Incoming {
	m, sum := said(chat, sender, clock, ""), sha256.Sum256([]byte(content))
	m.Type, m.Details.Media, m.File = domain.ImageMessage, &domain.Media{Mime: "image/jpeg"}, &domain.File{SHA256: sum[:], Ticket: []byte("ticket")}
	return m
}

func (r *rig) history(messages ...domain.Incoming) {
	r.Helper()
	r.ok(r.Archive.Apply(r.Context(), domain.Batch{Messages: messages, History: &domain.History{}}, archive.WriteOptions{}))
}

func TestIntoADirectChatExtendsThePast(t *testing.T) {
	r := linked(t)
	r.history(said(ana, me, "10:00:20", "ok"), photo(ana, ana, "10:01:10", "bytes"), said(ana, me, "10:01:59", "na virada"), said(ana, ana, "10:02:30", "valeu"))
	result := r.add(r.zipped("_chat.txt", android("09:00 Caio: antiga", "10:00 Ana Lima: ok", "10:00 Caio: ok", "10:00 Ana Lima: só no arquivo",
		"10:01 Ana Lima: IMG-20260325-WA0001.jpg (arquivo anexado)", "10:02 Caio: na virada", "10:02 Ana Lima: valeu"),
		"IMG-20260325-WA0001.jpg", "bytes"), request{Into: "Ana Lima"})
	r.counts(result, 3, 4)
	r.equal("senders", result.Senders, []importer.Sender{{Name: "Caio", Messages: 3, IsMe: true}, {Name: "Ana Lima", Messages: 4, Matched: true}})
	r.holds(result.ChatID, "me: antiga", "Ana Lima: ok", "me: ok", "Ana Lima: só no arquivo", "Ana Lima: [image]", "me: na virada", "Ana Lima: valeu")
	all := r.messages(result.ChatID)
	r.equal("imported", [2]bool{all[1].Imported, all[2].Imported}, [2]bool{true, false})
	r.equal("WhatsApp's file, from the export", r.content(all[4].ID), "bytes")
}

func TestIntoAGroupMatchesOnlyWhatIsCertain(t *testing.T) {
	r := linked(t)
	r.history(said(block, ana, "10:00:05", "veja "+domain.Mention(bia)+" o aviso"), said(block, me, "10:01:00", "já avisei a portaria ontem"))
	text := android("09:00 Ana Lima: um", "09:01 +55 11 99000-0002: dois", "09:02 Davi: três", "09:03 Ana: quatro", "09:04 Caio: cinco",
		"10:00 Ana Lima: veja @5511990000002 o aviso", "10:01 Caio: já avisei a portaria ontem")
	r.refuses(text, request{Into: "Bloco", Me: "Davi"}, string(importer.CheckSender))
	r.refuses(text, request{Into: "Ana Lima"}, "direct chat")
	result := r.add(text, request{Into: "Bloco"})
	r.counts(result, 5, 2)
	r.equal("senders", result.Senders, []importer.Sender{
		{Name: "Ana Lima", Messages: 2, Matched: true}, {Name: "+55 11 99000-0002", Messages: 1, Matched: true},
		{Name: "Davi", Messages: 1}, {Name: "Ana", Messages: 1}, {Name: "Caio", Messages: 2, IsMe: true},
	})
	r.holds(result.ChatID, "Ana Lima: um", "~Bia: dois", "Davi: três", "Ana: quatro", "me: cinco", "Ana Lima: veja @~Bia o aviso", "me: já avisei a portaria ontem")
	r.counts(r.add(text, request{Into: "Bloco"}), 0, 7)
	r.warns(r.add(text, request{}), "also imported into")
}

func TestMeSwapsTheSidesOfADirectChat(t *testing.T) {
	r := linked(t)
	text := android("09:00 Aninha: oi", "09:01 Caio: olá")
	chat := r.add(text, request{Into: "Ana Lima"}).ChatID
	r.holds(chat, "Aninha: oi", "Caio: olá")
	r.add(text, request{Into: "Ana Lima", Me: "Aninha"})
	r.holds(chat, "me: oi", "Ana Lima: olá")
	r.add(text, request{Into: "Ana Lima", Me: "Caio"})
	r.holds(chat, "Ana Lima: oi", "me: olá")
}

func TestIntoRefusesAWrongZoneOrChat(t *testing.T) {
	r := linked(t)
	var lines []string
	for i := range 40 {
		r.history(said(ana, ana, fmt.Sprintf("10:%02d:10", i), fmt.Sprint("item ", i)), said(bia, bia, fmt.Sprintf("10:%02d:10", i), fmt.Sprint("outro ", i)))
		lines = append(lines, fmt.Sprintf("10:%02d Ana Lima: item %d", i, i))
	}
	r.in("UTC").refuses(android(lines...), request{Into: "Ana Lima"}, "3h earlier")
	r.refuses(android(lines...), request{Into: "Bia"}, "none of the messages")
	r.counts(r.add(android(lines...), request{Into: "Ana Lima"}), 0, 40)
}

func TestHistoryTakesThePlaceOfImportedMessages(t *testing.T) {
	r := linked(t)
	text := r.zipped("_chat.txt", android("09:00 Davi: só no arquivo", "10:00 Davi: ok", "10:00 Caio: ok", "10:00 Davi: ok", "10:01 Davi: @Ana Lima viu?",
		"10:02 Caio: IMG-20260325-WA0001.jpg (arquivo anexado)", "10:03 Davi: engano", "10:03 Davi: fica"), "IMG-20260325-WA0001.jpg", "bytes")
	chat := r.add(text, request{Into: "Bloco", Me: "Caio"}).ChatID
	before := r.messages(chat)

	deleted := said(block, davi, "10:03:01", "")
	deleted.Deleted = true
	sent := []domain.Incoming{
		said(block, davi, "10:00:10", "ok"), said(block, me, "10:00:20", "ok"), said(block, davi, "10:00:30", "ok"),
		said(block, davi, "10:01:00", domain.Mention(ana)+" viu?"), photo(block, me, "10:02:40", "bytes"), deleted, said(block, davi, "10:03:02", "fica"),
	}
	r.history(sent...)
	r.history(sent...)
	r.holds(chat, "Davi: só no arquivo", "Davi: ok", "me: ok", "Davi: ok", "Davi: @Ana Lima viu?", "me: [image]", "Davi: [deleted]", "Davi: fica")
	for i, now := range r.messages(chat) {
		record := read(r, func(a *archive.Reader) (domain.FullMessage, error) { return a.FullMessage(before[i].ID) })
		r.equal("what the old ID names", record.ID, now.ID)
		r.equal("imported", now.Imported, i == 0)
	}
	r.equal("hits", len(r.find(archive.Filter{Query: "ok"})), 3)
	r.counts(r.add(text, request{Into: "Bloco"}), 0, 8)
	r.equal("the photo, by its old ID", r.content(before[5].ID), "bytes")
}

func TestHistoryThatArrivesDuringAnImportIsNotDoubled(t *testing.T) {
	r := linked(t)
	arrived := false
	result := r.add(android("09:00 Ana Lima: antiga", "10:00 Ana Lima: nova"), request{Into: "Ana Lima", Progress: func(stage importer.Stage, _, _ int) {
		if stage == importer.Storing && !arrived {
			arrived = true
			r.history(said(ana, ana, "10:00:30", "nova"))
		}
	}})
	r.counts(result, 1, 1)
	r.holds(result.ChatID, "Ana Lima: antiga", "Ana Lima: nova")
}
