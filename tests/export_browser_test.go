package tests

import (
	"path/filepath"
	"slices"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// inventedVoiceNote is six seconds of Opus.
func inventedVoiceNote() *sandbox.Media {
	lines := invented()
	return lines[slices.IndexFunc(lines, func(l sandbox.Line) bool {
		return l.Chat == sandbox.AnaLimaPhone && l.Media != nil && l.Media.Kind == sandbox.Voice
	})].Media
}

func TestAnExportedPagePlaysItsAudioFromDisk(t *testing.T) {
	chromium := findChromium(t)
	w, _ := chatWithAna(t, sandbox.Message{Text: hostileTexts[0]},
		sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Image, Data: sidewaysPhoto()}}, sandbox.Message{Media: inventedVoiceNote()})
	path := filepath.Join(t.TempDir(), "ana.html")
	w.run("export", "Ana", "-o", path)
	b := w.newTab(chromium)
	b.open("file://" + path)
	b.await(`document.images[0].naturalHeight == 1600`)
	w.equal("the first message", b.eval(`document.querySelector(".text").innerText`), hostileTexts[0])
	b.do("Runtime.evaluate", `{"expression": "document.querySelector('audio').play()", "userGesture": true}`)
	b.await(`document.querySelector("audio").currentTime > 0.2`)
	b.photograph("export")
}
