package pdf_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"wamcp/domain"
	"wamcp/exports/pdf"
)

// ordinary is a chat of 1 to 20 Portuguese words a message, a third of them with an emoji.
func ordinary(n int) []domain.Message {
	words := strings.Fields("bom dia você já viu isso amanhã reunião às três não sei então vamos almoçar obrigado orçamento está tudo certo")
	emoji := strings.Fields("😀 🤣 ❤️ 👍🏽 🙏 🇧🇷 👨‍👩‍👧‍👦 🎉 😭 🔥")
	random := rand.New(rand.NewPCG(1, 2))
	messages := make([]domain.Message, n)
	for i := range messages {
		var text []string
		for range 1 + random.IntN(20) {
			text = append(text, words[random.IntN(len(words))])
		}
		if random.IntN(3) == 0 {
			text = append(text, emoji[random.IntN(len(emoji))])
		}
		messages[i] = domain.Message{
			ID: domain.MessageID(fmt.Sprint("m_", i)), Time: march(1, 9, 13*i), Sender: "João", FromMe: random.IntN(2) == 0,
			Type: domain.TextMessage, Text: strings.Join(text, " "),
		}
	}
	return messages
}

func BenchmarkWrite10000(b *testing.B) {
	head, messages := sampleHead(), ordinary(10_000)
	b.ReportAllocs()
	for b.Loop() {
		file, _ := write(b, head, messages, domain.Portuguese)
		b.ReportMetric(float64(bytes.Count(file, []byte("<</Type /Page\n"))), "pages")
		b.ReportMetric(float64(len(file))/1e6, "MB")
	}
}

func TestAFailedReadWritesNothing(t *testing.T) {
	failure := errors.New("the archive is gone")
	var file bytes.Buffer
	_, err := pdf.Write(t.Context(), &file, sampleHead(), func(yield func(*domain.Entry, error) bool) {
		_ = yield(&domain.Entry{Message: texts("oi")[0]}, nil) && yield(nil, failure)
	}, pdf.Options{})
	if !errors.Is(err, failure) || file.Len() > 0 {
		t.Errorf("got %v and %d bytes", err, file.Len())
	}
}

func TestCancellingStopsTheReadAndWritesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var file bytes.Buffer
	read := 0
	_, err := pdf.Write(ctx, &file, sampleHead(), func(yield func(*domain.Entry, error) bool) {
		for ; read < 100 && yield(&domain.Entry{Message: texts("oi")[0]}, nil); read++ {
			cancel()
		}
	}, pdf.Options{})
	if !errors.Is(err, context.Canceled) || file.Len() > 0 || read != 1 {
		t.Errorf("got %v and %d bytes after %d messages", err, file.Len(), read)
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	reader, writer := io.Pipe()
	_ = reader.Close()
	if _, err := pdf.Write(t.Context(), writer, sampleHead(), each(nil), pdf.Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentWritesDoNotMix(t *testing.T) {
	own := []string{"um 😀", "dois 🎉", "três 🇧🇷"}
	files := make([]bytes.Buffer, len(own))
	var writers sync.WaitGroup
	for i := range own {
		writers.Go(func() {
			if _, err := pdf.Write(t.Context(), &files[i], sampleHead(), each(texts(own[i], "שלום 你")), pdf.Options{}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	for i := range own {
		mustHold(t, readPages(t, files[i].Bytes())[1], own[i])
	}
}

func pdfString(s string) string {
	encoded := []byte{0xFE, 0xFF}
	for _, unit := range utf16.Encode([]rune(s)) {
		encoded = append(encoded, byte(unit>>8), byte(unit))
	}
	return "(" + string(encoded) + ")"
}

func TestTitleAndBookmarks(t *testing.T) {
	file, _ := write(t, sampleHead(), sampleMessages(), domain.Portuguese)
	if !bytes.Contains(file, []byte("/Title "+pdfString("Condomínio Ipê Amarelo 🏡 · Cópia de conversa do WhatsApp"))) {
		t.Error("the title is not the chat's name")
	}
	pageObjects := strings.Split(string(regexp.MustCompile(`/Kids \[(.*?)\]`).FindSubmatch(file)[1]), " 0 R ")
	for title, page := range map[string]int{"Resumo e cobertura": 1, "março de 2026": 2, "Segunda-feira, 16 de março de 2026": 3} {
		_, after, _ := strings.Cut(string(file), "/Title "+pdfString(title))
		if target := regexp.MustCompile(`/Dest \[(\d+) `).FindStringSubmatch(after); target == nil || target[1] != pageObjects[page-1] {
			t.Errorf("bookmark %q leads to %v, not to page %d", title, target, page)
		}
	}
}

// checkIndex follows the cross-reference table, as a reader does, to every object.
func checkIndex(t *testing.T, file []byte) {
	t.Helper()
	start := regexp.MustCompile(`startxref\n(\d+)\n%%EOF\n$`).FindSubmatch(file[len(file)-40:])
	if !bytes.HasPrefix(file, []byte("%PDF-")) || start == nil {
		t.Fatal("not a whole PDF")
	}
	at, _ := strconv.Atoi(string(start[1]))
	entries := regexp.MustCompile(`(\d{10}) 00000 n \n`).FindAllSubmatch(file[at:], -1)
	if !bytes.HasPrefix(file[at:], []byte("xref\n")) || len(entries) == 0 {
		t.Fatal("startxref leads to no table")
	}
	for i, entry := range entries {
		offset, _ := strconv.Atoi(string(entry[1]))
		if !bytes.HasPrefix(file[offset:], fmt.Appendf(nil, "%d 0 obj\n", i+1)) {
			t.Errorf("object %d is misplaced", i+1)
		}
	}
}

// FuzzWrite puts one text everywhere that outside text can go.
func FuzzWrite(f *testing.F) {
	for _, seed := range []string{
		"", " \n ", "a\r\u0085\u2028\u2029\x00\tb", "cut\xe2\x82", "\U00010000\uFFFF\U0010FFFF", "*_~```a```~_* *️⃣ `",
		"\u202Eabc\u2067 10 שלום (عربي)\u2069\u202C", "\u200D\uFE0F\u20E3 🏽\u200D🇧", "e" + strings.Repeat("\u0301\u0489", 200),
		"\u200B", "क्षि ไทย 你", ") Tj ET \\", strings.Repeat("﷽", 60),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		head := domain.Heading{
			Chat: domain.Chat{Name: s}, Timezone: s, Coverage: domain.Coverage{StopReason: domain.StopReason(s)},
			Participants: []domain.Participant{{Person: domain.Person{ID: "p_1", Name: s, Phone: s}}},
		}
		messages := []domain.Message{{Type: domain.SystemMessage, Text: s}, {
			Time: time.Unix(0, 0), Sender: s, SenderID: "p_1", Type: domain.DocumentMessage, Text: s,
			Quote: &domain.Quote{Sender: s, Text: s}, Reactions: []domain.Reaction{{Emoji: s, Sender: s}},
			Details: domain.Details{Media: &domain.Media{Name: s}, Poll: &domain.Poll{Options: []domain.PollOption{{Name: s}}}},
		}}
		file, _ := write(t, head, messages, domain.Portuguese)
		checkIndex(t, file)
	})
}
