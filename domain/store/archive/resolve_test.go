package archive_test

import (
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

func TestSelectors(t *testing.T) {
	const souza, stranger, namesake domain.Address = "5511900000002@s.whatsapp.net", "5521900000003@s.whatsapp.net", "5521900000004@s.whatsapp.net"
	f := open(t)
	f.apply(
		named(ana, domain.SavedName, "Ana Lima"), named(ana, domain.ChosenName, "aninha"), named(souza, domain.SavedName, "Ana Lima Souza"),
		named(bia, domain.SavedName, "Mãe ❤️"), named(me, domain.ChosenName, "Renata"),
		named(stranger, domain.ChosenName, "Mãe"), live(says(group, stranger, 0, "only in a group")),
		named(namesake, domain.ChosenName, "Prédio"), live(says(namesake, namesake, 1, "oi")),
		domain.Batch{Chats: []domain.ChatUpdate{{Chat: group, Name: new("Prédio")}}},
	)
	f.read(func(r *archive.Reader) error {
		for selector, want := range map[string]string{
			" ANA  lima ": "Ana Lima", "souza": "Ana Lima Souza", "lima sou": "Ana Lima Souza", "mae": "Mãe ❤️", "me": "Renata",
			"+55 11 90000-0001": "Ana Lima", "(11) 90000-0001": "Ana Lima", "5511900000001": "Ana Lima", "011 90000 0001": "Ana Lima", "90000-0001": "Ana Lima",
			"(31) 98888-0005": "Mãe ❤️", "31 8888-0005": "Mãe ❤️", "\u202a+55 31 98888‑0005\u202c": "Mãe ❤️", "98888-0005": "Mãe ❤️",
			"21 90000-0003": "~Mãe",
			"ana":           "ambiguous", "predio": "ambiguous",
			"ima": "not_found", "": "not_found", "%": "not_found", "(12) 90000-0001": "not_found", "c_0000000000": "not_found", string(ana): "not_found",
		} {
			chat, err := r.Chat(selector)
			if err != nil {
				chat.Name = string(domain.AsError(err).Code)
			}
			if chat.Name != want {
				t.Errorf("%q means %q, want %q", selector, chat.Name, want)
			}
		}
		return nil
	})
}

func TestANumberThatChangesHandsDoesNotMergeTwoPeople(t *testing.T) {
	f := open(t)
	f.apply(alias(ana, anaLID), live(says(ana, ana, 0, "antiga")), alias(ana, biaLID), live(says(biaLID, biaLID, 1, "nova")))
	all := f.messages(archive.Filter{})
	f.read(func(r *archive.Reader) error {
		holder, err := r.Chat(ana.Phone())
		if all[0].ChatID == all[1].ChatID || holder.ID != all[1].ChatID {
			t.Errorf("the number leads to %s; the chats are %s and %s", holder.ID, all[0].ChatID, all[1].ChatID)
		}
		return err
	})
}
