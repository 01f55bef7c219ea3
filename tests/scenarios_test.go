package tests

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// maxCalls is how many calls a job may take. Waiting for slow work, and a person's approval, are not counted.
const maxCalls = 3

// errand is an assistant at one job on the invented account.
type errand struct {
	*world
	c     *client
	calls int
}

func (e *errand) call(tool, format string, args ...any) result {
	e.Helper()
	if e.calls++; e.calls > maxCalls {
		e.Fatalf("the job takes more than %d calls", maxCalls)
	}
	return e.c.awaitJob(e.c.call(tool, format, args...))
}

func (e *errand) confirm(action result) result {
	e.Helper()
	done := e.call("send_message", confirmation, action.ActionID, action.ConfirmationPhrase)
	e.equal("the outcome", done.Status, "sent")
	return done
}

func (e *errand) only(r result) message {
	e.Helper()
	if len(r.Messages) != 1 {
		e.Fatalf("want one message in %s", r.raw)
	}
	return r.Messages[0]
}

// daysAgo is the period of some days of the invented account, as a Brazilian types it.
func daysAgo(first, last int) string {
	day := func(n int) string { return time.Now().In(zone).AddDate(0, 0, -n).Format("02/01/2006") }
	return "de " + day(first) + " a " + day(last)
}

func TestEverydayJobsTakeAtMostThreeCalls(t *testing.T) {
	w, c := linked(t)
	w.speechService(func(*http.Request, int64) {})
	// They run in this order: a reply ends a wait, and the received chat makes "Marcos" ambiguous.
	for _, job := range []struct {
		asked string
		do    func(*errand)
	}{
		{"quem está sem resposta", whoIsWaiting},
		{"quem mandou comprovante de Pix, e de quanto", whoSentAReceipt},
		{"manda o orçamento para este número", sendTheQuote},
		{"PDF da conversa com o Marcos, com os áudios", exportTheDispute},
		{"ele leu a notificação, mudou alguma resposta", wasTheNoticeRead},
		{"acha no zip onde falam do aluguel", searchAReceivedExport},
		{"resume o grupo", readTheGroup},
		{"quem votou na enquete, e quem falta", whoHasNotVoted},
		{"o que a mãe disse no áudio, e responde", answerAVoiceNote},
		{"acha o exame da Ana e manda pro Dr. Paulo", passOnAnExam},
	} {
		t.Run(job.asked, func(sub *testing.T) {
			w.TB = sub
			defer func() { w.TB = t }()
			w.forgetReads() // each is the first job of its day
			job.do(&errand{world: w, c: c})
		})
	}
}

func whoIsWaiting(e *errand) {
	e.call("get_messages", `{"selector": "mãe", "period": "ontem", "transcribe": true}`)
	waiting := e.call("list_chats", `{"view": "awaiting_reply", "order": "oldest", "period": "últimos 7 dias"}`)
	var names []string
	for _, chat := range waiting.Chats {
		names = append(names, chat.Name)
	}
	e.equal("longest wait first", strings.Join(names, ", "), "Dr. Paulo, ~Júlia Prado, "+sandbox.CondoName+", Mãe, Ana Lima")
	e.contains("what a voice note says", waiting.raw, `"transcript":"recado5"`)
	e.contains("how much waits", waiting.raw, `T14:12:00-03:00","messages":3}`)
	e.equal("freshness is stated", waiting.Coverage.SyncedAt.IsZero(), false)
}

func whoSentAReceipt(e *errand) {
	receipt := e.only(e.call("find", `{"types": ["image", "document", "payment"], "period": "últimos 5 dias"}`))
	e.equal("who", receipt.Sender, "Ana Lima")
	if testing.Short() {
		e.Skip("PDFium takes seconds to compile")
	}
	e.contains("how much", e.readings(e.call("understand", `{"message_ids": [%s]}`, receipt.ID))[0].Text, "Valor: R$ 160,00")
}

func sendTheQuote(e *errand) {
	e.putInOutbox(sandbox.InventedQuote())
	e.contains("a guess at the name", e.c.refuses("not_found", "send_message", `{"selector": "(31) 98888-0005", "file": "orçamento"}`).Hint, `"orcamento.pdf"`)
	e.calls++
	action := e.call("send_message", `{"selector": "(31) 98888-0005", "file": "orcamento.pdf"}`)
	e.equal("the number as it is registered", action.Target.Phone, "+"+sandbox.SupplierPhone)
	e.equal("delivery is stated", e.confirm(action).Delivery != "", true)
	e.equal("what arrived", e.lastSent().Chat+" "+e.received("documentMessage.fileName"), sandbox.SupplierPhone+" orcamento.pdf")
}

func exportTheDispute(e *errand) {
	export := e.call("get_chat", `{"selector": "Marcos", "period": %s, "format": "pdf", "transcribe": true, "include_media": true, "max_part_mb": 1.5}`, daysAgo(600, 200))
	e.equal("the export", export.Status+" "+export.Coverage.verdict(), "done complete period_covered")
	e.contains("a photo and a voice note", export.raw, `"originals":{"included":2,"missing":0}`)
	e.run("verify", export.Files[0].Path)
	text := strings.Join(strings.Fields(e.poppler("pdftotext", export.Files[0].Path, "-")), " ")
	for _, part := range []string{"Eu desconto o valor inteiro", "recado8"} {
		e.contains("the PDF", text, part)
	}
}

func wasTheNoticeRead(e *errand) {
	found := e.call("find", `{"selector": "Marcos", "query": "notificacao"}`).Messages
	if len(found) != 2 {
		e.Fatalf("found %q", texts(found))
	}
	e.contains("the notice", e.call("get_message", byMessage, found[1].ID).raw, `"read":true,"read_at":"`+found[1].Time.Add(25*time.Minute).Format(time.RFC3339))
	e.equal("the answer is marked as edited", found[0].Edited, true)
	e.contains("its wording", e.call("get_message", byMessage, found[0].ID).raw, `"revisions":[{"text":"Recebi a notificação. Aceito conversar`)
}

func searchAReceivedExport(e *errand) {
	zip := e.only(e.call("find", `{"sender": "Paulo", "query": "zip"}`))
	imported := as[importResult](e.world, e.call("jobs", `{"op": "import", "message_id": %s}`, zip.ID).raw)
	e.equal("the import", imported.counts()+" in "+imported.Timezone, "6 new, 0 duplicates in "+zoneName)
	hits := e.call("find", `{"chat_id": %s, "query": "aluguel", "context": 1}`, imported.ChatID)
	e.equal("hits", strings.Join(texts(hits.Messages), "|"), "Verdade. Pode abater do aluguel de abril.|Bom dia, Heitor. O aluguel de março ainda não caiu.")
	e.contains("the source", hits.raw, imported.SHA256)
	e.equal("in the owner's chat with Marcos", len(e.c.call("find", `{"selector": "Marcos Oliveira", "query": "Heitor"}`).Messages), 0)
	e.equal("Marcos in the file does not hide the real one", len(e.c.refuses("ambiguous", "find", `{"sender": "Marcos"}`).Candidates), 2)
	e.contains("which is which", e.c.try("find", `{"sender": "Marcos"}`).raw, `"name":"~Marcos","imported":true`)
	e.contains("the contact", e.c.call("get_contact", `{"selector": "Marcos"}`).raw, "Marcos Oliveira")
}

func readTheGroup(e *errand) {
	const week = `{"selector": "condominio", "period": "últimos 7 dias", "order": "oldest", "transcribe": true, "cursor": %s}`
	first := e.call("get_messages", week, "")
	rest := e.call("get_messages", week, first.NextCursor)
	e.equal("after two pages", rest.NextCursor+rest.Coverage.verdict(), "complete period_covered")
	e.equal("the total", as[struct{ Total int }](e.world, first.raw).Total, len(first.Messages)+len(rest.Messages))
	e.equal("a complaint and its answer", first.Messages[1].ReplyTo+first.Messages[1].Sender, first.Messages[0].ID+"~Otávio Reis")
}

func whoHasNotVoted(e *errand) {
	poll := e.only(e.call("get_messages", `{"selector": "condomínio", "types": ["poll"], "query": "assembleia"}`))
	missing := e.turnoutIn(e.call("get_message", byMessage, poll.ID)).NotVoted
	slices.Sort(missing)
	e.equal("who has not voted", strings.Join(missing, ", "), "Célia Síndica, João Zelador")
}

func answerAVoiceNote(e *errand) {
	heard := e.call("get_messages", `{"selector": "mae", "types": ["audio"], "period": "ontem à noite", "transcribe": true}`)
	e.equal("what she said", e.transcripts(heard.raw), "recado5")
	e.confirm(e.call("send_message", `{"reply_to": %s, "text": "Eu levo você."}`, e.only(heard).ID))
	sent := e.lastSent()
	e.equal("the reply", fmt.Sprint(sent.Chat, sent.Text, sent.ReplyTo != ""), sandbox.MotherPhone+"Eu levo você.true")
}

func passOnAnExam(e *errand) {
	// There are two Anas, and the hit says which.
	exam := e.only(e.call("find", `{"types": ["document"], "query": "exame", "period": %s}`, daysAgo(60, 30)))
	e.equal("who sent it", exam.Sender, "Ana Lima")
	action := e.call("send_message", `{"selector": "Dr. Paulo", "file": %s}`, exam.ID)
	e.contains("the warning", strings.Join(action.Warnings, " "), sandbox.CondoName)
	e.approveAtTerminal(action, "sim\n")
	e.confirm(action)
	e.equal("what arrived", e.lastSent().Chat+" "+e.received("documentMessage.fileName"), sandbox.LawyerPhone+" exame-da-agua.pdf")
}

func TestTheSandboxHasAFileToSend(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	c := w.serve("--sandbox")
	w.equal("the quote", c.confirm(c.call("send_message", `{"selector": "(31) 98888-0005", "file": "orcamento.pdf"}`)).Status, "sent")
	c.close()
}
