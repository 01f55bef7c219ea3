package replies

import (
	"os"
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
)

var renata = NamesOf("Renata Campos")

// checkWordings holds each wording of a file to the value that its heading names.
func checkWordings[T comparable](t *testing.T, file string, values map[string]T, judge func(string) T) {
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var heading string
	for line := range strings.Lines(string(data)) {
		switch line = strings.TrimSpace(line); line[0] {
		case '#':
		case '[':
			heading = strings.Trim(line, "[]")
		default:
			for wording := range strings.SplitSeq(line, " | ") {
				if want, known := values[heading]; !known || judge(wording) != want {
					t.Errorf("%q: got %v, want %s (%v)", wording, judge(wording), heading, want)
				}
			}
		}
	}
}

func TestKinds(t *testing.T) {
	kinds := map[string]Kind{"content": Content, "greeting": Greeting, "assent": Assent, "confirmation": Confirmation, "sign-off": SignOff, "wish": Wish}
	checkWordings(t, "kinds.txt", kinds, func(text string) Kind { return Judge(text, renata) })
}

func TestExpectations(t *testing.T) {
	expectations := map[string]Expectation{
		"nothing": Nothing, "settled": Settled, "check": Check, "promise": Promise, "closed": ClosedQuestion, "open": OpenQuestion, "request": Request,
	}
	checkWordings(t, "expectations.txt", expectations, Expects)
}

func TestAMentionIsAName(t *testing.T) {
	me := domain.Mention("5511900000000@s.whatsapp.net")
	for text, want := range map[string]Kind{me: Content, me + " obrigada!": SignOff, "valeu " + me: SignOff, me + " vazamento de gás!": Content, me + " 👀": Content} {
		if got := Judge(text, nil); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestAWordThatStartsANameIsNoName(t *testing.T) {
	if kind := Judge("obrigada, não", NamesOf("Naomi Sato")); kind != Content {
		t.Errorf("got %v", kind)
	}
	if kind := Judge("obrigada, Jucimara", NamesOf("Jucimara Reis")); kind != SignOff {
		t.Errorf("got %v for the owner's name", kind)
	}
}

func TestWhichPostsAnswerAMention(t *testing.T) {
	const leak = "vazamento de gás na garagem!"
	for _, c := range []struct {
		mention, post    string
		responds, echoes bool
	}{
		{"joga?", "Jogo", false, true},
		{"consegue fazer dois bolos?", "Consigo sim", true, true},
		{leak, "Já estou descendo", true, false},
		{leak, "Ok, vou ver agora", true, false},
		{leak, "ok", true, false},
		{leak, "Vou viajar amanhã", false, false},
		{leak, "Não vai ter reunião", false, false},
		{leak, "Obrigada pelas mensagens", false, false},
		{"o portão do condomínio quebrou", "Assembleia do condomínio dia 10", false, false},
		{leak, "Feliz ano novo", false, false},
		{leak, "Bom dia", false, false},
		{leak, "kkkk", false, false},
		{leak, "Vou viajar amanhã, pessoal", false, false},
		{leak, "Alguém tem uma furadeira?", false, false},
		{leak, "A reunião ficou para quinta", false, false},
		{"Feliz ano novo! Tem vazamento aqui", "Feliz ano novo para o prédio inteiro", false, false},
	} {
		if responds, echoes := Responds(c.post), Echoes(c.mention, c.post); responds != c.responds || echoes != c.echoes {
			t.Errorf("%q after %q: responds %t, echoes %t", c.post, c.mention, responds, echoes)
		}
	}
}

func TestWhichSignOffsCarryOn(t *testing.T) {
	for _, c := range []struct {
		said, reply string
		want        bool
	}{
		{"Fica R$ 80, pode ser?", "ok", true},
		{"Quer que eu reserve?", "sim, obrigada", true},
		{"Para quando seria?", "até sexta", true},
		{"Fica R$ 80, pode ser?", "obrigada", false},
		{"Fica R$ 80", "ok", false},
		{"Posso entregar às 15h?", "blz", false},
		{"Chegou tudo certo?", "sim, obrigada", false},
		{"Fica pronto na sexta", "até sexta", false},
	} {
		if got := CarriesOn(c.said, c.reply, nil); got != c.want {
			t.Errorf("%q after %q: %t", c.reply, c.said, got)
		}
	}
}

// An unknown word keeps a text from closing, wherever it stands and however it is written.
func TestNoPhraseTakesAnUnknownWord(t *testing.T) {
	for first, phrases := range courtesies() {
		for _, p := range phrases {
			words := []string{first}
			for _, s := range p.slots {
				words = append(words, s.words[0])
			}
			for i := range len(words) + 1 {
				text := "obrigada " + strings.Join(slices.Concat(words[:i], []string{"Xilofone"}, words[min(i+1, len(words)):]), " ")
				if kind := Judge(text, renata); kind != Content {
					t.Errorf("%q is %v", text, kind)
				}
			}
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, text := range []string{"obrigada, Rê 😘", "ok\uFDD0", "pela", "Pode mandar?"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Expects(text)
		Echoes(text, text)
		Opens(text)
		Responds(text)
		CarriesOn(text, text, nil)
		if kind := Judge(text+"?", renata); kind != Content {
			t.Errorf("%q with a question mark is %v", text, kind)
		}
	})
}
