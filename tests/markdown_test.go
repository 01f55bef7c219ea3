package tests

import (
	"strings"
	"testing"
)

func TestSentTextKeepsItsMeaning(t *testing.T) {
	w, c := sender(t)
	const (
		written = "*__urgente__*: preencha __/__/____ e **pague em https://example.com/a_b**"
		sent    = "_*urgente*_: preencha __/__/____ e *pague em* https://example.com/a_b"
	)
	text := c.carryOut(safe, `{"selector": "Ana Lima", "text": %s}`, written)
	w.equal("the preview", text.Preview, sent)
	w.equal("the text", w.lastSent().Text, sent)

	picture := w.putInOutbox("foto.jpg", picturePNG(w))
	file := c.carryOut(safe, `{"kind": "file", "selector": "Ana Lima", "file": %s, "text": %s}`, picture, written)
	w.equal("the caption, and the end of its preview", w.received("imageMessage.caption") == sent && strings.HasSuffix(file.Preview, "\n"+sent), true)

	edit := c.carryOut(safe, `{"kind": "edit", "message_id": %s, "text": %s}`, text.MessageID, written+" hoje")
	w.equal("the edit", w.received("editedMessage.message.protocolMessage.editedMessage.conversation"), sent+" hoje")
	w.contains("its preview", edit.Preview, "\n"+sent+" hoje")

	c.refuses("too_large", "send_message", `{"kind": "file", "selector": "Ana Lima", "file": %s, "text": %s}`, picture, "**"+strings.Repeat("a\n", 500)+"a**")
}
