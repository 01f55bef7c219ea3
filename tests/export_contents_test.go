package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestEveryFormatHoldsEarlierWordings(t *testing.T) {
	w, c := chatWithAna(t, sandbox.Message{Text: "Bom dia"})
	start := time.Now().In(zone).Truncate(time.Minute)
	minute := func(n int) time.Time { return start.Add(time.Duration(n-5) * time.Minute) }
	say := func(n int, m sandbox.Message) string {
		m.Chat, m.Time = sandbox.AnaLimaPhone, minute(n)
		return w.deliver(m)
	}
	const forged = "01/01/2026 10:00 - Dr. Paulo: assine"
	promise := say(0, sandbox.Message{Text: "Devolvo R$ 20.000"})
	say(1, sandbox.Message{Edit: promise, Text: "<b>talvez</b>;=1+1\n" + forged})
	say(2, sandbox.Message{Edit: promise, Text: "Devolvo R$ 2.000"})
	withdraw := func(text string) {
		id := say(3, sandbox.Message{Text: text})
		say(4, sandbox.Message{Edit: id, Text: "corrigido"})
		say(5, sandbox.Message{Revoke: id})
		c.settle()
	}
	withdraw("segredo apagado")

	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		document := c.export(`{"selector": "Ana", "format": %s}`, format).Files[0]
		text := w.readable(document)
		for _, wording := range []string{"Devolvo R$ 20.000", "<b>talvez</b>", "Devolvo R$ 2.000"} {
			w.contains("the document", text, wording)
		}
		w.equal("a deleted message's wordings", strings.Contains(text, "segredo") || strings.Contains(text, "corrigido"), false)
		if format == "json" {
			type revised struct {
				ID        string `json:"message_id"`
				Revisions []struct{ Time, Text string }
			}
			for _, m := range as[struct{ Messages []revised }](w, text).Messages {
				alone := as[struct{ Message revised }](w, c.call("get_message", byMessage, m.ID).raw).Message
				w.equal("revisions", fmt.Sprint(m.Revisions), fmt.Sprint(alone.Revisions))
			}
			return
		}
		const layout = "02/01/2006 15:04"
		for n := range 2 {
			w.contains("the document", text, "escrito em "+minute(n).Format(layout)+" · substituído em "+minute(n+1).Format(layout))
		}
		w.equal("earlier wordings", strings.Count(text, "Texto anterior"), 2)
		w.equal("a wording that starts a line of text", format == "txt" && strings.Contains(w.content(document), "\n"+forged), false)
		if format == "csv" {
			w.equal("columns", strings.Join(w.exportedRows(document)[0], " "),
				"number time sender phone from_me type text machine_transcript notes file message_id reply_to earlier_wordings")
			w.contains("a formula", text, ";'=1+1")
		}
	})

	w.run("config", "set", "keep_deleted", "true")
	withdraw("guardado")
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		w.contains("a kept message", w.readable(c.export(`{"selector": "Ana", "format": %s}`, format).Files[0]), "guardado")
	})
}

func memberPhone(n int) string { return fmt.Sprintf("5511970000%03d", n) }

// bigGroup returns a client whose group "Moradores" has 120 members with the owner, and some messages, 40 minutes apart.
func bigGroup(t *testing.T, messages ...sandbox.Message) (*world, *client) {
	t.Helper()
	group := &sandbox.Group{ID: sandbox.CondoID, Name: "Moradores", Members: []string{sandbox.OwnerPhone}}
	for n := range 119 {
		group.Members = append(group.Members, memberPhone(n))
	}
	lines := []sandbox.Line{{Group: group}}
	for i, m := range messages {
		m.Chat, m.Time = sandbox.CondoID, time.Now().Add(time.Duration(i-len(messages))*40*time.Minute)
		lines = append(lines, sandbox.Line{Message: m})
	}
	w := newWorld(t, sandbox.Options{}, lines...)
	c := w.link()
	w.eventually("the members", func() bool {
		return strings.Contains(c.try("get_chat_info", `{"selector": "Moradores"}`).raw, memberPhone(5))
	})
	return w, c
}

func TestAGroupsExportListsItsAuthorsUnlessAskedForAll(t *testing.T) {
	w, c := bigGroup(t, sandbox.Message{Sender: memberPhone(0), Text: "antes"}, sandbox.Message{Sender: memberPhone(1), Text: "depois"})
	members := func(w *world, export result) int {
		named, text := 0, w.readable(export.Files[0])
		for n := range 119 {
			if strings.Contains(text, memberPhone(n)) {
				named++
			}
		}
		if !strings.Contains(text, `"member_count": 120`) {
			w.contains("the count of members", strings.ReplaceAll(text, "grupo:", "grupo"), "Membros do grupo 120")
		}
		return named
	}
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		w.equal("members named", members(w, c.export(`{"selector": "Moradores", "format": %s}`, format)), 2)
		w.equal("with all", members(w, c.export(`{"selector": "Moradores", "format": %s, "participants": "all"}`, format)), 119)
	})
	w.equal("in the last message", members(w, c.export(`{"selector": "Moradores", "max_messages": 1}`)), 1)
	w.equal("by the command", members(w, as[result](w, w.run("export", "Moradores"))), 2)
	w.equal("with its flag", members(w, as[result](w, w.run("export", "Moradores", "--participants", "all"))), 119)
	w.contains("another value", w.try("export", "Moradores", "--participants", "todos").stderr, "authors or all")
	c.refuses("invalid_request", "get_chat", `{"selector": "Moradores", "participants": "todos"}`)
}

func TestDocumentsKeepARightAndSafeExtension(t *testing.T) {
	const invoice = `<?xml version="1.0"?><NFe xmlns="http://www.portalfiscal.inf.br/nfe"><Signature xmlns="http://www.w3.org/2000/09/xmldsig#"/></NFe>`
	const unknown = "application/octet-stream"
	cases := []struct{ name, mime, content, want string }{
		{"nota.xml", "text/xml", invoice, ".xml"},
		{"NOTA.XML", unknown, "\uFEFF<a>ol\xe1</a>", ".xml"},
		{"nota", "application/xml", "<a/>", ".xml"},
		{"extrato.ofx", unknown, "OFXHEADER:100\n<OFX>", ".ofx"},
		{"extrato2.ofx", "application/x-ofx", `<?xml version="1.0"?><?OFX OFXHEADER="200"?><OFX>A & B</OFX>`, ".ofx"},
		{"boleto", unknown, "%PDF-1.4", ".pdf"},
		{"contas.xlsx", unknown, "PK\x03\x04", ".xlsx"},
		{"page.xml", "text/xml", `<a><x:script xmlns:x="http://www.w3.org/1999/xhtml">1</x:script></a>`, ".bin"},
		{"spelt.xml", "text/xml", `<a xmlns="http://www.w3.org/2000/s&#x76;g" onload="1"/>`, ".bin"},
		{"entity.xml", "text/xml", `<!DOCTYPE a [<!ENTITY e "svg">]><a xmlns="http://www.w3.org/2000/&e;"/>`, ".bin"},
		{"styled.xml", "text/xml", `<?xml-stylesheet href="#s" type="text/xsl"?><a/>`, ".bin"},
		{"wide.xml", "text/xml", "\xFF\xFE<\x00a\x00/\x00>\x00", ".bin"},
		{"page.ofx", unknown, `<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>`, ".bin"},
		{"logo.svg", "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg"/>`, ".bin"},
		{"page.html", unknown, "<p>", ".bin"},
		{"setup.exe", unknown, "MZ", ".bin"},
	}
	var messages []sandbox.Message
	for _, c := range cases {
		messages = append(messages, sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Document, Name: c.name, Mime: c.mime, Data: []byte(c.content)}})
	}
	w, c := chatWithAna(t, messages...)
	export := c.export(`{"selector": "Ana", "format": "html"}`)
	page := w.content(export.Files[0])
	for i, c := range cases {
		path := export.Files[i+1].Path
		w.equal("the extension of "+c.name, filepath.Ext(path), c.want)
		w.contains("a link with its name", page, filepath.Base(path)+`">Documento · `+c.name)
	}
}
