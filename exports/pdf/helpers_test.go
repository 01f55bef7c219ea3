package pdf_test

import (
	"bytes"
	"iter"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/exports/pdf"
	"wamcp/tests/need"
)

func each(messages []domain.Message) iter.Seq2[*domain.Entry, error] {
	return func(yield func(*domain.Entry, error) bool) {
		for i, m := range messages {
			if !yield(&domain.Entry{Number: i + 1, Message: m}, nil) {
				return
			}
		}
	}
}

func texts(all ...string) (messages []domain.Message) {
	for _, text := range all {
		messages = append(messages, domain.Message{Time: march(2, 9, 0), Sender: "Ana", Type: domain.TextMessage, Text: text})
	}
	return messages
}

func write(t testing.TB, head domain.Heading, messages []domain.Message, lang domain.Language) (_ []byte, missingGlyphs []string) {
	t.Helper()
	var file bytes.Buffer
	missingGlyphs, err := pdf.Write(t.Context(), &file, head, each(messages), pdf.Options{Language: lang})
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), missingGlyphs
}

// pdftotext runs poppler's reader, which must have no complaint about the file.
func pdftotext(t *testing.T, file []byte, flags ...string) string {
	t.Helper()
	need.Program(t, "pdftotext")
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "pdftotext", append(flags, "-enc", "UTF-8", "-", "-")...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(file), &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("pdftotext: %v %s", err, &complaints)
	}
	return string(out)
}

// readPages gives the text of each page, with white space reduced to single spaces.
func readPages(t *testing.T, file []byte) []string {
	t.Helper()
	pages := strings.Split(strings.TrimSuffix(pdftotext(t, file, "-layout"), "\f"), "\f")
	for i, page := range pages {
		pages[i] = strings.Join(strings.Fields(page), " ")
	}
	return pages
}

type word struct {
	text                string
	left, right, bottom float64
}

// readWords gives every word with its place on its page.
func readWords(t *testing.T, file []byte) (words []word) {
	t.Helper()
	number := func(s string) float64 {
		n, err := strconv.ParseFloat(s, 64)
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	pattern := regexp.MustCompile(`<word xMin="(.*?)" yMin=".*?" xMax="(.*?)" yMax="(.*?)">(.*?)</word>`)
	for _, m := range pattern.FindAllStringSubmatch(pdftotext(t, file, "-bbox"), -1) {
		words = append(words, word{m[4], number(m[1]), number(m[2]), number(m[3])})
	}
	return words
}

func mustHold(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in: %.3000s", want, text)
		}
	}
}
