package chatfile_test

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/service/importer/chatfile"
)

// zipWith holds the chat, and an entry with no content whose header says anything.
func zipWith(t *testing.T, header zip.FileHeader) string {
	t.Helper()
	return writeZip(t, func(w *zip.Writer) {
		addToZip(t, w, &zip.FileHeader{Name: "notas.txt"}, chat)
		_, err := w.CreateRaw(&header)
		must(t, err)
	})
}

// uncompressed lets a test alter the contents of a zip in place.
func uncompressed(t *testing.T) string {
	t.Helper()
	return writeZip(t, func(w *zip.Writer) {
		addToZip(t, w, &zip.FileHeader{Name: "_chat.txt"}, chat+strings.Repeat(android+"Iara: ok\n", 2000))
		addToZip(t, w, &zip.FileHeader{Name: quote}, "R$ 900")
	})
}

func TestInvalidFiles(t *testing.T) {
	whole := uncompressed(t)
	for name, c := range map[string]struct{ content, words string }{
		"empty":                {"", "empty"},
		"only blanks":          {"\ufeff\r\n \n", "empty"},
		"prose":                {"Ata da reunião\nPresentes: todos\n", "not a WhatsApp chat export"},
		"a log":                {"2026-04-17 09:45:07 INFO: started\n", "not a WhatsApp chat export"},
		"a diary":              {android + "dentista\n", "no senders"},
		"a picture":            {"\xff\xd8\xff\xe0\x00\x10JFIF\n\x00", "not a WhatsApp chat export"},
		"Latin-1":              {android + "Iara: oi\n" + android + "Iara: p\xe3o\n", "line 2 is not UTF-8"},
		"Latin-1, last letter": {android + "Iara: caf\xe9\n", "line 1 is not UTF-8"},
		"Latin-1 after a BOM":  {"\ufeff" + android + "Iara: p\xe3o", "line 1 is not UTF-8"},
		"empty zip":            {zipped(t), "holds no chat"},
		"zip of other files":   {zipped(t, "a.txt", "um", "b.txt", "dois", "c.zip", whole), "holds no chat"},
		"zip of two chats":     {zipped(t, "a/_chat.txt", chat, "b/_chat.txt", chat), "more than one chat"},
		"zip cut short":        {whole[:len(whole)/2], "damaged"},
		"zip with a word lost": {strings.Replace(whole, "recebi", "paguei", 1), "damaged"},
		"zip with nonsense":    {strings.Replace(whole, "recebi", "re\xff\xffbi", 1), "damaged"},
		"encrypted zip":        {zipWith(t, zip.FileHeader{Name: "_chat.txt", Flags: 1}), "encrypted"},
		"rare compression":     {zipWith(t, zip.FileHeader{Name: "_chat.txt", Method: 14}), "compression"},
	} {
		t.Run(name, func(t *testing.T) { refused(t, saveText(t, c.content), utc, domain.InvalidRequest, c.words) })
	}
	refused(t, t.TempDir(), utc, domain.InvalidRequest, "folder holds no chat")
	refused(t, filepath.Join(t.TempDir(), "absent.txt"), utc, domain.InvalidRequest, "absent.txt")
	refused(t, os.DevNull, utc, domain.InvalidRequest, "not a regular file")
}

func TestDamagedAttachmentFailsWhenRead(t *testing.T) {
	r, err := openText(t, strings.Replace(uncompressed(t), "R$ 900", "R$ 100", 1)).OpenAttachment(quote)
	must(t, err)
	defer r.Close()
	if _, err := io.ReadAll(r); !domain.HasCode(err, domain.InvalidRequest) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestLimits(t *testing.T) {
	var crowd strings.Builder
	for i := range chatfile.MaxSenders + 1 {
		fmt.Fprintf(&crowd, "%sMorador %d: presente\n", android, i)
	}
	listing := func(count int, comment string) string {
		return writeZip(t, func(w *zip.Writer) {
			for i := range count {
				_, err := w.CreateRaw(&zip.FileHeader{Name: strconv.Itoa(i), Comment: comment})
				must(t, err)
			}
		})
	}
	for name, c := range map[string]struct{ content, words string }{
		"line":           {chat + strings.Repeat("a", chatfile.MaxLineBytes+1), "line 7"},
		"message":        {chat + strings.Repeat("a\n", chatfile.MaxMessageBytes/2), "message on line 6"},
		"senders":        {crowd.String(), "senders"},
		"zip entries":    {listing(chatfile.MaxZipEntries+1, ""), "too many files"},
		"zip directory":  {listing(600, strings.Repeat("a", 60_000)), "too many files"},
		"expansion":      {zipWith(t, zip.FileHeader{Name: "a.jpg", UncompressedSize64: chatfile.ExpansionAllowance}), "unpacks"},
		"size overflows": {zipWith(t, zip.FileHeader{Name: "a.jpg", UncompressedSize64: 1<<64 - 1}), "unpacks"},
	} {
		t.Run(name, func(t *testing.T) { refused(t, saveText(t, c.content), utc, domain.TooLarge, c.words) })
	}
	for start, size := range map[string]int64{chat: chatfile.MaxTextBytes, "PK\x03\x04": chatfile.MaxFileBytes} {
		sparse := saveText(t, start)
		must(t, os.Truncate(sparse, size+1))
		refused(t, sparse, utc, domain.TooLarge, "GiB")
	}
}

func TestOpenStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, content := range []string{chat, uncompressed(t)} {
		if _, err := (chatfile.Source{}).Open(ctx, saveText(t, content), utc); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want context.Canceled", err)
		}
	}
}
