package tests

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestExportsLabelTranscriptsAndSayWhatWasSkipped(t *testing.T) {
	const heard = "=1+1 <b>pode fazer a obra</b>"
	w, c := chatWithAna(t,
		sandbox.Message{Media: inventedVoiceNote()},
		sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Voice, Data: []byte("a lecture"), Seconds: 36_000}},
		sandbox.Message{Text: "Ouviu?"})
	type outcome struct {
		Transcripts struct{ Made, Skipped int }
		Problems    []toolError `json:"transcript_problems"`
	}
	const transcribing = `{"selector": "Ana", "format": %s, "transcribe": true, "include_media": false}`

	export := c.export(transcribing, "txt")
	got := as[outcome](w, export.raw)
	w.equal("with no speech recognition", fmt.Sprint(got.Transcripts, len(got.Problems), got.Problems[0].Code), "{0 2} 1processor_unavailable")
	w.equal("notes", strings.Count(w.content(export.Files[0]), "Não transcrito: o reconhecimento de fala não estava disponível"), 2)

	var requests atomic.Int32
	answer := make(chan struct{})
	speech := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		requests.Add(1)
		select {
		case <-answer:
			fmt.Fprint(out, request(`{"text": %s}`, heard))
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(speech.Close)
	w.run("config", "set", "speech_url", speech.URL)

	go c.send(t.Context(), "get_chat", `{"request": {"selector": "Ana", "transcribe": true}}`) //nolint:errcheck // its job is followed below
	w.eventually("the recording to reach the endpoint", func() bool { return requests.Load() == 1 })
	running := as[struct{ Jobs []result }](w, c.call("jobs", `{}`).raw).Jobs[0]
	cancelled := c.awaitJob(c.call("jobs", `{"op": "cancel", "job_id": %s}`, running.JobID))
	w.equal("cancelled meanwhile", w.validExport(w.content(cancelled.Files[0])).Messages[0].TranscriptSkipped, "not_fetched")
	close(answer)
	c.export(transcribing, "txt") // the first request ended with its job

	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		export := c.export(transcribing, format)
		got := as[outcome](w, export.raw)
		w.equal("transcripts", fmt.Sprint(got.Transcripts, got.Problems[0].Code), "{1 1}too_large")
		w.contains("hint", export.Hint, "not transcribed")
		text := w.readable(export.Files[0])
		switch format {
		case "json":
			m := w.validExport(text).Messages
			w.equal("messages", fmt.Sprint([]string{m[0].Transcript, m[0].TranscriptBy, m[0].TranscriptSkipped, m[1].TranscriptSkipped, m[2].TranscriptSkipped}),
				fmt.Sprint([]string{heard, "machine", "", "too_large", ""}))
			return
		case "csv":
			rows := w.exportedRows(export.Files[0])
			w.equal("cell", rows[2][slices.Index(rows[0], "machine_transcript")], "'"+heard)
		default:
			_, labelled, _ := strings.Cut(text, "Transcrição feita por máquina; pode conter erros")
			w.contains("what follows the label", labelled, heard)
		}
		w.contains("the heading", text, "1 feita por máquina · 1 áudio não transcrito")
		w.contains("the long one", text, "Não transcrito: passou do limite")
	})
	w.contains("the command", w.try("export", "Ana", "--transcribe").stderr, "1 recordings transcribed, 1 skipped")
	w.contains("an export that did not ask", w.content(c.export(`{"selector": "Ana"}`).Files[0]), heard)
	w.equal("requests", requests.Load(), int32(2))
}
