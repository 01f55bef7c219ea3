package archive_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// transferID is invented, and of the fixture's noon.
const transferID = "E99999999202603101200a7Kq2Zr0x4M"

// sendsPicture stores a picture in which a text has been read.
func (f fixture) sendsPicture(sender domain.Address, second int, reading string) {
	f.Helper()
	sum := sha256.Sum256([]byte(reading))
	m := says(sender, sender, second, "")
	m.ID, m.Type, m.Details.Media, m.File = fmt.Sprint("picture", second), domain.ImageMessage, &domain.Media{Mime: "image/jpeg"}, &domain.File{SHA256: sum[:]}
	f.apply(live(m))
	f.ok(f.KeepReading(f.Context(), sum[:], domain.Reading{Text: reading}))
}

func TestAReceiptIsKnownAgainHoweverItsIDWasRead(t *testing.T) {
	firstReadings := []string{
		transferID[:5] + "\n" + transferID[5:], transferID[:16] + "\n" + transferID[16:], transferID[:30] + "\n" + transferID[30:],
		transferID[:15] + " " + transferID[15:30] + " " + transferID[30:], strings.Replace(transferID, "r0x", "rOx", 1), strings.Replace(transferID, "2026", "2O26", 1),
	}
	for _, first := range firstReadings {
		f := open(t)
		f.sendsPicture(ana, 1, "Comprovante de Pix\n"+transferID[:31]+"N") // the next transfer of that minute
		f.sendsPicture(ana, 2, "Comprovante de Pix\n"+first)
		f.sendsPicture(bia, 3, "Pix enviado\n"+transferID)
		f.apply(live(says(bia, bia, 4, "o ID é "+transferID)))
		all := f.messages(archive.Filter{})
		for i, m := range all {
			got := m.Papers[0].FirstSent
			if isCopy := i > 1; isCopy != (got != nil) || isCopy && got.MessageID != all[1].ID {
				t.Errorf("after %q, message %d has %+v", first, i, m.Papers)
			}
		}
	}
}

func TestASearchForTraitsStopsAndGoesOn(t *testing.T) {
	f := open(t)
	f.apply(live(says(ana, ana, 0, "ana@example.com")))
	filler := strings.Repeat("-", 60_000) + " 1"
	for i := range 300 {
		m := says(ana, ana, 1+i, filler)
		m.ID = fmt.Sprint(i)
		f.apply(live(m))
	}
	f.read(func(r *archive.Reader) error {
		filter := archive.Filter{Has: []domain.Trait{domain.HasEmail}, Limit: 10}
		page, err := r.Messages(filter)
		if f.ok(err); len(page.Messages) != 0 || !page.Match.StoppedEarly {
			t.Fatalf("the first page has %d messages, and %+v", len(page.Messages), page.Match)
		}
		filter.After = page.Resume
		if page, err = r.Messages(filter); len(page.Messages) != 1 || page.Resume.Key != 0 {
			t.Errorf("the second has %d, and goes on at %v", len(page.Messages), page.Resume)
		}
		return err
	})
}
