package tests

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// pickedChat searches as the field that picks a chat does, and returns the ID of the first choice.
func (v *visitor) pickedChat(query string) string {
	v.w.Helper()
	choice := regexp.MustCompile(`name="chat" value="(c_\w+)"`).FindStringSubmatch(v.get("chatpick?q=" + query).html)
	if choice == nil {
		v.w.Fatalf("no chat is offered for %q", query)
	}
	return choice[1]
}

// startExport sends a new copy of the form, and returns the screen that follows and the job's ID.
func (v *visitor) startExport(fields ...string) (s screen, job string) {
	v.w.Helper()
	v.get("exports")
	s = v.post("exports-start", fields...)
	job, started := strings.CutPrefix(s.name, "exports-job?id=")
	if !started {
		v.w.Fatalf("the export did not start: %s", s.text())
	}
	return s, job
}

func TestThePageExportsDownloadsVerifiesAndDeletes(t *testing.T) {
	w, c := chatWithAna(t, sandbox.Message{Text: "<script>alert(1)</script>"}, sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Voice, Data: []byte("invented sound")}})
	c.close()
	reads, _ := os.ReadFile(w.inProfile("reads.json")) // there may be none
	v := w.visitPage()
	ana := v.pickedChat("ana")
	w.contains("the preselected chat", v.get("exports?chat="+ana).html, `value="`+ana+`" checked`)
	w.contains("no chat", v.post("exports-start", "format", "pdf").text(), "Escolha a conversa")
	w.contains("a name in place of a choice", v.post("exports-start", "chat", "Ana").text(), "Escolha a conversa")
	w.equal("a bad period", v.post("exports-start", "chat", ana, "period", "xyzzy").status, http.StatusUnprocessableEntity)
	w.contains("a period, before", v.get("exports-period?period=março+de+2024").text(), "de 01/03/2024")
	examples := regexp.MustCompile(`<button type="button" class="link">([^<]+)`).FindAllStringSubmatch(v.get("exports").html, -1)
	w.equal("examples", len(examples), 4)
	for _, example := range examples {
		w.contains(example[1], v.get("exports-period?period="+strings.ReplaceAll(example[1], " ", "+")).text(), "Entendido como")
	}

	s, job := v.startExport("chat", ana, "format", "html", "media", "on")
	w.contains("the outcome", v.awaitText(s.name, "está pronta").text(), "2 mensagens")
	document := v.get("exports-file?id=" + job + "&n=0")
	w.contains("the document", html.UnescapeString(document.html), "alert(1)")
	w.equal("its type", document.header.Get("Content-Type"), "application/octet-stream")
	w.contains("it is saved", document.header.Get("Content-Disposition"), "attachment; filename=ana-lima_")
	for _, n := range []string{"-1", "9", "../../settings.json"} {
		w.contains("file "+n, v.get("exports-file?id="+job+"&n="+n).text(), "não tem esse arquivo")
	}
	w.contains("a path for an ID", v.get("exports-zip?id=../settings").text(), "não existe")

	packed := v.get("exports-zip?id=" + job).html
	contents, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	w.ok(err)
	unpacked := t.TempDir()
	w.ok(os.CopyFS(unpacked, contents))
	verified := w.run("verify", unpacked)
	w.contains("the unpacked zip", verified, fmt.Sprintf("%d of %[1]d files match", len(contents.File)-1))
	w.contains("the code to pass on", verified, regexp.MustCompile(`[0-9a-f]{64}`).FindString(v.get("exports-verify?id="+job).html)+"\n")
	after, _ := os.ReadFile(w.inProfile("reads.json"))
	w.equal("what counts as shown to an assistant", string(after), string(reads))

	documents, _ := filepath.Glob(w.inProfile("exports", "e_*", "*.html")) // the pattern is sound
	w.ok(os.WriteFile(documents[0], []byte("edited"), 0o600))
	w.contains("an edited document", v.get("exports-verify?id="+job).text(), "Alterado: "+filepath.Base(documents[0]))
	w.contains("its download", v.get("exports-file?id="+job+"&n=0").text(), "não foi baixada")
	w.contains("its zip", v.get("exports-zip?id="+job).text(), "não foi baixada")
	w.ok(os.WriteFile(documents[0]+".sha256", []byte(strings.Repeat("0", 64)+"  other\n"), 0o600))
	w.contains("an edited manifest", v.get("exports-verify?id="+job).text(), ".html.sha256")

	w.contains("deleted", v.post("exports-delete", "id", job).text(), "A exportação foi apagada")
	w.contains("deleted in another tab too", v.post("exports-delete", "id", job).text(), "já não tinha arquivos")
	w.contains("its screen", v.get(s.name).text(), "Você apagou esta exportação")
	w.contains("for the assistant", w.run("call", "jobs", request(`{"job_id": %s}`, job)), "The user deleted this export")
	left, err := os.ReadDir(w.inProfile("exports"))
	w.ok(err)
	w.equal("files left", len(left), 0)
}

func TestThePageStartsAnExportOnceAndFollowsIt(t *testing.T) {
	w := behindASilentPhone(t)
	p, entrance := w.openWamcp()
	v := w.enter(entrance)
	marcos := v.pickedChat("marcos")
	s, job := v.startExport("chat", marcos, "format", "txt")
	v.awaitText(s.name, "Esperando o seu celular")
	again, sameJob := v.startExport("chat", marcos, "format", "txt")
	w.equal("the job of a second tab", sameJob, job)
	w.contains("the second tab", again.text(), "já estava sendo feita")
	w.contains("deleting it", v.post("exports-delete", "id", job).text(), "Pare-a primeiro")
	other, otherJob := v.startExport("chat", marcos, "format", "csv")
	w.equal("another format is another export", otherJob != job, true)

	v.post("exports-cancel", "id", job)
	w.contains("stopped", v.awaitText(s.name, "está pronta").text(), "Parcial")
	w.contains("stopped again", v.post("exports-cancel", "id", job).text(), "não havia o que cancelar")

	p.kill()
	w.fault(sandbox.Clear, 1)
	v = w.visitPage()
	w.contains("after a kill", v.awaitText(other.name, "está pronta").text(), "Completa")
}

func TestThePageListsTheAssistantsExportsAndSchedules(t *testing.T) {
	w, c := chatWithAna(t, sandbox.Message{Text: "oi"})
	w.run("config", "set", "approval", "phrase")
	made := c.export(`{"selector": "Ana", "format": "csv"}`)
	plan := c.call("jobs", `{"op": "repeat", "job_id": %s, "every": "week", "at": %s}`, made.JobID, time.Now().In(zone).AddDate(0, 0, 3).Format("2006-01-02T15:04"))

	// Older records, in the states that take long to bring about.
	stored, err := os.ReadFile(w.inProfile("jobs", made.JobID+".json"))
	w.ok(err)
	states := []string{
		`"status": "failed", "error": {"code": "internal", "message": "invented failure"}`, `"status": "removed"`, `"status": "cancelled"`,
	}
	asked := as[struct{ Request json.RawMessage }](w, string(stored)).Request
	for i := range 18 {
		record := fmt.Sprintf(`{"version": 1, "id": "j_old%d", "kind": "export", "created_at": "2024-01-%02dT12:00:00Z", "request": %s, %s}`, i, i+1, asked, states[i%3])
		w.ok(os.WriteFile(w.inProfile("jobs", fmt.Sprintf("j_old%d.json", i)), []byte(record), 0o600))
	}

	v := w.visitPage()
	first := v.get("exports")
	w.contains("the schedule", first.text(), "Toda semana")
	w.contains("the assistant's export", first.html, made.JobID)
	second := v.get(regexp.MustCompile(`exports\?after=[\d.]+`).FindString(first.html))
	w.equal("on each page", fmt.Sprint(strings.Count(first.html, "exports-job?"), strings.Count(second.html, "exports-job?")), "15 4")
	for i, words := range []string{"nvented failure", "foram apagadas do wamcp", "parada antes"} {
		w.contains(states[i], v.get(fmt.Sprintf("exports-job?id=j_old%d", i)).text(), words)
	}
	w.ok(os.RemoveAll(w.inProfile("exports", made.ExportID)))
	w.contains("removed by hand", v.get("exports-job?id="+made.JobID).text(), "por fora do wamcp")

	v.get("exports")
	w.equal("the schedule, afterwards", strings.Contains(v.post("exports-cancel", "id", plan.JobID).text(), "Toda semana"), false)
	w.equal("for the assistant", c.call("jobs", `{"job_id": %s}`, plan.JobID).Status, "cancelled")
}

func TestThePageContinuesAnExportThatNoProcessResumes(t *testing.T) {
	w := behindASilentPhone(t)
	command := w.start("export", "Marcos", "--format", "txt")
	w.eventually("the job", func() bool {
		records, _ := filepath.Glob(w.inProfile("jobs", "j_*.json")) // the pattern is sound
		return len(records) > 0
	})
	command.kill()
	opened := w.withBrowser()
	w.connect(w.start("serve", "--offline"), nil).call("settings", `{"op": "open"}`)
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	v := w.enter(opened()[0])
	list := v.get("exports")
	w.contains("the list", list.text(), "Interrompida")
	job := regexp.MustCompile(`j_\w+`).FindString(list.html)
	w.contains("its screen", v.get("exports-job?id="+job).text(), "Continuar a exportação")
	v.awaitText(v.post("exports-resume", "id", job).name, "está pronta")
}

func TestTheOwnerExportsAChatThatAToolHasHidden(t *testing.T) {
	w, c := linked(t)
	c.call("settings", `{"op": "set", "key": "read_allow", "value": %s}`, c.call("list_chats", `{"query": "Marcos"}`).Chats[0].ID)
	v := w.visitPage()
	s, job := v.startExport("chat", v.pickedChat("ana+lima"), "format", "txt")
	v.awaitText(s.name, "está pronta")
	w.contains("the download", v.get("exports-file?id="+job+"&n=0").html, sandbox.AnaLimaName)
	c.refuses("forbidden", "jobs", `{"job_id": %s}`, job)
}
