package chatfile_test

import (
	"testing"

	"wamcp/domain/service/importer/source"
)

const (
	android    = "17/04/2026 09:45 - "
	ios        = "[17/04/2026, 09:45:07] "
	encryption = "As mensagens e ligações são protegidas com a criptografia de ponta a ponta."
)

func TestSendersAndNoticesOnAndroid(t *testing.T) {
	for rest, want := range map[string]string{
		"Iara: pauta: obras":                    "Iara|pauta: obras",
		"Beto - Portaria: chegou":               "Beto - Portaria|chegou",
		"~\u202fNina Reis: oi":                  "~ Nina Reis|oi",
		"\u202a+55 11 90000\u20110001\u202c: a": "+55 11 90000-0001|a",
		"👩\u200d🔧: pronto":                      "👩\u200d🔧|pronto",
		`Ana "Aninha" Reis: o "não" dela`:       `Ana "Aninha" Reis|o "não" dela`,
		"Value Added Ltda: boleto":              "Value Added Ltda|boleto",
		"\u200f: sem nome":                      "?|sem nome",
		"Iara:oi":                               "Iara|oi",
		"Iara:":                                 "Iara|",
		"Iara: Beto criou o grupo sem avisar":   "Iara|Beto criou o grupo sem avisar",
		"Iara: @\u2068Beto\u2069 veja":          "Iara|@Beto veja",
		"Iara: \ufdd0x\ufdd1":                   "Iara|\ufffdx\ufffd",

		lrm + "\u2068Beto\u2069 saiu":                        "|Beto saiu",
		"Otto added you to a group in the community: Harbor": "|Otto added you to a group in the community: Harbor",
		`Iara mudou o assunto de "A" para "Obra: fase 2"`:    `|Iara mudou o assunto de "A" para "Obra: fase 2"`,
		"Otto hat die Gruppe „Bau: Phase 2“ erstellt":        "|Otto hat die Gruppe „Bau: Phase 2“ erstellt",
		"Otto hat einen Anruf für 10:30 geplant":             "|Otto hat einen Anruf für 10:30 geplant",
	} {
		equal(t, said(t, openText(t, lines(android+"Zé: início", android+rest)))[1], want)
	}
}

func TestLabelledNoticesOfIOS(t *testing.T) {
	f := openText(t, lines(
		ios+"Bloco B: "+lrm+encryption,
		ios+"Iara: "+lrm+"Iara criou o grupo “Bloco B”",
		ios+"Bloco B: "+lrm+"Iara adicionou Beto",
		ios+"Beto: Iara adicionou você também?",
		ios+"Beto: "+lrm+"o síndico saiu",
		ios+"Iara: "+lrm+"bom dia",
		ios+"Bloco B: "+lrm+"Um aviso que ainda não existe",
		ios+"Beto: "+lrm+"Beto saiu",
	))
	equal(t, said(t, f), []string{
		"|" + encryption, "|Iara criou o grupo “Bloco B”", "|Iara adicionou Beto", "Beto|Iara adicionou você também?",
		"Beto|o síndico saiu", "Iara|bom dia", "|Um aviso que ainda não existe", "|Beto saiu",
	})
	equal(t, f.Senders, []source.Sender{{Name: "Beto", Messages: 2}, {Name: "Iara", Messages: 1}})
	equal(t, f.ChatName, "Bloco B")
	equal(t, f.Group, true)
}

func TestNoticesOfABusinessAreNotItsWords(t *testing.T) {
	const managed, business = "Esta empresa usa um serviço seguro da Meta para gerenciar esta conversa.", "Esta conversa é com uma conta comercial."
	f := openText(t, lines(ios+"Loja: "+lrm+managed, ios+"Loja: "+lrm+business, ios+"Loja: Olá", ios+"Iara: "+business))
	equal(t, said(t, f), []string{"|" + managed, "|" + business, "Loja|Olá", "Iara|" + business})
}

func TestNoticesThatLostTheirMarks(t *testing.T) {
	f := openText(t, lines(ios+"Bloco B: "+encryption, ios+"Bloco B: Iara adicionou Beto", ios+"Iara: Beto saiu"))
	equal(t, said(t, f), []string{"|" + encryption, "|Iara adicionou Beto", "Iara|Beto saiu"})
}

func TestAnotherLanguageStillImports(t *testing.T) {
	const opening = "Nachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt. Niemand sonst kann sie lesen oder anhören."
	f := openText(t, lines(ios+"Otto: "+lrm+opening, ios+"Otto: "+lrm+"Kontaktkarte ausgelassen", ios+"Uta: schön", ios+"Uta: "+lrm+"Uta ist ein Kontakt."))
	equal(t, said(t, f), []string{"|" + opening, "Otto|Kontaktkarte ausgelassen", "Uta|schön", "|Uta ist ein Kontakt."})
	equal(t, f.ChatName, "Otto")
	equal(t, f.Group, false)
}

func TestOwner(t *testing.T) {
	for want, text := range map[string]string{
		"Iara": lines(android+"Beto: Mensagem apagada", android+"Iara: Você apagou esta mensagem"),
		"Você": lines(encryption, "[4/17/26, 9:45:07 AM] Você: oi"),
		"":     lines(android+"Beto: You deleted this message", android+"Iara: You deleted this message"),
	} {
		equal(t, openText(t, text).Owner, want)
	}
}

func TestGroupIsNamedByItsLatestNotice(t *testing.T) {
	f := openText(t, lines(android+`Iara criou o grupo "Obra"`, android+`Iara mudou o nome do grupo de "Obra" para "Obra 2"`))
	equal(t, f.ChatName, "Obra 2")
	equal(t, f.Group, true)
}
