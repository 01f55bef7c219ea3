package wording_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"wamcp/domain"
	"wamcp/exports/wording"
)

var pt, en = wording.In(domain.Portuguese), wording.In(domain.English)

func check(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPeriodNeverNamesADayThatItLeavesOut(t *testing.T) {
	zone, err := time.LoadLocation("America/Sao_Paulo")
	if err != nil {
		t.Fatal(err)
	}
	at := func(day, hour int) time.Time { return time.Date(2018, time.November, day, hour, 0, 0, 0, zone) }
	check(t, pt.Period(domain.Period{}), "todo o histórico")
	check(t, pt.Period(domain.Period{From: at(1, 0), To: at(31, 0)}), "de 01/11/2018 até o fim do dia 30/11/2018")
	check(t, pt.Period(domain.Period{From: at(9, 18), To: at(10, 0)}), "de 09/11/2018 18:00 até o fim do dia 09/11/2018")
	check(t, pt.Period(domain.Period{From: at(9, 6), To: at(9, 12)}), "de 09/11/2018 06:00 até antes de 09/11/2018 12:00")
	check(t, en.Period(domain.Period{To: at(10, 0)}), "from the beginning to the end of 9 Nov 2018")
	check(t, en.Period(domain.Period{From: at(10, 0)}), "from 10 Nov 2018 onwards")
	// The 4th had no midnight.
	check(t, pt.Period(domain.Period{From: at(3, 0), To: at(4, 1)}), "03/11/2018, o dia inteiro")
	check(t, en.Period(domain.Period{From: at(4, 1), To: at(5, 0)}), "4 Nov 2018, the whole day")
}

func TestDatesAndNumbers(t *testing.T) {
	moment := time.Date(2026, time.March, 7, 9, 5, 3, 0, time.FixedZone("", -3*3600))
	check(t, pt.Day(moment), "Sábado, 7 de março de 2026")
	check(t, en.Day(moment), "Saturday, 7 March 2026")
	check(t, pt.Stamp(moment), "07/03/2026 09:05:03 (UTC-03:00)")
	check(t, pt.Span(moment, moment), "em 07/03/2026 09:05:03")
	check(t, en.Span(time.Time{}, moment), "before 7 Mar 2026 09:05:03")
	check(t, pt.Messages(1_234_567), "1.234.567 mensagens")
	check(t, en.Messages(1), "1 message")
	check(t, en.Number(-100_000), "-100,000")
}

func TestDescribe(t *testing.T) {
	describe := func(w wording.Words, kind domain.MessageType, details domain.Details) string {
		return w.Describe(domain.Message{Type: kind, Details: details})
	}
	check(t, describe(pt, domain.AudioMessage, domain.Details{Media: &domain.Media{Voice: true, Seconds: 3605, Bytes: 999_600}}),
		"Mensagem de voz · 1 h 5 s · 1,0 MB")
	check(t, describe(pt, domain.UnsupportedMessage, domain.Details{Unsupported: "media", Media: &domain.Media{Omitted: true}}),
		"Mídia · não consta do arquivo importado")
	check(t, describe(en, domain.ImageMessage, domain.Details{ViewOnce: true}), "Photo · view once: the content is not stored")
	check(t, describe(en, domain.VideoMessage, domain.Details{Media: &domain.Media{Omitted: true}}), "Video · not in the imported file")
	check(t, describe(en, domain.LocationMessage, domain.Details{Location: &domain.Location{Latitude: -23.5, Longitude: -46.6, Live: true}}),
		"Live location · -23.500000, -46.600000")
	check(t, describe(pt, domain.ContactMessage, domain.Details{Contacts: []domain.ContactCard{{Name: "Ana", Phones: []string{"+1", "+2"}}, {Name: "Rui"}}}),
		"Contatos · Ana: +1, +2 · Rui")
	check(t, describe(en, domain.EventMessage, domain.Details{Event: &domain.Event{Cancelled: true, Place: "Hall"}}), "Event cancelled · Hall")
	check(t, describe(pt, domain.PaymentMessage, domain.Details{Payment: &domain.Payment{Method: "pix", Amount: "150.00", Currency: "BRL", KeyType: "EVP", Key: "k"}}),
		"Dados de pagamento · PIX · BRL 150,00 · chave EVP: k · informados pelo remetente; não comprovam pagamento")
	check(t, describe(en, domain.CallMessage, domain.Details{Call: &domain.Call{Video: true, Missed: true}}), "Video call · missed")
	check(t, describe(en, domain.PollMessage, domain.Details{Poll: &domain.Poll{UnreadableVotes: 2}}), "Poll · 2 unreadable votes")
	check(t, en.Describe(domain.Message{Type: domain.ImageMessage, Deleted: true}), "Message deleted for everyone · Photo")
	for _, kind := range domain.MessageTypes {
		plain := kind == domain.TextMessage || kind == domain.SystemMessage
		if got := describe(pt, kind, domain.Details{}); (got == "") != plain {
			t.Errorf("a bare %s is described as %q", kind, got)
		}
	}
}

// The codes are read from domain's source, so that a new one cannot go without its sentence.
func TestEveryStopReasonAndGapCauseHasASentence(t *testing.T) {
	source, err := parser.ParseFile(token.NewFileSet(), "../../domain/coverage.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	sentences := map[string]func(wording.Words, string) string{
		"StopReason": func(w wording.Words, code string) string { return w.StopReason(domain.StopReason(code)) },
		"GapCause":   func(w wording.Words, code string) string { return w.GapCause(domain.GapCause(code)) },
	}
	found := 0
	for node := range ast.Preorder(source) {
		constant, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		if kind, ok := constant.Type.(*ast.Ident); ok && sentences[kind.Name] != nil {
			found++
			code := strings.Trim(constant.Values[0].(*ast.BasicLit).Value, `"`)
			if a, b := sentences[kind.Name](pt, code), sentences[kind.Name](en, code); a == b {
				t.Errorf("%s has only %q", code, a)
			}
		}
	}
	if found == 0 {
		t.Error("found no codes")
	}
}
