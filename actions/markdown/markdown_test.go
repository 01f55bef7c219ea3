package markdown

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var converted = map[string]string{
	"**Total:** R$ 10,00":                           "*Total:* R$ 10,00",
	"__atenção__ e ~~errado~~":                      "*atenção* e ~errado~",
	"***muito***":                                   "_*muito*_",
	"**um *dois* três**":                            "*um _dois_ três*",
	"**um *dois***":                                 "*um _dois_*",
	"**-10%** e **2.500**.":                         "*-10%* e *2.500*.",
	"# Pedido\r\n\r\n## Itens **novos** ##\r\nfim":  "*Pedido*\r\n\r\n*Itens novos*\r\nfim",
	"- **pão**\n  * ~~leite~~\n\n1. __um__":         "- *pão*\n  * ~leite~\n\n1. *um*",
	"> # Aviso\n> **hoje**":                         "> *Aviso*\n> *hoje*",
	"veja [o **site**](https://example.com/a_b_c)!": "veja o *site* (https://example.com/a_b_c)!",
	"[https://example.com](https://example.com)":    "https://example.com",
	"![planta](https://example.com/p.png)":          "planta (https://example.com/p.png)",
	"**https://example.com**":                       "*https://example.com*",
	"**sim** `**não**` *já era*":                    "*sim* `**não**` *já era*",
}

var untouched = []string{
	"*negrito* _itálico_ ~riscado~ *_ambos_* _*ambos*_ ```mono```",
	"```go\n# x\n**p = a[0](https://example.com)\n```", "```linha um\n**dois**```", "    **indentado**",
	"CPF ***.456.789-** e 123.***.***-45, CNPJ **.345.678/0001-**", "cartão **** **** 1234, (11) 9****-**12",
	"2**3**4 e 5 * 3 * 2", "__init__.py e meu_nome_aqui", "https://example.com/__a__/b?q=**x**",
	`¯\_(ツ)_/¯ C:\pasta\*.txt &amp; <b>oi</b>`, "#promo\n#\nTítulo\n===\n---", "lista[0](x)\n\n[1]: https://example.com",
	"  espaços  \n\n\n\tno fim \n", "",
}

func TestMarkdownBecomesWhatsAppFormatting(t *testing.T) {
	t.Parallel()
	for source, want := range converted {
		if got := ToWhatsApp(source); got != want {
			t.Errorf("%q became %q, want %q", source, got, want)
		}
	}
}

func TestEverythingElseKeepsItsBytes(t *testing.T) {
	t.Parallel()
	for _, source := range untouched {
		if got := ToWhatsApp(source); got != source {
			t.Errorf("%q became %q", source, got)
		}
	}
}

func FuzzOnlyMarksChange(f *testing.F) {
	for source := range converted {
		f.Add(source)
	}
	for _, source := range untouched {
		f.Add(source)
	}
	withoutMarks := strings.NewReplacer("*", "", "_", "", "~", "", "#", "", "[", "", "]", "", "!", "", " ", "", "\t", "", "\r", "").Replace
	f.Fuzz(func(t *testing.T, source string) {
		if !utf8.ValidString(source) {
			t.Skip()
		}
		got := ToWhatsApp(source)
		has := func(mark string) bool { return strings.Contains(source, mark) }
		switch {
		case !utf8.ValidString(got):
			t.Errorf("%q became invalid: %q", source, got)
		case !has("**") && !has("__") && !has("~~") && !has("#") && !has("](") && got != source:
			t.Errorf("%q has no Markdown, and became %q", source, got)
		// A link whose label is its address loses the repetition.
		case !has("](") && withoutMarks(got) != withoutMarks(source):
			t.Errorf("%q became %q, which says something else", source, got)
		}
	})
}
