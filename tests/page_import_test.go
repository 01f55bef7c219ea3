package tests

import (
	"archive/zip"
	"bufio"
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// An invented chat, whose dates could be in March or in April.
const eitherOrderChat = "03/04/2024 09:00 - Ana Souza: <script>alert(1)</script> bom dia\n03/04/2024 09:01 - Carlos: bom dia, Ana\n03/04/2024 09:02 - Ana Souza: o boleto chegou\n"

// formOfFiles is a form with files, given as name, content, name, content.
func (w *world) formOfFiles(files ...string) (contentType string, body []byte) {
	w.Helper()
	var written bytes.Buffer
	form := multipart.NewWriter(&written)
	for i := 0; i < len(files); i += 2 {
		part, err := form.CreateFormFile("file", files[i])
		w.ok(err)
		_, err = io.WriteString(part, files[i+1])
		w.ok(err)
	}
	w.ok(form.Close())
	return form.FormDataContentType(), written.Bytes()
}

func (v *visitor) importAddress() string {
	v.get("import")
	return "import-upload?key=" + v.key()
}

// dropFile uploads a file, and returns its screen once it has been read.
func (v *visitor) dropFile(name, content string) screen {
	v.w.Helper()
	contentType, body := v.w.formOfFiles(name, content)
	return v.settledImport(v.do(http.MethodPost, v.importAddress(), contentType, bytes.NewReader(body)))
}

func (v *visitor) settledImport(s screen) screen {
	v.w.Helper()
	v.w.eventually("the import to settle", func() bool {
		if strings.Contains(s.html, `id="import-progress"`) {
			s = v.get(s.name)
		}
		return !strings.Contains(s.html, `id="import-progress"`)
	})
	return s
}

func importID(file screen) string { return strings.TrimPrefix(file.name, "import-file?id=") }

// answerImport sends a new copy of a file's form, and returns the screen on which that ends.
func (v *visitor) answerImport(file screen, fields ...string) screen {
	v.w.Helper()
	v.get("import")
	return v.settledImport(v.post("import-answer", append(fields, "id", importID(file))...))
}

// keptUploads lists the files that await their import.
func (w *world) keptUploads() []string {
	paths, _ := filepath.Glob(w.inProfile("importing", "*", "*")) // the pattern is sound
	return paths
}

func TestThePageAsksWhatAFileLeavesOpenAndImportsIt(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	v := w.visitPage()
	const name = "Conversa do WhatsApp com Ana Souza.txt"
	file := v.dropFile(name, eitherOrderChat)
	for _, words := range []string{"3 de abril de 2024", "4 de março de 2024", "Qual destes é você?", "bom dia, Ana"} {
		w.contains("the questions, after a reload", v.get(file.name).text(), words)
	}
	w.equal("markup in an example", strings.Contains(file.html, "<script>alert"), false)
	w.contains("the likely owner", file.html, `name="me" value="1" required checked`)
	w.contains("the way back to it", v.get("import").html, file.name)
	info, err := os.Stat(w.keptUploads()[0])
	w.ok(err)
	w.equal("the kept file", fmt.Sprint(info.Name(), " ", info.Mode()), name+" -rw-------")

	w.contains("no date order", v.answerImport(file, "me", "1").text(), "Diga quando foi")
	w.contains("no owner", v.answerImport(file, "order", "mdy").text(), "Diga qual destes nomes")
	w.equal("an unknown zone", v.answerImport(file, "me", "1", "order", "mdy", "other_zone", "Marte").status, http.StatusUnprocessableEntity)
	imported := v.answerImport(file, "me", "1", "order", "mdy", "zone", "America/Manaus")
	for _, words := range []string{"Ana Souza Conversa importada", "Novas 3 mensagens", "Período 4 de março de 2024", "America/Manaus", "Você é Carlos"} {
		w.contains("the result", imported.text(), words)
	}
	w.contains("the link", imported.html, `href="chat?id=c_`)
	w.equal("files kept", len(w.keptUploads()), 0)
	w.contains("another tab's answers", v.answerImport(file, "me", "0", "order", "dmy").text(), "estas não foram usadas")
	w.contains("another tab gives up", v.post("import-give-up", "id", importID(file)).text(), "não foi desfeita")

	file = v.dropFile(name, eitherOrderChat)
	refused := v.answerImport(file, "me", "1", "order", "mdy")
	w.contains("in another zone", refused.text(), "Ainda não foi importado")
	w.contains("the question of the zone", refused.html, "<details open><summary>Fuso")
	w.contains("the answers so far", refused.html, `value="mdy" required checked`)
	w.equal("a flag is named", strings.Contains(refused.text(), "--"), false)
	w.contains("with that zone stated", v.answerImport(file, "me", "1", "order", "mdy", "zone", "America/Sao_Paulo").text(), "Horário corrigido 3 mensagens")
}

func TestThePageAsksWhoseANameIsBeforeImportingIntoAChat(t *testing.T) {
	w, c := chatWithAna(t, sandbox.Message{Text: "oi"})
	c.close()
	v := w.visitPage()
	ana := v.pickedChat("ana")
	file := v.dropFile("antigo.txt", "23/04/2020 09:00 - +55 21 98888-7777: mudei de número\n23/04/2020 09:01 - Carlos: anotado\n")
	w.contains("no chat", v.answerImport(file, "me", "1", "where", "into").text(), "Escolha a conversa")
	asked := v.answerImport(file, "me", "1", "where", "into", "chat", ana)
	w.contains("the question", asked.text(), "Quem é “+55 21 98888-7777” neste arquivo?")
	w.contains("the chat stays chosen", asked.html, `value="`+ana+`" checked`)
	person := regexp.MustCompile(`name="sender0" value="(\w+)"`).FindStringSubmatch(asked.html)[1]
	imported := v.answerImport(file, "me", "1", "where", "into", "chat", ana, "sender0", person)
	w.contains("the result", imported.text(), sandbox.AnaLimaName+" Acrescentado à conversa Novas 2 mensagens")
}

func TestThePageOffersEveryWriterOfAGroupAsTheOwner(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	v := w.visitPage()
	var chat strings.Builder
	for n := range 9 {
		fmt.Fprintf(&chat, "23/04/2024 09:0%d - Vizinho %[1]d: presente\n", n)
	}
	file := v.dropFile("_chat.txt", chat.String())
	w.contains("the last writer", file.html, `<option value="8" >Vizinho 8`)
	w.contains("another name, with none chosen", v.answerImport(file, "me", "other", "other_me", "").text(), "Diga qual destes nomes")
	imported := v.answerImport(file, "me", "other", "other_me", "8", "name", "Assembleia").text()
	w.contains("the name", imported, "Assembleia Conversa importada")
	w.contains("the owner", imported, "Você é Vizinho 8")
}

func TestThePageNamesWhatIsWrongWithAnUploadAndKeepsNothing(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	p, entrance := w.openWamcp()
	v := w.enter(entrance)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	entry, err := archive.Create("_chat.txt")
	w.ok(err)
	_, err = io.WriteString(entry, eitherOrderChat)
	w.ok(err)
	w.ok(archive.Close())
	for _, bad := range []struct{ name, content, cause string }{
		{"vazio.txt", "", "vazio"}, {"foto.jpg", "\xff\xd8\xff\xe0 invented", "WhatsApp:"}, {"cortado.zip", packed.String()[:60], "incompleto"},
	} {
		said := v.dropFile(bad.name, bad.content).text()
		_, cause, _ := strings.Cut(said, "Não foi possível importar este arquivo.")
		w.contains(bad.name, cause, bad.cause)
	}
	contentType, two := w.formOfFiles("a.txt", eitherOrderChat, "b.txt", eitherOrderChat)
	w.contains("two files", v.do(http.MethodPost, v.importAddress(), contentType, bytes.NewReader(two)).text(), "um arquivo de cada vez")
	w.contains("a cut upload", v.do(http.MethodPost, v.importAddress(), contentType, bytes.NewReader(two[:250])).text(), "cortado no meio")
	w.contains("a terabyte", v.announceUpload(contentType, 1<<40), "passa do limite")
	w.equal("files kept", len(w.keptUploads()), 0)

	for _, name := range []string{`..\..\settings.json`, "../../x", "..", strings.Repeat("ç", 400) + ".zip", "a\u202eb<i>.txt"} {
		file := v.dropFile(name, packed.String())
		w.contains(name, file.text(), "Qual destes é você?")
		w.equal("files kept of "+name, len(w.keptUploads()), 1)
		w.equal("markup or a control in the name", strings.Contains(file.html, "<i>") || strings.Contains(file.html, "\u202e"), false)
		w.contains("given up", v.post("import-give-up", "id", importID(file)).text(), "Você desistiu")
	}
	file := v.dropFile("Conversa do WhatsApp com Zé %22Pão%22.txt", eitherOrderChat)
	w.contains("a name with quotes", v.answerImport(file, "me", "nobody", "order", "dmy").text(), `Zé "Pão" Conversa importada`)

	v.dropFile("a.txt", eitherOrderChat)
	w.run("call", "jobs", "{}")
	w.equal("files kept while another process runs", len(w.keptUploads()), 1)
	p.interrupt()
	w.equal("files kept after closing", len(w.keptUploads()), 0)

	p, entrance = w.openWamcp()
	w.enter(entrance).dropFile("a.txt", eitherOrderChat)
	p.kill()
	w.equal("files kept after a kill", len(w.keptUploads()), 1)
	w.run("call", "jobs", "{}")
	w.equal("files kept after the next command", len(w.keptUploads()), 0)
}

// announceUpload sends only the headers of an upload, and returns the answer.
func (v *visitor) announceUpload(contentType string, size int64) string {
	v.w.Helper()
	address, err := url.Parse(v.folder + v.importAddress())
	v.w.ok(err)
	connection, err := net.Dial("tcp", address.Host)
	v.w.ok(err)
	defer connection.Close()
	_, err = fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: %s\r\nOrigin: %s\r\nCookie: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n",
		address.RequestURI(), address.Host, originOf(v.folder), v.client.Jar.Cookies(address)[0], contentType, size)
	v.w.ok(err)
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	v.w.ok(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	v.w.ok(err)
	return string(answer)
}
