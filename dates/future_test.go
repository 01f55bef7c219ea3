package dates_test

import (
	"strings"
	"testing"
	"time"

	"wamcp/dates"
	"wamcp/domain"
)

func TestMomentsToCome(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-03-11 17:30": {"em 2 horas", "daqui a duas horas", "daqui 2h", "in 2 hours", "2 horas", "por 120 min", "17h30", "hoje às 17:30"},
		"2026-03-11 18:00": {"hoje à noite", "à noite", "18h", "às 6 da tarde", "tonight", "até as 18"},
		"2026-03-12": {"amanhã", "até amanhã", "tomorrow", "quinta", "dia 12", "12/03", "2026-03-12", "depois de hoje", "pra amanhã",
			"até o fim do dia", "próximo dia útil"},
		"2026-03-12 09:00": {"amanhã 9h", "amanhã às 9", "9h", "tomorrow at 9am", "2026-03-12T09:00", "2026-03-12T12:00:00Z",
			"2026-03-12 09:00:00-03:00", "amanhã depois das 9h", "amanhã 9 horas", "quinta, 12/03, às 9h"},
		"2026-03-12 15:30": {"24h", "em 24 horas"},
		"2026-03-13":       {"depois de amanhã", "sexta", "sexta que vem", "próxima sexta", "nesta sexta", "next Friday"},
		"2026-03-13 12:00": {"sexta à tarde", "sexta ao meio-dia"},
		"2026-03-14":       {"daqui a 3 dias", "em 3 dias", "3 dias", "fim de semana", "3 days from now", "dentro de 3 días"},
		"2026-03-14 10:00": {"daqui a 3 dias às 10h"},
		"2026-03-16":       {"segunda", "até segunda", "semana que vem", "próxima semana", "next week", "a partir de segunda"},
		"2026-03-18":       {"quarta", "daqui a uma semana", "quarta da semana que vem", "in a week"},
		"2026-03-11 17:00": {"em 1h30", "daqui a uma hora e meia"},
		"2026-03-12 12:00": {"amanhã na hora do almoço"},
		"2026-03-12 13:00": {"amanhã depois do almoço"},
		"2026-03-31":       {"no fim do mês"},
		"2026-04-03":       {"no feriado"},
		"2026-04-08":       {"quinto dia útil"},
		"2026-04-01":       {"até o fim do mês", "começo do mês", "mês que vem", "abril", "dia 1"},
		"2026-04-10":       {"dia 10", "dia 10 do mês que vem"},
		"2026-04-06":       {"depois da Páscoa"},
		"2027-01-05":       {"05/01", "5 de janeiro"},
		"2027-02-10":       {"depois do carnaval"},
		"2028-02-29":       {"29/02"},
	} {
		for _, text := range texts {
			if got, err := dates.ParseFuture(text, wednesday(t)); err != nil || show(domain.Period{From: got}) != want+".." {
				t.Errorf("ParseFuture(%q) = %s, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestRefusedMoments(t *testing.T) {
	for cause, texts := range map[string][]string{
		"past":            {"ontem", "hoje", "agora", "hoje às 9h", "à tarde", "março", "11/03", "2026-03-10", "sexta passada", "há 2 dias", "em 0 dias"},
		"impossible date": {"31/02", "amanhã 25:00", "sexta, 12/03/2026", "em 9999 anos"},
		"ambiguous":       {"amanhã às 3", "2h"},
		"blank":           {" "},
		`"talvez"`:        {"amanhã talvez"},
		"do not form":     {"10", "de segunda a sexta", "tudo", "antes de sexta", "segunda ou terça", "daqui a alguns dias"},
	} {
		for _, text := range texts {
			got, err := dates.ParseFuture(text, wednesday(t))
			if !domain.HasCode(err, domain.InvalidPeriod) || !strings.Contains(err.Error(), cause) || !got.IsZero() ||
				!strings.Contains(domain.AsError(err).Hint, "amanhã 9h") {
				t.Errorf("ParseFuture(%q) = %s, %v; want a refusal that says %s", text, got, err, cause)
			}
		}
	}
}

func TestAHolidayJustOverIsNotAYearAway(t *testing.T) {
	for _, now := range []string{newYearsEve, newYearsDay, secondDay, "2027-01-03 22:00"} {
		if got, err := dates.ParseFuture("depois do feriado", at(t, now)); err != nil || !got.Equal(at(t, "2027-01-04 00:00")) {
			t.Errorf("on %s, after the holiday is %s, %v; want Monday the 4th", now, got, err)
		}
	}
	for _, text := range []string{"depois do ano novo", "depois do Natal", "30/12", "dezembro"} {
		if got, err := dates.ParseFuture(text, at(t, secondDay)); err == nil || !strings.Contains(err.Error(), "past") {
			t.Errorf("ParseFuture(%q) = %s, %v; want it refused as past", text, got, err)
		}
	}
	for text, want := range map[string]string{"próximo Natal": "2027-12-25 00:00", "até o fim do ano": "2028-01-01 00:00"} {
		if got, err := dates.ParseFuture(text, at(t, secondDay)); err != nil || !got.Equal(at(t, want)) {
			t.Errorf("ParseFuture(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestAWeekdayToComeIsOneOfTheNextSevenDays(t *testing.T) {
	eachMoment(t, func(now time.Time) {
		for n := 1; n <= 7; n++ {
			want := dates.At(now.Year(), now.Month(), now.Day()+n, 0, 0, 0, now.Location())
			if got, err := dates.ParseFuture(want.Weekday().String(), now); err != nil || !got.Equal(want) {
				t.Fatalf("at %s, %s is %s, %v", now, want.Weekday(), got, err)
			}
		}
	})
}
