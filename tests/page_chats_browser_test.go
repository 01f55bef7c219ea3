package tests

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// chatsSees waits until an element is within the window, and not under the chat's header.
func (b *pageTab) chatsSees(selector string) {
	b.w.Helper()
	b.await(request(`(e => { const r = e.getBoundingClientRect(); return e.contains(document.elementFromPoint(r.x + r.width/2, r.y + r.height/2)) })
		([...document.querySelectorAll(%s)].pop())`, selector))
}

func TestChatsAreReadInABrowser(t *testing.T) {
	chromium := findChromium(t)
	const stranger = "5511900000099"
	lines := invented()
	note := sandbox.SpokenNote()
	var photo *sandbox.Media
	for _, line := range lines {
		if line.Media != nil && line.Media.Kind == sandbox.Image {
			photo = line.Media
		}
	}
	for i, m := range []sandbox.Message{
		{Text: "<img src=x onerror=\"document.title='ran'\"> \u202e" + strings.Repeat("palavra", 30), PushName: "<b>Rui</b> " + strings.Repeat("comprido", 12)},
		{Text: "*Negrito*, _itálico_ e https://example.invalid/cardapio", Forwarded: true},
		{Media: photo, Text: "A foto", FromMe: true},
		{Media: &sandbox.Media{Kind: sandbox.Image, Data: []byte(chatsRunnable)}},
		{Media: &sandbox.Media{Kind: sandbox.Image, Data: []byte("antiga"), Expired: true}},
		{Media: photo, ViewOnce: true},
		{Raw: json.RawMessage(`{"locationMessage": {"degreesLatitude": -23.5, "degreesLongitude": -46.6, "name": "Praça Inventada"}}`)},
		{Raw: json.RawMessage(`{"pollCreationMessage": {"name": "Qual recheio?", "options": [{"optionName": "Coco"}, {"optionName": "Nozes"}], "selectableOptionsCount": 1}}`)},
		{Media: &sandbox.Media{Kind: sandbox.Document, Mime: "text/html", Name: "cardápio.html", Data: []byte(chatsRunnable + " ")}},
		{Media: &note},
	} {
		m.Chat, m.Time = stranger, time.Now().Add(time.Duration(i-20)*time.Minute)
		lines = append(lines, sandbox.Line{Message: m})
	}
	w := newWorld(t, sandbox.Options{HistoryDays: 365}, lines...)
	w.link().close()
	w.fault(sandbox.MediaGone, sandbox.Always)
	_, entrance := w.openWamcp()
	b := w.enterInBrowser(chromium, entrance)

	b.goTo("chats")
	b.inspect("chats-list")
	b.press("Rui")
	b.chatsSees("article")
	b.chatsSees("h1")
	b.eval(`(a => { a.muted = true; a.play() })(document.querySelector("audio"))`)
	b.await(`document.querySelector("audio").currentTime > 0`)
	b.eval(`document.querySelector("img[loading]").scrollIntoView()`)
	b.await(`document.querySelector("img[loading]").naturalWidth > 0`)
	b.sees("não consegue abrir este arquivo")
	b.sees("expirou no WhatsApp")
	b.inspect("chats-kinds")
	b.do("Page.navigate", `{"url": %s}`, b.eval(`document.querySelectorAll(".chat-media > a")[1].href`))
	b.await(`location.pathname.endsWith("chat-file")`)
	w.equal("a page that calls itself a picture", b.eval(`document.contentType + " " + (document.title == "ran")`), "image/jpeg false")

	b.goTo("chats")
	b.press(sandbox.CondoName)
	b.chatsSees("article")
	b.inspect("chats-group")
	b.press("Mensagens anteriores")
	b.sees("Mensagens seguintes")
	b.chatsSees("article")
	b.eval(`history.back()`)
	b.await(`!location.search.includes("before")`)
	b.chatsSees("[rel=prev]")

	b.goTo("chats?view=waiting")
	b.inspect("chats-waiting")
	b.fill("[name=q]", "telhado")
	b.fill("[name=period]", "últimos 2 anos")
	b.press("Buscar")
	b.press("pode estar incompleto")
	b.inspect("chats-search")
	b.click(".chats-hits a")
	b.chatsSees("article[data-opens]")
	b.press("Buscar")
	b.inspect("chats-gap")
	b.press("Atividade")
	b.sees("Quem escreveu quanto")
	b.inspect("chats-activity")
	b.press("Voltar à conversa")
	b.press("Pedir ao celular")
	b.sees("O celular enviou tudo")
	b.chatsSees("article[data-opens]")
	b.sees("Contrato assinado")
}
