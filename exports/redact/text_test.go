package redact_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/exports/redact"
)

// Every name, number and address in these tests is invented.

var allKinds = redact.Rules{Phones: true, CPFs: true, Emails: true}

// marked is a value between « and », with its mark after a bar if that is not the test's own.
var marked = regexp.MustCompile(`«([^|»]*)(?:\|([^»]*))?»`)

// check redacts each text without its marking, and wants a mark in the place of what was marked.
func check(t *testing.T, r *redact.Redactor, mark string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		want := marked.ReplaceAllStringFunc(text, func(value string) string {
			if own := marked.FindStringSubmatch(value)[2]; own != "" {
				return own
			}
			return mark
		})
		if plain := marked.ReplaceAllString(text, "$1"); r.Text(plain) != want {
			t.Errorf("%q gives %q, want %q", plain, r.Text(plain), want)
		}
	}
}

const (
	pixWithPhone = "00020126360014br.gov.bcb.pix0114«+5511987654321»5204000053039865406150.005802BR5912MARCOS SILVA6009SAO PAULO62070503***6304«ABCD|[CRC]»"
	pixWithCPF   = "00020126330014BR.GOV.BCB.PIX0111«52998224725»5204000053039865802BR5903ANA6006RECIFE62150511«11144477735»6304«1D3D|[CRC]»"
	pixWithEmail = "00020126400014br.gov.bcb.pix0118«ana@exemplo.com.br»5204000053039865802BR5903ANA6006RECIFE62070503***6304«ABCD|[CRC]»"
	keyWithCPF   = "352603000«52998224725»550010000001231000001235"
)

func TestPhonesGoInAnyPunctuation(t *testing.T) {
	check(t, redact.New(allKinds), "[telefone]",
		"«+55 11 98765-4321»", "«+5511987654321»", "«5511987654321»", "«551187654321»", "«(11) 98765-4321».", "«(11)987654321»", "«11987654321»",
		"«11 9 8765 4321»", "«11.98765.4321»", "«11-9-8765-4321»", "«(011) 3333-4444»", "«0 21 11 98765-4321»", "«0055 11 98765 4321»",
		"«+55 (11) 9.8765-4321»", "«(+55) 11 98765-4321»", "«+ 55 11 98765 4321»", "«11 8765-4321»", "«1133334444»", "«11 987 654 321»",
		"«98765-4321»", "«987654321»", "«3333-4444»", "«3333 4444»", "«9 8765-4321»", "tel «33334444»", "«(11) 98765.43.21»", "«1 1 9 8 7 6 5 4 3 2 1»",
		"«11\u00a098765\u20114321»", "«11 98765 – 4321»", "\u202a«+55 11 98765\u200b-43\u200d21»\u202c", "«11 *98765*-4321»", "```«11``` ```98765``` ```4321»```", "*«11 98765-4321»*", "_«11 98765_ _4321»_",
		"«１１ ９８７６５－４３２１»", "«𝟏𝟏 𝟗𝟖𝟕𝟔𝟓-𝟒𝟑𝟐𝟏»", "«9️⃣8️⃣7️⃣6️⃣5️⃣-4️⃣3️⃣2️⃣1️⃣»", "«(11)\n98765-4321»", "(«11 98765-4321»)",
		"zap«11987654321»obrigado", "«11987654321»/«11912345678»", "«11 98765-4321» «11 91234-5678»", "«3333-4444»/«3333-5555»", "«98765-4321»,«98765-1234»",
		"«11 98765 4321»,«11 91234 5678»", "«11987654321»,«11 91234-5678»", "«987654321»\n«912345678»", "fones «3333 4444» «3333 5555»",
		"https://wa.me/«5511987654321»?text=oi", "wa.me/«351912345678»", "https://api.whatsapp.com/send?phone=«%2B5511987654321»&text=Oi",
		"https://x.example/?t=ligue%20«%2811%29%2098765-4321»", "«0800 123 4567»", "«08001234567»", "«4004-0001»",
		"«+1 (415) 555-2671» 10 horas", "«+351 912 345 678»", "«+44 20 7946 0958»", "«+33 6 12 34 56 78»", "«00351 912 345 678»", "«(415) 555-2671»",
		"contato_«11987654321».vcf", "2026-03-05-«11987654321».pdf", "dia 05/03 «98765-4321» às 14:30", "R$ 150,00 «11 98765-4321»", "CEP 01310-100 «3333-4444»",
		"«33334444»", "manda o boleto pro «987654321»", "manda a nota no «987654321»", "faça seu orçamento «11987654321»",
		"a referência dele é «3222-7788»", "«11🔹98765🔹4321»", "«11+98765+4321»", "«98765 traço 4321»", "«11, 98765, 4321»", "«9, 8, 7, 6, 5, 4, 3, 2, 1»", "apto 71, «98765-4321», 2 vagas", "«3333 4444», «3333 5555»; «98765 4321»;«91234 5678»",
		"apto 302 «11 98765-4321»", "@«5511987654321» veja", pixWithPhone, "000201br.gov.bcb.pix0115 cortou, «11 98765-4321»",
	)
}

func TestCPFsGoInAnyPunctuation(t *testing.T) {
	check(t, redact.New(allKinds), "[CPF]",
		"«529.982.247-25»", "«52998224725»", "«529 982 247 25»", "«529982247-25»", "«529.982.247/25»", "«529-982-247-25»", "«529,982,247-25»", "«529.982.247,25»",
		"«529. 982. 247 - 25»", "«5299.8224.725»", "*«529*.982.247-25»", "cpf«52998224725»ok", "«５２９.９８２.２４７-２５»", "«529.982.247-25» «111.444.777-35»",
		"«123.456.789-00»", "«123456789-00»", "«012.345.678.99»", "CPF: «12345678900»", "o cpf dele é «123 456 789 00»", "CPF «1234567890»", "CPF/MF nº «12345678900»",
		"«529 ponto 982 ponto 247 traço 25»", "«529.982.247=25»", "«529, 982, 247, 25»", "CPF «123, 456, 789, 00»", "«12345678900»", "«123 456 789 00»",
		"irpf_«52998224725»_2026.pdf", "«00052998224725»", "nasc. 01/02/1980 «529.982.247-25» 2 filhos", pixWithCPF, keyWithCPF,
		"3526 0300 0«529 9822 4725» 5500 1000 0001 2310 0000 1235",
	)
}

func TestEmailsGoInAnyPunctuation(t *testing.T) {
	check(t, redact.New(allKinds), "[e-mail]",
		"«ana@exemplo.com.br».", "<«Ana.Lima+nf@Exemplo.COM»>", "*«ana_lima@exemplo.com»*", "«ana*@exemplo*.com»", "«joão@exemplo.com», ok", "«ana＠exemplo．com»",
		"«ana @ exemplo.com»", "«ana@ exemplo.com»", "«ana @gmail.com»", "«ana@gmail»", "«ana@gmail,com»", "«ana@exemplo. com.br»", "«ana(at)exemplo.com»",
		"«ana [at] exemplo [dot] com»", "é «ana ponto lima arroba gmail ponto com» viu", "mailto:«ana%40exemplo.com»?x", "«a\u200bna@exem\u200bplo.com»",
		"«a@x.com»,«b@y.org»", "«a@x.com»/«b@y.org»", "«11987654321@exemplo.com»", "«ana@exemplo.com». Com isso", "email:«ana@exemplo.com.br»_anexo", pixWithEmail,
	)
}

func TestEvidenceStays(t *testing.T) {
	check(t, redact.New(allKinds), "",
		"05/03/2026 14:30", "05.03.2026", "2026-03-05 14:30:15", "05-03-26 10h30", "20260305", "05032026", "de 2024-2025", "2019 2020", "03/2026 04/2026",
		"R$ 1.234.567,89", "R$ 987654321", "98.765.432,10", "3333,44 5555,66", "entre 2500-3000", "987.654.321", "R$ 2500 3333", "1200 + 350 + 4500 = 6050",
		"01310-100", "91.234-567", "CEP 91234567", "21941-901 302", "11.222.333/0001-81", "11222333000181", "RG 23.456.789-0", "120.12345.67-8",
		"0001234-56.2026.8.26.0100", "5009876-54.2026.4.03.6100", "00012345620268260100", "processo 2345-6789",
		"23793.38128 60007.827136 95000.063305 9 84340000012345", "83640000001-1 11987654321-2 52998224725-3 12345678901-4",
		"3526 0311 2223 3300 0181 5500 1000 0001 2310 0000 1235", "5511 9876 5432 1234", "agência 3456-7 conta 98765432-1", "pedido 987654321", "protocolo nº 11287654321", "pedido nº 987654321",
		"101, 102, 203, 30", "1, 2, 3, 4, 5, 6, 7, 8, 9", "30000000", "94521 + 4522", "NCM 84713019", "12;350;1200;48",
		"9f86d081884c7d659a2feaa11987654321a3bf4f1b2b0b822cd15d6c15b0f00a", "550e8400-e29b-4123-9876-551198765432", "E12345678202603051430a1b2c3d4e5f", "AA987654321BR",
		"IMG-20260305-WA0001.jpg", "192.168.100.200", "-23.550520, -46.633308", "7891234567895", "https://loja.example/p/3133334444", "11, 19, 23, 34, 45, 56",
		"fala com @Ana.Vamos", "siga @loja.oficial", "10 caixas @ 2.50", "a arroba subiu", "50% de 20%",
	)
}

func TestEitherRuleRemovesWhatCouldBeBoth(t *testing.T) {
	const both = "11987654374" // a mobile's, whose last digits happen to check
	check(t, redact.New(redact.Rules{Phones: true}), "[telefone]", "«"+both+"»", "CPF «"+both+"»", "119.876.543-74", "111.444.777-35 a@b.com")
	check(t, redact.New(redact.Rules{CPFs: true}), "[CPF]", "«"+both+"»", "zap «"+both+"»", "(11) 98765-4374", "11987654321")
	check(t, redact.New(allKinds), "", "zap «"+both+"|[telefone]»", "CPF «"+both+"|[CPF]»")
}

func TestTheNumbersOfAChatsPeopleGoInAnyForm(t *testing.T) {
	r := redact.New(redact.Rules{Phones: true})
	r.Meet([]domain.Person{{ID: "p_a", Phone: "+5511987654321"}, {ID: "p_b", Phone: "+351912345678"}, {ID: "p_c", Phone: "+5511900000001"}})
	check(t, r, "[telefone]", "«87654321»", "pedido «987654321»", "«87 65 43 21» 7", "«912 345 678»", "ref 77«11987654321»99", "«1198765432 1» 2",
		"0000000-01.2026.8.26.0100", "400000001234")
}

var marcos = redact.Person{
	IDs: []domain.PersonID{"p_8yerj1b1qv"}, Chats: []domain.ChatID{"c_8yerj1b1qv"}, Phones: []string{"+5511987654321"},
	Names: []string{"Seu Marcos Pedreiro", "Marcos Antônio da Silva 🔨", "mds_obras92"},
}

func TestAPersonGoesUnderEveryName(t *testing.T) {
	r := redact.New(redact.Rules{People: []redact.Person{marcos}})
	name := r.Pseudonym(marcos.IDs[0], "")
	check(t, r, "["+name+"]", "o «Marcos» disse", "«MARCOS ANTONIO DA SILVA»", "«marcos silva»,", "«Anto\u0302nio»", "«seu marcos pedreiro»", "*«Silva»*", "«Mar*cos»*",
		"Contrato«MarcosSilva».pdf", "recibo_«marcos»2026.pdf", "x.example/«Ant%C3%B4nio»", "@«mds_obras92»", "@«"+name+"», veja", "«ＭＡＲＣＯＳ»",
		"«(11) 98765-4321|[telefone]» e 11 91234-5678", "p_«8yerj1b1qv|[oculto]»", "o seu pedreiro da Silvana", "demarcos", "Obra do ["+name+"]")
}

func TestThePseudonymNeverChanges(t *testing.T) {
	const want = "Pessoa WRBFW1"
	if got := redact.New(redact.Rules{People: []redact.Person{marcos}}).Pseudonym(marcos.IDs[0], ""); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoTwoPeopleShareAPseudonym(t *testing.T) {
	r, owners := redact.New(redact.Rules{Phones: true}), map[string]bool{}
	const people = 100_000 // among whom a few codes are the same
	for n := range people {
		owners[r.Pseudonym(domain.PersonID("p_"+strconv.Itoa(n)), "+5511987654321")] = true
	}
	if len(owners) != people {
		t.Errorf("%d people have %d pseudonyms", people, len(owners))
	}
}

func TestASharedNameGoesWithoutSayingWhoseItIs(t *testing.T) {
	r := redact.New(redact.Rules{People: []redact.Person{marcos}})
	r.Meet([]domain.Person{{ID: "p_a", PlainName: "Marcos Souza"}, {ID: "p_b", PlainName: "Joana Silva"}, {ID: "p_c", PlainName: "Bia do Marcos"}})
	check(t, r, "["+r.Pseudonym(marcos.IDs[0], "")+"]", "o «Marcos|[nome]» veio", "Marcos Souza e Joana Silva", "«Marcos Antônio»", "Bia do «Marcos|[nome]»")
	if r.Pseudonym("p_a", "Marcos Souza") != "" || r.Pseudonym("p_d", "Marcos") == "" {
		t.Error("only somebody of whose name nothing is left gets a pseudonym")
	}
}

func TestANameThatIsACommonWordGoesUnlessItIsADate(t *testing.T) {
	r := redact.New(redact.Rules{People: []redact.Person{{IDs: []domain.PersonID{"p_rosa000000"}, Names: []string{"Dona Rosa Aluguel", "Marco Dias", "A", "🌸"}}}})
	check(t, r, "["+r.Pseudonym("p_rosa000000", "")+"]", "a blusa «rosa»", "a dona do aluguel 🌸", "em 30 dias, 5 de março", "o «Marco» e o «dias»")
}

func TestAChosenTextGoesHoweverItIsWritten(t *testing.T) {
	r := redact.New(redact.Rules{Texts: []string{"Rua das Acácias, 12", "depressão", "ana", "12.345-6", "1.500,00", "302", "🔑"}})
	check(t, r, "[oculto]", "«RUA DAS  ACACIAS 12».", "«rua *das*\nAca\u0301cias, 12»", "rua das acácias, 120", "anti«depressao»", "«Ana», na semana",
		"«123456»", "«12 345/6»", "91234567", "R$ «1500,00»", "R$ 150.000", "apto «302»", "1.302 e 3020 e 3/02", "a «🔑»", "na «Rua das Acáci…»")
	for _, refused := range []string{"", " \u200b\n", "***", strings.Repeat("a", redact.MaxTextLength+1)} {
		if redact.CheckText(refused) == nil {
			t.Errorf("%q is not refused", refused)
		}
	}
}

func TestACutLeavesNoPartOfAValue(t *testing.T) {
	rules := allKinds
	rules.People, rules.Texts = []redact.Person{marcos}, []string{"segredo de família"}
	r := redact.New(rules)
	for value, part := range map[string]string{
		"(21) 91234-5678": "21", "529.982.247-25": "52", "ana.lima@exemplo.com": "an", "Marcos Antônio": "Ma", "segredo de família": "se",
		marked.ReplaceAllString(keyWithCPF, "$1"): "529", marked.ReplaceAllString(pixWithCPF, "$1"): "529",
	} {
		whole := "é " + value + " e fim"
		for length := range len(whole) {
			if got := r.Text(r.Cut(whole, length)); strings.Contains(got, part) {
				t.Errorf("cut at %d: %q", length, got)
			}
		}
	}
}

func TestEachRuleHasItsCount(t *testing.T) {
	rules := allKinds
	rules.People, rules.Texts, rules.Language = []redact.Person{marcos}, []string{"segredo", "ausente"}, domain.English
	r := redact.New(rules)
	r.Text("Marcos Silva, 11 98765-4321, marcos@exemplo.com; 21 91234-5678, 3333-4444; segredo")
	want := []domain.Removal{
		{What: "phones", Mark: "[phone]", Count: 2}, {What: "cpf", Mark: "[CPF]"}, {What: "emails", Mark: "[e-mail]", Count: 1},
		{What: "person", Mark: "[" + r.Pseudonym(marcos.IDs[0], "") + "]", Count: 3}, {What: "text", Mark: "[redacted]", Count: 1}, {What: "text", Mark: "[redacted]"},
	}
	if got := r.Removals(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
