package exports

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/tests/need"
)

// All people, numbers and messages here are invented.

var (
	layoutOwner  = domain.Person{ID: "p_me", Name: "Helena Prado", Phone: "+5511900000000", IsMe: true}
	layoutTenant = domain.Person{ID: "p_marcos", Name: "Marcos Vieira", Phone: "+5511900000004", NameSource: domain.SavedName}
	layoutPeople = []domain.Participant{{Person: layoutOwner}, {Person: layoutTenant}}
)

func layoutTime(day, hour int) time.Time {
	return time.Date(2026, time.March, day, hour, 0, 0, 0, time.FixedZone("-03", -3*60*60))
}

func layoutEntry(number, day int, from domain.Person, text string) domain.Entry {
	return domain.Entry{Number: number, Message: domain.Message{
		Time: layoutTime(day, 8+number%12), Type: domain.TextMessage, SenderID: from.ID, Sender: from.Name, FromMe: from.IsMe, Text: text,
	}}
}

// selectedDossier has two chats of one name around one from which nothing was chosen. No chat or message has an ID.
func selectedDossier() (domain.Heading, []domain.Entry) {
	chosenFrom := domain.Coverage{StopReason: domain.Selected, SyncedAt: layoutTime(31, 9)}
	lacking := domain.Coverage{StopReason: domain.PhoneNoResponse, SyncedAt: layoutTime(31, 9), Gaps: []domain.Gap{{To: layoutTime(2, 8), Cause: domain.GapNotFetched}}}
	head := domain.Heading{
		Timezone: "America/Sao_Paulo", CapturedAt: layoutTime(31, 9), MessageCount: 5, Participants: layoutPeople, OwnerPhone: layoutOwner.Phone,
		Coverage: domain.Coverage{StopReason: domain.PhoneNoResponse}, Seals: domain.Seals{Document: "dossie", Manifest: "dossie.sha256"},
		Excerpt: &domain.Excerpt{Query: "aluguel", Senders: []domain.Person{layoutTenant}, Context: 1, Chosen: 3, Omitted: 1258, Unread: &domain.UnreadFiles{Count: 2}},
		Sections: []domain.Section{
			{Chat: domain.Chat{Name: "Aluguel 🏡", Kind: domain.DirectChat, Phone: layoutTenant.Phone}, First: 1, MessageCount: 3, Omitted: 1208, Coverage: chosenFrom, Participants: layoutPeople},
			{Chat: domain.Chat{Name: "Obra", Kind: domain.GroupChat}, Omitted: 40, Coverage: chosenFrom},
			{Chat: domain.Chat{Name: "Aluguel 🏡", Kind: domain.GroupChat}, First: 4, MessageCount: 2, Omitted: 10, Coverage: lacking, Participants: layoutPeople, MemberCount: 14},
		},
	}
	entries := []domain.Entry{
		layoutEntry(1, 9, layoutOwner, "Quando você paga?"), layoutEntry(2, 9, layoutTenant, "O aluguel sai na sexta"),
		layoutEntry(3, 16, layoutTenant, "Paguei o aluguel"),
		layoutEntry(4, 3, layoutTenant, "O aluguel subiu\n# [… 9 mensagens omitidas antes da nº 5 …]"), layoutEntry(5, 3, layoutOwner, "Pelo contrato"),
	}
	entries[0].OmittedBefore, entries[0].IsContext = 1200, true
	entries[2].OmittedBefore, entries[2].OmittedAfter, entries[2].QuoteOmitted = 1, 7, true
	entries[4].OmittedAfter, entries[4].IsContext = 10, true
	return head, entries
}

// oneChat is the first chat of [selectedDossier] as a selection of its own.
func oneChat() (domain.Heading, []domain.Entry) {
	head, entries := selectedDossier()
	head.Excerpt = &domain.Excerpt{ByID: true, Context: 1, Chosen: 2, Omitted: 1208}
	return head.Of(head.Sections[0]), entries[:3]
}

func layoutVolume(head domain.Heading, entries []domain.Entry, number, first, last int) (domain.Heading, []domain.Entry) {
	head.Volume = &domain.Volume{Number: number, First: first, Last: last, Total: len(entries)}
	head.MessageCount = last - first + 1
	return head, entries[first-1 : last]
}

// laidOut writes a document. Reading its entries counts removals, as a redaction does.
func laidOut(t *testing.T, format Format, head domain.Heading, entries []domain.Entry) string {
	t.Helper()
	doc := document{head: head, stem: "dossie", extension: "." + string(format), onMissingGlyphs: func([]string) {}}
	doc.entries = func(yield func(*domain.Entry, error) bool) {
		for i := range entries {
			if head.Redaction != nil {
				head.Redaction.Removed[0].Count = 1000 + i + 1
			}
			if !yield(&entries[i], nil) {
				return
			}
		}
	}
	var file bytes.Buffer
	must(t, format.info().write(t.Context(), &file, doc))
	if dir := os.Getenv("WAMCP_TEST_SCREENSHOTS"); dir != "" {
		name, _, _ := strings.Cut(t.Name(), "/")
		must(t, os.WriteFile(filepath.Join(dir, name+doc.extension), file.Bytes(), 0o600))
	}
	return file.String()
}

// asRead is the words of a document, with white space reduced to single spaces.
func asRead(t *testing.T, format Format, file string) string {
	t.Helper()
	switch format {
	case PDF:
		reader := exec.CommandContext(t.Context(), need.Program(t, "pdftotext"), "-layout", "-enc", "UTF-8", "-", "-")
		reader.Stdin = strings.NewReader(file)
		out, err := reader.Output()
		must(t, err)
		file = string(out)
	case "html":
		file = strings.ReplaceAll(regexp.MustCompile(`(?s)<style>.*</style>|<[^>]*>`).ReplaceAllString(file, " "), "&#43;", "+")
	}
	return strings.Join(strings.Fields(file), " ")
}

func inReadableFormats(t *testing.T, test func(t *testing.T, read func(domain.Heading, []domain.Entry) string)) {
	for _, format := range []Format{PDF, "html", "txt", "csv"} {
		t.Run(string(format), func(t *testing.T) {
			test(t, func(head domain.Heading, entries []domain.Entry) string {
				return asRead(t, format, laidOut(t, format, head, entries))
			})
		})
	}
}

func saysInOrder(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		_, rest, found := strings.Cut(text, want)
		if !found {
			t.Fatalf("%q is not in what is left: %s", want, text)
		}
		text = rest
	}
}

func neverSays(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%q is in: %s", part, text)
		}
	}
}

func TestASelectionSaysSoFirstAndMarksEachOmission(t *testing.T) {
	inReadableFormats(t, func(t *testing.T, read func(domain.Heading, []domain.Entry) string) {
		text := read(oneChat())
		saysInOrder(t, text, "Seleção de mensagens do WhatsApp", "Isto é uma seleção, não a conversa inteira",
			"2 mensagens escolhidas · mais 1 como contexto · 1.208 mensagens do período omitidas", "escolhidas uma a uma", "até 1 mensagem",
			"Seleção tirada de um histórico sem lacunas", "1.200 mensagens omitidas antes da nº 1", "contexto", "O aluguel sai na sexta",
			"1 mensagem omitida antes da nº 3", "Em resposta a uma mensagem que não está nesta seleção", "7 mensagens omitidas depois da nº 3")
		neverSays(t, text, "completa", "Cobertura parcial", "Cópia de conversa", "Fim da cópia", "odem faltar")
	})
}

func TestASelectionFromAPartialHistorySaysThatMoreMayBeMissing(t *testing.T) {
	inReadableFormats(t, func(t *testing.T, read func(domain.Heading, []domain.Entry) string) {
		head, entries := oneChat()
		head.Coverage.StopReason = domain.LimitReached
		text := read(head, entries)
		saysInOrder(t, text, "que atendem ao critério", "Seleção tirada de um histórico parcial", "Além das que a seleção omite", "limit_reached")
		neverSays(t, text, "sem lacunas")
	})
}

func TestADossierGivesEachChatItsHeadingAndCoverage(t *testing.T) {
	inReadableFormats(t, func(t *testing.T, read func(domain.Heading, []domain.Entry) string) {
		saysInOrder(t, read(selectedDossier()), "Dossiê de mensagens selecionadas do WhatsApp", "3 conversas",
			"enviadas por Marcos Vieira (+5511900000004) e encontradas na busca por “aluguel”", "como o plural", "o conteúdo de 2 anexos",
			"Seleção tirada de um histórico parcial em 1 de 3 conversas",
			"3 mensagens (nº 1 a 3) · 1.208 omitidas", "0 mensagens · 40 omitidas", "2 mensagens (nº 4 a 5)",
			"Conversa 1 de 3", "sem lacunas", "Quando você paga?", "depois da nº 3",
			"Conversa 2 de 3", "Nenhuma mensagem desta conversa foi escolhida · 40 mensagens omitidas",
			"Conversa 3 de 3", "1 lacuna conhecida", "phone_no_response", "not_fetched", "O aluguel subiu", "10 mensagens omitidas depois da nº 5", "sha256sum -c dossie.sha256")
	})
}

func TestAWholeDossierIsCompleteOnlyIfEachChatIs(t *testing.T) {
	inReadableFormats(t, func(t *testing.T, read func(domain.Heading, []domain.Entry) string) {
		head, entries := selectedDossier()
		head.Excerpt = nil
		for i, e := range entries {
			entries[i] = domain.Entry{Number: e.Number, Message: e.Message}
		}
		complete := domain.Coverage{Complete: true, StopReason: domain.PeriodCovered}
		for i := range head.Sections {
			head.Sections[i].Omitted = 0
		}
		head.Sections[0].Coverage, head.Sections[1].Coverage = complete, complete
		cover, chats, _ := strings.Cut(read(head, entries), "Conversa 1 de 3")
		saysInOrder(t, cover, "Dossiê de conversas do WhatsApp", "Cobertura parcial em 1 de 3 conversas", "Podem faltar mensagens")
		neverSays(t, cover, "Condição de parada", "lacunas conhecidas", "Participantes")
		saysInOrder(t, chats, "Cobertura completa", "Conversa 2 de 3", "não tem mensagens desta conversa", "Conversa 3 de 3", "Cobertura parcial")

		head.Coverage, head.Sections[2].Coverage = complete, complete
		neverSays(t, read(head, entries), "parcial")
	})
}

func TestEachVolumeOfADossierSaysWhatItHolds(t *testing.T) {
	inReadableFormats(t, func(t *testing.T, read func(domain.Heading, []domain.Entry) string) {
		head, entries := selectedDossier()
		first := read(layoutVolume(head, entries, 1, 1, 2))
		saysInOrder(t, first, "somando todos os volumes", "neste volume: nº 1 a 2", "está em outro volume", "está em outro volume", "Conversa 1 de 3")
		neverSays(t, first, "Conversa 2 de 3", "Conversa 3 de 3", "continuação do volume")
		saysInOrder(t, read(layoutVolume(head, entries, 2, 3, 5)), "neste volume: nº 3", "neste volume: nº 4 a 5",
			"Conversa 1 de 3, continuação do volume 1", "1 mensagem omitida antes da nº 3", "Conversa 2 de 3", "Conversa 3 de 3")
	})
}

func layoutRedaction() *domain.Redaction {
	return &domain.Redaction{Removed: []domain.Removal{{What: string(domain.RedactPhones), Mark: "[telefone]"}}}
}

func TestARedactionIsAnnouncedFirstAndCountedLast(t *testing.T) {
	inReadableFormats(t, func(t *testing.T, read func(domain.Heading, []domain.Entry) string) {
		head, entries := selectedDossier()
		head.Redaction = layoutRedaction()
		saysInOrder(t, read(head, entries), "Cópia com ocultação de dados", "telefone", "Conversa 1 de 3", "Pelo contrato", "1.005", "sha256sum")
	})
	head, entries := oneChat()
	head.Redaction = layoutRedaction()
	var got jsonExport
	must(t, json.Unmarshal([]byte(laidOut(t, JSON, head, entries)), &got))
	if count := got.Redaction.Removed[0].Count; count != 1003 {
		t.Errorf("the JSON counts %d removals, not those up to its last message", count)
	}
}

func TestNoTypedLineOfATextPosesAsAnOmission(t *testing.T) {
	head, entries := selectedDossier()
	file := laidOut(t, "txt", head, entries)
	if marks := regexp.MustCompile(`(?m)^# \[…`).FindAllString(file, -1); len(marks) != 5 {
		t.Errorf("got %d marks, want 5: %s", len(marks), file)
	}
	saysInOrder(t, file, "Pelo contrato\n  * nº 5\n  * contexto\n")
	if !strings.HasSuffix(file, "\n# Fim da seleção · 3 conversas · 5 mensagens · 1.258 omitidas\n") {
		t.Errorf("the closing line is not last: %s", file)
	}
}

// sheetColumns gives some columns of each row below the header.
func sheetColumns(t *testing.T, file string, names ...string) (rows []string) {
	t.Helper()
	table, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file, "\uFEFF"))).ReadAll()
	must(t, err)
	for _, row := range table[1:] {
		var cells []string
		for _, name := range names {
			cells = append(cells, row[slices.Index(table[0], name)])
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return rows
}

func TestTheRowsOfASheetNameTheirChatAndCountOmissions(t *testing.T) {
	head, entries := selectedDossier()
	got := sheetColumns(t, laidOut(t, "csv", head, entries), "type", "number", "chat_number", "chat", "context", "omitted")
	want := []string{
		"coverage|||||", "contents||1|Aluguel 🏡||", "contents||2|Obra||", "contents||3|Aluguel 🏡||",
		"chat||1|Aluguel 🏡||", "omission||1|Aluguel 🏡||1200", "text|1|1|Aluguel 🏡|true|", "text|2|1|Aluguel 🏡|false|",
		"omission||1|Aluguel 🏡||1", "text|3|1|Aluguel 🏡|false|", "omission||1|Aluguel 🏡||7",
		"chat||2|Obra||", "omission||2|Obra||40",
		"chat||3|Aluguel 🏡||", "text|4|3|Aluguel 🏡|false|", "text|5|3|Aluguel 🏡|true|", "omission||3|Aluguel 🏡||10", "endnote|||||",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPlainSheetHasOnlyMessagesAfterItsCoverage(t *testing.T) {
	head, _ := oneChat()
	head.Excerpt = nil
	file := laidOut(t, "csv", head, []domain.Entry{layoutEntry(1, 9, layoutOwner, "oi")})
	if got := fmt.Sprint(sheetColumns(t, file, "type")); got != "[coverage text]" {
		t.Errorf("got the rows %s", got)
	}
	saysInOrder(t, file, ",earlier_wordings\n")
	saysInOrder(t, sheetColumns(t, file, "notes")[0], "sha256sum -c dossie.sha256")
}

func TestEveryLinkOfAPageHasItsTarget(t *testing.T) {
	head, entries := selectedDossier()
	for i := range head.Sections {
		head.Sections[i].Participants = slices.Repeat(layoutPeople, 3)
	}
	head, entries = layoutVolume(head, entries, 2, 4, 5)
	file := laidOut(t, "html", head, entries)
	saysInOrder(t, file, `href="#chat2"`, `href="#chat3"`, `href="#list1"`, `href="#list2"`)
	for _, link := range regexp.MustCompile(`href="#(\w+)"`).FindAllStringSubmatch(file, -1) {
		if n := strings.Count(file, ` id="`+link[1]+`"`); n != 1 {
			t.Errorf("%s has %d targets", link[0], n)
		}
	}
}
