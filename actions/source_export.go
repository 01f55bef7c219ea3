package actions

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"wamcp/domain"
	"wamcp/exports"
)

// isExport reports whether source is an export's ID, alone or with a volume as in "e_…/2".
func isExport(source string) bool {
	id, volume, split := strings.Cut(source, "/")
	_, err := strconv.Atoi(volume)
	return domain.IsID(domain.ExportID(id)) && (!split || err == nil)
}

// copyExport reads an export's document or zip, as it was written.
func (p *plan) copyExport(w io.Writer, source string) (string, error) {
	id, volume, split := strings.Cut(source, "/")
	report, err := p.ledger.cfg.Exports.Find(p.ctx, domain.ExportID(id))
	if err != nil {
		return "", err
	}
	if report.IsCollection() && !report.IsZipped() {
		return "", invalid("the export is a folder for each chat, and a message carries one file").WithHint("Export it again packed in a zip, and send that export.")
	}
	n, _ := strconv.Atoi(volume) // isExport has checked it
	documents, volumes := report.Documents(), max(report.Volumes, 1)
	if report.IsZipped() {
		volumes = 1
	}
	if !split && volumes == 1 {
		n = 1
	}
	if listed := len(documents); n < 1 || n > listed {
		return "", invalid("the export has %d volume(s), and a message carries one file", volumes).WithHint("Give %s/1 to %s/%d, each in an action of its own.", id, id, listed)
	}
	p.record.noteExport(report)

	document := documents[n-1]
	hash := sha256.New()
	changed := domain.Errorf(domain.MediaUnavailable, "the export's file is gone or has changed").WithHint("Export the chat again.")
	file, err := os.Open(document.Path)
	if err != nil {
		return "", changed
	}
	if err = copyFile(io.MultiWriter(w, hash), file); err == nil && hex.EncodeToString(hash.Sum(nil)) != document.SHA256 {
		err = changed
	}
	return filepath.Base(document.Path), err
}

// noteExport records the chats of an export that is sent, and warns of what its recipient gets.
func (r *record) noteExport(report exports.Report) {
	chats := report.ChatsHeld
	if len(chats) > 0 {
		r.SourceChat, r.MoreSourceChats = chats[0], chats[1:]
	}
	switch {
	case report.AllChats:
		r.warnOfRiskIf(true, "The file is an export of all chats: %d chat(s), with %d message(s).", len(chats), report.MessageCount)
	case len(report.Dossier) > 0:
		r.warnOfRiskIf(true, "The file is an export of %d chats, with %d message(s): %s.", len(chats), report.MessageCount, chatNames(report.Dossier))
	default:
		r.warnOfRiskIf(true, "The file is an export of the chat %s, with %d messages.", untrustedLine(report.Chat.Name), report.MessageCount)
	}
	r.warnIf(report.Excerpt != nil, "The export holds only chosen messages, and says so inside.")
	r.warnIf(report.Coverage.MayLack(), "The export is partial, and says so inside.")
	hasOriginals := report.Originals != nil
	r.warnIf(hasOriginals && !report.IsZipped(), "Only the document goes, without the attachments that are beside it.")
	r.warnIf(hasOriginals && report.Redaction != nil, "The export's attachments and pictures are not redacted.")
}

// chatNames names every chat, since a person agrees to them all.
func chatNames(chats []domain.Chat) string {
	var names []string
	for _, chat := range chats {
		names = append(names, "“"+phraseName(chat.Name)+"”")
	}
	return strings.Join(names, ", ")
}
