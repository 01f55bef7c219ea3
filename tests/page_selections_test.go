package tests

import (
	"archive/zip"
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/authority"
)

const (
	landlordPhone = "5511955550177"
	buildingGroup = "120363000000000177@g.us"
	// plumberNumber is how the landlord writes somebody else's number.
	plumberNumber = "(11) 95555-0188"
	// manyReminders is more than a preview shows.
	manyReminders = 60
)

// withALandlord has an invented landlord, Marcos, who writes of the rent in his chat and in a group, and two clients who send invoices.
func withALandlord(t *testing.T) *world {
	t.Helper()
	lines := []sandbox.Line{
		{Contact: &sandbox.Contact{Phone: landlordPhone, Name: "Marcos Prado"}},
		{Group: &sandbox.Group{ID: buildingGroup, Name: "Prédio <b>Aurora</b>", Members: []string{bia, landlordPhone}}},
	}
	at := time.Now().Add(-3 * time.Hour)
	add := func(m sandbox.Message) {
		at = at.Add(time.Minute)
		m.Time = at
		lines = append(lines, sandbox.Line{Message: m})
	}
	invoice := func(chat, name string) {
		add(sandbox.Message{Chat: chat, Media: &sandbox.Media{Kind: sandbox.Document, Name: name, Data: []byte("invented " + name)}})
	}
	add(sandbox.Message{Chat: landlordPhone, Text: "Bom dia, tudo bem?"})
	add(sandbox.Message{Chat: landlordPhone, Text: "O aluguel vence dia 10. Se vazar, ligue " + plumberNumber})
	add(sandbox.Message{Chat: landlordPhone, FromMe: true, Text: "Pago o aluguel amanhã"})
	invoice(landlordPhone, "contrato.txt")
	add(sandbox.Message{Chat: buildingGroup, Sender: bia, Text: "Meu aluguel subiu <script>alert(1)</script> \u202e" + strings.Repeat("M", 150)})
	add(sandbox.Message{Chat: buildingGroup, Sender: landlordPhone, Text: "O aluguel da garagem fica igual, Bia, na Rua das Acácias"})
	add(sandbox.Message{Chat: buildingGroup, Sender: landlordPhone, Text: "Churrasco no sábado"})
	invoice(bia, "nota-1.xml")
	invoice(bia, "foto.txt")
	invoice(duda, "nota-2.xml")
	for i := range manyReminders {
		add(sandbox.Message{Chat: duda, Text: fmt.Sprintf("lembrete número %d.", i+1)})
	}
	w := newWorld(t, sandbox.Options{}, cast(lines...)...)
	c := w.link()
	w.eventually("the group", func() bool { return len(c.try("get_chat_info", `{"selector": "Aurora"}`).Participants) >= 3 })
	c.close()
	return w
}

// postCertificate sends the export form of the last screen as a browser does, with a file.
func (v *visitor) postCertificate(pfx []byte, fields ...string) screen {
	v.w.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	fields = append(fields, "key", v.key(), "sign", "on")
	for i := 0; i < len(fields); i += 2 {
		v.w.ok(form.WriteField(fields[i], fields[i+1]))
	}
	file, err := form.CreateFormFile("certificate", "invented.pfx")
	v.w.ok(err)
	_, err = file.Write(pfx)
	v.w.ok(err)
	v.w.ok(form.Close())
	return v.do(http.MethodPost, "exports-start", form.FormDataContentType(), &body)
}

// namesInZip lists a zip's files, one a line.
func (w *world) namesInZip(packed string) (names string) {
	w.Helper()
	contents, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	w.ok(err)
	for _, file := range contents.File {
		names += file.Name + "\n"
	}
	return names
}

func TestThePagePreviewsHidesAndRepeats(t *testing.T) {
	w := withALandlord(t)
	v := w.visitPage()
	marcos, group, client := v.pickedChat("marcos"), v.pickedChat("aurora"), v.pickedChat("duda")
	v.get("exports")

	first := v.post("exports-preview", "chat", client, "words", "lembrete")
	w.contains("the count", first.text(), "60 mensagens")
	w.contains("what is not shown", first.text(), "fora desta lista: 10")
	w.contains("an omission", first.text(), "1 mensagem omitida")
	w.equal("the next page", strings.Count(v.post("exports-preview", "chat", client, "words", "lembrete", "skip", "50").html, "data-tick="), 10)
	w.contains("a typo", v.post("exports-preview", "chat", client, "words", "lenbrete").text(), "Nenhuma mensagem tem todas")
	w.contains("others' text", v.post("exports-preview", "chat", group, "words", "subiu").html, "&lt;script&gt;")
	written, _ := os.ReadDir(w.inProfile("exports")) // there may be no such folder
	w.equal("exports made by previews", len(written), 0)
	keyless := v.do(http.MethodPost, "exports-preview", "application/x-www-form-urlencoded", strings.NewReader("chat="+client))
	w.equal("a preview with no key", keyless.status, http.StatusForbidden)

	for _, bad := range []struct{ field, value, says string }{
		{"ticked", "on", "Nenhuma mensagem está marcada"}, {"scope", "several", "Escolha a conversa"},
		{"size", "1.500", "tamanho em MB"}, {"size", "0", "tamanho em MB"}, {"context", "duas", "número inteiro"},
	} {
		w.contains(bad.field+"="+bad.value, v.post("exports-start", "chat", marcos, bad.field, bad.value).text(), bad.says)
	}

	w.contains("files, with data to hide", v.post("exports-start", "chat", marcos, "format", "files", "hide-cpf", "on").text(), "este formato só tem arquivos")

	// The box for attachments is ticked by default for a web page, and must not bring them into a redacted export.
	hidden := []string{
		"scope", "several", "chats", group + " " + marcos, "format", "html", "media", "on", "size", "1,5 MB",
		"hide-phones", "on", "people", "Bia\r\n", "texts", "\r\n Rua das Acácias \r\nRua das Acássias",
	}
	s, job := v.startExport(hidden...)
	made := v.awaitText(s.name, "está pronta").text()
	w.contains("its name", made, "Dossiê: Prédio <b>Aurora</b> , Marcos Prado")
	w.contains("a text", made, "“Rua das Acácias” aparece como [oculto] 1 vez")
	w.contains("a misspelt text", made, "“Rua das Acássias” aparece como [oculto] não encontrado")
	w.contains("the warning", made, "Confira abaixo como está escrito")
	w.contains("a person", made, "Bia aparece como")
	w.equal("attachments by default", strings.Contains(w.namesInZip(v.get("exports-zip?id="+job).html), "/"), false)
	s, withFiles := v.startExport(append(hidden, "unhidden-media", "on")...)
	w.contains("attachments on request", v.awaitText(s.name, "está pronta").text(), "nada foi")
	w.contains("the zip", w.namesInZip(v.get("exports-zip?id="+withFiles).html), "/")

	again := v.get("exports?again=" + job).html
	for _, kept := range []string{
		`name="chats" value="` + group + " " + marcos + `"`, `name="hide-phones" data-hides checked`, "Rua das Acácias\nRua das Acássias</textarea>", `value="1.5"`,
	} {
		w.contains("the form, filled in again", again, kept)
	}
	person := regexp.MustCompile(`name="earlier-people" value="(\w+)"`).FindStringSubmatch(again)[1]
	s, _ = v.startExport("chat", group, "format", "txt", "earlier-people", person, "hide-"+person, "on")
	w.contains("the person, hidden again", v.awaitText(s.name, "está pronta").text(), "Bia aparece como")
}

func TestThePageRefusesACertificateBeforeAnyWork(t *testing.T) {
	w, c := chatWithAna(t, sandbox.Message{Text: "oi"})
	c.close()
	v := w.visitPage()
	ana := v.pickedChat("ana")
	v.get("exports")
	const password = "senha inventada"
	template := authority.SignerTemplate()
	template.NotAfter = time.Now().Add(-time.Hour)
	expired := authority.Intermediate().Issue(template, authority.NewKey()).PFX(password)
	sound := authority.Signer().PFX(password)
	for _, bad := range []struct {
		pfx                    []byte
		format, password, says string
	}{
		{sound, "pdf", "outra senha", "senha do certificado"}, {expired, "pdf", password, "venceu"}, {sound, "csv", password, "PDF"},
		{[]byte("%PDF-1.7"), "pdf", password, ".pfx"}, {nil, "pdf", password, ".pfx"},
	} {
		s := v.postCertificate(bad.pfx, "chat", ana, "format", bad.format, "password", bad.password)
		w.equal("the status", s.status, http.StatusUnprocessableEntity)
		w.contains("the refusal", s.text(), bad.says)
		w.equal("the password is sent back", strings.Contains(s.html, bad.password), false)
	}
	w.contains("no file", v.post("exports-start", "chat", ana, "sign", "on").text(), "Escolha o arquivo do seu certificado")
	w.contains("the list", v.get("exports").text(), "Nenhuma ainda")
}

func TestThePageSetsATimestampAuthority(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	v := w.visitPage()
	send := func(fields ...string) screen {
		seen := regexp.MustCompile(`(?s)action="computer-timestamp".*?name="seen" value="(\w+)"`).FindStringSubmatch(v.get("computer").html)[1]
		return v.post("computer-timestamp", append(fields, "seen", seen)...)
	}
	w.contains("no address", send("address", "carimbos").text(), "Esse endereço não serve")
	w.contains("a password in the clear", send("address", "http://carimbo.invalid", "user", "ana", "password", "x").text(), "Esse endereço não serve")
	saved := send("address", " https://carimbo.invalid/tsa ", "user", "ana@example.com", "password", "in/ventada#1")
	w.contains("saved", saved.text(), "carimbo.invalid/tsa")
	w.equal("its password is shown", strings.Contains(saved.html, "ventada#") || strings.Contains(saved.html, "ventada%"), false)
	w.contains("the export form", v.get("exports-stamping").html, `name="timestamp"`)
	w.contains("a stale tab", v.post("computer-timestamp", "remove", "1", "seen", "0").text(), "nada foi")
	w.contains("removed", send("remove", "1").text(), "nenhuma autoridade")
	w.contains("the export form, afterwards", v.get("exports-stamping").html, "computer#timestamp")
}
