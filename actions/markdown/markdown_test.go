package markdown

import (
	"math/rand/v2"
	"slices"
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
	"**sim** `**não**` *já era*":                    "*sim* `**não**` *já era*",

	"*__urgente__*": "_*urgente*_", "___x___": "_*x*_", "_**x**_": "_*x*_", "**_x_**": "*_x_*", "__*x*__": "*_x_*",
	"**__x__**": "*x*", "_*__x__*_": "_*x*_", "~~**x**~~": "~*x*~", "**~~x~~**": "*~x~*", "*~~x~~*": "*~x~*", "~~***x***~~": "~_*x*_~",
	"*só **hoje** mesmo*": "_só *hoje* mesmo_", "***um** dois*": "_*um* dois_", "# **Aviso**": "*Aviso*", "## Use __já__": "*Use já*",
	"**hotel 5* hoje**": "*hotel 5* hoje*",
	"**um\ndois**":      "*um*\n*dois*", "> **um\n> dois**": "> *um*\n> *dois*",
	"**1.** pão, **10/03:** leite, **-5** e **R$ 10**,00": "*1.* pão, *10/03:* leite, *-5* e *R$ 10*,00",
	"**sim**/**não** (**já**) 🎉**oba**🎉 1)**a**":          "*sim*/*não* (*já*) 🎉*oba*🎉 1)*a*",

	"**Nome:** ____ **Data:** __/__/____":        "*Nome:* ____ *Data:* __/__/____",
	"**Data: __/__/__** e **hora: __:__**":       "*Data: __/__/__* e *hora: __:__*",
	"**CPF** ***.456.789-** de **Ana**":          "*CPF* ***.456.789-** de *Ana*",
	"**o CPF 123.456.789-** é de Ana**":          "*o CPF 123.456.789-** é de Ana*",
	"# CPF ***.456.789-**":                       "*CPF* ***.456.789-**",
	"2**3 dá **oito**, e **2*3*4** dá 24":        "2**3 dá *oito*, e *2*3*4* dá 24",
	"__init__.py tem **meu_nome_aqui** e __um__": "__init__.py tem *meu_nome_aqui* e *um*",

	"**https://example.com/pagar**":                     "https://example.com/pagar",
	"***https://example.com*** _**www.example.com**_":   "https://example.com www.example.com",
	"~~example.com.br~~ __wa.me/5511900000001__":        "example.com.br wa.me/5511900000001",
	"**Pague em https://example.com/a_b_.**":            "*Pague em* https://example.com/a_b_.",
	"**Pague em https://example.com/~a/*b* hoje**":      "*Pague em https://example.com/~a/*b* hoje*",
	"**https://example.com é o _novo_ site**":           "https://example.com *é o _novo_ site*",
	"**Pague aqui:**https://example.com":                "*Pague* aqui:https://example.com",
	"**https://a.example.com**,**https://example.com**": "https://a.example.com,https://example.com",
	"(https://example.com)**veja**":                     "(https://example.com)*veja*",
	"**[site](https://example.com)**":                   "*site* (https://example.com)",
	"*[site](https://example.com)*":                     "*site* (https://example.com)",
	"# Veja https://example.com":                        "*Veja* https://example.com",
	"__Escreva para ana_lima__x@example.com__":          "*Escreva para* ana_lima__x@example.com",
	"**rode `curl https://example.com`**":               "*rode* `curl https://example.com`",
	"**" + pixCode + "**":                               pixCode,
	"**Copie: " + pixCode + "** e **pague**":            "*Copie:* " + pixCode + " e *pague*",

	"*https://example.com/pagar*":                   "https://example.com/pagar",
	"_https://example.com/a_b_ ~www.example.com~":   "https://example.com/a_b www.example.com",
	"_*https://example.com*_, *_wa.me/55119_*.":     "https://example.com, wa.me/55119.",
	"*pague _já_ em https://example.com/p*, *hoje*": "*pague _já_ em* https://example.com/p, *hoje*",
	"_https://example.com é o site_":                "https://example.com _é o site_",
	"*veja _https://example.com_ hoje*":             "*veja https://example.com hoje*",
	"*https://a.example.com*,*https://example.com*": "https://a.example.com,https://example.com",
	"*Link:*https://example.com":                    "Link:https://example.com",
}

// pixCode is invented.
const pixCode = "00020126370014BR.GOV.BCB.PIX0115ana@example.com5204000053039865802BR5908ANA LIMA6009SAO PAULO62070503***6304A1B2"

// literal holds pieces whose marks mean nothing, wherever they stand.
var literal = []string{
	"__/__/____", "__/__/__", "__/__/2027", "___.___.___-__", "__.___.___/____-__", "(__) _____-____", "R$ ____", "R$ __,__", "__:__", "__:__h", "__h__",
	"(__)", `"__"`, "__º", "nº__", "20__", "__%", "**/**/****", "**/**/2027", "**:**", "***.456.789-**", "123.***.***-45", "123.456.***-**", "(**) *****-1234",
	"2*3*4", "2**3", "(1+2)**3", "(2)**(3)", "5 * 3", "2 ** 3", "meu_nome_aqui", "a__b__c", "__init__", "obj.__x__", "src/__a__/b", "src/**/a/**/b",
	"ana_lima_@example.com", "a__b__@example.com", "j***@example.com", "https://example.com/__a__/~~b~~/c", "example.com/a/**b**/c", "`**a** __b__`", pixCode,
}

var untouched = []string{
	"*negrito* _itálico_ ~riscado~ *_ambos_* _*ambos*_ ```mono```",
	"```go\n# x\n**p = a[0](https://example.com)\n```", "```linha um\n**dois**```", "    **indentado**",
	"CPF ***.456.789-** e 123.***.***-45, CNPJ **.345.678/0001-**", "cartão **** **** 1234, (11) 9****-**12",
	"2**3**4 e 5 * 3 * 2", "__init__.py e meu_nome_aqui", "https://example.com/__a__/b?q=**x**",
	`¯\_(ツ)_/¯ C:\pasta\*.txt &amp; <b>oi</b>`, "#promo\n#\nTítulo\n===\n---", "lista[0](x)\n\n[1]: https://example.com",
	"  espaços  \n\n\n\tno fim \n", "",
	"São Paulo, __de ______de 20__", "***123456**", "__*__", "__sim__/__não__", "*Example.com* _ana@example.com_ *duas\nlinhas* ~*_três_*~",
	"*pague em https://example.com hoje*", "*Link:* https://example.com *Link*:https://example.com", "_veja_ https://example.com/a_", "_nota\nhttps://example.com/a_",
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
	for _, source := range slices.Concat(untouched, literal) {
		if got := ToWhatsApp(source); got != source {
			t.Errorf("%q became %q", source, got)
		}
	}
}

// A text is put together from pieces, so that what it must become is known without the converter.
func TestNothingButMarksIsLostOrChanged(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	styles := [][4]string{
		{"**", "**", "*", "*"}, {"__", "__", "*", "*"}, {"~~", "~~", "~", "~"}, {"***", "***", "_*", "*_"}, {"*__", "__*", "_*", "*_"},
		{"**_", "_**", "*_", "_*"}, {"~~**", "**~~", "~*", "*~"}, {"*", "*", "*", "*"}, {"_", "_", "_", "_"}, {"~", "~", "~", "~"},
	}
	for range 5000 {
		source, want := "Oi", "Oi"
		for range 1 + random.IntN(6) {
			gap, style := pick(" ", " ", ", ", "\n", "\n\n", " e "), styles[random.IntN(len(styles))]
			piece := pick("pão", "é hoje", "R$ 10,00", "Atenção:", "🎂")
			sent := style[2] + piece + style[3]
			switch random.IntN(4) {
			case 0, 1:
				piece = pick(literal...)
				style, sent = [4]string{}, piece
			case 2:
				if address := pick("https://example.com/a_b~c", "ana_lima@example.com", pixCode); len(style[0]) > 1 || strings.HasPrefix(address, "https") {
					piece, sent = piece+" "+address, sent+" "+address
				}
			}
			source, want = source+gap+style[0]+piece+style[1], want+gap+sent
		}
		if got := ToWhatsApp(source); got != want {
			t.Fatalf("%q\nbecame %q,\n  want %q", source, got, want)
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
		case !has("**") && !has("__") && !has("~~") && !has("#") && !has("](") && !wordWithURL().MatchString(source) && got != source:
			t.Errorf("%q has no Markdown, and became %q", source, got)
		// A link whose label is its address loses the repetition.
		case !has("](") && withoutMarks(got) != withoutMarks(source):
			t.Errorf("%q became %q, which says something else", source, got)
		}
	})
}
