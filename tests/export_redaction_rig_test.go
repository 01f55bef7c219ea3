package tests

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp/sandbox"
)

// The invented people and data that a redaction is to remove.
const (
	hiddenPersonPhone = "5531986427531"
	hiddenPersonName  = "Quirino Valadares"
	namelessPhone     = "5541991827364"
	witnessPhone      = "5551993847561"
	plantedSecrets    = "(21) 97531-8642, 529.982.247-25, zuleica@exemplo.com.br, Cofre Âmbar, Quirino, Xavantes, Bigorna"
	plantedEvidence   = "aluguel de R$ 1.250,00 em 05/03/2026, processo 0001234-56.2026.8.26.0100"
	redactEverything  = `"redact": ["phones", "cpf", "emails"], "redact_people": ["Quirino"], "redact_text": ["cofre ambar"]`
)

// secretsInPlainLetters are those, as [plainLetters] leaves them.
var secretsInPlainLetters = []string{
	"975318642", "52998224725", "zuleica", "cofre", "quirino", "valadares", "xavantes", "bigorna",
	hiddenPersonPhone[4:], namelessPhone[4:], witnessPhone[4:], sandbox.OwnerPhone,
}

// plantedAccount has a direct chat with the person to hide, one with a number that has no name, and the group "Obra do Quirino".
// Each place in which a message can hold text has [plantedSecrets].
func plantedAccount(t *testing.T) (*world, *client) {
	t.Helper()
	start := time.Now().Add(-48 * time.Hour)
	invoice := func(chat, sender string) sandbox.Line {
		file := &sandbox.Media{Kind: sandbox.Document, Mime: "text/plain", Name: "Quirino 21975318642 529.982.247-25.txt", Data: []byte("nota de " + chat[:4])}
		return sandbox.Line{Message: sandbox.Message{Chat: chat, Sender: sender, Time: start, Text: plantedEvidence, Media: file}}
	}
	w := newWorld(t, sandbox.Options{},
		sandbox.Line{Contact: &sandbox.Contact{Phone: hiddenPersonPhone, Name: hiddenPersonName}},
		sandbox.Line{Contact: &sandbox.Contact{Phone: witnessPhone, Name: "Teresa Valadares Pinto"}},
		sandbox.Line{Group: &sandbox.Group{ID: sandbox.CondoID, Name: "Obra do Quirino", Members: []string{sandbox.OwnerPhone, hiddenPersonPhone, namelessPhone, witnessPhone}}},
		invoice(hiddenPersonPhone, ""), invoice(namelessPhone, ""), invoice(sandbox.CondoID, hiddenPersonPhone))
	c := w.link()
	w.eventually("the names", func() bool { return len(c.call("list_chats", `{"query": "Quirino"}`).Chats) == 2 })
	a, err := archive.Open(w.Context(), w.inProfile("archive.db"))
	w.ok(err)
	defer a.Close()
	hidden, now := domain.PhoneAddress(hiddenPersonPhone), time.Now()
	for _, chat := range []domain.Address{hidden, sandbox.CondoID} {
		batch := plantedBatch(chat, start)
		batch.Names = []domain.Name{
			{Person: hidden, Source: domain.ChosenName, Name: "Xavantes 🔨", At: now}, {Person: hidden, Source: domain.BusinessName, Name: "Oficina Bigorna", At: now},
			{Person: domain.PhoneAddress(witnessPhone), Source: domain.SavedName, Name: "Teresa Pinto", At: now.Add(time.Hour)},
		}
		w.ok(a.Apply(w.Context(), batch, archive.WriteOptions{}))
	}
	w.ok(a.KeepReading(w.Context(), plantedFile("speech").SHA256, domain.Reading{Text: plantedSecrets, Processor: domain.PhoneProcessor}))
	w.ok(a.KeepReading(w.Context(), plantedFile("scan").SHA256, domain.Reading{Text: cutInsideAPhone(1500), Processor: "text", Edition: domain.ReadingEdition}))
	return w, c
}

func plantedFile(name string) *domain.File {
	return &domain.File{SHA256: fmt.Appendf(nil, "%32s", name)}
}

// cutInsideAPhone is a text whose first so many characters end in "(21) 97531".
func cutInsideAPhone(length int) string {
	return strings.Repeat("bla ", length)[:length-len(" (21) 97531")] + " " + plantedSecrets
}

func plantedBatch(chat domain.Address, start time.Time) (batch domain.Batch) {
	const s = plantedSecrets
	hidden, nameless, other := domain.PhoneAddress(hiddenPersonPhone), domain.PhoneAddress(namelessPhone), domain.PhoneAddress(sandbox.OwnerPhone)
	add := func(kind domain.MessageType, sender domain.Address, m domain.Incoming) domain.Key {
		n := len(batch.Messages)
		m.Key, m.Type, m.Time = domain.Key{Chat: chat, Sender: sender, ID: fmt.Sprintf("3A%018X", n)}, kind, start.Add(time.Duration(n+1)*time.Minute)
		m.FromMe = sender == domain.PhoneAddress(sandbox.OwnerPhone)
		batch.Messages = append(batch.Messages, m)
		return m.Key
	}
	detailed := func(kind domain.MessageType, details domain.Details) domain.Key {
		return add(kind, hidden, domain.Incoming{Details: details})
	}
	change := func(target domain.Key, kind domain.ChangeKind, after time.Duration, value string) {
		batch.Changes = append(batch.Changes, domain.Change{Target: target, Kind: kind, Actor: hidden, At: batch.Messages[len(batch.Messages)-1].Time.Add(after), Value: value})
	}
	if chat != hidden {
		other = domain.PhoneAddress(witnessPhone)
		add(domain.TextMessage, nameless, domain.Incoming{Text: "aluguel, de novo"})
		add(domain.SystemMessage, hidden, domain.Incoming{Notice: &domain.Notice{Kind: domain.NoticeAdded, People: []domain.Address{hidden, nameless}}})
		add(domain.SystemMessage, other, domain.Incoming{Notice: &domain.Notice{Kind: domain.NoticeRenamed, Value: s}})
	}
	first := add(domain.TextMessage, hidden, domain.Incoming{Text: "aluguel: " + s})
	change(first, domain.ChangeEdit, time.Second, "aluguel, corrigido: "+s)
	change(first, domain.ChangeEdit, 24*time.Hour, "tarde demais: "+s)
	change(first, domain.ChangeReaction, time.Second, "👍")
	add(domain.TextMessage, other, domain.Incoming{Text: "aluguel " + domain.Mention(hidden) + " " + domain.Mention(nameless), Reply: &domain.Reply{ID: first.ID, Sender: hidden}})
	long := add(domain.TextMessage, hidden, domain.Incoming{Text: cutInsideAPhone(120)})
	add(domain.TextMessage, other, domain.Incoming{Text: "(21) *97531*-8642", Reply: &domain.Reply{ID: long.ID, Sender: hidden}})
	add(domain.TextMessage, other, domain.Incoming{Text: "sim", Reply: &domain.Reply{ID: "GONE", Sender: hidden, Text: cutInsideAPhone(120)}})
	add(domain.AudioMessage, hidden, domain.Incoming{File: plantedFile("speech"), Details: domain.Details{Media: &domain.Media{Mime: "audio/ogg", Voice: true}}})
	add(domain.DocumentMessage, hidden, domain.Incoming{File: plantedFile("scan"), Details: domain.Details{Media: &domain.Media{Name: s + ".pdf"}}})
	add(domain.TextMessage, other, domain.Incoming{Text: plantedPixCode() + "\n35260300052998224725550010000001231000001235"})
	page := &domain.WebPage{Title: s, Description: s, URL: "https://wa.me/5521975318642?text=zuleica%40exemplo.com.br"}
	add(domain.TextMessage, other, domain.Incoming{Text: page.URL, Details: domain.Details{LinkPreview: page, Ad: page}})
	detailed(domain.ContactMessage, domain.Details{Contacts: []domain.ContactCard{{Name: s, Phones: []string{"+5521975318642"}}}})
	detailed(domain.LocationMessage, domain.Details{Location: &domain.Location{Name: s, Address: s}})
	detailed(domain.PaymentMessage, domain.Details{Payment: &domain.Payment{Method: "pix", Key: "52998224725", KeyType: "CPF", Payee: s, Amount: "1250.00"}})
	detailed(domain.StickerMessage, domain.Details{StickerPack: &domain.StickerPack{Name: s, Publisher: s}})
	change(detailed(domain.PollMessage, domain.Details{Poll: &domain.Poll{Options: []domain.PollOption{{Name: s}}}}), domain.ChangeVote, time.Second, domain.OptionHash(s))
	change(detailed(domain.EventMessage, domain.Details{Event: &domain.Event{Place: s}}), domain.ChangeEventAnswer, time.Second, "going 0")
	for range 150 { // enough for volumes
		add(domain.TextMessage, other, domain.Incoming{Text: "enchendo a página: " + s})
	}
	return batch
}

// plantedPixCode has a true CRC, so that its key and payee are also among the message's documents.
func plantedPixCode() string {
	const body = "00020126360014br.gov.bcb.pix0114+55219753186425204000053039865802BR5917QUIRINO VALADARES6006RECIFE62150511529982247256304"
	crc := uint16(0xFFFF)
	for _, c := range []byte(body) {
		crc ^= uint16(c) << 8
		for range 8 {
			crc = crc<<1 ^ 0x1021*(crc>>15)
		}
	}
	return fmt.Sprintf("%s%04X", body, crc)
}

// plainLetters keeps only letters and digits, in lower case. That also makes UTF-16 readable.
func plainLetters(s string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// everythingIn lists the names and the bytes of the files in a folder, and all that they hold once unpacked.
func (w *world) everythingIn(dir string) (all []string) {
	w.Helper()
	w.ok(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if all = append(all, strings.TrimPrefix(path, dir)); err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		all = append(all, string(content))
		switch filepath.Ext(path) {
		case ".pdf":
			all = append(all, w.poppler("pdftotext", "-raw", path, "-"), w.poppler("qpdf", "--json", path), w.poppler("qpdf", "--qdf", "--object-streams=disable", path, "-"))
		case ".zip":
			packed, err := zip.OpenReader(path)
			w.ok(err)
			defer packed.Close()
			unpacked := w.TempDir()
			w.ok(os.CopyFS(unpacked, packed))
			all = append(all, w.everythingIn(unpacked)...)
		}
		return err
	}))
	return all
}

// secretsIn lists those that an export has anywhere, in any punctuation.
func (w *world) secretsIn(export result, secrets []string) (found []string) {
	w.Helper()
	for _, content := range w.everythingIn(w.inProfile("exports", export.ExportID)) {
		content = plainLetters(content)
		for _, secret := range secrets {
			if strings.Contains(content, secret) && !slices.Contains(found, secret) {
				found = append(found, secret)
			}
		}
	}
	return found
}
