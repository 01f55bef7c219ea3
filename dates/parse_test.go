package dates_test

import (
	"strings"
	"testing"
	"time"

	"wamcp/dates"
	"wamcp/domain"
)

func zone(t testing.TB, name string) *time.Location {
	t.Helper()
	z, err := dates.Zone(name)
	if err != nil {
		t.Fatal(err)
	}
	return z
}

// wednesday is 11 March 2026, 15:30 in São Paulo.
func wednesday(t testing.TB) time.Time {
	return time.Date(2026, time.March, 11, 15, 30, 0, 0, zone(t, "America/Sao_Paulo"))
}

// show writes a period as "from..to" in local time, without midnight's 00:00:00 or any other :00 seconds.
// A "~" marks an approximate one.
func show(p domain.Period) string {
	bound := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return strings.TrimSuffix(strings.TrimSuffix(t.Format(time.DateTime), ":00"), " 00:00")
	}
	if p.Approximate {
		return "~" + bound(p.From) + ".." + bound(p.To)
	}
	return bound(p.From) + ".." + bound(p.To)
}

// readings maps a period, as show writes it, to the texts that mean it.
type readings map[string][]string

func (r readings) check(t *testing.T, now time.Time) {
	t.Helper()
	for want, texts := range r {
		for _, text := range texts {
			if got, err := dates.Parse(text, now); err != nil || show(got) != want {
				t.Errorf("Parse(%q) = %s, %v; want %s", text, show(got), err, want)
			}
		}
	}
}

func TestDates(t *testing.T) {
	readings{
		"2026-02-09..2026-02-10": {"2026-02-09", "09/02/2026", "9/2/26", "9.2.2026", "2026/2/9", "9 de fevereiro de 2026", "9/fev/26",
			"Feb 9th, 2026", "el 9 de febrero", "nove de fev.", "9/2", "09-02", "segunda, 9/2", "dia 9 do mês passado", "9 de 2 de 2026"},
		"2026-03-01..2026-03-02": {"1º de março", "1o de marco", "1° de março", "1.º/3", "primeiro de março", "March first", "the 1st", "el 1"},
		"2026-01-23..2026-01-24": {"vinte e três de janeiro", "January twenty-third", "veintitrés de enero"},
		"2025-12-10..2025-12-11": {"dez de dez", "10 dic"},
		"2025-08-01..2025-09-01": {"agosto de 2025", "08/2025", "2025-08", "ago/2025", "agosto de 25", "mês de agosto", "August last year"},
		"2025-01-01..2026-01-01": {"2025", "em 2025", "ano de 2025", "ano passado", "el año pasado", "last year"},
		"2025-10-01..2026-01-01": {"4º trimestre", "Q4 2025", "2025-Q4", "4T 2025", "cuarto trimestre", "último trimestre de 2025", "last quarter"},
		"2025-07-01..2026-01-01": {"2º semestre", "H2 2025", "segunda metade de 2025", "semestre passado"},
		"2026-02-16..2026-03-01": {"segunda quinzena de fevereiro", "second half of February"},
		"2026-02-28..2026-03-01": {"último dia de fevereiro", "last day of last month"},
		"2026-01-01..2026-01-06": {"primeiros 5 dias de janeiro", "first five days of 2026"},
		"..":                     {"tudo", "sempre", "all", "All time", "todo o histórico", "todo"},
	}.check(t, wednesday(t))
}

func TestTheLatestThatHasBegun(t *testing.T) {
	readings{
		"2026-03-01..2026-04-01": {"março", "March", "marzo"},
		"2025-04-01..2025-05-01": {"abril"},
		"2026-03-11..2026-03-12": {"quarta", "dia 11", "11/03"},
		"2026-02-12..2026-02-13": {"dia 12"},
		"2026-01-31..2026-02-01": {"dia 31"},
		"2025-03-12..2025-03-13": {"12/03"},
		"2024-02-29..2024-03-01": {"29/02"},
		"2026-03-06..2026-03-07": {"sexta", "Sexta-Feira", "6ª feira", "on Friday", "el viernes"},
		"2026-03-07..2026-03-09": {"fim de semana", "no fim-de-semana", "last weekend", "fin de semana"},
	}.check(t, wednesday(t))
}

func TestRelativePeriods(t *testing.T) {
	readings{
		"2026-03-10..2026-03-11":             {"ontem", "  ONTEM. ", "“ontem”", "ontem...", "¿ayer?", "\u200eyesterday!", "há 1 dia", "a day ago"},
		"2026-03-09..2026-03-10":             {"anteontem", "antes de ontem", "the day before yesterday", "hace dos días", "2 dias atrás", "segunda passada"},
		"2026-03-04..2026-03-05":             {"quarta passada", "última quarta-feira", "last Wednesday", "quarta da semana passada"},
		"2026-02-25..2026-02-26":             {"quarta retrasada"},
		"2026-03-09..2026-03-16":             {"esta semana", "nessa semana", "essa semana toda", "this week", "semana de 10 de março"},
		"2026-03-02..2026-03-09":             {"na semana passada", "a semana passada", "last_week", "la semana pasada", "há uma semana"},
		"2026-02-23..2026-03-02":             {"semana retrasada", "the week before last", "semana antepasada"},
		"2026-02-01..2026-03-01":             {"mês passado", "me\u0302s\u00a0passado", "last month"},
		"2026-01-01..2026-02-01":             {"há 2 meses", "two months ago"},
		"2025-03-01..2025-04-01":             {"março passado"},
		"2026-03-05..2026-03-12":             {"últimos 7 dias", "nos últimos sete dias", "dos últimos 7 dias", "7d", "de uma semana pra cá", "última semana", "in the last week"},
		"2026-02-26..2026-03-12":             {"últimas 2 semanas", "as duas últimas semanas", "last 2 weeks", "2w"},
		"2026-02-12..2026-03-12":             {"último mês", "past month", "el último mes"},
		"2026-01-01..2026-03-12":             {"year to date"},
		"2026-03-10 15:30..2026-03-11 15:30": {"last 24h", "24h", "últimas vinte e quatro horas"},
		"2026-03-11 14:30..2026-03-11 15:30": {"última hora", "last hour", "últimos 60 min"},
		"2026-03-11 12:00..2026-03-11 13:00": {"há 3 horas"},
		"2026-03-06..2026-03-09":             {"de 3 a 5 dias atrás", "entre 5 e 3 dias atrás", "3-5 days ago"},
		"2026-03-11 12:30..2026-03-11 13:30": {"de 2 a 3 horas atrás"},
	}.check(t, wednesday(t))
}

func TestTimesOfDay(t *testing.T) {
	readings{
		"2026-03-10 18:00..2026-03-11":          {"ontem à noite", "noite de ontem", "last night", "anoche", "à noite", "terça à noite"},
		"2026-03-10 06:00..2026-03-10 12:00":    {"ontem de manhã", "ayer por la mañana", "yesterday morning"},
		"2026-03-11..2026-03-11 06:00":          {"hoje de madrugada", "esta madrugada"},
		"2026-03-10 15:00..2026-03-10 16:00":    {"ontem às 15h", "ontem às 3 da tarde", "yesterday at 3 p.m."},
		"2026-03-10 09:15..2026-03-10 09:16":    {"2026-03-10T09:15", "10/03 9h15", "2026-03-10T12:15Z", "2026-03-10 13:15+01:00"},
		"2026-03-10 09:00..2026-03-10 09:00:01": {"2026-03-10T09:00:00", "2026-03-10 08:00:00-04:00", "2026-03-10T12:00:00.250Z"},
		"2026-03-10 09:00..2026-03-10 12:00": {"ontem das 9 às 12", "ontem entre 9h e 12h", "yesterday from 9am to noon",
			"ontem 9:00-12:00", "das 9h às 12h de ontem", "2026-03-10T09:00/2026-03-10T12:00"},
		"2026-03-09 22:00..2026-03-10 02:00": {"segunda das 22h às 2h"},
		"2026-03-10..2026-03-11":             {"2026-03-10T00:00:00..2026-03-10T23:59:59.999"},
	}.check(t, wednesday(t))
}

func TestWeekdaysInDigits(t *testing.T) {
	readings{
		"2026-03-09..2026-03-10": {"2ª", "2a", "na 2ª-feira", "2ª passada", "2ª, 09/03", "2ª 09/03"},
		"2026-03-09..2026-03-14": {"de 2ª a 6ª"},
		"2026-03-02..2026-03-07": {"de 2 a 6", "2a6 de março"},
		"2026-03-02..2026-03-03": {"2º", "2nd"},
		"2026-02-16..2026-03-01": {"2ª quinzena"},
	}.check(t, wednesday(t))
}

func TestHoursAsPeopleSayThem(t *testing.T) {
	readings{
		"2026-03-10 08:00..2026-03-10 10:00": {"ontem das 8 até as 10", "ontem das 8 às 10 da manhã"},
		"2026-03-10..2026-03-10 10:00":       {"ontem até as 10", "ontem antes das 10"},
		"2026-03-05..2026-03-05 10:00":       {"dia 5 até as 10"},
		"2026-03-10 14:00..2026-03-10 16:00": {"ontem das 2 às 4 da tarde", "das 2h às 4h da tarde de ontem", "yesterday from 2:00 to 4pm"},
		"2026-03-10 10:00..2026-03-10 14:00": {"ontem das 10 às 2 da tarde"},
		"2026-03-10 08:00..2026-03-10 22:00": {"ontem das 8 da manhã às 10 da noite", "ontem das 08:00 às 10 da noite"},
		"2026-03-09 08:00..2026-03-10 22:00": {"de segunda às 8 até terça às 10 da noite"},
		"2026-03-09 18:00..2026-03-10 08:00": {"segunda das 18h às 8h"},
		"2026-03-09 09:00..2026-03-09 12:00": {"segunda das 9 às 12", "segunda de 9 às 12", "dia 9 de 9 às 12h", "el lunes de las 9 a las 12"},
		"2026-03-06 08:00..2026-03-06 10:00": {"sexta das 8 às 10", "6ª das 8 até as 10"},
		"2026-03-09 22:00..2026-03-10 02:00": {"segunda das 10 às 2 da manhã"},
		"2026-03-10 01:00..2026-03-10 02:00": {"ontem à 1h", "ontem de 1h a 2h"},
		"2026-03-10 01:30..2026-03-10 01:31": {"ontem à 1h30"},
		"2026-03-10 20:00..2026-03-10 21:00": {"ontem à noite às 8", "ontem de noite às 20h"},
		"2026-03-10 15:30..2026-03-10 15:31": {"ontem à tarde às 3:30"},
		"2026-03-10 18:00..2026-03-11":       {"ontem depois das 18h", "terça a partir das 6 da tarde", "yesterday after 6pm"},
		"2026-03-11 08:00..2026-03-12":       {"hoje desde as 8"},
		"2026-03-10 18:00..":                 {"depois das 18h de ontem"},
	}.check(t, wednesday(t))
}

func TestRanges(t *testing.T) {
	readings{
		"2026-03-03..2026-03-11": {"de 3 a 10 de março", "3–10 de março", "3-10/03", "entre 3 e 10 de março", "March 3-10", "March 3–10, 2026",
			"del 3 al 10 de marzo", "2026-03-03..2026-03-10", "2026-03-03 - 2026-03-10", "2026-03-03/2026-03-10", "do dia 3 até ontem",
			"after 2026-03-02 and before 2026-03-11"},
		"2026-03-10..2026-03-21":       {"de 10 a 20 de março", "de dez a vinte de março"},
		"2025-03-13..2025-03-21":       {"de 13 a 20 de março"},
		"2026-02-27..2026-03-04":       {"do dia 27 ao dia 3", "27/2-3/3"},
		"2025-03-01..2025-07-01":       {"de março a junho de 2025", "de março de 2025 a junho", "mar-jun 2025"},
		"2025-11-01..2026-03-01":       {"de novembro a fevereiro", "nov. a fev. de 2026"},
		"2024-12-20..2025-01-06":       {"de 20 de dezembro a 5 de janeiro de 2025", "from Dec 20, 2024 to Jan 5"},
		"2026-03-09..2026-03-14":       {"de segunda a sexta"},
		"2026-03-02..2026-03-07":       {"de segunda a sexta da semana passada"},
		"2026-03-10..2026-03-12":       {"ontem e hoje"},
		"2026-03-10..2026-03-11":       {"de 10/03 a 10/03"},
		"2026-03-10..2026-03-11 15:30": {"desde ontem até agora"},
	}.check(t, wednesday(t))
}

func TestOpenEnds(t *testing.T) {
	readings{
		"2026-03-06..":       {"desde sexta", "a partir de sexta", "de sexta em diante", "since 2026-03-06", "desde 06-03", "2026-03-06..", "depois de quinta"},
		"2026-03-10 18:00..": {"desde ontem à noite", "desde ontem às 18h"},
		"2026-03-11 12:30..": {"since 3 hours ago"},
		"2026-03-01..":       {"desde o início do mês", "since the start of March"},
		"..2026-04-01":       {"até março", "until March", "hasta marzo", "até o fim do mês", "..2026-03-31"},
		"..2025-01-01":       {"antes de 2025", "before 2025"},
	}.check(t, wednesday(t))
}

func TestMonthsDoNotOverflow(t *testing.T) {
	readings{
		"2026-02-01..2026-03-01": {"mês passado", "há 1 mês", "fevereiro"},
		"2026-03-01..2026-04-01": {"último mês"},
		"2025-01-01..2025-02-01": {"há 14 meses"},
	}.check(t, time.Date(2026, time.March, 31, 10, 0, 0, 0, time.UTC))
}

func TestUpToNowHoldsThisVerySecond(t *testing.T) {
	readings{"2026-03-11 14:30:01..2026-03-11 15:30:01": {"última hora"}}.check(t, wednesday(t).Add(time.Millisecond))
}

func TestRefusalsNameTheCause(t *testing.T) {
	for cause, texts := range map[string][]string{
		"blank":          {"", " \u00a0", "?"},
		"200 characters": {"ontem" + strings.Repeat(" ", 196)},
		"impossible date": {"31/04/2025", "29/02/2025", "30 de fevereiro", "12/25/2025", "2025-13", "5º trimestre", "dia 32", "ontem 25:00",
			"de 1 a 31 de abril", "sexta, 10/03/2026", "últimos 9999 anos", "0001-01-01", "1/2/3"},
		"reversed": {"2026-03-05..2026-03-01", "2026-03-02..2026-03-01", "de 10 a 3 de março", "de 10 de março a 3 de março",
			"de hoje até ontem", "de 10/03 14h a 10/03 9h", "2026-03-10 09:00-03:00"},
		"future": {"amanhã", "2027", "semana que vem", "next Friday", "hoje à noite", "desde 2026-04-01", "sexta desta semana", "pasado mañana"},
		"empty":  {"últimos 0 dias", "agora"},
		"ambiguous": {"mar-12", "2025.1", "2025/2", "de 3a 10 de março", "de domingo a domingo", "do dia 10 ao dia 10", "de janeiro a janeiro",
			"ontem das 9 às 5", "ontem à noite até as 10", "ontem à noite às 2"},
		"separate": {"segunda e quarta"},
		`"ferias"`: {"desde as férias"},
		`"exceto"`: {"março exceto dia 3"},
		`"m"`:      {"3m"},
		"do not form": {"12", "último dia", "em 3 dias", "in 3h", "a semana", "ontem ontem",
			"2 dias antes de ontem", "from 2 to 5pm", "segunda de 9 a 12", "Monday from 9 to 12",
			"de", "desde"},
	} {
		for _, text := range texts {
			got, err := dates.Parse(text, wednesday(t))
			if !domain.HasCode(err, domain.InvalidPeriod) || !strings.Contains(err.Error(), cause) || !got.IsZero() {
				t.Errorf("Parse(%q) = %s, %v; want a refusal that says %s", text, show(got), err, cause)
			}
		}
	}
}

func TestTheExamplesOfAHintAreUnderstood(t *testing.T) {
	_, err := dates.Parse("nas férias", wednesday(t))
	pieces := strings.Split(domain.AsError(err).Hint, `"`)
	if len(pieces) < 7 {
		t.Fatalf("the hint has too few examples: %q", pieces)
	}
	for i := 1; i < len(pieces); i += 2 {
		if _, err := dates.Parse(pieces[i], wednesday(t)); err != nil {
			t.Errorf("example %q: %v", pieces[i], err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	now := wednesday(b)
	for name, text := range map[string]string{
		"range":        "de 3 a 10 de março de 2025",
		"many numbers": strings.Repeat("1-", 24),
		"many fillers": strings.Repeat("o ", 47) + "1",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = dates.Parse(text, now)
			}
		})
	}
}
