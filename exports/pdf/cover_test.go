package pdf_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
)

func TestCoverStatesWhatTheCopyHolds(t *testing.T) {
	file, _ := write(t, sampleHead(), sampleMessages(), domain.Portuguese)
	mustHold(t, readPages(t, file)[0],
		"Condomínio Ipê Amarelo 🏡", "Cobertura parcial", "phone_no_response", "O celular não respondeu",
		"de 01/03/2026 até o fim do dia 31/03/2026", "America/Sao_Paulo", "18 mensagens", "não oficial",
		"Capturada em 02/04/2026 09:30 (UTC-03:00)", "Sincronizada até 02/04/2026 09:29",
		"antes de 02/03/2026 08:00 Este trecho não foi obtido do celular. (not_fetched)",
		"America/Manaus", strings.Repeat("0123abcd", 8), "Ana Lima +5511900000001 admin", "número não disponível")
}

func TestEmptyExportSaysSo(t *testing.T) {
	head := sampleHead()
	head.Coverage = domain.Coverage{Complete: true, StopReason: domain.PeriodCovered}
	head.CapturedAt = march(20, 12, 0)
	file, _ := write(t, head, nil, domain.English)
	if pages := len(readPages(t, file)); pages != 1 {
		t.Errorf("got %d pages, want the cover alone", pages)
	}
	mustHold(t, readPages(t, file)[0],
		"Complete coverage", "period_covered", "0 messages", "This copy holds no messages.", "The period had not ended yet")
}

func TestLongListsFlowOnAndLeaveCoverageOnTheFirstPage(t *testing.T) {
	head := sampleHead()
	head.Chat.Name = strings.Repeat("Um nome sem fim\n", 2000)
	var wanted []string
	for i := range 300 {
		phone := fmt.Sprintf("+5511900001%03d", i)
		head.Participants = append(head.Participants, domain.Participant{Person: domain.Person{Name: "Morador", Phone: phone}})
		head.Coverage.Gaps = append(head.Coverage.Gaps, domain.Gap{From: march(5, 1, i), Cause: domain.GapDisconnected})
		wanted = append(wanted, phone, march(5, 1, i).Format("02/01/2006 15:04"))
	}
	file, _ := write(t, head, texts("oi"), domain.Portuguese)
	pages := readPages(t, file)
	mustHold(t, pages[0], "…", "Podem faltar mensagens", "302 lacunas conhecidas", "phone_no_response", "1 mensagem")
	mustHold(t, strings.Join(pages, " "), wanted...)
}

func TestTheWidestDatesAreNotCutShort(t *testing.T) {
	from, to := march(28, 20, 44).Add(44*time.Second), march(90, 20, 44).Add(44*time.Second)
	head := sampleHead()
	head.Period, head.Coverage.Gaps = domain.Period{From: from, To: to}, []domain.Gap{{From: from, To: to}}
	messages := texts("a", "b")
	messages[0].Time, messages[1].Time = from, to
	for _, lang := range []domain.Language{domain.Portuguese, domain.English} {
		file, _ := write(t, head, messages, lang)
		if cover := readPages(t, file)[0]; strings.Contains(cover, "…") {
			t.Error(cover)
		}
	}
}

func TestChartFitsItsScaleToTheMessages(t *testing.T) {
	start := march(2, 9, 0)
	for want, last := range map[string]time.Time{
		"Messages per hour peak: 2 (2 Mar 2026 09:00)": start.Add(5 * time.Hour),
		"Messages per day peak: 2 (2 Mar 2026)":        start.AddDate(0, 1, 0),
		"Messages per month peak: 2 (March 2026)":      start.AddDate(2, 0, 0),
		"Messages per year peak: 2 (2026)":             time.Unix(1<<55, 0),
	} {
		messages := texts("a", "b", "c")
		messages[2].Time = last
		file, _ := write(t, sampleHead(), messages, domain.English)
		mustHold(t, readPages(t, file)[0], want)
	}
}
