package pdf_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/exports/pdf"
	"wamcp/exports/wording"
)

func writeEntries(t *testing.T, head domain.Heading, entries []domain.Entry) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := pdf.Write(t.Context(), &file, head, func(yield func(*domain.Entry, error) bool) {
		for i := 0; i < len(entries) && yield(&entries[i], nil); i++ {
		}
	}, pdf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// namesakes is a dossier of chats of one name. Some have no messages, and some take several pages.
func namesakes(t *testing.T, chats int) []byte {
	t.Helper()
	head := sampleHead()
	var entries []domain.Entry
	for i := range chats {
		section := domain.Section{Chat: head.Chat, MessageCount: i % 4 * 7, Coverage: head.Coverage, Participants: head.Participants}
		for j, m := range ordinary(section.MessageCount) {
			if j == 0 {
				section.First = len(entries) + 1
			}
			m.Text = fmt.Sprintf("chat%d.", i+1)
			entries = append(entries, domain.Entry{Number: len(entries) + 1, Message: m})
		}
		head.Sections = append(head.Sections, section)
	}
	head.Chat, head.MessageCount, head.Coverage.Gaps = domain.Chat{}, len(entries), nil
	return writeEntries(t, head, entries)
}

func TestTheContentsOfAHundredChatsLeadToEach(t *testing.T) {
	const chats = 100
	file := namesakes(t, chats)
	pages := readPages(t, file)
	all := strings.Join(pages, " ")
	pageObjects := strings.Split(string(regexp.MustCompile(`/Kids \[(.*?)\]`).FindSubmatch(file)[1]), " 0 R ")
	links := regexp.MustCompile(`/Subtype /Link /F 4 [^>]*/Dest \[(\d+) `).FindAllSubmatch(file, -1)
	if len(links) != chats {
		t.Fatalf("got %d printable links", len(links))
	}
	chat := 0
	for i, page := range pages[:len(pages)-1] {
		name := fmt.Sprintf("%d. Condomínio Ipê Amarelo 🏡", chat+1)
		if strings.Contains(page, fmt.Sprintf("Conversa %d de %d", chat+1, chats)) {
			mustHold(t, all, fmt.Sprintf(" %s %d grupo", name, i+1))
			_, after, _ := strings.Cut(string(file), "/Title "+pdfString(name))
			bookmark := regexp.MustCompile(`/Dest \[(\d+) `).FindStringSubmatch(after)
			if bookmark == nil || bookmark[1] != pageObjects[i] || string(links[chat][1]) != pageObjects[i] {
				t.Errorf("the bookmark or link of %s does not lead to page %d", name, i+1)
			}
			chat++
		}
		for _, said := range regexp.MustCompile(`chat(\d+)\.`).FindAllStringSubmatch(page, -1) {
			if !strings.HasPrefix(page, said[1]+". Condomínio") {
				t.Fatalf("page %d has %s under another chat's name: %.60s", i+1, said[0], page)
			}
		}
	}
	if chat < chats-1 { // the last may start on the last page
		t.Errorf("only %d chats start", chat)
	}
	mustHold(t, all, "Fim do dossiê · 100 conversas · 1.050 mensagens")
}

func TestAnOmissionStaysOnThePageOfItsMessage(t *testing.T) {
	head := sampleHead()
	head.Excerpt, head.Coverage = &domain.Excerpt{ByID: true, Chosen: 150, Omitted: 300}, domain.Coverage{StopReason: domain.Selected}
	var entries []domain.Entry
	for i, m := range ordinary(150) { // of many heights, so that marks come at every place on a page
		m.Text = strings.Repeat("linha\n", i*7%45) + fmt.Sprintf("fim%d.", i+1)
		entries = append(entries, domain.Entry{Number: i + 1, Message: m, OmittedBefore: 1, OmittedAfter: i % 2})
	}
	marks := 0
	for i, page := range readPages(t, writeEntries(t, head, entries)) {
		mustHold(t, page, "Seleção de mensagens do WhatsApp", "Só mensagens escolhidas")
		for _, mark := range regexp.MustCompile(`omitida (antes|depois) da nº (\d+)`).FindAllStringSubmatch(page, -1) {
			marks++
			beside := map[string]string{"antes": "· nº " + mark[2] + " ", "depois": "fim" + mark[2] + "."}[mark[1]]
			if !strings.Contains(page, beside) {
				t.Errorf("page %d has %q without its message", i+1, mark[0])
			}
		}
	}
	if marks != 225 {
		t.Errorf("got %d marks", marks)
	}
}

func TestALongRuleIsShownWhole(t *testing.T) {
	head := sampleHead()
	head.Excerpt = &domain.Excerpt{Query: strings.Repeat("aluguel ", 1500), Chosen: 1}
	file, _ := write(t, head, texts("oi"), domain.Portuguese)
	found := 0
	for _, w := range readWords(t, file) {
		if strings.Contains(w.text, "aluguel") && w.bottom < 785 {
			found++
		}
	}
	if found != 1500 {
		t.Errorf("%d of 1500 words are above the footer", found)
	}
}

func TestACommandOnTheLastPageRunsAsCopied(t *testing.T) {
	for _, name := range []string{"a.pdf", "roberto-almeida_c_8yerj1b1qv_2026-03-31.pdf", "petição - fichas -de- " + strings.Repeat("março ", 16) + ".pdf"} {
		head := sampleHead()
		head.Seals = domain.Seals{Document: name, Manifest: name + ".sha256", Timestamped: true, Signed: true}
		file, _ := write(t, head, ordinary(30), domain.Portuguese)
		pages := strings.Split(strings.TrimSuffix(pdftotext(t, file, "-raw"), "\f"), "\f")
		if strings.Contains(pages[len(pages)-1], "certutil \\") {
			t.Error("the line for Windows goes on after a backslash")
		}
		copied := strings.Split(strings.ReplaceAll(pages[len(pages)-1], "\\\n", ""), "\n")
		for _, note := range wording.In(domain.Portuguese).Endnotes(head) {
			for _, line := range note.Lines {
				if line.IsCommand && !slices.Contains(copied, line.Text) {
					t.Errorf("%q is not among %q", line.Text, copied)
				}
			}
		}
	}
}
