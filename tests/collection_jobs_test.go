package tests

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestACollectionIsResumedAfterAKill(t *testing.T) {
	w, c := shallowShop(t, customersOf(2, 60)...)
	c.close()
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	before := w.phoneRequests()
	command := w.start("export", "--all-chats", "--format", "json", "--max-part-mb", "0.01")
	w.eventually("the phone to be asked", func() bool { return w.phoneRequests() > before })
	command.kill()
	w.fault(sandbox.Clear, 1)

	c = w.serve()
	resumed := collected{c.awaitJob(as[struct{ Jobs []result }](w, c.call("jobs", `{}`).raw).Jobs[0]), w}
	w.equal("resumed", fmt.Sprint(resumed.Status, resumed.Coverage.Complete, resumed.MessageCount), "donetrue 120")
	w.contains("volumes", resumed.tree(), "_vol002.json")
	w.contains("the index", resumed.cells(0, "Observações")[1], " volumes.")
	w.run("verify", resumed.top())
}

func TestACollectionFollowsWhatChangesWhileItIsMade(t *testing.T) {
	const lia = "5511900000021"
	addressed := func(how sandbox.Addressing) sandbox.Line {
		return sandbox.Line{Contact: &sandbox.Contact{Phone: lia, Name: "Lia", Addressing: how}}
	}
	document := func(content string) *sandbox.Media {
		return &sandbox.Media{Kind: sandbox.Document, Mime: "text/plain", Name: "a.txt", Data: []byte(content)}
	}
	w, c := withCast(t, addressed(sandbox.NumberOnly), sandbox.Line{Message: sandbox.Message{Chat: lia, Media: document("pelo número"), Time: ago(time.Hour)}})
	w.ok(w.server.Seed(addressed(sandbox.LIDOnly)))
	w.deliver(sandbox.Message{Chat: lia, Media: document("pelo outro endereço")})
	w.deliver(sandbox.Message{Chat: bia, Media: inventedVoiceNote()})
	regretted := w.deliver(sandbox.Message{Chat: bia, Media: document("jabuticaba")})
	c.settle()

	var isTranscribing atomic.Bool
	answer := make(chan struct{})
	speech := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		isTranscribing.Store(true)
		select {
		case <-answer:
			fmt.Fprint(out, `{"text": "pode transmitir"}`)
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(speech.Close)
	w.run("config", "set", "speech_url", speech.URL)
	go c.send(t.Context(), "get_chat", `{"request": {"all_chats": true, "format": "txt", "backfill": false, "include_media": true, "transcribe": true}}`) //nolint:errcheck // its job is followed below
	w.eventually("the attachments to be fetched, and the recording sent", isTranscribing.Load)

	w.ok(w.server.Seed(addressed(sandbox.ByNumber)))
	w.deliver(sandbox.Message{Chat: lia, Text: "sou a mesma"})
	w.deliver(sandbox.Message{Chat: bia, Revoke: regretted})
	c.settle()
	close(answer)
	export := collected{c.awaitJob(as[struct{ Jobs []result }](w, c.call("jobs", `{}`).raw).Jobs[0]), w}
	in := "exports/" + export.ExportID
	w.equal("the merged chat's attachments, in one folder", strings.Count(export.tree(), "Lia/lia_media/"), 2)
	w.equal("the deleted attachment", w.filesWith("jabuticaba", in), "")
	w.contains("the transcript", w.filesWith("pode transmitir", in), ".txt")
	w.contains("the result", export.raw, `"transcripts":{"made":1,"skipped":0}`)
	w.run("verify", export.top())
}

func TestExportsOfAllChatsTakeMissedChatsInTurn(t *testing.T) {
	w, c := shallowShop(t, customersOf(4, 20)...)
	w.run("config", "set", "backfill_timeout", "100ms")
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	w.ok(os.WriteFile(w.inProfile("misses.json"), []byte("{damaged"), 0o600))
	for _, missed := range []string{"C0;phone_no_response C1;phone_no_response", "C2;phone_no_response C3;phone_no_response", "C0;phone_no_response C1;phone_no_response"} {
		w.contains("the chats asked for", fmt.Sprint(c.collect(`{"all_chats": true}`).cells(0, "Conversa", "Motivo")), missed)
	}
	w.contains("a backfill after them", c.backfilled(""), "phone_no_response 2 [{C2} {C3}]")
}

func TestAPurgeNamesTheSchedulesThatKeepItsWordsAndErasesThoseOfTheEnded(t *testing.T) {
	w, c := accountantsOffice(t)
	export := c.collect(`{"all_chats": true, "query": "jabuticaba"}`)
	c.refuses("not_found", "get_chat", `{"selector": "Padaria", "query": "jabuticaba"}`)
	const later = `{"op": "repeat", "job_id": %s, "at": %s}`
	tomorrow := time.Now().In(zone).AddDate(0, 0, 1).Format("2006-01-02T15:04")
	ended, going := c.call("jobs", later, export.JobID, tomorrow).JobID, c.call("jobs", later, export.JobID, tomorrow).JobID
	c.call("jobs", `{"op": "cancel", "job_id": %s}`, ended)

	purge := c.call("send_message", `{"kind": "purge_local", "query": "jabuticaba"}`)
	warnings := strings.Join(purge.Warnings, " ")
	w.equal("the schedules that the preview names", fmt.Sprint(strings.Contains(warnings, going), strings.Contains(warnings, ended)), "true false")
	w.approveAtTerminal(purge, "sim\n")
	c.confirm(purge)
	w.equal("what keeps the word", filepath.Base(w.filesWith("jabuticaba", "jobs", "exports")), going+".json")
	w.equal("the schedule", c.call("jobs", `{"job_id": %s}`, going).Status, "scheduled")
	for _, erased := range []string{ended, export.JobID} {
		c.refuses("invalid_request", "jobs", later, erased, tomorrow)
		c.refuses("invalid_request", "jobs", repeatHourly, erased)
	}
}
