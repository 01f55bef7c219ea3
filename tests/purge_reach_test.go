package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestAPurgeWaitsForARunningExport(t *testing.T) {
	w := behindASilentPhone(t)
	w.start("export", "Marcos", "--format", "txt")
	c := w.serve()
	job := c.askingExport()
	purge := c.call("send_message", `{"kind": "purge_local", "selector": "Marcos", "sender": "me"}`)
	w.contains("the preview", purge.Preview, "em andamento")
	w.approveAtTerminal(purge, "sim\n")
	before := c.chatTexts("Marcos")
	w.contains("the refusal", c.refuses("busy", "send_message", confirmation, purge.ActionID, purge.ConfirmationPhrase).Hint, job)
	w.equal("the chat after the refusal", c.chatTexts("Marcos"), before)

	export := c.awaitJob(c.call("jobs", `{"op": "cancel", "job_id": %s}`, job))
	w.equal("what the cancelled job had is written", w.hasExport(export), true)
	w.equal("confirmed again", c.confirm(purge).Status, "sent")
	w.equal("the export stays", w.hasExport(export), false)
}

func TestAPurgeTakesEveryVolumeAndEveryRunOfASchedule(t *testing.T) {
	messages := make([]sandbox.Message, 12)
	for i := range messages {
		messages[i].Text = strings.Repeat("bom dia ", 500)
	}
	messages[0].Text = "a senha é jabuticaba"
	w, c := chatWithAna(t, messages...)
	w.run("config", "set", "approval", "phrase")
	export := c.export(`{"selector": "Ana", "format": "txt", "max_part_mb": 0.02}`)
	w.equal("it has volumes", as[exportReport](w, export.raw).Volumes > 1, true)
	start := time.Now().Add(time.Second).In(zone).Format("2006-01-02T15:04:05")
	plan := c.call("jobs", `{"op": "repeat", "job_id": %s, "every": "day", "at": %s}`, export.JobID, start)
	var run string
	w.eventually("the first run", func() bool {
		run = as[exportReport](w, c.call("jobs", `{"job_id": %s}`, plan.JobID).raw).Schedule.LastJobID
		return run != ""
	})
	scheduled := c.awaitJob(c.call("jobs", `{"job_id": %s}`, run))

	c.perform(`{"kind": "purge_local", "query": "jabuticaba"}`)
	w.equal("the exports stay", fmt.Sprint(w.hasExport(export), w.hasExport(scheduled)), "false false")
	w.equal("files with the word", w.filesWith("jabuticaba", "actions", "jobs", "exports"), "")
	w.equal("the schedule", c.call("jobs", `{"job_id": %s}`, plan.JobID).Status, "scheduled")
}

func TestAPurgeSparesAnEarlierExportThatLacksWhatCameLater(t *testing.T) {
	w, c := linked(t)
	const ofMarcos = `{"selector": "Marcos", "format": "txt", "backfill": %s}`
	recent := w.withoutContents(c.export(ofMarcos, false))
	whole := w.withoutContents(c.export(ofMarcos, true))
	const oldest = "Contrato assinado"
	w.equal("the first has the oldest message", strings.Contains(w.content(recent.Files[0]), oldest), false)
	c.perform(`{"kind": "purge_local", "selector": "Marcos", "query": %s}`, oldest)
	w.equal("the exports stay", fmt.Sprint(w.hasExport(recent), w.hasExport(whole)), "true false")

	c.perform(`{"kind": "purge_local", "selector": "Marcos", "sender": "me"}`)
	w.equal("the first stays after a purge of what it holds", w.hasExport(recent), false)
}

func TestAPurgeDiscardsTheUploadThatAMessageCameFrom(t *testing.T) {
	w, _ := sender(t)
	s := w.serveHTTP()
	c := s.connect(w.ownerToken(), newProtocol, nil)
	link := c.uploadLink()
	s.upload(link, "jabuticaba")
	c.perform(`{"selector": "Bruno", "text": "segue a senha", "file": %s}`, link.ID)
	c.perform(`{"kind": "purge_local", "query": "senha"}`)
	w.equal("files with its content", w.filesWith("jabuticaba", ""), "")
}

func TestErasingAPersonClearsTheReportOfAnImport(t *testing.T) {
	w, c := awaitingFiles(t)
	id := c.receiveFiles(documentFile("conversa.txt", "text/plain", exportedChat))[0]
	_, job := c.importReceived(importMessage, id)
	w.contains("the report", job.raw, "cia Prado")
	c.perform(`{"kind": "purge_local", "contact": "Lúcia Prado"}`)
	w.equal("its job", c.call("jobs", `{"job_id": %s}`, job.JobID).Status, "removed")
	w.contains("the list", c.call("jobs", `{}`).raw, job.JobID)
	w.equal("files with her name", w.filesWith("cia Prado", "jobs", "actions"), "")
}
