package chatfile_test

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
)

const (
	title = "Conversa do WhatsApp com Condomínio"
	quote = "Orçamento.txt"
)

var chat = lines(
	android+encryption,
	android+"Iara: bom dia 🌞\n\nsegue",
	android+"Iara: "+lrm+quote+" (arquivo anexado)",
	android+"Beto: recebi <Mensagem editada>",
)

func TestTheSameChatHoweverItWasSaved(t *testing.T) {
	want := entries(t, openText(t, chat))
	equal(t, len(want), 4)
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(chat)
		must(t, err)
		return text
	}
	mac := norm.NFD.String
	const asText, asZip = title + ".txt", title + ".zip"
	for name, c := range map[string]struct{ file, content string }{
		"CRLF":             {asText, strings.ReplaceAll(chat, "\n", "\r\n")},
		"CR":               {asText, strings.ReplaceAll(chat, "\n", "\r")},
		"BOM":              {asText, "\ufeff" + chat},
		"UTF-16 LE":        {asText, utf16(unicode.LittleEndian)},
		"UTF-16 BE":        {asText, utf16(unicode.BigEndian)},
		"no final newline": {asText, strings.TrimSuffix(chat, "\n")},
		"blank lines last": {asText, chat + "\n \n"},
		"second download":  {title + " (1).TXT", chat},
		"text named .zip":  {asZip, chat},
		"Android zip":      {asZip, zipped(t, quote, "R$ 900", asText, chat)},
		"iOS zip":          {"WhatsApp Chat - Condomínio.zip", zipped(t, "_chat.txt", chat, quote, "R$ 900")},
		"web zip":          {"Condomínio.zip", zipped(t, "chat.md", "#", "chat.txt", chat, quote, "R$ 900")},
		"zip renamed":      {"prova.bin", zipped(t, quote, "R$ 900", asText, chat)},
		"text renamed":     {asZip, zipped(t, quote, "R$ 900", "prova.txt", chat)},
		"backslashes":      {"a.zip", zipped(t, `a\`+quote, "R$ 900", `a\`+asText, chat)},
		"a chat attached":  {asZip, zipped(t, "_chat.txt", onDates("13/1/26"), quote, "R$ 900", asText, chat)},
		"zipped on a Mac": {"Arquivo.zip", zipped(t,
			mac(title+"/"), "", mac("__MACOSX/"+title+"/._"+asText), "\x00\x05\x16\x07", mac(title+"/.DS_Store"), "\x00",
			mac(title+"/"+quote), "R$ 900", mac(title+"/"+asText), chat)},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if !strings.HasPrefix(c.content, "PK") {
				save(t, dir, quote, "R$ 900")
			}
			f := open(t, save(t, dir, c.file, c.content), utc)
			equal(t, entries(t, f), want)
			equal(t, f.ChatName, "Condomínio")
			equal(t, f.SHA256, fmt.Sprintf("%x", sha256.Sum256([]byte(c.content))))
			equal(t, attachment(t, f, want[2].Attachment), "R$ 900")
		})
	}
}

func TestUnzippedFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), norm.NFD.String("WhatsApp Chat - Condomínio"))
	save(t, dir, norm.NFD.String(quote), "R$ 900")
	for _, path := range []string{save(t, dir, "_chat.txt", chat), dir} {
		f := open(t, path, utc)
		equal(t, f.ChatName, "Condomínio")
		equal(t, f.Count, 4)
		equal(t, attachment(t, f, quote), "R$ 900")
	}
}

func TestLinesBeforeTheFirstEntryAreCounted(t *testing.T) {
	f := openText(t, "Anexo 3\n\n"+chat)
	warns(t, f, "1 line(s) before the first message")
	equal(t, f.Count, 4)
}

func TestFileCutInsideACharacter(t *testing.T) {
	equal(t, said(t, openText(t, android+"Iara: sol "+"🌞"[:3])), []string{"Iara|sol \ufffd"})
}

func TestNamesNeverLeadOutOfTheExport(t *testing.T) {
	outside := t.TempDir()
	private := save(t, outside, "private.pdf", "private")
	dir := filepath.Join(outside, "export")
	save(t, dir, ".hidden", "private")
	save(t, dir, "sub/inner.pdf", "private")
	must(t, os.Symlink(private, filepath.Join(dir, "link.pdf")))
	archive := writeZip(t, func(w *zip.Writer) {
		link := &zip.FileHeader{Name: "link.pdf"}
		link.SetMode(fs.ModeSymlink)
		addToZip(t, w, link, private)
		addToZip(t, w, &zip.FileHeader{Name: "../private.pdf"}, "private")
		addToZip(t, w, &zip.FileHeader{Name: "_chat.txt"}, chat)
	})
	for _, path := range []string{save(t, dir, "_chat.txt", chat), save(t, dir, "a.zip", archive)} {
		f := open(t, path, utc)
		for _, name := range []string{
			"../private.pdf", `..\private.pdf`, "private.pdf", private, "link.pdf", ".hidden", "sub", "sub/inner.pdf",
			"", ".", "..", "a\x00b", strings.Repeat("a", 5000),
		} {
			if _, err := f.OpenAttachment(name); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s, %.20q: got %v, want fs.ErrNotExist", filepath.Base(path), name, err)
			}
		}
	}
}

func TestEntriesCanBeLeftAndRangedAgain(t *testing.T) {
	f := openText(t, chat)
	for _, err := range f.Entries() {
		must(t, err)
		break
	}
	equal(t, len(entries(t, f)), 4)
}

func TestAChangeAfterOpenIsAnErrorBeforeAnyEntryShowsIt(t *testing.T) {
	const line = "25/03/2026 10:00 - Ana: recebi\n\n" // of 32 bytes, so that a file can end with a block
	long := strings.Repeat(line, 8192)
	for name, changed := range map[string]string{
		"at the start": strings.Replace(long, "recebi", "paguei", 1),
		"later":        long[:len(long)/2] + strings.ReplaceAll(long[len(long)/2:], "Ana", "Eva"),
		"cut short":    long[:len(long)/2],
	} {
		dir := t.TempDir()
		f := open(t, save(t, dir, "a.txt", long), utc)
		save(t, dir, "a.txt", changed)
		var last error
		for entry, err := range f.Entries() {
			if last = err; err == nil && (entry.SenderName != "Ana" || entry.Text != "recebi") {
				t.Fatalf("%s: got %+v", name, entry)
			}
		}
		if !domain.HasCode(last, domain.InvalidRequest) {
			t.Errorf("%s: got %v, want a refusal", name, last)
		}
	}
}
