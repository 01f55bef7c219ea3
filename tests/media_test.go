package tests

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
)

// awaitingFiles returns a client of an account that has only a greeting from Ana.
func awaitingFiles(t *testing.T) (*world, *client) {
	t.Helper()
	w := newWorld(t, sandbox.Options{}, sandbox.Line{Message: sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "Oi", Time: time.Now().Add(-time.Hour)}})
	w.pair()
	c := w.serve()
	c.settle()
	return w, c
}

// receiveFiles has Ana send files within one second, and returns the IDs of their messages.
func (c *client) receiveFiles(files ...sandbox.Media) (ids []string) {
	c.w.Helper()
	now := time.Now()
	for _, file := range files {
		c.w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Media: &file, Time: now})
	}
	c.settle()
	for _, m := range c.call("get_messages", `{"selector": %s, "limit": %s}`, "+"+sandbox.AnaLimaPhone, len(files)).Messages {
		ids = append([]string{m.ID}, ids...)
	}
	return ids
}

const byMessage = `{"message_id": %s}`

func (w *world) downloads() int { return w.server.Status().Counters["downloads"] }

func (w *world) isCached(data []byte) bool {
	found, err := filepath.Glob(w.inProfile("media", fmt.Sprintf("%x", sha256.Sum256(data)), "file*"))
	w.ok(err)
	return len(found) > 0
}

func (w *world) inlinePictures(r result) (sizes []image.Point) {
	w.Helper()
	for _, block := range r.content[1:] {
		size, err := jpeg.DecodeConfig(bytes.NewReader(block.(*mcp.ImageContent).Data))
		w.ok(err)
		sizes = append(sizes, image.Pt(size.Width, size.Height))
	}
	return sizes
}

func TestGetMediaOfEveryKind(t *testing.T) {
	w, c := awaitingFiles(t)
	var wide bytes.Buffer
	w.ok(png.Encode(&wide, image.NewGray(image.Rect(0, 0, 2560, 100))))
	files := []sandbox.Media{
		{Kind: sandbox.Image, Data: wide.Bytes(), Mime: "image/png"},
		{Kind: sandbox.Sticker, Data: []byte("no picture")},
		{Kind: sandbox.Video, Data: []byte("a video")},
		{Kind: sandbox.Audio, Data: []byte("a song")},
		{Kind: sandbox.Voice, Data: []byte("one voice note")},
		{Kind: sandbox.Voice, Data: []byte("another, in the same second")},
		{Kind: sandbox.Document, Data: []byte("#!/bin/sh"), Name: "../../../outside.sh", Mime: "application/x-sh/../.."},
		{Kind: sandbox.Document, Data: bytes.Repeat([]byte("16 bytes a block"), 4096), Name: "a.pdf", Mime: "application/pdf"},
	}
	ids, relaying := c.receiveFiles(files...), w.serve()
	for i, extension := range []string{".png", ".webp", ".mp4", ".mp3", ".ogg", ".ogg", ".bin", ".pdf"} {
		got := []*client{c, relaying}[i%2].call("get_media", byMessage, ids[i])
		w.equal("content", w.content(got.file), string(files[i].Data))
		w.equal("path", got.Path, w.inProfile("media", got.SHA256, "file"+extension))
	}
	w.equal("inline picture", fmt.Sprint(w.inlinePictures(c.call("get_media", byMessage, ids[0]))), "[(1280,50)]")
	w.contains("hint for a bad picture", c.call("get_media", byMessage, ids[1]).Hint, "cannot be shown")

	before, song := w.downloads(), c.call("get_media", byMessage, ids[3])
	w.equal("downloads of a cached file", w.downloads(), before)
	w.ok(os.WriteFile(song.Path, []byte("a gong"), 0o600))
	w.equal("a corrupted copy", w.content(relaying.call("get_media", byMessage, ids[3]).file), "a song")

	offline := w.serve("--offline")
	w.equal("cached, offline", w.content(offline.call("get_media", byMessage, ids[2]).file), "a video")
	offline.refuses("offline", "get_media", byMessage, c.receiveFiles(sandbox.Media{Kind: sandbox.Video, Data: []byte("new")})[0])
	text := c.call("get_messages", `{"selector": %s, "types": ["text"]}`, "+"+sandbox.AnaLimaPhone).Messages[0]
	c.refuses("media_unavailable", "get_media", byMessage, text.ID)
}

func TestExpiredFileIsAskedFromThePhone(t *testing.T) {
	w, c := awaitingFiles(t)
	id := c.receiveFiles(sandbox.Media{Kind: sandbox.Voice, Data: []byte("an old voice note"), Expired: true})[0]
	relaying := w.serve()

	w.fault(sandbox.MediaGone, sandbox.Always)
	w.contains("gone", relaying.refuses("media_unavailable", "get_media", byMessage, id).Message, "the phone no longer has it")
	w.fault(sandbox.Clear, 1)
	got := relaying.call("get_media", byMessage, id)
	w.equal("uploaded again", w.content(got.file), "an old voice note")

	w.run("config", "set", "backfill_timeout", "50ms")
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	w.ok(os.Remove(got.Path))
	w.equal("from the new path, without the phone", w.content(c.call("get_media", byMessage, id).file), "an old voice note")
	w.ok(os.Remove(got.Path))
	w.fault(sandbox.ExpireMedia, 1)
	w.contains("no answer", c.refuses("media_unavailable", "get_media", byMessage, id).Message, "did not answer")
}

func TestDownloadLimitsAndQuota(t *testing.T) {
	w, c := awaitingFiles(t)
	w.run("config", "set", "media_quota_mb", "1")
	sized := func(fill string, kb int) sandbox.Media {
		return sandbox.Media{Kind: sandbox.Document, Data: []byte(strings.Repeat(fill, kb<<10)), Name: "a.txt"}
	}
	liar := sized("x", 200)
	liar.StatedBytes = 1000
	files := []sandbox.Media{sized("a", 400), sized("b", 400), sized("c", 400), sized("d", 1025), liar}
	ids, before := c.receiveFiles(files...), w.downloads()
	c.refuses("too_large", "get_media", byMessage, ids[3])
	w.equal("downloads of a file said to be too large", w.downloads(), before)
	w.contains("a file that outgrows its size", c.refuses("too_large", "get_media", byMessage, ids[4]).Message, "stopped on passing 1000 bytes")
	left, err := os.ReadDir(w.inProfile("media"))
	w.ok(err)
	w.equal("files left by refusals", len(left), 0)

	for _, i := range []int{0, 1, 0, 2} {
		c.call("get_media", byMessage, ids[i])
	}
	w.equal("cached", fmt.Sprint(w.isCached(files[0].Data), w.isCached(files[1].Data), w.isCached(files[2].Data)), "true false true")
	w.equal("an evicted file", len(w.content(c.call("get_media", byMessage, ids[1]).file)), 400<<10)
}

func TestFetchOnArrival(t *testing.T) {
	w, c := awaitingFiles(t)
	w.equal("default", c.call("settings", `{}`).Settings["fetch_on_arrival"], "false")
	w.run("config", "set", "fetch_on_arrival", "true")
	files := []sandbox.Media{
		{Kind: sandbox.Voice, Data: []byte("a voice note")}, {Kind: sandbox.Document, Data: []byte("a document")},
		{Kind: sandbox.Video, Data: []byte("a video")}, {Kind: sandbox.Audio, Data: []byte("a song")},
	}
	c.receiveFiles(files...)
	// The newest are fetched first.
	w.eventually("the files", func() bool { return w.isCached(files[0].Data) && w.isCached(files[1].Data) })
	w.equal("other kinds fetched", w.isCached(files[2].Data) || w.isCached(files[3].Data), false)
}
