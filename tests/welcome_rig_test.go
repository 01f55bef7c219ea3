package tests

import (
	"bytes"
	"encoding/base64"
	"image/png"
	"net/http"
	"os"
	"strings"

	"wamcp/media/barcode"
)

// readQR is the phone's camera.
func (w *world) readQR(picture []byte) string {
	w.Helper()
	image, err := png.Decode(bytes.NewReader(picture))
	w.ok(err)
	codes := barcode.Read(image)
	if len(codes) == 0 {
		w.Fatal("the picture holds no QR code")
	}
	return codes[0].Text
}

// scanCode waits for the QR code on screen, and has the sandbox's phone scan that very picture.
func (b *pageTab) scanCode() error {
	b.w.Helper()
	var encoded string
	b.w.eventually("the QR code", func() (isShown bool) {
		encoded, isShown = strings.CutPrefix(b.eval(`(code => {
			if (!code.complete || !code.naturalWidth || !code.checkVisibility()) return "";
			const canvas = Object.assign(document.createElement("canvas"), {width: code.naturalWidth, height: code.naturalHeight});
			canvas.getContext("2d").drawImage(code, 0, 0);
			return canvas.toDataURL() })(document.querySelector("#code"))`), "data:image/png;base64,")
		return isShown
	})
	picture, err := base64.StdEncoding.DecodeString(encoded)
	b.w.ok(err)
	return b.w.server.PairQR(b.w.readQR(picture))
}

// scanCode is the same without a browser.
func (v *visitor) scanCode() error {
	v.w.Helper()
	v.awaitText("link", "Aponte a câmera")
	return v.w.server.PairQR(v.w.readQR([]byte(v.get("link-code.png").html)))
}

// installClaudeDesktop leaves the folder by which it is found, and returns the path of its configuration.
func (w *world) installClaudeDesktop() (file string) {
	w.Helper()
	w.ok(os.MkdirAll(w.inHome(".config/Claude"), 0o700))
	return w.inHome(".config/Claude/claude_desktop_config.json")
}

// enterOtherWamcp goes into the page of a process that the page has started, which opened the nth tab, counting from 0.
// That process is nobody's child, so its own button closes it when the test ends.
func (w *world) enterOtherWamcp(nth int) *visitor {
	w.Helper()
	w.eventually("another tab", func() bool { return len(w.browserNotes("opened")) > nth })
	v := w.enter(w.browserNotes("opened")[nth])
	w.Cleanup(func() {
		if v.isServed() {
			v.get("link")
			if v.post("quit").status != http.StatusOK { // work under way takes a second click
				v.post("quit")
			}
			w.eventually("the other wamcp to end", func() bool { return !v.isServed() })
		}
	})
	return v
}

func (v *visitor) isServed() bool {
	response, err := v.client.Get(v.folder + "pulse")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
