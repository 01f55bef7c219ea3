package tests

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

// setUpSpeech runs the set-up with a real engine that is on the PATH and a real model that is in a folder, and returns what it printed.
func (w *world) setUpSpeech(model string) string {
	w.Helper()
	engine, path := need.Speech(w, model)
	w.env = append(w.env, "PATH="+filepath.Join(engine, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	return w.run("setup", "speech", "--from", filepath.Dir(path), "--model", model)
}

func TestAVoiceNoteIsTranscribedAsItArrives(t *testing.T) {
	need.Speech(t, "tiny")
	w, c := awaitingFiles(t)
	requests := w.speechService(func(*http.Request, int64) {})
	w.contains("the set-up", w.setUpSpeech("tiny"), "trocar o recheio")
	c.close()
	c = w.serve()

	now, note, silent := time.Now().In(zone), sandbox.SpokenNote(), voiceNote(9)
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Media: &note, Time: time.Date(now.Year(), now.Month(), now.Day()-1, 12, 0, 0, 0, zone)})
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Media: &silent})
	// It gives way to all the tests that run beside it, so it may need longer than they.
	for deadline := time.Now().Add(6 * patience); len(c.call("find", `{"query": "recheio bolo"}`).Messages) != 1; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the note is not found by its words")
		}
	}
	w.contains("o que a Ana disse no áudio de ontem?",
		w.transcripts(c.call("get_messages", `{"selector": %s, "period": "ontem", "types": ["audio"]}`, anaNumber).raw), "trocar o recheio do bolo")
	newest := c.understand(c.call("get_messages", `{"selector": %s, "limit": 1}`, anaNumber).Messages[0].ID)[0]
	w.equal("silence", newest.Processor+": "+newest.Text+newest.Note, "whisper.cpp: No words were found in the file.")
	w.equal("requests to the endpoint", requests.Load(), int32(0))
}

// installWhisper puts a script on the PATH in place of whisper-cli, which hears "recado" in anything.
func (w *world) installWhisper() (model string) {
	dir := w.TempDir()
	const script = "#!/bin/sh\necho 'auto-detected language: pt (p = 1)' >&2\n[ \"$5\" != -l ] || echo recado >words.txt\n"
	w.ok(os.WriteFile(filepath.Join(dir, "whisper-cli"), []byte(script), 0o700))
	w.env = append(w.env, "PATH="+dir)
	return filepath.Join(dir, "whisper-cli") // any file will do
}

func TestWhichVoiceNotesAreTranscribedUnasked(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, cast(sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "Oi"}}, sandbox.Line{Message: sandbox.Message{Chat: caio, Text: "Oi"}})...)
	model := w.installWhisper()
	c := w.link()
	requests := w.speechService(func(*http.Request, int64) {})
	w.run("config", "set", "read_allow", "Bia")

	wanted, cut, song := sandbox.SpokenNote(), voiceNote(2), voiceNote(3)
	cut.Data, song.Kind = cut.Data[:len(cut.Data)-5], sandbox.Audio
	now := time.Now()
	w.deliver(sandbox.Message{Chat: bia, Media: new(voiceNote(1)), Time: now.AddDate(0, 0, -8)})
	wanted.Seconds = 300 // a long one comes last, so all the others would be taken before it
	w.deliver(sandbox.Message{Chat: bia, Media: &wanted, Time: now.Add(-time.Hour)})
	w.deliver(sandbox.Message{Chat: bia, Media: &cut})
	w.deliver(sandbox.Message{Chat: bia, Media: &song})
	w.deliver(sandbox.Message{Chat: caio, Media: new(voiceNote(4))})
	c.settle()

	before := w.downloads()
	w.run("config", "set", "whisper_model", model)
	w.eventually("the transcript", func() bool { return len(c.call("find", `{"query": "recado"}`).Messages) == 1 })
	w.eventually("the damaged note's try", func() bool { return strings.Contains(c.stderr.String(), "a new voice note was not transcribed") })
	w.equal("tries of the damaged note", strings.Count(c.stderr.String(), "a new voice note was not transcribed"), 1)
	w.equal("downloads, of the damaged note and the whole one", w.downloads()-before, 2)
	w.equal("requests to the endpoint", requests.Load(), int32(0))
	w.equal("the log has the words", strings.Contains(c.stderr.String(), "recado"), false)
}
