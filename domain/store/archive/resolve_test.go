package archive_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/names"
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

// meant is a chat's name, or an error's code and candidates.
func meant(name string, err error) string {
	if err == nil {
		return name
	}
	known := domain.AsError(err)
	var candidates []string
	for _, c := range known.Candidates {
		candidates = append(candidates, c.Name)
	}
	return strings.TrimSpace(string(known.Code) + " " + strings.Join(candidates, "|"))
}

func numbered(n int) domain.Address { return domain.PhoneAddress(fmt.Sprint(5511910000000 + n)) }

// withPeople has a saved contact for each name, or a stranger who wrote for one that starts with a mark.
func withPeople(tb testing.TB, all ...string) fixture {
	f := open(tb)
	var batch domain.Batch
	for i, name := range all {
		source := domain.SavedName
		if plain, isChosen := strings.CutPrefix(name, domain.ChosenMark); isChosen {
			name, source = plain, domain.ChosenName
			batch.Messages = append(batch.Messages, says(numbered(i), numbered(i), i, name))
		}
		batch.Names = append(batch.Names, named(numbered(i), source, name).Names...)
	}
	f.apply(batch)
	return f
}

func TestNearNamesAreReadAndNotActedOn(t *testing.T) {
	f := withPeople(t, "Thiago Reis", "Mamãe", "Mãe do Léo", "Luiza", "Dr. Henrique", "~Doutor Henrique", "Paulo Oliveira", "Paulo Teixeira",
		"Raphael", "~Rafael Lima", "~Kamilla", "~Victor", "Vitória", "~Matheus", "Mateos Reis", "Łucja D´Ávila", "Paiva", "Marcos", "Tiara Acessórios",
		"Engel Doces", "Irmão")
	f.read(func(r *archive.Reader) error {
		for selector, want := range map[string][2]string{ // to read, and to act on if that differs
			"Tiago":           {"Thiago Reis", "not_found Thiago Reis"},
			"minha mãe":       {"Mamãe", "not_found Mamãe|Mãe do Léo"},
			"mãe":             {"Mamãe", "not_found Mamãe|Mãe do Léo"},
			"Camila":          {"~Kamilla", "not_found ~Kamilla"},
			"mãe do leo":      {"Mãe do Léo"},
			"lucja davila":    {"Łucja D´Ávila"},
			"Luiz":            {"not_found Luiza"},
			"Marco":           {"Marcos"},
			"Paulo Oliveir":   {"Paulo Oliveira"},
			"eng":             {"Engel Doces"},
			"doce":            {"Engel Doces"},
			"irmã":            {"not_found Irmão"},
			"a tia":           {"not_found"},
			"pai":             {"not_found"},
			"Paiva da loja":   {"not_found Paiva"},
			"o Paulo":         {"ambiguous Paulo Oliveira|Paulo Teixeira"},
			"doutor Henrique": {"ambiguous ~Doutor Henrique|Dr. Henrique"},
			"Rafael":          {"ambiguous Raphael|~Rafael Lima"},
			"o Rafael":        {"ambiguous ~Rafael Lima|Raphael"},
			"o Vitor":         {"not_found ~Victor|Vitória"},
			"Mateus":          {"ambiguous Mateos Reis|~Matheus"},
			"~Camila":         {"not_found"},
		} {
			likely, err := r.LikelyChat(selector)
			if got := meant(likely.Name, err); got != want[0] {
				t.Errorf("to read, %q means %q, want %q", selector, got, want[0])
			}
			chat, err := r.Chat(selector)
			person, personErr := r.Person(selector)
			if got, want := meant(chat.Name, err), cmp.Or(want[1], want[0]); got != want || meant(person.Name, personErr) != want {
				t.Errorf("to act on, %q means %q and %q, want %q", selector, got, meant(person.Name, personErr), want)
			}
		}
		return nil
	})
}

func TestGroupsAndPeopleDoNotPassForEachOther(t *testing.T) {
	f := withPeople(t, "Thiago Reis", "~Grupo do Condomínio", "~Ana", "Porteiro Ed. Sol")
	for i, name := range []string{"Festa do Tiago", "Condomínio Sol", "Chá da Ana"} {
		f.apply(domain.Batch{Chats: []domain.ChatUpdate{{Chat: domain.Address(fmt.Sprintf("12036300000%d@g.us", i)), Name: &name}}})
	}
	f.read(func(r *archive.Reader) error {
		for selector, want := range map[string]string{
			"Tiago": "ambiguous Thiago Reis|Festa do Tiago", "o Tiago": "ambiguous Festa do Tiago|Thiago Reis", "grupo do Tiago": "Festa do Tiago",
			"conversa com o Tiago": "Thiago Reis", "festa": "Festa do Tiago", "Ana": "~Ana", "condomínio sol": "Condomínio Sol",
			"grupo do condomínio": "ambiguous ~Grupo do Condomínio|Condomínio Sol",
		} {
			chat, err := r.LikelyChat(selector)
			if got := meant(chat.Name, err); got != want {
				t.Errorf("%q means %q, want %q", selector, got, want)
			}
		}
		return nil
	})
}

func TestARenamedContactIsFoundOnlyByTheNewName(t *testing.T) {
	f := open(t)
	for i, c := range []struct{ name, want string }{{"Thiago", "Thiago"}, {"Raphael", "not_found"}, {"Tyago", "Tyago"}} {
		rename := named(ana, domain.SavedName, c.name)
		rename.Names[0].At = noon.AddDate(0, 0, i)
		f.apply(rename)
		f.read(func(r *archive.Reader) error {
			if chat, err := r.LikelyChat("Tiago"); meant(chat.Name, err) != c.want {
				t.Errorf("saved as %s, Tiago is %q, want %q", c.name, meant(chat.Name, err), c.want)
			}
			return nil
		})
	}
}

func TestSenders(t *testing.T) {
	f := withPeople(t, "Roberto Almeida", "Roberto Almeida", "~Roberto Almeida", "Thiago", "Tiago Reis", "Matheus", "Mateos")
	f.apply(live(says(group, numbered(3), 10, "oi"), says(group, numbered(5), 11, "olá")))
	f.read(func(r *archive.Reader) error {
		for selector, want := range map[string]string{
			"roberto almeida": "Roberto Almeida|Roberto Almeida", "Roberto": "ambiguous ~Roberto Almeida|Roberto Almeida|Roberto Almeida",
			"Mateus": "Matheus", "Tiago": "ambiguous Tiago Reis|Thiago", "Tiago Reis": "Tiago Reis",
		} {
			people, err := r.Senders(selector, r.ChatAt(group))
			var found []string
			for _, person := range people {
				found = append(found, person.Name)
			}
			if got := meant(strings.Join(found, "|"), err); got != want {
				t.Errorf("%q means %q, want %q", selector, got, want)
			}
		}
		return nil
	})
}

func BenchmarkSelectorsAmong20000Contacts(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(syllables int) (w string) {
		for range syllables {
			w += strings.Fields("ma ri jo sé lu ca na fer ti go pe dro vi ta bel so ra nho")[random.IntN(18)]
		}
		return w
	}
	all := []string{"Thiago Reis"}
	for range 20_000 {
		all = append(all, word(2)+" "+word(3))
	}
	f := withPeople(b, all...)
	b.Run("beside a search of messages", func(b *testing.B) {
		for b.Loop() {
			f.read(func(r *archive.Reader) error {
				r.FindChats("boleto vencido", names.Likely, archive.Position{})
				r.FindPeople("boleto vencido", names.Likely, archive.Position{})
				return nil
			})
		}
	})
	for _, selector := range []string{"Thiago Reis", "doutor Tiago", "Ninguém Conhecido"} {
		b.Run(selector, func(b *testing.B) {
			for b.Loop() {
				f.read(func(r *archive.Reader) error {
					if chat, _ := r.LikelyChat(selector); (chat.ID == "") != (selector[0] == 'N') {
						b.Fatalf("%q means %q", selector, chat.Name)
					}
					return nil
				})
			}
		})
	}
}
