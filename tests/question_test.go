package tests

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
)

const readsBruno = "O assistente leu outra conversa: Bruno Dias."

// afterReadingBruno prepares a text to Ana that needs approval only because another chat was read.
func (c *client) afterReadingBruno(text string) result {
	c.w.Helper()
	c.call("get_messages", `{"selector": "Bruno Dias"}`)
	return c.prepare("Ana Lima", text)
}

// trustsAna reports whether such a text now goes unasked.
func (c *client) trustsAna() bool {
	c.w.Helper()
	return !c.afterReadingBruno("Uma mensagem que não é enviada").NeedsApproval
}

func TestAFormSaysWhyAndOffersTrust(t *testing.T) {
	w, _ := sender(t)
	for _, version := range []string{oldProtocol, newProtocol} {
		next, asked := make(chan map[string]any, 1), make(chan *mcp.ElicitParams, 1)
		c := w.serveSpeaking(version, answering(func(_ context.Context, form *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			asked <- form
			return &mcp.ElicitResult{Action: "accept", Content: <-next}, nil
		}))
		answer := func(action result, content map[string]any) (status, message, fields string) {
			next <- content
			status = c.confirm(action).Status
			if len(asked) == 0 {
				t.Fatalf("no form asked about %s", action.raw)
			}
			form := <-asked
			schema, err := json.Marshal(form.RequestedSchema)
			w.ok(err)
			return status, form.Message, string(schema)
		}

		status, message, fields := answer(c.afterReadingBruno(version), map[string]any{"confirm": true})
		w.equal("the form", message, "Ação: texto. De: +"+sandbox.OwnerPhone+". Para: +5511900000001 Ana Lima\n| "+version+"\nMotivo: "+readsBruno)
		w.contains("its fields", fields, `"trust":{"default":false`)
		w.contains("its fields", fields, `"required":["confirm"]`)
		w.equal("a plain yes, and trust", fmt.Sprint(status, c.trustsAna()), "sentfalse")
		status, _, _ = answer(c.afterReadingBruno("não"), map[string]any{"confirm": false, "trust": true})
		w.equal("trust with a no", fmt.Sprint(status, c.trustsAna()), "cancelledfalse")

		status, _, fields = answer(c.afterReadingBruno(version), map[string]any{"confirm": true, "trust": true})
		w.equal("a repeat offers trust", strings.Contains(fields, "trust"), false)
		w.equal("trust that was not offered", fmt.Sprint(status, c.trustsAna()), "sentfalse")

		status, _, _ = answer(c.afterReadingBruno("Confio, "+version), map[string]any{"confirm": true, "trust": true})
		w.equal("a yes with trust", fmt.Sprint(status, c.trustsAna()), "senttrue")
		w.run("config", "set", "trusted_chats", "")
	}
}

func TestCodexIsOfferedTrustInOneMenu(t *testing.T) {
	w, _ := sender(t)
	for _, version := range []string{oldProtocol, newProtocol} {
		next := make(chan string, 1)
		c := w.serveNamed("codex-mcp-client", version, answering(func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			return accepted(<-next), nil
		}))
		for _, tc := range [][2]string{{"decline", "cancelledfalse"}, {"allow", "sentfalse"}, {"allow_and_trust", "senttrue"}} {
			next <- tc[0]
			w.equal(tc[0], fmt.Sprint(c.confirm(c.afterReadingBruno(version+tc[0])).Status, c.trustsAna()), tc[1])
		}
		w.run("config", "set", "trusted_chats", "")
	}
}

func TestATerminalSaysWhyOffersTrustAndTakesAYesBack(t *testing.T) {
	w, c := sender(t)
	_, status := w.approveAtTerminal(c.prepare(strangerPhone, "Oi"), "confiar\n")
	w.equal("exit status on trust that is not offered", status, 1)

	action := c.afterReadingBruno("Chego às 10h")
	shown := w.run("actions", "show", action.ActionID)
	screen, _ := w.approveAtTerminal(action, "confiar\n")
	for _, part := range []string{"From: +" + sandbox.OwnerPhone, "Why you are asked: The assistant read another chat"} {
		w.contains("actions show", shown, part)
		w.contains("the question", screen, part)
	}
	w.contains("the way back", screen, "actions cancel "+action.ActionID)
	w.equal("trust after the word", c.trustsAna(), true)
	w.contains("taking it back", w.run("actions", "cancel", action.ActionID), "Reason: declined at a terminal")
	w.equal("status, trust and frames", fmt.Sprintln(c.confirm(action).Status, c.trustsAna(), w.frames()), "cancelled false 0\n")

	action = c.afterReadingBruno("Chego às 11h")
	w.approveAtTerminal(action, "sim\n")
	w.equal("a plain yes, and trust", fmt.Sprint(c.confirm(action).Status, c.trustsAna()), "sentfalse")
	w.contains("taking back what was sent", w.try("actions", "cancel", action.ActionID).stderr, "Too late")
}

func TestTheApprovalPageOnAPhone(t *testing.T) {
	chromium := findChromium(t)
	w, _ := sender(t)
	s := w.serveFarAway()
	c, phone := s.connect(w.ownerToken(), newProtocol, nil), w.newPhone(chromium)
	open := func(action result) {
		phone.open(s.base + "/approve/" + action.ActionID + "/")
		phone.logIn()
		phone.awaitWords("Por que perguntamos")
	}

	action := c.afterReadingBruno("Chego às 10h")
	open(action)
	screen := phone.shows(readsBruno, "question")
	w.contains("the number that sends", screen, "+55 11 90000-0000")
	phone.do("Network.clearBrowserCookies", `{}`)
	phone.click("button[value=yes]")
	phone.shows("sua resposta não foi registrada", "question-login-expired")
	w.equal("approval is still needed", c.standing(action).NeedsApproval, true)
	phone.logIn()
	phone.awaitWords(readsBruno)
	phone.tapTwice("button[value=trust]")
	phone.shows("agora é de confiança", "question-trusted")
	w.equal("trust after the button", c.trustsAna(), true)
	w.eventually("the button", func() bool { // the page reloads itself, and has none meanwhile
		return phone.eval(`document.querySelector("button[value=no]").click()`) == "undefined"
	})
	phone.shows("Cancelado. Nada foi enviado", "question-withdrawn")
	w.equal("status, trust and frames", fmt.Sprintln(c.confirm(action).Status, c.trustsAna(), w.frames()), "cancelled false 0\n")

	refused := c.prepare(strangerPhone, "Entregamos, sim")
	open(refused)
	w.equal("trust is offered for a first contact", phone.eval(`Boolean(document.querySelector("button[value=trust]"))`), "false")
	phone.click("button[value=yes]")
	phone.awaitWords("Permitido")
	w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.AckError, Code: 463}))
	w.equal("a send that WhatsApp refuses", c.confirm(refused).Status, "failed")
	w.contains("the page, with no reload", phone.shows("Falhou", "question-refused"), "limitando as mensagens")
}

func TestWhatTheApprovalPageSays(t *testing.T) {
	const group, unnamed = "120363000000000077@g.us", "5511900000041"
	w, _ := sender(t,
		sandbox.Line{Contact: &sandbox.Contact{Phone: unnamed}},
		sandbox.Line{Group: &sandbox.Group{ID: group, Name: "Obra", Members: []string{sandbox.OwnerPhone, brunoPhone}}},
		sandbox.Line{Message: sandbox.Message{Chat: group, Sender: brunoPhone, Text: "Bom dia"}})
	opened := w.withBrowser()
	c := w.serve()
	w.contains("a group", c.askedOnPage(c.prepare("Obra", "Oi"), opened).last.html, "<strong>(grupo)</strong> <bdi>Obra")
	w.contains("the list of actions", w.run("actions"), "(group) Obra")

	action := c.prepare(unnamed, "Oi")
	page := c.askedOnPage(action, opened)
	w.equal("times that a stranger's number is printed", strings.Count(page.reload(), "55 11 90000-0041"), 1)
	page.answer("trust")
	w.equal("trust that was not offered", strings.Contains(w.run("config", "get", "trusted_chats"), "c_"), false)
	w.equal("after the yes", c.confirm(action).Status, "sent")
	w.contains("a no that comes too late", page.answer("no"), "Já não dá para voltar atrás")

	id := w.deliver(sandbox.Message{Chat: strangerPhone, Text: "Fecho por R$ 900?"})
	c.settle()
	offer := c.call("find", `{"scope": "messages", "query": "Fecho"}`).Messages[0]
	reply := c.call("send_message", `{"reply_to": %s, "text": "Aceito"}`, offer.ID)
	page = c.askedOnPage(reply, opened)
	page.answer("yes")
	w.deliver(sandbox.Message{Chat: strangerPhone, Edit: id, Text: "Fecho por R$ 9.000?"})
	c.settle()
	c.refusesToConfirm("changed_since_preview", reply)
	w.contains("a send whose situation changed", page.reload(), "Motivo: algo mudou desde a prévia")
}
