package wording

import (
	"path"

	"wamcp/domain"
)

// Note is a passage that follows a document's last message.
type Note struct {
	Title string
	Lines []NoteLine
}

// NoteLine is a paragraph, or a command to be typed, which must be shown exactly and in a fixed-width font.
type NoteLine struct {
	Text      string
	IsCommand bool
}

// Endnotes are what a document says after its last message. Call it only then, when a redaction's counts are whole.
func (w Words) Endnotes(head domain.Heading) (notes []Note) {
	if head.Redaction != nil {
		notes = append(notes, w.removed(head))
	}
	return append(notes, w.checking(head))
}

// checking tells a reader how to check the document without wamcp.
func (w Words) checking(head domain.Heading) Note {
	seals := head.Seals
	manifest := path.Base(seals.Manifest)
	note := Note{Title: w.T("How to check this document")}
	say := func(sentences ...string) {
		note.Lines = append(note.Lines, NoteLine{Text: joinWith(" ", sentences...)})
	}
	command := func(words ...string) {
		note.Lines = append(note.Lines, NoteLine{Text: joinWith(" ", words...), IsCommand: true})
	}

	say(w.T("The file %s lists the SHA-256 hash of each file of this export.", manifest),
		w.tIf(manifest != seals.Manifest, "It is in the folder above this document's."),
		w.T("If you did not get the list, ask whoever exported for it. Each file must have the name that the list gives."),
		w.T("To see that none has changed, run this in the list's folder, the first line on Linux or the second on macOS:"))
	command("sha256sum -c", forShell(manifest))
	command("shasum -a 256 -c", forShell(manifest))
	say(w.T("On Windows, run this in the Command Prompt for each file, in its folder, and compare the answer with the list:"))
	command("certutil -hashfile", forWindows(seals.Document), "SHA256")
	if seals.Timestamped {
		reply := forShell(manifest + ".tsr")
		say(w.T("The list has a timestamp, which shows that the files have not changed since its date. Get the timestamp authority's root certificate from the authority, and save it beside the list as ca.pem. The first line checks the timestamp, and the second gives its date:"))
		command("openssl ts -verify -data", forShell(manifest), "-in", reply, "-CAfile ca.pem")
		command("openssl ts -reply -in", reply, "-text")
	}
	if seals.Signed {
		say(w.T("This PDF has a digital signature, which shows who exported it, if you trust the issuer of its certificate. The site validar.iti.gov.br checks signatures, but may not accept this one. Use any PDF reader that checks them, or:"))
		command("pdfsig", forShell(seals.Document))
	}
	say(w.tIf(!seals.Timestamped && !seals.Signed, "Whoever can change a file can change the list too: get the list from whoever exported, by another route."),
		w.T("No such check shows that the chat is true. This document is not legal proof."))
	return note
}
