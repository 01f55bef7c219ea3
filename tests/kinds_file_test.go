package tests

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/media/opus"
	"wamcp/tests/need"
)

const sendFile = `{"kind": "file", "selector": "Ana Lima", "file": %s}`

func (w *world) putInOutbox(name string, data []byte) string {
	w.Helper()
	path := w.inProfile("outbox", name)
	w.ok(os.WriteFile(path, data, 0o600))
	return path
}

func picturePNG(w *world) []byte {
	var out bytes.Buffer
	w.ok(png.Encode(&out, image.NewGray(image.Rect(0, 0, 300, 200))))
	return out.Bytes()
}

// receivedFile checks the attachment that the last recipient opened.
func (w *world) receivedFile(kind sandbox.MediaKind, mime, name string, data []byte) {
	w.Helper()
	w.equal("the file received", *w.lastSent().Media, sandbox.SentMedia{Kind: kind, Mime: mime, Name: name, Size: len(data), SHA256: fmt.Sprintf("%x", sha256.Sum256(data))})
}

func (w *world) frozenFiles() int {
	w.Helper()
	paths, err := filepath.Glob(w.inProfile("actions", "*.frozen"))
	w.ok(err)
	return len(paths)
}

func TestFilesGoOutAsWhatTheyAre(t *testing.T) {
	w, c := shop(t)
	picture := picturePNG(w)
	done := c.carryOut(safe, `{"kind": "file", "selector": "Loja", "file": %s, "text": "**Vitrine**"}`, w.putInOutbox("foto.jpg", picture))
	w.equal("a PNG goes as", w.lastSent().Media.Mime, "image/jpeg")
	for path, want := range map[string]string{"caption": "*Vitrine*", "width": "300", "height": "200", "contextInfo.expiration": "86400"} {
		w.equal(path, w.received("imageMessage."+path), want)
	}
	w.contains("a JPEG thumbnail", w.received("imageMessage.JPEGThumbnail"), "/9j/")
	w.equal("our copy can be read back", c.call("get_media", `{"message_id": %s}`, done.MessageID).SHA256, w.lastSent().Media.SHA256)

	c.carryOut(safe, `{"selector": "Ana Lima", "file": "foto.jpg", "as": "document", "name": "../planta"}`)
	w.receivedFile(sandbox.Document, "image/png", "planta.png", picture)
	c.carryOut(safe, sendFile, w.putInOutbox("obra.mp4", sampleVideo(w, "turned")))
	w.equal("a video", w.received("videoMessage.mimetype"), "video/mp4")
	sheet := []byte("item;preço\r\npão;1,50\r\n")
	w.putInOutbox("prec\u0327os.CSV", sheet)
	c.carryOut(safe, sendFile, "preços.CSV")
	w.receivedFile(sandbox.Document, "text/csv", "preços.CSV", sheet)
	c.carryOut(safe, sendFile, "data:application/pdf;base64,"+base64.StdEncoding.EncodeToString([]byte("%PDF-1.4\n")))
	w.receivedFile(sandbox.Document, "application/pdf", "arquivo.pdf", []byte("%PDF-1.4\n"))

	c.refuses("invalid_request", "send_message", `{"selector": "Ana Lima", "file": "obra.mp4", "as": "image"}`)
	c.refuses("invalid_request", "send_message", sendFile, w.putInOutbox("cortada.png", picture[:60]))
	c.refuses("invalid_request", "send_message", sendFile, w.putInOutbox("vazio.txt", nil))
	c.refuses("invalid_request", "send_message", sendFile, "data:;base64,@@")
	w.ok(os.Truncate(w.putInOutbox("enorme.zip", nil), 101<<20))
	c.refuses("too_large", "send_message", sendFile, "enorme.zip")
	w.equal("frozen copies left", w.frozenFiles(), 0)
}

func TestVoiceNotesHaveTheirDurationAndWaveform(t *testing.T) {
	need.Program(t, "ffmpeg")
	w, c := sender(t)
	sound := make(opus.Sound, 3*opus.Rate) // silent, and then a tone
	for i := len(sound) / 2; i < len(sound); i++ {
		sound[i] = int16(9000 * math.Sin(float64(i)/6))
	}
	w.putInOutbox("recado.wav", sound.WAV())
	done := c.carryOut(safe, sendFile, "recado.wav")
	w.contains("preview", done.Preview, "Mensagem de voz: recado.wav (0:03")
	w.equal("voice note", w.received("audioMessage.PTT")+w.received("audioMessage.seconds")+w.lastSent().Media.Mime, "true3audio/ogg; codecs=opus")
	bars, err := base64.StdEncoding.DecodeString(w.received("audioMessage.waveform"))
	if err != nil || len(bars) != 64 || bars[10] > 5 || bars[50] < 80 {
		t.Errorf("waveform %v, %v", bars, err)
	}
	c.refuses("invalid_request", "send_message", `{"selector": "Ana Lima", "file": "recado.wav", "text": "legenda"}`)
	c.refuses("invalid_request", "send_message", `{"selector": "Ana Lima", "file": "data:,silêncio", "as": "voice"}`)

	w.env = append(w.env, "PATH=")
	bare, converted := w.serve(), w.lastSent().Media.SHA256
	bare.refuses("processor_unavailable", "send_message", sendFile, "recado.wav")
	bare.carryOut(risky, sendFile, done.MessageID) // the same content again
	w.equal("Ogg Opus goes as it is", w.lastSent().Media.SHA256+w.received("audioMessage.seconds"), converted+"3")
}

func TestTheBytesOfThePreviewAreTheOnesSent(t *testing.T) {
	w, c := sender(t)
	path := w.putInOutbox("proposta.txt", []byte("R$ 100"))
	action, tampered, abandoned := c.call("send_message", sendFile, path), c.call("send_message", sendFile, path), c.call("send_message", sendFile, path)
	w.putInOutbox("proposta.txt", []byte("R$ 999"))
	w.fault(sandbox.UploadError, 1)
	c.refusesToConfirm("media_unavailable", action)
	w.equal("after a failed upload", fmt.Sprint(c.standing(action).Status, w.frames()), "pending_confirmation0")
	w.equal("through another process", w.serve().confirm(action).Status, "sent")
	w.receivedFile(sandbox.Document, "text/plain", "proposta.txt", []byte("R$ 100"))

	w.ok(os.WriteFile(w.inProfile("actions", tampered.ActionID+".frozen"), []byte("R$ 999"), 0o600))
	c.refusesToConfirm("media_unavailable", tampered)
	c.call("send_message", `{"op": "cancel", "action_id": %s}`, tampered.ActionID)
	w.rewriteRecord(abandoned, `"expires_at": "2`, `"expires_at": "1`)
	c.prepare("Ana Lima", "outra")
	w.equal("frames, and frozen copies left", fmt.Sprint(w.frames(), w.frozenFiles()), "1 0")
}

func TestFilesComeOnlyFromWhereTheOwnerAllows(t *testing.T) {
	w, c := sender(t)
	home := filepath.Dir(w.dataDir)
	private := filepath.Join(home, "diario.txt")
	w.ok(os.WriteFile(private, []byte("particular"), 0o600))
	w.ok(os.Symlink(private, w.inProfile("outbox", "atalho.txt")))
	w.ok(os.Symlink(home, w.inProfile("outbox", "casa")))
	w.ok(os.Symlink(w.putInOutbox("real.txt", []byte("pode")), w.inProfile("outbox", "dentro.txt")))
	for _, path := range []string{private, private + ".nada", "~/diario.txt", "atalho.txt", "casa/diario.txt", "../keys.db", w.inProfile("outbox") + "/../settings.json"} {
		c.refuses("forbidden", "send_message", sendFile, path)
	}
	c.refuses("not_found", "send_message", sendFile, "nada.txt")
	c.refuses("invalid_request", "send_message", sendFile, ".")
	c.call("send_message", sendFile, "dentro.txt")

	c.refuses("forbidden", "settings", `{"op": "set", "key": "attach_dirs", "value": %s}`, home)
	w.run("config", "set", "attach_dirs", "~")
	c.call("send_message", sendFile, "diario.txt")
	c.refuses("forbidden", "send_message", sendFile, w.inProfile("keys.db"))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.ok(err)
	defer listener.Close()
	var reached atomic.Bool
	go func() {
		if conn, err := listener.Accept(); err == nil {
			reached.Store(true)
			conn.Close()
		}
	}()
	for _, scheme := range []string{"https://", "http://"} {
		c.refuses("forbidden", "send_message", sendFile, scheme+listener.Addr().String()+"/a.pdf")
	}
	w.serve("--offline").refuses("offline", "send_message", sendFile, "https://"+listener.Addr().String())
	w.equal("our own loopback server was reached", reached.Load(), false)
}

func TestForwardsAndFilesFromOtherChats(t *testing.T) {
	contract := []byte("%PDF-1.4 contrato")
	w, c := sender(t,
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(time.Minute), Text: "o valor é **este**"}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(time.Minute), Text: "assinado",
			Media: &sandbox.Media{Kind: sandbox.Document, Data: contract, Name: "contrato.pdf", Mime: "application/pdf"}}})
	text, document := c.idOf("valor"), c.idOf("assinado")
	const forward = `{"kind": "forward", "selector": %s, "message_id": %s}`
	done := c.carryOut(risky, forward, "Ana Lima", text)
	w.equal("forwarded", w.lastSent().Chat+w.lastSent().Text+w.received("extendedTextMessage.contextInfo.isForwarded"), sandbox.AnaLimaPhone+"o valor é **este**true")
	w.equal("marked in the archive", c.reread(done.MessageID).Message.Forwarded, true)
	c.carryOut(safe, forward, "Bruno", document)
	w.receivedFile(sandbox.Document, "application/pdf", "contrato.pdf", contract)
	w.equal("caption", w.lastSent().Text, "assinado")
	done = c.carryOut(risky, sendFile, document)
	w.receivedFile(sandbox.Document, "application/pdf", "contrato.pdf", contract)
	w.contains("warnings", fmt.Sprint(done.Warnings), "another chat: Bruno Dias")

	w.run("config", "set", "approval", "phrase")
	early := c.call("send_message", sendFile, document)
	w.contains("warnings", fmt.Sprint(early.Warnings), "The same content was sent")
	w.run("config", "set", "read_allow", "Ana Lima")
	c.refuses("forbidden", "send_message", forward, "Ana Lima", text)
	c.refuses("forbidden", "send_message", sendFile, document)
	c.refusesToConfirm("forbidden", early)
}

func TestAnExportIsSentByItsID(t *testing.T) {
	w, c := sender(t)
	export := c.call("get_chat", `{"selector": "Bruno", "format": "txt", "backfill": false}`)
	for export.Status == "running" {
		export = c.call("jobs", `{"op": "wait", "job_id": %s}`, export.JobID)
	}
	path := export.Files[0].Path
	written, err := os.ReadFile(path)
	w.ok(err)
	c.carryOut(risky, sendFile, export.ExportID)
	w.receivedFile(sandbox.Document, "text/plain", filepath.Base(path), written)
	c.refuses("invalid_request", "send_message", sendFile, export.ExportID+"/2")
	c.refuses("not_found", "send_message", sendFile, "e_7k2m9x4q")

	early := c.call("send_message", sendFile, export.ExportID+"/1")
	w.ok(os.WriteFile(path, []byte("outro"), 0o600))
	c.refuses("media_unavailable", "send_message", sendFile, export.ExportID)
	w.run("config", "set", "read_allow", "Ana Lima")
	c.refuses("forbidden", "send_message", sendFile, export.ExportID)
	c.refusesToConfirm("forbidden", early)
}
