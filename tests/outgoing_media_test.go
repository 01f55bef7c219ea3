package tests

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

const inventedPlace = "-23.5505"

// sampleVideo is one of the invented videos that media/mp4/testdata/README.md describes.
func sampleVideo(w *world, name string) []byte {
	w.Helper()
	video, err := os.ReadFile("../media/mp4/testdata/" + name + ".mp4")
	w.ok(err)
	return video
}

// delivered returns the path and the bytes of the file that an action sent, as the recipient decrypted it.
func (c *client) delivered(done result) (string, []byte) {
	c.w.Helper()
	stored := c.call("get_media", `{"message_id": %s}`, done.MessageID)
	c.w.equal("the recipient's copy", stored.SHA256, c.w.lastSent().Media.SHA256)
	c.w.equal("the previewed file", as[struct{ Attachment file }](c.w, done.raw).Attachment.SHA256, stored.SHA256)
	data, err := os.ReadFile(stored.Path)
	c.w.ok(err)
	return stored.Path, data
}

func (w *world) videoThumbnail() image.Image {
	w.Helper()
	data, err := base64.StdEncoding.DecodeString(w.received("videoMessage.JPEGThumbnail"))
	w.ok(err)
	thumbnail, err := jpeg.Decode(bytes.NewReader(data))
	w.ok(err)
	return thumbnail
}

func TestPicturesGoWithoutTheirLocation(t *testing.T) {
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, image.NewGray(image.Rect(0, 0, 80, 40)), nil); err != nil {
		t.Fatal(err)
	}
	plain := encoded.Bytes()
	photo := slices.Concat(plain[:2], []byte("\xFF\xE1\x00\x10Exif\x00\x00"+inventedPlace), plain[2:], []byte(inventedPlace))
	w, c := sender(t, sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(time.Minute), Text: "fachada",
		Media: &sandbox.Media{Kind: sandbox.Image, Data: photo, Mime: "image/jpeg"}}})
	w.putInOutbox("casa.jpg", photo)
	c.carryOut(safe, sendFile, "casa.jpg")
	w.receivedFile(sandbox.Image, "image/jpeg", "", plain)
	c.carryOut(risky, `{"kind": "post_status", "file": "casa.jpg"}`)
	w.receivedFile(sandbox.Image, "image/jpeg", "", plain)
	c.carryOut(safe, `{"kind": "forward", "selector": "Bruno", "message_id": %s}`, c.idOf("fachada"))
	w.receivedFile(sandbox.Image, "image/jpeg", "", plain)
	c.carryOut(safe, `{"selector": "Ana Lima", "file": "casa.jpg", "as": "document"}`)
	w.receivedFile(sandbox.Document, "image/jpeg", "casa.jpg", photo)

	still, err := base64.StdEncoding.DecodeString("UklGRh4AAABXRUJQVlA4TBEAAAAvB8AAAAfQ//73v/+BiOh/AAA=")
	w.ok(err)
	c.carryOut(safe, sendFile, w.putInOutbox("logo.webp", still))
	w.equal("a WebP", w.lastSent().Media.Mime+w.received("imageMessage.width"), "image/jpeg8")
	animated := []byte("RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02\x00\x00\x00\x07\x00\x00\x03\x00\x00")
	c.carryOut(safe, sendFile, w.putInOutbox("festa.webp", animated))
	w.receivedFile(sandbox.Document, "image/webp", "festa.webp", animated)
}

func TestAnIPhonesFormatsGoWithoutTheirLocation(t *testing.T) {
	w, c := sender(t)
	const warning = "with any location that it holds"
	for _, name := range []string{"place.heic", "phone.mov"} {
		original, err := os.ReadFile("../media/mp4/testdata/" + name)
		w.ok(err)
		// send returns whether the location arrived, whether the preview says that it was removed, and whether it warns.
		send := func(request string, content []byte) string {
			done := c.carryOut(safe, request, w.putInOutbox(name, content))
			_, sent := c.delivered(done)
			w.equal(name+": form", w.lastSent().Media.Kind, sandbox.Document)
			return fmt.Sprint(bytes.Contains(sent, []byte(inventedPlace)), strings.Contains(done.Preview, "sem localização"), strings.Contains(fmt.Sprint(done.Warnings), warning))
		}
		w.equal(name, send(sendFile, original), "false true false")
		w.equal(name+" as a document", send(`{"selector": "Ana Lima", "file": %s, "as": "document"}`, original), "true false true")
		short := original[:len(original)-1]
		w.contains(name+" cut short", c.refuses("invalid_request", "send_message", sendFile, w.putInOutbox(name, short)).Hint, `"as": "document"`)
		w.equal(name+" cut short, as a document", send(`{"selector": "Ana Lima", "file": %s, "as": "document"}`, short), "true false true")
	}
}

func TestALocationThatCannotBeTakenOutGoesOnlyWhenAskedForAsADocument(t *testing.T) {
	const (
		// A TIFF's directory of one tag: the width, or where the GPS tags are.
		little, big = "II*\x00\x08\x00\x00\x00\x01\x00", "MM\x00*\x00\x00\x00\x08\x00\x01"
		animation   = "RIFF\x36\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x0a\x00\x00\x00\x07\x00\x00\x03\x00\x00EXIF\x1a\x00\x00\x00"
		matroska    = "\x1a\x45\xdf\xa3\x8b\x42\x82\x88matroska\x45\xa3\x88"
	)
	w, c := sender(t)
	for _, file := range []struct{ name, mime, start, harmless, location string }{
		{"foto.dng", "image/tiff", little, "\x00\x01", "\x25\x88"},
		{"foto.tif", "image/tiff", big, "\x01\x00", "\x88\x25"},
		{"festa.webp", "image/webp", animation + big, "\x01\x00", "\x88\x25"},
		{"editada.gif", "image/gif", "GIF89a", "<tiff:Make>", "<exif:GPSLatitude>"},
		{"obra.mkv", "video/matroska", matroska, "DURATION", "LOCATION"},
		{"obra.wmv", "video/x-ms-asf", "\x30\x26\xb2\x75\x8e\x66\xcf\x11\xa6\xd9\x00\xaa\x00\x62\xce\x6c", "t\x00i\x00t\x00l\x00e\x00", "l\x00o\x00c\x00a\x00t\x00i\x00o\x00n\x00"},
	} {
		plain, located := append([]byte(file.start+file.harmless), make([]byte, 14)...), append([]byte(file.start+file.location), make([]byte, 14)...)
		c.carryOut(safe, sendFile, w.putInOutbox(file.name, plain))
		w.receivedFile(sandbox.Document, file.mime, file.name, plain)
		w.contains(file.name, c.refuses("invalid_request", "send_message", sendFile, w.putInOutbox(file.name, located)).Message, "location")
		c.carryOut(safe, `{"selector": "Ana Lima", "file": %s, "as": "document"}`, file.name)
		w.receivedFile(sandbox.Document, file.mime, file.name, located)
	}
}

func TestVideosGoMeasuredWithoutFFmpeg(t *testing.T) {
	w, _ := sender(t)
	w.env = append(w.env, "PATH=")
	c, video := w.serve(), sampleVideo(w, "turned")
	done := c.carryOut(safe, sendFile, w.putInOutbox("obra.mp4", video))
	w.contains("preview", done.Preview, "Vídeo: obra.mp4 (0:03, video/mp4")
	w.contains("warnings", fmt.Sprint(done.Warnings), "ffmpeg")
	for path, want := range map[string]string{"width": "48", "height": "64", "seconds": "3"} {
		w.equal(path, w.received("videoMessage."+path), want)
	}
	w.equal("the thumbnail's size", w.videoThumbnail().Bounds().Size(), image.Pt(54, 72))
	_, sent := c.delivered(done)
	w.equal("the location, before and after", fmt.Sprint(bytes.Contains(video, []byte(inventedPlace)), bytes.Contains(sent, []byte(inventedPlace))), "true false")

	c.carryOut(safe, `{"selector": "Ana Lima", "file": "obra.mp4", "as": "document"}`)
	w.receivedFile(sandbox.Document, "video/mp4", "obra.mp4", video)
	c.refuses("invalid_request", "send_message", sendFile, w.putInOutbox("cortado.mp4", video[:len(video)-10]))
}

func TestVideosHaveAThumbnailAndStillPlay(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	w, c := sender(t)
	played := func(path string) string {
		sums, err := exec.Command("ffmpeg", "-nostdin", "-v", "error", "-i", path, "-map", "0:v", "-map", "0:a", "-f", "framecrc", "-").CombinedOutput()
		w.ok(err)
		return string(sums)
	}
	// The red half is on the left, which the turn brings to the top.
	for name, corners := range map[string]string{"turned": "true false", "route": "false true", "fragments": "false true"} {
		original := w.putInOutbox(name+".mp4", sampleVideo(w, name))
		done := c.carryOut(safe, sendFile, original)
		w.equal(name+": warnings", len(done.Warnings), 0)
		thumbnail := w.videoThumbnail()
		isRed := func(x, y int) bool {
			red, _, blue, _ := thumbnail.At(x, y).RGBA()
			return red > 2*blue
		}
		size := thumbnail.Bounds().Size()
		w.equal(name+": red at the top right, and at the bottom left", fmt.Sprint(isRed(size.X-1, 0), isRed(0, size.Y-1)), corners)
		path, _ := c.delivered(done)
		w.equal(name+": picture and sound", played(path), played(original))
	}
}
