package search_test

import (
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/search"
)

func TestQueriesThatCannotBeRead(t *testing.T) {
	for query, code := range map[string]domain.Code{
		"OR": domain.InvalidRequest, "OR AND OR": domain.InvalidRequest, "-bolo": domain.InvalidRequest, `-"de coco" -torta`: domain.InvalidRequest,
		"bolo OR -torta": domain.InvalidRequest, "doce -bolo OR torta": domain.InvalidRequest, strings.Repeat("ab* ", 9): domain.TooLarge,
		"(nota fiscal) OR recibo": domain.InvalidRequest, "pix OR (nota fiscal)": domain.InvalidRequest,
		"bolo -(de coco)": domain.InvalidRequest,
	} {
		if _, err := search.Parse(query); !domain.HasCode(err, code) || domain.AsError(err).Hint == "" {
			t.Errorf("%s gave %v, want %s with a hint", query, err, code)
		}
	}
}

func TestTheShapeOfAQuery(t *testing.T) {
	typed := func(terms []*search.Term) (all []string) {
		for _, term := range terms {
			all = append(all, term.Typed)
		}
		return all
	}
	for query, want := range map[string]string{
		"bolo OR torta doce": "bolo|torta, doce", "(bolo OU torta) AND doce": "bolo|torta, doce", "OR bolo OR": "bolo", "bolo or torta": "bolo, or, torta",
		`bolo -coco -"de fubá"`: "bolo - coco|de fubá", "guarda-chuva - azul --novo ->ali": "guarda-chuva, azul, novo, >ali", `"bolo"-doce`: "bolo - doce",
		"qual o valor do aluguel?": "valor, aluguel", "o que é?": "o|o que, que|o que, é", "de OR para bolo": "de|para, bolo", "não pagou": "não, pagou",
		"guia do DAS": "guia, DAS", "QUAL O VALOR": "VALOR", "quais são de São Paulo": "São, Paulo", "-bolo- doce": "bolo, doce",
		"chave do bloco a": "chave, bloco, a", "R$ 1.250 reais": "R$1.250", "nota fiscal": "nota|nota fiscal, fiscal|nota fiscal",
		"R$ 10 OR R$ 20 -R$ 5": "R$10|R$20 - R$5", "CPF:123": "CPF, 123", "pix OR (ted OR doc)": "pix|ted|doc",
		"+55 (31) 99876-5432 OR 11 3876 5432": "+55 (31) 99876-5432|11 3876 5432", "oi -(31) 99876-5432": "oi - 31) 99876-5432",
	} {
		q, err := search.Parse(query)
		if err != nil {
			t.Fatal(query, err)
		}
		var clauses []string
		for _, clause := range q.Clauses {
			clauses = append(clauses, strings.Join(typed(clause), "|"))
		}
		got := strings.Join(clauses, ", ")
		if len(q.Excluded) > 0 {
			got += " - " + strings.Join(typed(q.Excluded), "|")
		}
		if got != want {
			t.Errorf("%s is read as %q, want %q", query, got, want)
		}
	}
}

func finds(t *testing.T, query, text string) bool {
	q, err := search.Parse(query)
	if err != nil {
		t.Fatal(query, err)
	}
	return !slices.ContainsFunc(q.Clauses, func(c search.Clause) bool { return !c.IsIn(search.NewText(text, "")) })
}

func TestEachFormFindsTheOthers(t *testing.T) {
	for _, forms := range []string{
		"aluguel aluguéis", "procuração procurações", "pão pães pãozinho pãezinhos", "mês meses", "item itens", "fácil fáceis", "lençol lençóis",
		"luz luzes", "bolo bolos bolinho bolinhos", "café cafés cafezinho", "pedaço pedacinho", "amigo amiga amiguinhos", "foto fotinha", "síndico síndica",
		"morador moradora moradores", "funcionário funcionária funcionários", "pagar paguei pagou pago paga pagando pagamento pagaram pague", "ficar fiquei ficou",
		"vender vendeu vendo vendido vendi", "vencer venceu vencimento vence", "conseguir consigo conseguiu consegue", "subir sobe subiu", "dormir durmo dormiu",
		"corrigir corrija corrigiu", "bloquear bloqueia bloqueou", "sair saiu saíram sai", "fazer fiz fez feito faço fará", "trazer trouxe trago", "manter mantém manteve",
		"pedir peço pediu", "abrir aberto abriu", "ir vou vai", "você vc", "apartamento apto ap aptos apartamentos", "pagamento pgto pagto", "e-mail email e-mails",
		"nf NF-e nota_fiscal notas_fiscais", "pfv por_favor", "fds fim_de_semana", "sexta-feira sextas-feiras", "juiz juíza juízes", "pró-labore prolabore",
	} {
		words := strings.Fields(forms)
		for _, query := range words {
			for _, text := range words {
				if query = strings.ReplaceAll(query, "_", " "); !finds(t, query, text) {
					t.Errorf("%s does not find %s", query, text)
				}
			}
		}
	}
}

func TestLookalikesAreNotForms(t *testing.T) {
	for _, pair := range []string{
		"bolo bola", "casa caso", "casamento casa", "conta contou", "procuração procurar", "parar para", "comer como", "mão mães", "farinha fará",
		"carinho caro", "Paula Paulo", "mesa meses", "mais mal", "fazer fase", "nada nadar", "equipamento equipe",
	} {
		a, b, _ := strings.Cut(pair, " ")
		if finds(t, a, b) || finds(t, b, a) {
			t.Errorf("%s and %s are taken for one word", a, b)
		}
	}
	if finds(t, "IR", "vou lá") || !finds(t, "IR", "imposto de renda") {
		t.Error("IR is taken for the verb")
	}
}

func TestLikeness(t *testing.T) {
	for pair, want := range map[string]search.Likeness{
		"vasamento vazamento": search.SoundsAlike, "vasamento vazamentos": search.SoundsAlike, "excessão excecao": search.SoundsAlike, "xuva chuva": search.SoundsAlike,
		"ospital hospital": search.SoundsAlike, "bolteo boleto": search.OneEditAway, "voleto boleto": search.OneEditAway, "bolto boleto": search.OneEditAway,
		"bolo bola": search.Unlike, "caso saco": search.Unlike, "porta porca": search.Unlike, "boleto boletim": search.Unlike, "boleto boleto1": search.Unlike,
		"Renata renato": search.Unlike, "cartão cartas": search.Unlike, "dívida duvida": search.Unlike, "mandado mandato": search.Unlike, "aluguel alugel": search.OneEditAway,
	} {
		typed, token, _ := strings.Cut(pair, " ")
		q, err := search.Parse(typed)
		if err != nil {
			t.Fatal(err)
		}
		term := q.Clauses[0][0]
		if got := term.Likeness(token); got != want {
			t.Errorf("%s: got %d, want %d", pair, got, want)
		}
		if want != search.Unlike && !slices.ContainsFunc(term.TypoStarts(), func(start string) bool { return strings.HasPrefix(token, start) }) {
			t.Errorf("%s would not be looked at", pair)
		}
	}
}
