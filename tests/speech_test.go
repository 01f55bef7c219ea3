package tests

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

const speechKey = "invented-speech-key"

func voiceNote(seconds int) sandbox.Media {
	return sandbox.Media{Kind: sandbox.Voice, Seconds: seconds, Data: sandbox.Silence(seconds)}
}

// speechService sets up an endpoint that hears "recado3" in any 3 seconds, once ready returns. It counts its requests.
func (w *world) speechService(ready func(r *http.Request, seconds int64)) *atomic.Int32 {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, file, err := r.FormFile("file")
		if key := r.Header.Get("Authorization"); err != nil || key != "Bearer "+speechKey {
			http.Error(answer, "wrong key: "+key, http.StatusUnauthorized)
			return
		}
		ready(r, file.Size/32_000)
		fmt.Fprintf(answer, `{"text": "recado%d %s"}`, file.Size/32_000, r.FormValue("language"))
	}))
	w.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	w.run("config", "set", "speech_url", server.URL+"/v1")
	typing := w.start("config", "set", "speech_key", "-")
	fmt.Fprintln(typing.stdin, speechKey)
	w.equal("setting the key from stdin", typing.finish().status, 0)
	return &requests
}

// skipped gives the code and the number of messages of each reason.
func (w *world) skipped(r result) (summary string) {
	for _, group := range as[struct {
		Skipped []struct {
			Code string
			IDs  []string `json:"message_ids"`
		}
	}](w, r.raw).Skipped {
		summary += fmt.Sprintln(group.Code, len(group.IDs))
	}
	return summary
}

const transcribed = `{"selector": %s, "types": ["audio"], "order": "oldest", "transcribe": true}`

func TestVoiceNotesThroughAnEndpoint(t *testing.T) {
	w, c := awaitingFiles(t)
	long, cut := voiceNote(3), voiceNote(4)
	long.Seconds, cut.Data = 3*3600, cut.Data[:len(cut.Data)-5]
	ids := c.receiveFiles(voiceNote(1), voiceNote(2), voiceNote(1), long, cut)
	w.equal("before it is set up", w.skipped(c.call("get_messages", transcribed, anaNumber)), "processor_unavailable 5\n")

	requests := w.speechService(func(*http.Request, int64) {})
	heard := w.readings(c.call("understand", byMessage, ids[0]))[0]
	w.equal("one voice note", heard.Processor+" "+heard.Text, "speech_endpoint recado1")
	page := c.call("get_messages", transcribed, anaNumber)
	w.equal("a page", w.transcripts(page.raw), "recado1|recado2|recado1||")
	w.equal("skipped", w.skipped(page), "too_large 1\nmedia_unavailable 1\n")
	w.contains("in another process", w.run("call", "understand", "--offline", request(byMessage, ids[1])), "recado2")
	w.equal("requests, one for each file", requests.Load(), int32(2))
	w.equal("in a language", w.readings(c.call("understand", `{"message_id": %s, "language": "pt-BR"}`, ids[1]))[0].Text, "recado2 pt")
	w.equal("found", w.transcripts(c.call("find", `{"query": "recado2"}`).raw), "recado2 pt")

	w.run("config", "set", "speech_key", speechKey+"-revoked")
	refused := c.call("understand", `{"message_id": %s, "language": "es"}`, ids[1])
	w.contains("a wrong key", w.readings(refused)[0].Error.Message, "refused the key")
	c.refuses("forbidden", "settings", `{"op": "set", "key": "speech_url", "value": ""}`)
	w.equal("the key in settings", c.call("settings", `{}`).Settings["speech_key"], "(hidden)")
	shown := fmt.Sprint(refused.raw, c.call("status", `{}`).raw, w.try("config", "get"), w.try("config", "get", "speech_key"), w.try("doctor"),
		w.try("config", "set", "speech_key", "Bearer "+speechKey), c.stderr.String())
	if strings.Contains(shown, speechKey) {
		t.Errorf("the key is shown in %s", shown)
	}

	// Nothing is transcribed from here on.
	w.contains("the warning", w.try("config", "set", "speech_url", "https://speech.example/v1").stderr, "will leave this machine and go to speech.example")
	for _, address := range []string{"http://speech.example/v1", "https://speech.example/v1?key=1", "speech.example"} {
		w.equal(address+" is refused", w.try("config", "set", "speech_url", address).status != 0, true)
	}
}

func TestSlowBatchesGoOnAsJobs(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for as long as a call does")
	}
	w, c := awaitingFiles(t)
	ids := c.receiveFiles(voiceNote(1), voiceNote(2), voiceNote(3), documentFile("a.bin", "", "\x00"))
	release := make(chan struct{})
	w.speechService(func(r *http.Request, seconds int64) {
		if seconds > 1 {
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
	})
	c.understand(ids[0])
	var calls sync.WaitGroup
	var batch, unwanted, page result
	ask := func(into *result, tool, format string, args ...any) {
		calls.Go(func() {
			var err error
			if *into, err = c.send(t.Context(), tool, `{"request": `+request(format, args...)+`}`); err != nil {
				t.Error(err)
			}
		})
	}
	ask(&batch, "understand", `{"message_ids": %s}`, ids)
	ask(&unwanted, "understand", `{"message_ids": %s}`, ids[:2])
	ask(&page, "get_messages", transcribed, anaNumber)
	calls.Wait()
	w.equal("a page out of time", w.transcripts(page.raw)+w.skipped(page), "recado1||too_large 2\n")
	w.equal("a batch under way", fmt.Sprint(batch.Status, len(w.readings(batch))), "running1")
	w.contains("the list of jobs", c.call("jobs", `{}`).raw, batch.JobID)
	c.refuses("invalid_request", "jobs", `{"op": "repeat", "job_id": %s}`, batch.JobID)
	cancelled := c.call("jobs", `{"op": "cancel", "job_id": %s}`, unwanted.JobID)
	w.equal("a cancelled batch", fmt.Sprint(cancelled.Status, len(w.readings(cancelled))), "cancelled1")

	c.kill()
	c = w.serve()
	c.settle()
	close(release)
	for batch.Status == "running" {
		batch = c.call("jobs", `{"op": "wait", "job_id": %s}`, batch.JobID)
	}
	for _, r := range w.readings(batch) {
		batch.Status += " " + r.Text + r.Error.Code
	}
	w.equal("after a restart", batch.Status, "done recado1 recado2 recado3 media_unavailable")
}
