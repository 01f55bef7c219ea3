package names_test

import (
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/names"
	"wamcp/domain/text"
)

func TestWrittenForms(t *testing.T) {
	for _, spellings := range [][]string{
		{"Joana D’Ávila", "Joana D'Avila", "joana dʼávila", "Joana D`Ávila", "Joana D´Ávila", "Joana Davila", "Joana D Avila"},
		{"Bob’s", "Bobs", "bob's"}, {"Ana-Clara", "Ana Clara", "Ana‑Clara", "Ana – Clara"},
		{"Łukasz Wałęsa", "lukasz walesa"}, {"Søren", "Soren"}, {"Đorđe", "Dorde"}, {"Ħamrun", "Hamrun"},
		{"Strauß", "Strauss"}, {"Lætitia", "Laetitia"}, {"Cœur", "Coeur"}, {"Yıldız", "YILDIZ"}, {"❤️"},
	} {
		for _, typed := range spellings {
			for _, saved := range spellings {
				if l := names.NewLiteral(typed); !l.Is(text.Fold(saved)) || !l.IsIn(text.Fold("Loja "+saved)) {
					t.Errorf("%q does not find %q", typed, saved)
				}
			}
		}
	}
	if !names.NewLiteral("avila").IsIn(text.Fold("Joana D’Ávila")) || names.NewLiteral("Mari Ana").IsIn("mariana") ||
		names.NewLiteral("D'Ávila").IsIn("daniel avila") || names.NewLiteral("").Is("") {
		t.Error("words do not start where they should")
	}
}

// fit takes a name that starts with # for a group's, and with ~ for a chosen one.
func fit(t *testing.T, selector, name string) names.Fit {
	n := names.Name{Text: strings.TrimLeft(name, "#~"), Kind: domain.DirectChat, Chosen: name[0] == '~'}
	if n.Folded = text.Fold(n.Text); name[0] == '#' {
		n.Kind = domain.GroupChat
	}
	spoken := names.NewSpoken(selector)
	fit := spoken.Fit(n)
	if fit.Grade > names.Unrelated && len(names.NewDirectory([]string{n.Folded}).MayFit(spoken)) == 0 {
		t.Errorf("%q fits %q, and the quick test says no", selector, name)
	}
	return fit
}

func TestGrades(t *testing.T) {
	for want, pairs := range map[names.Grade]string{
		names.Likely: `grupo do condomínio=#Condomínio Jardim; o pessoal do condomínio=#Cond. Solar; grupo do prédio=#Ed. Aurora Residencial
			edifício Aurora=#Ed Aurora; cond Jardim=#Condomínio Jardim; a imobiliária=Imob. Central; grupo da família=#Família ❤️
			conversa com a Ana=Ana Lima; zap do Marcos=Marcos Oliveira; pessoal da padaria=Padaria Sol; my mom=Mãe; grupo do bloco A=#Bloco A
			grupo do prédio=#Cond. Sol; a turma lá do trabalho=#Trabalho; o grupo Sol=Grupo Sol Vendas
			minha mãe=Mãe; minha mãe=Mamãe; minha mãe=Mãe ❤️; minha mãe=Mainha; mamãe=Mãe querida; meu pai=Painho; meu irmão=Tiago Irmão
			minha avó=Vovó Nena; meu avô=Vô; minha esposa=Esposa; a mãe do Léo=Mãe do Léo; tia Marta=Marta Reis; a Ana=Ana mãe do Léo
			doutor Henrique=Dr. Henrique; Dr. Henrique=Doutor Henrique Alves; doutor Henrique=Henrique Alves; doutora Lia=Drª Lia
			doutor Paulo=Paulo Advogado; seu João=Sr. João; seu João=João Zelador; dona Célia=Célia Síndica; a síndica=Célia Síndica
			professora Rita=Prof. Rita; padre Bento=Pe. Bento; o síndico=Síndico Raul; dr Raul=~Raul
			Tiago=Thiago; Luiz=Luís; Rafael=Raphael; Mateus=Matheus; Camila=Kamilla; Felipe=Philipe; Filipe=Felipe; Ana Sousa=Ana Souza
			Vitor=Victor; Cristina=Christina; Wagner=Vagner; Elena=Helena; Iasmin=Yasmim; Jeferson=Gefferson; Érica=Erika; Sheila=Cheila
			Zé=José Lima; José=Zé do Queijo; Chico=Francisco; Bia=Beatriz; Rafa=Rafaela; Aninha=Ana Lima; João=Joãozinho; Marquinhos=Marcos
			grupo do condomínio=#Ed. Aurora; Santanna=Sant Anna; grupo do condomino=#Condomínio; Santanna=Rui Sant´Anna; a Ávila=Joana D’Ávila`,
		names.Doubtful: `Maria=Mário; Paulo=Paula; Luiz=Luiza; a Maria=Mariana; Marina Souza=Mariana Souza; Henrqiue=Henrique; Nelson=Nilson
			Ana Cristiana=Ana Cristina; Marcos Olivera=Marcos Oliveira
			Maria Eduarda=Maria Eduardo; Rafaela=Rafa; Daniel=Daniele; minha mãe=Mãe do Léo; minha mãe=Mãe Léo; minha mãe=Léo (mãe); o Léo=Mãe do Léo
			minha mãe=#Aniversário da Mãe; minha mãe=~Mãe; meu irmão=Irmão da Ana; meu irmão=Irmã; minha irmã=Ana irmã Pedro; minha avó=Vovô
			meu filho=Raul Alves Filho; o síndico=Célia Síndica; doutor Ariel=Dra. Ariel; padre João=João Zelador; seu Darci=Dona Darci
			grupo da padaria=Padaria Sol; doutor Henrique=#Festa do Henrique; grupo da Marina=#Festa Mariana`,
		names.Partial: `João da padaria=João; mãe do Léo=Mamãe; mãe do Léo=Léo; grupo do bloco A=#Bloco B; apto 101=Apto 102; Ana Reis=Ana Lima`,
		names.Unrelated: `minha mãe=Maria; minha tia=Tiago; meu pai=Paiva; meu pai=Mãe; doutor Henrique=Dr. Paulo; o grupo=#Grupo de Oração; ima=Ana Lima
			Ana=Ane; turma B=#Bloco B; %=Ana; Rafael=Gabriel; a b c d e f g h i j k l=Ana`,
	} {
		for pair := range strings.FieldsFuncSeq(pairs, func(r rune) bool { return r == ';' || r == '\n' }) {
			selector, name, _ := strings.Cut(strings.TrimSpace(pair), "=")
			if got := fit(t, selector, name).Grade; got != want {
				t.Errorf("%q fits %q with grade %d, want %d", selector, name, got, want)
			}
		}
	}
}

func TestRanks(t *testing.T) {
	for _, c := range []struct {
		selector, first, second string
		want                    int
	}{
		{"doutor Henrique", "Dr. Henrique Alves", "Henrique", 1},
		{"doutor Tiago", "Dr. Thiago", "Tiago Reis", 1},
		{"o Tiago", "Tiago Reis", "Thiago", 1},
		{"grupo da família", "#Família", "#Família Souza", 1},
		{"pessoal do condomínio", "#Condomínio Sol", "Portaria Condomínio", 1},
		{"conversa com a Ana", "Ana Lima", "#Festa da Ana", 1},
		{"doutor Henrique", "Henrique", "Henrique Alves", 0},
		{"Tiago", "Thiago", "Thiago Reis", 0},
		{"minha mãe", "Mãe", "Mamãe", 0},
		{"grupo do condomínio", "#Condomínio Sol", "#Cond. Lua", 0},
	} {
		if got := fit(t, c.selector, c.first).Compare(fit(t, c.selector, c.second)); got != c.want {
			t.Errorf("for %q, %q against %q is %d, want %d", c.selector, c.first, c.second, got, c.want)
		}
	}
}

func FuzzAnySelectorAndName(f *testing.F) {
	f.Add("a d' ávila de", "mãe do .' x")
	f.Add("o de da a", "h")
	f.Add("'", "-")
	f.Fuzz(func(t *testing.T, selector, name string) {
		fit(t, selector, " "+name)
		if folded := text.Fold(name); folded != "" && !names.NewLiteral(name).Is(folded) {
			t.Errorf("%q is not itself", name)
		}
	})
}
