package tests

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
)

func TestAFormAsksOnlyWhatFitsOnIt(t *testing.T) {
	const unnamed, longNamed = "5511900000041", "5511900000042"
	w, _ := sender(t,
		sandbox.Line{Contact: &sandbox.Contact{Phone: unnamed}},
		sandbox.Line{Contact: &sandbox.Contact{Phone: longNamed, Name: strings.Repeat("Maria ", 7) + "Silva"}},
		sandbox.Line{Message: sandbox.Message{Chat: longNamed, FromMe: true, Text: "Oi"}})
	w.run("config", "set", "approval", "always")
	const heading = "Ação: texto. De: +" + sandbox.OwnerPhone + "."
	const toAna, always = heading + " Para: +5511900000001 Ana Lima\n", "\nMotivo: Você escolheu aprovar cada ação."
	const firstContact = "\nMotivo: Primeiro contato: não há mensagem sua guardada aqui."
	line, wide := strings.Repeat("é", 72), strings.Repeat("界", 36)
	for _, version := range []string{oldProtocol, newProtocol} {
		asked := make(chan string, 1)
		c := w.serveSpeaking(version, answering(func(_ context.Context, form *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			asked <- form.Message
			return &mcp.ElicitResult{Action: "cancel"}, nil
		}))
		// formOf is empty if no form asked.
		formOf := func(action result) string {
			answer := c.confirm(action)
			w.equal("status", answer.Status, "awaiting_approval")
			w.contains("the hint", answer.Hint, "actions approve "+action.ActionID)
			if len(asked) == 0 {
				return ""
			}
			return <-asked
		}
		for _, tc := range []struct{ name, to, text, want string }{
			{"two full lines", "Ana Lima", line + "\n" + wide, toAna + "| " + line + "\n| " + wide + always},
			{"a line that wraps", "Ana Lima", line + " fim", toAna + "| " + line + "\n| fim" + always},
			{"three lines", "Ana Lima", "1\n2\n3", ""},
			{"three lines once wrapped", "Ana Lima", strings.Repeat(line+" ", 2) + "fim", ""},
			{"a long word", "Ana Lima", line + "é", ""},
			{"wide characters", "Ana Lima", wide + ".", ""},
			{"emoji", "Ana Lima", strings.Repeat("🎂", 37), ""},
			{"what Markdown would hide", "Ana Lima", "Oi <!-- a senha é 1234 -->", ""},
			{"a cell that a table would drop", "Ana Lima", "Oi | a senha é 1234\n-", ""},
			{"a long name", longNamed, "Oi", heading + "\nPara: +" + longNamed + " " + strings.Repeat("Maria ", 7) + "Silva\n| Oi" + always},
			{"a long name above two lines", longNamed, "Oi\nTchau", ""},
			{"a first contact with no name", unnamed, "Oi", heading + " Para: +" + unnamed + "\n| Oi" + firstContact},
			{"a reason and a warning below two lines", strangerPhone, "Oi\nTchau", ""},
		} {
			w.equal(version+": "+tc.name, formOf(c.prepare(tc.to, tc.text)), tc.want)
		}
		w.contains("a first contact who chose their name", formOf(c.prepare(strangerPhone, "Oi")), "Carla\n| Oi"+firstContact+"\nAviso: Não está na sua agenda")
		const withFile = `{"selector": "Ana Lima", "file": %s, "text": %s}`
		file := w.putInOutbox("lista.txt", []byte("ovos"))
		w.contains("a form with a file", formOf(c.call("send_message", withFile, file, "Veja")), "\n| Documento: lista.txt (text/plain")
		w.equal("a file and a longer caption", formOf(c.call("send_message", withFile, file, "Veja\nisto\naqui")), "")
	}
	w.equal("frames", w.frames(), 0)
}

func TestAGroupCannotPoseAsAPersonInAForm(t *testing.T) {
	const group, name = "120363000000000077@g.us", "+5511900000001 Ana Lima"
	w, _ := sender(t,
		sandbox.Line{Group: &sandbox.Group{ID: group, Name: name, Members: []string{sandbox.OwnerPhone, brunoPhone}}},
		sandbox.Line{Message: sandbox.Message{Chat: group, FromMe: true, Text: "Que grupo é este?"}})
	w.run("config", "set", "approval", "always")
	asked := make(chan string, 1)
	c := w.serveSpeaking(newProtocol, answering(func(_ context.Context, form *mcp.ElicitParams) (*mcp.ElicitResult, error) {
		asked <- form.Message
		return &mcp.ElicitResult{Action: "cancel"}, nil
	}))
	c.confirm(c.prepare(c.call("find", `{"scope": "messages", "query": "Que grupo"}`).Messages[0].ChatID, "Oi"))
	w.equal("forms", len(asked), 1)
	w.contains("the form", <-asked, " Para: (grupo) "+name+"\n| Oi\n")
}

// heldForms is a client of the older protocol, which is that of --channels, whose user takes their time.
// Each form gives its context, which ends if it is withdrawn, and takes an answer.
func (w *world) heldForms() (c *client, shown chan context.Context, answer chan *mcp.ElicitResult) {
	w.run("config", "set", "approval", "always")
	shown, answer = make(chan context.Context, 8), make(chan *mcp.ElicitResult, 1)
	return w.serveSpeaking(oldProtocol, answering(func(ctx context.Context, _ *mcp.ElicitParams) (*mcp.ElicitResult, error) {
		shown <- ctx
		select {
		case given := <-answer:
			return given, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})), shown, answer
}

func TestAFormOutlastsItsCall(t *testing.T) {
	w, _ := sender(t)
	c, shown, answer := w.heldForms()
	action := c.prepare("Ana Lima", "Sem pressa")
	first := c.confirm(action)
	w.equal("before an answer", first.Status, "awaiting_approval")
	w.contains("the hint", first.Hint, "form that is still open")
	w.equal("the form after its call", (<-shown).Err(), nil)

	answer <- accepted(true)
	w.eventually("the approval", func() bool { return !c.standing(action).NeedsApproval })
	w.equal("frames on approval alone", w.frames(), 0)
	w.equal("confirming again", fmt.Sprint(c.confirm(action).Status, w.frames(), len(shown)), "sent1 0")
}

func TestAFormIsWithdrawnWhenItHasNoPurpose(t *testing.T) {
	w, _ := sender(t)
	c, shown, _ := w.heldForms()
	open := func(ctx context.Context, text string) (action result, answer func() result, withdrawn func() bool) {
		action = c.prepare("Ana Lima", text)
		answer = c.confirmAside(ctx, action)
		w.eventually("the form", func() bool { return len(shown) > 0 })
		form := <-shown
		return action, answer, func() bool { return form.Err() != nil }
	}

	action, answer, withdrawn := open(t.Context(), "um")
	w.approveAtTerminal(action, "sim\n")
	w.eventually("the end of a form that was answered elsewhere", withdrawn)
	answer()
	w.equal("after a yes at the terminal", c.confirm(action).Status, "sent")

	call, cancel := context.WithCancel(t.Context())
	_, _, withdrawn = open(call, "dois")
	cancel()
	w.eventually("the end of a cancelled call's form", withdrawn)

	open(t.Context(), "três")
	w.equal("exit status with a form open", c.interrupt(), 0)
	w.equal("frames", w.frames(), 1)
}
