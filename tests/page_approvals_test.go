package tests

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestAStaleApprovalTabChangesNothingWrongly(t *testing.T) {
	w, _ := sender(t)
	v := w.visitPage()
	c := w.serve()

	action := c.afterReadingBruno("Chego às 10h")
	first, second, third := v.approvalTab(action), v.approvalTab(action), v.approvalTab(action)
	w.contains("the way back from trust", first.last.text(), "desfazer isso em Regras")
	first.answer("yes")
	w.contains("trust after a plain yes", second.answer("trust"), "a sua não mudou nada")
	w.equal("trusted", c.trustsAna(), false)
	w.contains("a no after a yes", third.answer("no"), "desfez aquele sim. Cancelado")
	w.equal("status and frames", fmt.Sprint(c.confirm(action).Status, w.frames()), "cancelled0")

	action = c.afterReadingBruno("Chego às 11h")
	first = v.approvalTab(action)
	w.contains("after trust", first.answer("trust"), "agora é de confiança")
	w.equal("trusted", c.trustsAna(), true)
	w.contains("taking it back", first.answer("no"), "Cancelado por você, nesta página")
	w.equal("trusted after that", c.trustsAna(), false)

	// Of two equal actions, the later gets a new reason when it is confirmed. A tab from before has not shown that.
	twins := []result{c.prepare(strangerPhone, "Entregamos"), c.prepare(strangerPhone, "Entregamos")}
	unaware := v.approvalTab(twins[0])
	v.approvalTab(twins[0]).answer("yes")
	v.approvalTab(twins[1]).answer("yes")
	w.equal("one of the two", c.confirm(twins[1]).Status, "sent")
	w.equal("the other", c.confirm(twins[0]).Status, "awaiting_approval")
	w.contains("a yes to less than there is to know", unaware.answer("yes"), "o seu sim não foi registrado")
	w.equal("after it", c.confirm(twins[0]).Status, "awaiting_approval")

	w.run("config", "set", "action_ttl", "1ms")
	w.contains("a yes after the expiry", unaware.answer("yes"), "Veja como ficou o pedido. O prazo acabou. Nada foi enviado.")
	w.equal("frames", w.frames(), 1)
}

func TestTheListOfApprovals(t *testing.T) {
	w, _ := sender(t)
	v := w.visitPage()
	c := w.serve()
	w.contains("with no actions", v.get("approvals").text(), "Nada espera a sua aprovação")

	const old = 21
	var oldest result
	for i := range old {
		action := c.prepare("Ana Lima", fmt.Sprintf("Rascunho %d.", i))
		c.call("jobs", `{"op": "cancel", "action_id": %s}`, action.ActionID)
		if i == 0 {
			oldest = action
		}
	}
	declined := c.prepare(strangerPhone, "Recusada")
	v.approvalTab(declined).answer("no")
	allowed := c.prepare(strangerPhone, "Liberada")
	v.approvalTab(allowed).answer("yes")
	unasked := c.prepare("Ana Lima", "Sem pergunta")
	c.prepare(strangerPhone, "<script>alert(1)</script>\u202e")
	w.run("config", "set", "read_allow", "Bruno Dias") // it does not hide from the owner what is asked of them

	list := v.get("approvals")
	order := regexp.MustCompile(`Esperando a sua aprovação.*<script>.*assistente confirmar.*Permitido Liberada.*Preparado Sem pergunta.*anteriores.*Cancelado Recusada.*você recusou.*Rascunho 2\. `)
	w.equal("the order of "+list.text(), order.MatchString(list.text()), true)
	for _, unwanted := range []string{"<script>alert", "\u202e", `name="answer"`, "Rascunho 1."} {
		w.equal("the list has "+unwanted, strings.Contains(list.html, unwanted), false)
	}
	w.equal("the menu's count", v.get("pulse").text(), "1")
	w.contains("what needs no yes", v.approvalTab(unasked).reload(), "não pedem aprovação")

	older := v.get(regexp.MustCompile(`approvals\?before=[\d.]+`).FindString(list.html)).text()
	w.equal("the rows of the next page", strings.Count(older, "Rascunho"), 2)
	w.equal("a mangled cursor leads to", v.get("approvals?before=x").name, "approvals")
	w.contains("an unknown action", v.get("approval?id=../x").text(), "Este pedido não existe")

	w.ok(os.WriteFile(w.inProfile("actions", oldest.ActionID+".json"), []byte("{"), 0o600))
	both := v.get("approvals").text() + v.get(regexp.MustCompile(`approvals\?before=[\d.]+`).FindString(list.html)).text()
	w.contains("a damaged record", both, "está danificado")
}

func TestAFileToApproveRunsNothing(t *testing.T) {
	w, _ := sender(t)
	v := w.visitPage()
	w.run("config", "set", "approval", "always")
	const content = "<html><script>alert(1)</script></html>"
	action := w.serve().call("send_message", `{"selector": "Ana Lima", "file": %s}`, w.putInOutbox("tabela.html", []byte(content)))
	w.contains("the question", v.approvalTab(action).last.html, `href="approval-file?id=`+action.ActionID+`"`)
	file := v.get("approval-file?id=" + action.ActionID)
	w.equal("the file", file.html, content)
	w.equal("its type", file.header.Get("Content-Type"), "application/octet-stream")
	w.contains("its disposition", file.header.Get("Content-Disposition"), "attachment")
}

func TestThePageOfAReadOnlyServerAnswersForTheOthers(t *testing.T) {
	w, c := sender(t)
	opened := w.withBrowser()
	w.serve("--read-only").call("settings", `{"op": "open"}`)
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	action := c.prepare(strangerPhone, "Entregamos, sim")
	w.contains("after the yes", w.enter(opened()[0]).approvalTab(action).answer("yes"), "Permitido. Volte")
	w.equal("at the server that may send", c.confirm(action).Status, "sent")
}
