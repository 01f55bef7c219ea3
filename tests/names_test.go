package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func candidateNames(e toolError) string {
	var all []string
	for _, c := range e.Candidates {
		all = append(all, c.Name)
	}
	slices.Sort(all)
	return strings.Join(all, "|")
}

// savedWithChat is an invented contact who has written once.
func savedWithChat(number, name string) []sandbox.Line {
	return []sandbox.Line{{Contact: &sandbox.Contact{Phone: number, Name: name}}, {Message: sandbox.Message{Chat: number, Text: "recado"}}}
}

func TestSelectorsAsPeopleSayThem(t *testing.T) {
	w, c := linked(t)
	for selector, want := range map[string]string{
		"grupo do condomínio": sandbox.CondoName, "o pessoal do prédio": sandbox.CondoName, "grupo da família": "Família", "minha mãe": "Mãe",
		"meu irmão": "Tiago Irmão", "Thiago": "Tiago Irmão", "doutor Paulo": "Dr. Paulo", "a síndica": "Célia Síndica", "seu João": "João Zelador",
		"conversa com a Ana Sousa": "Ana Souza", "zap do Marcos": sandbox.MarcosName, "José do queijo": "Zé do Queijo", "a Júlia": "~Júlia Prado",
	} {
		w.equal("the chat "+selector, c.call("get_messages", `{"selector": %s, "limit": 1}`, selector).Chat.Name, want)
	}
	for _, selector := range []string{"Ana", "a Ana"} {
		w.equal("candidates", candidateNames(c.refuses("ambiguous", "get_messages", `{"selector": %s}`, selector)), "Ana Lima|Ana Souza")
	}
	w.equal("another name", candidateNames(c.refuses("not_found", "get_messages", `{"selector": "doutora Paula"}`)), "Dr. Paulo")

	w.equal("the export", c.export(`{"selector": "grupo do condomínio", "format": "txt"}`).Chat.Name, sandbox.CondoName)
	w.contains("the command's export", w.run("export", "minha mãe", "-o", w.TempDir()+"/"), "mae_")
	w.contains("the details", c.call("get_chat_info", `{"selector": "grupo do condomínio"}`).raw, sandbox.CondoName)
	w.contains("the contact", c.call("get_contact", `{"selector": "minha mãe"}`).raw, sandbox.MotherPhone)
	w.equal("the sender", c.call("find", `{"selector": "Família", "sender": "meu irmão"}`).Messages[0].Sender, "Tiago Irmão")
	w.contains("no hits", c.call("find", `{"selector": "grupo da família", "senders": ["minha mãe"], "query": "zzz"}`).raw, `"read_as":["Família","Mãe"]`)

	w.equal("a list", c.call("list_chats", `{"query": "grupo do condomínio"}`).Chats[0].Name, sandbox.CondoName)
	w.equal("a search", c.call("find", `{"query": "minha mãe"}`).Chats[0].Name, "Mãe")
	w.equal("a search for a doubtful name", c.call("find", `{"query": "Paula", "scope": "contacts"}`).Contacts[0].Name, "Dr. Paulo")
	for _, question := range []string{`{"query": "Paula"}`, `{"query": "\"Thiago\"", "scope": "contacts"}`, `{"query": "ana -lima"}`} {
		w.equal("contacts for "+question, len(c.call("find", question).Contacts), 0)
	}

	w.run("config", "set", "read_allow", "Ana Lima")
	for _, selector := range []string{"minha mãe", "grupo do condomínio", "doutora Paula", "Marcos da loja"} {
		for _, tool := range []string{"get_messages", "get_contact"} {
			w.equal("hidden candidates for "+selector, candidateNames(c.refuses("not_found", tool, `{"selector": %s}`, selector)), "")
		}
		found := c.call("find", `{"query": %s, "scope": "contacts"}`, selector)
		w.equal("hidden names for "+selector, len(found.Contacts)+len(c.call("list_chats", `{"query": %s}`, selector).Chats), 0)
	}
	w.equal("the one Ana left", c.call("get_messages", `{"selector": "a Ana"}`).Chat.Name, sandbox.AnaLimaName)
}

func TestANearNameIsNeverActedOn(t *testing.T) {
	const thiago, shop = "5511900000071", "120363000000000204@g.us"
	w, c := withCast(t, append(savedWithChat(thiago, "Thiago"), sandbox.Line{Group: &sandbox.Group{ID: shop, Name: "Loja", Members: []string{thiago, bia}}})...)
	read := c.call("get_messages", `{"selector": "Tiago"}`)
	for _, draft := range []string{
		`{"selector": "Tiago", "text": "oi"}`,
		request(`{"kind": "forward", "selector": "Tiago", "message_id": %s}`, read.Messages[0].ID),
		`{"selector": "Loja", "text": "oi", "mentions": ["Tiago"]}`,
		`{"kind": "contact", "selector": "Bia", "contact": "Tiago"}`,
		`{"kind": "delete_chat", "selector": "Tiago"}`,
		`{"kind": "purge_local", "selector": "Tiago"}`,
		`{"kind": "purge_local", "sender": "Tiago"}`,
		`{"kind": "purge_local", "contact": "Tiago"}`,
	} {
		w.equal("the candidates of "+draft, candidateNames(c.refuses("not_found", "send_message", draft)), "Thiago")
	}
	w.equal("the candidates of a setting", candidateNames(c.refuses("not_found", "settings", `{"op": "set", "key": "send_allow", "value": "Tiago"}`)), "Thiago")

	file := w.saveExport("chat.txt", []byte("25/03/2025 09:00 - T: te devo 500\n25/03/2025 09:01 - Renata: ok\n"))
	commands := [][]string{{"import", file, "--into", "Tiago"}, {"import", file, "--into", "Thiago", "--me", "Renata", "--sender", "T=Tiago"}}
	for _, key := range []string{"read_allow", "send_allow", "trusted_chats", "inbox_from", "relay_approvers"} {
		commands = append(commands, []string{"config", "set", key, "Tiago"})
	}
	for _, command := range commands {
		refused := w.try(command...)
		w.equal(fmt.Sprint("the exit status of ", command), refused.status, 1)
		w.contains(fmt.Sprint("the refusal of ", command), refused.stderr, strings.TrimPrefix(read.Chat.ID, "c_")+"  Thiago")
	}

	candidate := c.refuses("not_found", "send_message", `{"selector": "Tiago", "text": "oi"}`).Candidates[0]
	w.contains("the preview by ID", c.call("send_message", `{"chat_id": %s, "text": "oi"}`, candidate.ID).ConfirmationPhrase, "Thiago")
	w.equal("frames", w.frames(), 0)
}

func TestNamesAndNumbersInEverySpelling(t *testing.T) {
	const lupe, paco, facu, sol = "5215512340001", "523312340004", "5491123450002", "543512340005"
	const newMexican, newArgentine, onCard = "5218112340006", "5491123450007", "5218112340008" // on WhatsApp, and not in the archive
	w, c := withCast(t, slices.Concat(
		savedWithChat("5511987650021", "Joana D’Ávila"), savedWithChat("5511987650022", "Łukasz Sørensen-Weiß"),
		savedWithChat(lupe, "Lupe"), savedWithChat(paco, "Paco"), savedWithChat(facu, "Facu"), savedWithChat(sol, "Sol"),
		[]sandbox.Line{{Contact: &sandbox.Contact{Phone: newMexican}}, {Contact: &sandbox.Contact{Phone: newArgentine}}, {Contact: &sandbox.Contact{Phone: onCard}}})...)
	for number, spellings := range map[string][]string{
		"5511987650021": {"Joana D'Ávila", "joana davila", "D´Avila"},
		"5511987650022": {"lukasz sorensen weiss"},
		lupe:            {"+52 55 1234 0001", "+52 1 55 1234 0001", "525512340001", "044 55 1234 0001", "045 55 1234 0001"},
		paco:            {"+52 1 33 1234 0004", "5213312340004"},
		facu:            {"+54 11 2345-0002", "+54 11 15 2345-0002", "011 15 2345-0002"},
		sol:             {"+54 9 351 234-0005", "0351 15 234-0005"},
	} {
		for _, typed := range spellings {
			w.equal("the chat of "+typed, c.call("get_messages", `{"selector": %s, "sender": %s}`, typed, typed).Chat.Phone, "+"+number)
			w.equal("a search for "+typed, len(c.call("find", `{"query": %s, "scope": "chats"}`, typed).Chats), 1)
		}
		w.contains("a draft for "+spellings[0], c.prepare(spellings[0], "hola").raw, number)
	}
	c.refuses("not_found", "get_messages", `{"selector": "(11) 2345-0002"}`) // a landline in São Paulo
	w.contains("a card", c.call("send_message", `{"selector": "Bia", "kind": "contact", "contact": "+52 55 1234 0001"}`).Preview, "Lupe, +"+lupe)
	w.contains("a stranger's card", c.call("send_message", `{"selector": "Bia", "kind": "contact", "contact": "+52 81 1234 0008"}`).Preview, onCard)
	w.contains("a lookup", c.call("get_contact", `{"selector": "+52 81 1234 0006"}`).raw, `"phone":"+`+newMexican)
	w.contains("a first message", c.prepare("+54 11 2345-0007", "hola").raw, newArgentine)

	file := w.saveExport("chat.txt", []byte("25/03/2025 09:00 - +52 55 1234 0001: te debo 500\n25/03/2025 09:01 - Renata: ok\n"))
	w.run("import", file, "--into", "+52 55 1234 0001", "--me", "Renata")
	w.equal("an imported sender", c.call("find", `{"query": "debo"}`).Messages[0].Sender, "Lupe")
	file = w.saveExport("Conversa do WhatsApp com +52 1 55 1234 0009.txt", []byte("26/03/2025 09:00 - +52 1 55 1234 0009: buenas\n26/03/2025 09:01 - Renata: oi\n"))
	w.run("import", file, "--me", "Renata")
	w.equal("a chat that is only a file", c.said("+52 55 1234 0009"), "buenas|oi")

	w.run("config", "set", "read_allow", "+54 11 2345-0002")
	w.equal("the allowed chat", c.said("Facu"), "recado")
}
