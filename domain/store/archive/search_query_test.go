package archive_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/archive"
)

// holding is an archive in which Ana says some texts, a second apart.
func holding(tb testing.TB, texts ...string) fixture {
	f := open(tb)
	var batch domain.Batch
	for i, text := range texts {
		m := says(ana, ana, i, text)
		m.ID = fmt.Sprint("M", i)
		if strings.HasSuffix(text, ".pdf") {
			m.Type, m.Text, m.Details.Media = domain.DocumentMessage, "", &domain.Media{Name: text}
		}
		batch.Messages = append(batch.Messages, m)
	}
	f.apply(batch)
	return f
}

// found is a page of hits, as their texts or the names of their files.
type found struct {
	archive.Page
	texts []string
}

func (f fixture) search(view archive.View, filter archive.Filter) (got found) {
	f.Helper()
	f.ok(f.Read(f.Context(), view, func(r *archive.Reader) (err error) {
		if got.Page, err = r.Messages(filter); err != nil {
			return err
		}
		got.Match.Spellings = r.Spellings(got.Match, got.Messages)
		for _, m := range got.Messages {
			if got.texts = append(got.texts, m.Item.Text); m.Item.Media != nil {
				got.texts[len(got.texts)-1] = m.Item.Media.Name
			}
		}
		return nil
	}))
	return got
}

func (f fixture) find(query string) found {
	f.Helper()
	return f.search(archive.Unrestricted, archive.Filter{Query: query, Limit: 50})
}

// Each of a group finds all of that group, and nothing else.
func TestANumberIsFoundInAnyPunctuation(t *testing.T) {
	t.Parallel()
	groups := [][]string{
		{"1250", "1.250", "1250,00", "R$1.250,00", "R$ 1.250,00", "1250.00", "1,250.00", "R$ 1 250,00"},
		{"12,50", "12,5", "12.50"}, {"31.250", "31250"}, {"1.250.000", "1250000"}, {"125.000", "125000"}, {"250"}, {"12/50"},
		{"123.456.789-09", "12345678909", "123 456 789 09", "123456789-09", "123,456,789-09", "123_456_789_09"},
		{"12.ABC.345/01DE-35", "12abc34501de35", "12.ABC.345_01DE-35"},
		{"0001234-56.2024.8.26.0100", "00012345620248260100"},
		{"30.130-010", "30130010", "30130-010"},
		{"(31) 99876-5432", "31998765432", "+55 31 99876-5432", "5531998765432", "+55 (31) 9876-5432", "031 9 9876 5432", "553198765432"},
		{"(21) 99876-5432"}, {"(31) 3876-5432", "3138765432"},
		{"+54 9 11 2345-6789", "5491123456789"}, {"ABC-1D23", "abc1d23"}, {"apto302", "apto 302", "ap. 302", "apartamento 302"},
	}
	var texts []string
	for _, spelling := range slices.Concat(groups...) {
		texts = append(texts, "é "+spelling+", viu?")
	}
	f := holding(t, texts...)
	expect := func(query string, spellings ...string) {
		got := f.find(query)
		for i, text := range got.texts {
			got.texts[i] = strings.TrimSuffix(strings.TrimPrefix(text, "é "), ", viu?")
		}
		if slices.Reverse(got.texts); !slices.Equal(got.texts, spellings) || got.Match.Some {
			t.Errorf("%s finds %q, want %q", query, got.texts, spellings)
		}
	}
	for _, group := range groups {
		for _, query := range group {
			if query != "12.50" && query != "12/50" { // as dates, these two are one
				expect(query, group...)
			}
		}
	}
	expect("302", groups[len(groups)-1]...)
	expect("9876-5432", slices.Concat(groups[11], groups[12])...)
	expect(`"1250"`, "1250", "1250,00", "1250.00")
	expect("99876-5432 -(31) 99876-5432", groups[12]...)
	expect("1234-56.2024.8.26.0100", groups[9]...)
	expect("12345678900")
}

func TestPiecesOfNumbers(t *testing.T) {
	t.Parallel()
	texts := []string{
		"dia 10/12/2026 às 10:30", "são 10 reais", "R$ 10/12 cada", "CPF 123.456.789-09", "12345678909", "11222333000181", "00012345620248260100",
		"11987654321", "NF 004321", "deu 14321", "2 kg",
	}
	f := holding(t, texts...)
	for query, hits := range map[string][]int{
		"10": {0, 1, 2}, "R$ 10": {1, 2}, "10,00": {1, 2}, "R$ 2.026": nil, "R$ 30": nil, "R$ 456": nil,
		"123.456.789": {3, 4}, "11.222.333": {5}, "0001234-56.2024": {6}, "0001234-56.2023": nil, "4321": {7, 8}, "R$ 4321": nil, "2kg": {10},
	} {
		var want []string
		for _, i := range slices.Backward(hits) {
			want = append(want, texts[i])
		}
		if got := f.find(query); !slices.Equal(got.texts, want) {
			t.Errorf("%s finds %q, want %q", query, got.texts, want)
		}
	}
}

func TestOperatorsScriptsAndFileNames(t *testing.T) {
	t.Parallel()
	texts := []string{
		"bolo de brigadeiro", "bolos de coco", "torta de coco", "bolo com brigadeiros",
		"พรุ่งนี้ประชุมเรื่องสัญญา", "내일 계약서를 보내 주세요", "계 약",
		"ExtratoBB112026.pdf", "extratobb.pdf", "meuextrato_nov.pdf", "EXTRATOITAU.pdf", "contrato.pdf", "notafiscal88.pdf", "comprovantepix.pdf", "extratobb na conversa",
		"NotaFiscal9.pdf", "bandeja de 2,5kg",
	}
	f := holding(t, texts...)
	for query, hits := range map[string][]int{
		"bolo OR torta": {0, 1, 2, 3}, "bolo -brigadeiro": {1}, `bolo -"brigadeiro"`: {1, 3}, `bolo OR torta -"de coco"`: {0, 3}, "coco bolo OR torta": {1, 2},
		`"bolo"`: {0, 3}, `"bolo de coco"`: nil, "bolo de coco": {1}, "bol* -brig*": {1},
		"สัญญา": {4}, `"ประชุม"`: {4}, "สญญา": nil, "계약": {5}, `"계약"`: nil,
		"extrato": {7, 8, 9, 10}, "extratos": {7, 8, 9, 10}, `"extrato"`: nil, "extrato bb": {7}, "112026": {7}, "11/2026": {7}, "pdf -extrato": {11, 12, 13, 15},
		"nota fiscal": {12, 15}, "nf": {15}, "2,50": {16}, "pix": {13}, "rato": nil,
	} {
		var want []string
		for _, i := range slices.Backward(hits) {
			want = append(want, texts[i])
		}
		if got := f.find(query); !slices.Equal(got.texts, want) || got.Match.Some {
			t.Errorf("%s finds %q, want %q", query, got.texts, want)
		}
	}
}

func TestRankingBySomeWords(t *testing.T) {
	t.Parallel()
	texts := []string{"o aluguel da sala subiu", "aluguel atrasado", "a sala está limpa", "a sala é nova", "nada a ver", "sala 12,50"}
	f := holding(t, texts...)
	for query, hits := range map[string][]int{
		"quanto custa o aluguel da sala?": {0, 1, 5, 3, 2}, "custa aluguel sala -subir -nova": {1, 5, 2}, `custa limpeza "a sala" nova`: {3, 2},
		`aluguel "não existe"`: nil, "jabuticaba pitanga": nil, "atrasado 1250": {1},
	} {
		var want []string
		for _, i := range hits {
			want = append(want, texts[i])
		}
		if got := f.find(query); !slices.Equal(got.texts, want) || got.Match.Some != (want != nil) || got.Match.HasMore {
			t.Errorf("%s finds %q as %+v, want %q", query, got.texts, got.Match, want)
		}
	}
	if got := f.search(archive.Unrestricted, archive.Filter{Query: "custa sala", Limit: 2}); len(got.texts) != 2 || !got.Match.HasMore {
		t.Errorf("a ranking cut at 2 has %d hits, and is %+v", len(got.texts), got.Match)
	}
}

func TestARankingDoesNotPassOffAnotherNumber(t *testing.T) {
	t.Parallel()
	f := holding(t, "CPF 123.456.789-09", "CPF do sócio 987.654.321-00", "liga (31) 99876-5432", "pix de 300")
	for query, want := range map[string]string{
		"CPF 123.456.789-00": "[] []", "cpf 123 456 780 09": "[] []", "liga (21) 99876-5432": "[] []",
		"CPF do sócio 12345678909": "[CPF 123.456.789-09] [sócio]", "pix R$ 1.250,00": "[pix de 300] [R$1.250,00]",
		"12345678909 31998765432": "[liga (31) 99876-5432 CPF 123.456.789-09] []",
	} {
		if got := f.find(query); fmt.Sprint(got.texts, got.Match.Absent) != want {
			t.Errorf("%s finds %q, none with %q, want %s", query, got.texts, got.Match.Absent, want)
		}
	}
}

func TestTyposOnlyAfterNoHitsAndOnEveryPage(t *testing.T) {
	t.Parallel()
	f := holding(t, "vazamento um", "vazamentos dois", "contato", "contrato")
	if got := f.find("contrato"); len(got.texts) != 1 || got.Match.Corrections != nil {
		t.Errorf("a word with a hit finds %q", got.texts)
	}
	first := f.search(archive.Unrestricted, archive.Filter{Query: "vasamento", Limit: 1})
	if got := fmt.Sprint(first.texts, first.Match.Corrections); got != "[vazamentos dois] [{vasamento [vazamento vazamentos]}]" {
		t.Fatalf("the first page is %s", got)
	}
	f.apply(live(says(ana, ana, 9, "vasamento")))
	next := f.search(archive.Unrestricted, archive.Filter{Query: "vasamento", Limit: 1, After: first.Messages[0].Position})
	if !slices.Equal(next.texts, []string{"vazamento um"}) {
		t.Errorf("the next page is %q", next.texts)
	}
	exact := f.find("vasamento")
	if rest := f.search(archive.Unrestricted, archive.Filter{Query: "vasamento um", Limit: 9, After: exact.Messages[0].Position}); len(exact.texts) != 1 || rest.texts != nil {
		t.Errorf("the exact hits are %q, and then %q", exact.texts, rest.texts)
	}
}

func TestWhatMayNotBeReadChangesNoSearch(t *testing.T) {
	t.Parallel()
	f := holding(t, "vazamento na garagem", "paguei a garagem", "portão quebrado", "paguei o portão")
	view := archive.View{Allow: policy.AllowList([]domain.ChatID{f.find("vazamento").Messages[0].Item.ChatID}), EndedBy: at(100)}
	answers := func() (all []string) {
		for _, query := range []string{"vasamento", "pagar", "segredu", "garagem quebrado multa", "sumido", "sumidu", "sumido garagem"} {
			got := f.search(view, archive.Filter{Query: query, Limit: 9})
			all = append(all, fmt.Sprint(got.texts, got.Match.Some, got.Match.Corrections, got.Match.Spellings))
		}
		return all
	}
	before := answers()
	ended := says(ana, ana, 50, "sumido")
	ended.Details.Disappearing, ended.Ends = true, ended.Time.Add(time.Second)
	hidden := live(ended, says(bia, bia, 10, "vasamento vazamentos pagaram segredo"))
	for i := range 30 {
		hidden.Messages = append(hidden.Messages, says(bia, bia, 11+i, fmt.Sprint("quebrado ", i)))
	}
	f.apply(hidden)
	if after := answers(); !slices.Equal(before, after) {
		t.Errorf("the answers were\n%q\nand are\n%q", before, after)
	}
}

func TestARemovalTakesItsWordsAsTheyAre(t *testing.T) {
	t.Parallel()
	f := holding(t, "bolo", "bolos", "bolo OR torta", "torta", "bolo de coco", "R$ 1.250,00", "vc", "vazamento", "apto302", "ExtratoBB.pdf", "พรุ่งนี้ประชุมเรื่องสัญญา")
	for query, want := range map[string]int{
		"bolo": 3, "bolo OR torta": 1, "bolo -coco": 1, "o bolo": 0, "bolo jabuticaba": 0, "OR": 1, "-torta": 2, "bol*": 4,
		"1250": 0, "1.250,00": 1, "você": 0, "vasamento": 0, "302": 0, "extrato": 0, "สัญญา": 0,
	} {
		f.read(func(r *archive.Reader) error {
			p, err := r.Pruning(archive.Filter{Query: query})
			if len(p.Refs) != want {
				t.Errorf("%s would remove %d messages, want %d", query, len(p.Refs), want)
			}
			return err
		})
	}
}

// The archive is large enough for the index to have many pages in several segments, and for each bound to be met.
func TestNoBoundLosesAHit(t *testing.T) {
	t.Parallel()
	const size = 6000
	word := func(n int) string {
		return "pag" + strings.Map(func(digit rune) rune { return rune("bcdfjkptvw"[digit-'0']) }, fmt.Sprint(n))
	}
	f := holding(t, "custou 250", "paguei", "comum raro", "extratobb.pdf", "cozinha", "colou")
	for part := range 3 {
		var batch domain.Batch
		for n := part * size / 3; n < (part+1)*size/3; n++ {
			m := says(ana, ana, 10+n, "31.250 "+word(n)+strings.Repeat(" comum", 50))
			if m.ID = word(n); n%10 == 0 {
				m.Type, m.Details.Media = domain.DocumentMessage, &domain.Media{Name: "a.pdf"}
			}
			batch.Messages = append(batch.Messages, m)
		}
		f.apply(batch)
	}
	for n := 0; n < size; n += 97 {
		if got := f.find(word(n)); len(got.texts) != 1 || got.Match.Corrections != nil {
			t.Errorf("%s finds %d, as %v", word(n), len(got.texts), got.Match.Corrections)
		}
	}
	first := f.find("250")
	if rest := f.search(archive.Unrestricted, archive.Filter{Query: "250", Limit: 9, After: first.Resume}); first.Resume.Key == 0 || fmt.Sprint(first.texts, rest.texts) != "[] [custou 250]" {
		t.Errorf("250 finds %q up to %v, and then %q", first.texts, first.Resume, rest.texts)
	}
	if got := f.find(`"` + strings.Repeat("comum ", 10) + `raro"`); got.texts != nil {
		t.Errorf("a long phrase finds what has only its start: %.30q", got.texts)
	}
	oldest := archive.Filter{Query: "comu*", Limit: 1, OldestFirst: true}
	if got := f.search(archive.Unrestricted, oldest); !slices.Equal(got.texts, []string{"comum raro"}) {
		t.Errorf("a common prefix finds %q", got.texts)
	}
	if got := f.find("comu* -raro -31.250"); got.texts != nil {
		t.Errorf("a common prefix finds %q", got.texts)
	}
	// A rare prefix is not taken for a common one because a common word lies beside it.
	for query, want := range map[string]string{"pagar": "paguei", "comum raro ausente": "comum raro", "coz*": "cozinha", "colo*": "colou"} {
		if got := f.find(query); len(got.texts) == 0 || got.texts[0] != want {
			t.Errorf("%.30s finds %.30q", query, got.texts)
		}
	}
	everywhere, inFiles := f.find("extrato"), f.search(archive.Unrestricted, archive.Filter{Query: "extrato", Shared: true, Limit: 9})
	if !everywhere.Match.SkippedNames || inFiles.Match.SkippedNames || len(inFiles.texts) != 1 {
		t.Errorf("an old name is skipped as %+v, and found among files as %q", everywhere.Match, inFiles.texts)
	}
}

func TestANameIsReadAgainAfterItsPlaceIsReused(t *testing.T) {
	t.Parallel()
	f := holding(t, "meuextrato.pdf")
	before := f.find("extrato")
	f.prune(archive.Filter{Query: "meuextrato"})
	m := says(ana, ana, 0, "")
	m.ID, m.Type, m.Details.Media = "NEW", domain.DocumentMessage, &domain.Media{Name: "meuboleto.pdf"}
	f.apply(live(m))
	if after := f.find("boleto"); len(after.texts) != 1 || after.Messages[0].Key != before.Messages[0].Key {
		t.Errorf("the new name is found as %+v, and the old was %+v", after.Messages, before.Messages)
	}
}
