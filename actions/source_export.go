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
	p.record.SourceChat = report.Chat.ID
	p.record.warnOfRiskIf(true, "The file is an export of the chat %s, with %d messages.", untrustedLine(report.Chat.Name), report.MessageCount)
	p.record.warnIf(!report.Coverage.Complete, "The export is partial, and says so inside.")
	p.record.warnIf(report.Originals != nil && !report.IsZipped(), "Only the document goes, without the attachments that are beside it.")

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
