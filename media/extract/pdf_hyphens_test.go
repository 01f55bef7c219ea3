package extract

import (
	"slices"
	"strings"
	"testing"
)

// In these, "|" is a hyphen at a line's end.
func TestWordsBrokenAtALinesEnd(t *testing.T) {
	t.Parallel()
	check := func(words, joint string) {
		for word := range strings.FieldsSeq(words) {
			got := joinHyphenated([]string{"a " + strings.ReplaceAll(word, "|", "-\n") + " b"})[0]
			if want := "a " + strings.ReplaceAll(word, "|", joint) + " b"; got != want {
				t.Errorf("%s gave %q, want %q", word, got, want)
			}
		}
	}
	check(`inde|nização INDE|NIZAÇÃO Inde|ni|zação, (condo|mínio) ex|celente ex|tinto ex|pressa deta|lhes traba|lhe análi|se hipóte|se ba|se qua|se inte|resse interes|se
		par|te confor|me gover|nos títu|lo esti|lo pré|dio pré|via pró|prio sem|pre mal|dade guarda|do segun|da-feira contra|tante auto|rização compra/ven|da rescisão|zinha indeniza|ção1 segunda|-feira`, "")
	check(`segunda|feira Sextas|feiras guarda|chuva pagar|lhe pagá|lo trata|se intime|se tornou|se enviou|me far|se-á far-se|ão ama|o ex|marido ex|cônjuge vice|presidente pré|pago pró|labore
		má|fé e|mail NF|e Ji|Paraná OAB|SP micro|ondas auxílio|doença mão-de|obra COVID|19 01310|100 123.456.789|09 0001234|56.2026.8.26.0100 12.ABC.345/01DE|35 10|15 2025|2026
		https://exemplo.org/meu|boleto www.minha|loja.com.br nara|prado@exemplo.org 00020126580014br.gov.bcb.pix0136123e4567|e12b-12d1|a456 ABC|1D23`, "-")
}

func TestHyphensThatBreakNoWord(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"Tarifa 12,50-\n03/04 Pix", "Total -\nR$ 10", "Itens:\n- pão\n- leite", "1-\nDo objeto", "-----\nFim", "Contrato-\n\nCláusula", "fim-"} {
		if got := joinHyphenated([]string{text})[0]; got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestBrokenWordsInTheirContext(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ pages, want []string }{
		{[]string{"inde\u00ADni\u00AD\nzação"}, []string{"indenização"}},
		{[]string{"inde- \n\nnização"}, []string{"indenização"}},
		{[]string{"o tira-\nteima", "outro tira-teima"}, []string{"o tira-teima", "outro tira-teima"}},
		{[]string{"supere-\nse ou superese"}, []string{"superese ou superese"}},
		{[]string{"uma inde-\n7", "nização justa"}, []string{"uma indenização\n7", "justa"}},
		{
			[]string{"Autos fls. 9\numa inde-\nAssinado por Ana - Pág. 1", "Autos fls. 10\nnização justa\nAssinado por Ana - Pág. 2"},
			[]string{"Autos fls. 9\numa indenização\nAssinado por Ana - Pág. 1", "Autos fls. 10\njusta\nAssinado por Ana - Pág. 2"},
		},
		{[]string{"uma inde-", "Cabeçalho"}, []string{"uma inde-", "Cabeçalho"}},
	} {
		if got := joinHyphenated(c.pages); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestLigaturesAndLooseAccents(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"ﬁador aﬂito, 1º m²": "fiador aflito, 1º m²", "locac\u0327a\u0303o": "locação", "indeniza¸c˜ao do im´ovel, in´ıcio, trˆes": "indenização do imóvel, início, três", "caixa d´agua": "caixa d´agua",
	} {
		if got := plainLetters(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
