package redact_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/papers"
	"wamcp/exports/redact"
)

type typist struct{ *rand.Rand }

func (ty typist) pick(options ...string) string { return options[ty.IntN(len(options))] }

func (ty typist) digits(n int) string { return fmt.Sprintf("%018d", ty.Int64N(1e18))[:n] }

// join puts any punctuation between some groups, and now and then something invisible inside one.
func (ty typist) join(groups ...string) (typed string) {
	for _, group := range groups {
		if group == "" {
			continue
		}
		if typed != "" {
			typed += ty.pick("", "", " ", " ", "-", "-", ".", " - ", ". ", "  ", "\u00a0", "\u2011", "–", "—", "_", "*", "* *", "/", "\u200b", "\u202f", "·")
		}
		at := ty.IntN(len(group))
		typed += group[:at] + ty.pick("", "", "", "", "", "", "\u200e", "\u2060", "\u00ad") + group[at:]
	}
	return typed
}

func (ty typist) phone() string {
	area := ty.pick("11", "21", "31", "47", "55", "61", "85", "99")
	return ty.join(ty.pick("", "", "+55", "55"), ty.pick(area, "("+area+")"), "9", ty.pick("6", "7", "8", "9")+ty.digits(3), ty.digits(4))
}

func (ty typist) cpf() string {
	for {
		if d := ty.digits(11); papers.IsCPF(d) {
			return ty.join(d[:3], d[3:6], d[6:9], d[9:])
		}
	}
}

func TestNoPunctuationHidesAValue(t *testing.T) {
	ty, r := typist{rand.New(rand.NewPCG(19, 1))}, redact.New(allKinds)
	for range 20_000 {
		value := ty.pick(ty.phone(), ty.cpf())
		before, after := ty.pick("", "anota ", "é:", "(", "*", "ok\n", "R$ 150,00 ", "em 05/03/2026 ", "📞"), ty.pick("", ".", " viu", ")", "*", "ok", " às 14:30", "\nR$ 1.200,00")
		got := r.Text(before + value + after)
		middle, startsWell := strings.CutPrefix(got, strings.TrimSuffix(before, "("))
		middle, endsWell := strings.CutSuffix(middle, after)
		if !startsWell || !endsWell || strings.ContainsAny(middle, "0123456789") {
			t.Errorf("%q gives %q", before+value+after, got)
		}
	}
}

func everyRule() *redact.Redactor {
	rules := allKinds
	rules.People, rules.Texts = []redact.Person{marcos}, []string{"Rua das Acácias, 12", "302"}
	r := redact.New(rules)
	r.Meet([]domain.Person{{ID: "p_a", PlainName: "Joana Silva", Phone: "+5521912345678"}})
	return r
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{pixWithPhone, pixWithCPF, pixWithEmail, keyWithCPF, "Marcos da Silva (11) 98765-4321 a%40b.com", "R$ 1.500,00 05/03/26 +1 415 555 2671…"} {
		f.Add(marked.ReplaceAllString(seed, "$1"), uint8(30))
	}
	r := everyRule()
	f.Fuzz(func(t *testing.T, text string, length uint8) {
		got := r.Text(r.Cut(text, int(length)))
		if utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("%q gives %q", text, got)
		}
		if got := r.Text(text + " \n;zap (21) 91234-5678"); strings.HasSuffix(got, "5678") {
			t.Errorf("%q hides the number after it: %q", text, got)
		}
	})
}

// ordinary has what most messages are like, and some that pass the first look and have nothing to remove.
var ordinary = []string{
	"Bom dia! O síndico já passou aí pra ver a infiltração?", "ok 👍🏽", "Consigo ir amanhã depois do almoço, pode ser?", "kkkkk", "Obrigada, vizinha ❤️",
	"Paguei R$ 1.250,00 em 05/03/2026", "Vou marcar com o pessoal da administradora (acho que é na sexta)", "Tá combinado então, às 14:30",
}

func TestNothingIsAllocatedWhereNothingMatches(t *testing.T) {
	r := everyRule()
	allocations := testing.AllocsPerRun(10, func() {
		for _, text := range ordinary {
			e := domain.Entry{Message: domain.Message{Sender: "Joana Silva", SenderID: "p_a", Text: text}}
			r.Entry(&e)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkMessage(b *testing.B) {
	for name, r := range map[string]*redact.Redactor{"kinds": redact.New(allKinds), "everything": everyRule()} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			m := domain.Message{Sender: "Ana Lima", SenderID: "p_b"}
			for n := 0; b.Loop(); n++ {
				m.Text = ordinary[n%len(ordinary)]
				r.Message(&m)
			}
		})
	}
}

func TestATextIsFoundWhereverItStarts(t *testing.T) {
	ty := typist{rand.New(rand.NewPCG(19, 2))}
	for _, chosen := range []string{"é", "zé", "pão", "ação", "coração", "🔑"} {
		r := redact.New(redact.Rules{Texts: []string{chosen}})
		around := func() (s string) {
			for range ty.IntN(5) {
				s += ty.pick("x", "ü", " ", "(", "😀", "—", "7")
			}
			return s
		}
		for range 500 {
			text := ty.pick("", around()+" ") + chosen + ty.pick("", " "+around())
			if got := r.Text(text); strings.Contains(got, chosen) {
				t.Errorf("%q gives %q", text, got)
			}
		}
	}
}
