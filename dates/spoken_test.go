package dates_test

import (
	"strings"
	"testing"
	"time"

	"wamcp/dates"
	"wamcp/domain"
)

// at is a local time in São Paulo, written as "2026-12-31 10:00".
func at(t testing.TB, local string) time.Time {
	t.Helper()
	now, err := time.ParseInLocation("2006-01-02 15:04", local, zone(t, "America/Sao_Paulo"))
	if err != nil {
		t.Fatal(err)
	}
	return now
}

const (
	newYearsEve = "2026-12-31 10:00" // a Thursday
	newYearsDay = "2027-01-01 16:00" // a Friday, and a holiday
	secondDay   = "2027-01-02 10:00" // a Saturday
	leapDay     = "2028-02-29 15:00" // Carnival Tuesday
	smallHours  = "2026-12-14 02:53" // a Monday
)

func TestPartsOfTheDay(t *testing.T) {
	readings{
		"~2026-12-31..2026-12-31 12:00":       {"hoje cedo", "hj cedinho", "hoje bem cedo", "hoje logo cedo", "no começo do dia"},
		"~2026-12-30 04:00..2026-12-30 10:00": {"ontem de manhãzinha", "ontem de manhã cedo", "ontem de manhã bem cedo"},
		"~2026-12-30 15:00..2026-12-30 20:00": {"ontem de tardezinha", "ontem à tardinha", "ontem no fim da tarde", "no finalzinho da tarde de ontem", "fim de tarde"},
		"~2026-12-30 11:00..2026-12-30 15:00": {"ontem na hora do almoço", "no almoço de ontem", "ontem no horário de almoço", "na hora do almoço", "quarta no almoço",
			"ontem no começo da tarde"},
		"~2026-12-30 18:00..2026-12-30 23:00": {"ontem na janta", "ontem na hora do jantar"},
		"~2026-12-30 17:00..2026-12-30 21:00": {"ontem à noitinha", "ontem de noitinha"},
		"~2026-12-30 21:00..2026-12-31 03:00": {"ontem tarde da noite"},
		"~2026-12-30 09:00..2026-12-30 14:00": {"ontem no final da manhã"},
		"~2026-12-30 12:00..2026-12-31":       {"ontem depois do almoço"},
		"~2026-12-30..2026-12-30 13:00":       {"ontem antes do almoço"},
		"~2026-12-30 11:00..":                 {"desde ontem na hora do almoço", "desde o almoço de ontem"},
		"~2026-12-30 14:00..2026-12-30 17:00": {"ontem por volta das 15h", "ontem lá pelas 3 da tarde", "ontem umas 15h", "ontem às 15h mais ou menos"},
		"~2026-12-30 02:00..2026-12-30 17:00": {"ontem lá pelas 3"},
		"~2026-12-31 07:00..2026-12-31 10:00": {"agora há pouco", "há pouco", "agorinha", "agora pouco", "agora a pouco", "faz pouco", "just now"},
		"~2026-12-31..2026-12-31 10:00":       {"hoje mais cedo", "mais cedo", "earlier today"},
		"~2026-12-30 18:00..2026-12-31 06:00": {"essa noite"},
		"2026-12-31 09:30..2026-12-31 10:00":  {"última meia hora", "na última meia-hora", "de meia hora pra cá", "last half hour"},
		"2026-12-31 08:30..2026-12-31 10:00":  {"última hora e meia"},
		"2026-12-30 20:00..2026-12-30 21:00":  {"ontem 8 da noite", "ontem 8h da noite"},
		"2026-12-30 15:30..2026-12-30 15:31":  {"ontem 3 e meia da tarde"},
		"~2026-12-30 18:00..2026-12-31":       {"ontem depois do expediente"},
		"~2026-12-30 21:00..2026-12-31":       {"ontem à noite por volta das 10"},
		"2026-12-31..":                        {"desde a meia-noite"},
		"2026-12-30 22:00..2026-12-31":        {"ontem das 22h à meia-noite"},
	}.check(t, at(t, newYearsEve))
	readings{
		"~2026-12-13 18:00..2026-12-14 06:00": {"essa noite", "esta noite", "nessa noite"},
		"2026-12-13 18:00..2026-12-14":        {"ontem à noite", "noite passada"},
		"2026-12-14..2026-12-14 06:00":        {"essa madrugada", "de madruga"},
		"~2026-12-13 11:00..2026-12-13 15:00": {"na hora do almoço", "ontem no almoço"},
		"~2026-12-13 23:53..2026-12-14 02:53": {"agora há pouco"},
		"2026-12-12..2026-12-14":              {"findi", "no findi", "nesse findi", "findi passado", "fds"},
		"2026-12-07..2026-12-14":              {"sem passada", "sem. passada"},
	}.check(t, at(t, smallHours))
	readings{"2026-12-14 18:00..2026-12-15": {"essa noite"}}.check(t, at(t, "2026-12-14 21:00"))
}

func TestVagueAmounts(t *testing.T) {
	readings{
		"~2026-08-14..2026-10-16": {"uns 3 meses atrás", "há uns três meses", "faz uns 3 meses", "tem uns 3 meses", "há cerca de 3 meses",
			"há mais ou menos 3 meses", "3 meses atrás mais ou menos", "faz 3 meses, por aí", "coisa de 3 meses atrás", "about 3 months ago",
			"já faz quase 3 meses", "há uns 3 meses atrás", "por volta de 3 meses atrás", "hace unos 3 meses"},
		"~2026-09-13..2026-11-15":             {"há uns dois meses"},
		"~2026-08-14..2026-11-15":             {"há 2 ou 3 meses", "uns 2, 3 meses atrás", "uns dois ou três meses atrás"},
		"~2026-11-24..2026-12-05":             {"faz uns 15 dias", "uns quinze dias atrás", "a uns 15 dias"},
		"~2026-11-23..2026-12-08":             {"há umas duas semanas"},
		"~2026-10-29..2026-12-01":             {"faz mais ou menos um mês", "há um mês e pouco", "há pouco mais de um mês"},
		"~2026-04-13..2026-12-01":             {"alguns meses atrás", "há alguns meses", "meses atrás", "faz uns meses", "a few months ago"},
		"~2026-12-04..2026-12-15":             {"há alguns dias", "uns dias atrás", "dias atrás", "há poucos dias", "últimos dias", "de uns dias pra cá", "nos últimos dias"},
		"~2026-11-30..2026-12-15":             {"esses dias", "por esses dias", "nesses dias"},
		"~2026-11-14..2026-12-15":             {"outro dia", "um dia desses", "recentemente", "ultimamente", "the other day"},
		"~2026-11-24..2026-12-15":             {"de uns 15 dias pra cá", "últimos 15 dias mais ou menos"},
		"~2026-11-24..":                       {"desde uns 15 dias atrás"},
		"~2026-12-13 23:53..2026-12-14 01:53": {"há umas 2 horas", "umas duas horas atrás"},
		"~2026-12-14 02:08..2026-12-14 02:38": {"há meia hora"},
		"2026-12-11..2026-12-12":              {"tem 3 dias", "faz 3 dias"},
		"..2026-09-15":                        {"há mais de 90 dias", "mais de 90 dias atrás"},
		"2026-12-11..2026-12-15":              {"há menos de 3 dias"},
		"~2026-07-17..2026-09-16":             {"lá pra agosto", "lá por agosto", "por volta de agosto", "em agosto mais ou menos", "around August"},
		"~2026-12-07..2026-12-14":             {"lá pelo dia 10", "por volta do dia 10", "perto do dia 10 de dezembro"},
		"~2026-11-28..2026-12-09":             {"mais ou menos de 1 a 5 de dezembro"},
	}.check(t, at(t, smallHours))
	readings{"~2025-07-17..2025-09-16": {"lá pra agosto"}}.check(t, at(t, "2026-07-25 10:00"))
}

func TestOneOrTheOther(t *testing.T) {
	readings{
		"~2026-08-01..2026-10-01": {"agosto ou setembro", "setembro ou agosto", "em agosto ou em setembro", "ago ou set de 2026", "August or September"},
		"~2026-12-29..2026-12-31": {"ontem ou anteontem", "anteontem ou ontem", "terça ou quarta", "dia 29 ou 30", "29 ou 30 de dezembro"},
		"~2026-12-24..2026-12-26": {"24 ou 25/12", "na véspera de Natal ou no Natal"},
		"~2026-12-14..2026-12-28": {"semana passada ou retrasada"},
		"~2026-12-21..2027-01-04": {"essa semana ou semana passada", "nessa semana ou na passada"},
		"~2025-12-01..2026-02-01": {"dezembro ou janeiro"},
		"~2024-01-01..2026-01-01": {"2024 ou 2025"},
		"~2026-07-17..2026-10-01": {"lá pra agosto ou setembro"},
	}.check(t, at(t, newYearsEve))
}

func TestStartMiddleAndEnd(t *testing.T) {
	readings{
		"~2027-01-01..2027-01-13": {"começo do mês", "no comecinho do mês", "início deste mês", "início de janeiro", "early January"},
		"~2026-12-01..2026-12-13": {"no início de dezembro", "começo do mês passado", "princípio de dez", "começo de dezembro de 2026", "início de 12/2026"},
		"~2026-11-20..2026-12-01": {"final de novembro", "fim de nov", "fins de novembro", "finalzinho de novembro", "lá pro fim de novembro", "late November"},
		"~2026-12-20..2027-01-01": {"fim do mês", "no final do mês passado"},
		"~2026-08-10..2026-08-22": {"meados de agosto", "no meio de agosto", "metade de agosto", "mid-August", "a mediados de agosto"},
		"~2026-05-01..2026-09-01": {"meio do ano", "meados de 2026", "na metade do ano passado"},
		"~2026-10-01..2027-01-01": {"fim do ano passado", "final de 2026", "fim do ano", "no fim de ano"},
		"~2026-01-01..2026-04-01": {"começo do ano passado", "início de 2026"},
		"~2026-12-21..2026-12-24": {"começo da semana passada"},
		"~2026-12-29..2027-01-01": {"no meio da semana"},
		"~2026-12-24..2026-12-28": {"no final da semana passada"},
		"~2026-07-01..2026-09-01": {"início do segundo semestre", "começo do semestre passado"},
		"~2026-08-10..":           {"desde meados de agosto"},
		"~..2026-08-22":           {"até meados de agosto"},
		"~2026-08-10..2026-10-13": {"de meados de agosto até o começo de outubro", "entre meados de agosto e o início de outubro"},
		"~2026-11-10..2026-12-01": {"do meio pro fim de novembro"},
		"~2026-11-20..2026-12-13": {"fim de novembro ou começo de dezembro"},
		"2026-03-01..2026-05-01":  {"do início de março ao fim de abril"},
		"..2026-03-01":            {"antes do início de março"},
		"2026-04-01..":            {"depois do fim de março"},
		"~2026-12-22..2027-01-01": {"últimos dias de dezembro", "nos últimos dias do ano"},
		"2026-12-31..2027-01-01":  {"último dia do ano", "último dia do mês"},
	}.check(t, at(t, secondDay))
	readings{"~2025-10-01..2026-01-01": {"no fim do ano"}, "~2026-09-20..2026-10-01": {"fim do mês"}}.check(t, at(t, "2026-10-21 10:00"))
	readings{"~2028-02-20..2028-03-01": {"fim do mês", "final de fevereiro"}, "2028-02-16..2028-03-01": {"esta quinzena"}}.check(t, at(t, leapDay))
}

func TestFortnightsAndWeeksOfAMonth(t *testing.T) {
	readings{
		"~2026-12-16..2027-01-03": {"última quinzena", "na última quinzena"},
		"2026-12-16..2027-01-01":  {"quinzena passada", "última quinzena de dezembro", "2ª quinzena de dezembro", "última quinzena do ano"},
		"2027-01-01..2027-01-16":  {"nesta quinzena", "primeira quinzena"},
		"~2026-12-01..2026-12-08": {"primeira semana de dezembro", "1ª semana de dez", "first week of December", "na primeira semana do mês passado"},
		"~2026-12-07..2026-12-15": {"segunda semana de dezembro", "2ª semana de dezembro de 2026"},
		"~2026-11-15..2026-11-23": {"terceira semana de novembro"},
		"~2026-11-23..2026-12-01": {"última semana de novembro"},
		"~2026-12-25..2027-01-01": {"última semana do ano", "última semana de 2026"},
		"~2026-12-01..2026-12-15": {"duas primeiras semanas de dezembro", "primeiras 2 semanas de dezembro", "primeira e segunda semana de dezembro"},
		"2026-11-27..2026-11-28":  {"última sexta de novembro"},
		"2026-05-10..2026-05-11":  {"segundo domingo de maio"},
		"2026-12-07..2026-12-08":  {"primeira segunda-feira de dezembro"},
		"2026-12-21..2026-12-22":  {"segunda semana passada"},
	}.check(t, at(t, secondDay))
	readings{"~2026-12-17..2027-01-01": {"última quinzena"}}.check(t, at(t, newYearsEve))
}

func TestHolidays(t *testing.T) {
	readings{
		"2026-12-25..2026-12-26":  {"Natal", "no dia de Natal", "Natal passado", "último Natal", "neste Natal", "Natal de 2026", "natal 26", "Christmas"},
		"2025-12-25..2025-12-26":  {"Natal retrasado", "Natal de 2025", "Natal do ano retrasado"},
		"2026-12-24..2026-12-25":  {"véspera de Natal", "na véspera do Natal", "um dia antes do Natal"},
		"2026-12-26..2026-12-27":  {"dia seguinte ao Natal", "no dia depois do Natal"},
		"2026-12-25..":            {"desde o Natal", "do Natal pra cá"},
		"2026-12-26..":            {"depois do Natal"},
		"..2026-12-25":            {"antes do Natal"},
		"..2026-12-26":            {"até o Natal"},
		"2026-12-21..2026-12-28":  {"semana do Natal", "na semana de Natal de 2026"},
		"~2026-12-14..2026-12-25": {"na semana antes do Natal", "uma semana antes do Natal", "uns dias antes do Natal", "pouco antes do Natal"},
		"~2026-12-24..2026-12-26": {"noite de Natal"},
		"~2026-12-15..2027-01-05": {"perto do Natal", "na época do Natal"},
		"~2026-12-25..2027-01-02": {"entre o Natal e o Ano Novo", "do Natal ao Réveillon"},
		"~2026-12-31..2027-01-02": {"Réveillon", "na virada do ano", "ano novo", "réveillon 2027", "réveillon de 2026", "réveillon deste ano", "réveillon passado",
			"na virada de 2026 para 2027", "réveillon 2026/27"},
		"~2026-02-13..2026-02-19": {"no carnaval", "carnaval passado", "Carnaval de 2026", "carnaval do ano passado"},
		"~2026-02-13..2026-02-23": {"semana do carnaval"},
		"~2026-02-18..":           {"depois do carnaval"},
		"2026-02-17..2026-02-18":  {"terça de carnaval", "terça-feira de carnaval"},
		"2026-02-18..2026-02-19":  {"quarta-feira de cinzas", "cinzas"},
		"2026-04-03..2026-04-04":  {"sexta-feira santa", "sexta santa", "Sexta da Paixão"},
		"2026-03-29..2026-04-06":  {"semana santa"},
		"2026-04-05..2026-04-06":  {"Páscoa", "domingo de Páscoa", "Easter"},
		"2024-03-31..2024-04-01":  {"Páscoa de 2024"},
		"2026-06-04..2026-06-05":  {"Corpus Christi"},
		"2026-04-21..2026-04-22":  {"Tiradentes"},
		"2026-11-02..2026-11-03":  {"Finados", "dia de finados"},
		"2026-05-10..2026-05-11":  {"Dia das Mães"},
		"2026-05-04..2026-05-11":  {"semana do dia das mães"},
		"2026-05-09..2026-05-11":  {"fim de semana do dia das mães"},
		"2026-08-09..2026-08-10":  {"dia dos pais"},
		"2026-06-12..2026-06-13":  {"dia dos namorados"},
		"2026-10-12..2026-10-13":  {"dia das crianças", "Nossa Senhora Aparecida"},
		"2026-11-27..2026-11-28":  {"Black Friday", "na black"},
		"2026-11-27..2026-12-26":  {"da Black Friday até o Natal"},
		"~2026-06-23..2026-06-25": {"São João"},
		"~2027-01-01..2027-01-04": {"no feriado", "nesse feriadão", "último feriado", "feriado passado"},
		"~2026-09-05..2026-09-08": {"feriado de 7 de setembro", "no feriado de setembro", "feriado da Independência"},
		"~2026-06-04..2026-06-08": {"feriadão de Corpus Christi"},
	}.check(t, at(t, secondDay))
	readings{
		"~2026-12-25..2026-12-28": {"no feriado"},
		"2026-12-31..2027-01-01":  {"véspera de ano novo"},
		"~2026-12-31..2027-01-02": {"ano novo", "réveillon"},
	}.check(t, at(t, newYearsEve))
	readings{
		"~2027-01-01..2027-01-04": {"no feriado"},
		"~2026-12-25..2026-12-28": {"feriado passado"},
		"2026-12-31..2027-01-01":  {"véspera do feriado"},
	}.check(t, at(t, newYearsDay))
	readings{"~2028-02-25..2028-03-02": {"no carnaval", "neste carnaval"}, "~2027-02-05..2027-02-11": {"carnaval passado"}}.check(t, at(t, leapDay))
}

func TestAnOfficesPeriods(t *testing.T) {
	both := readings{
		"2026-11-01..2026-12-01": {"competência 11/2026", "competência 11/26", "comp. 11/2026", "competência novembro", "competência de nov/26",
			"competência 11", "competência: 11/2026", "mês 11", "mês de referência 11/2026", "ref. 11/2026", "nov/26", "NOV26", "nov-26", "novembro/26"},
		"~2026-11-01..2026-12-01": {"11/26"},
		"2026-01-01..2027-01-01":  {"exercício 2026", "exercício de 2026", "ano-calendário 2026", "ano base 2026", "ano fiscal de 2026", "exercício 26"},
		"2026-10-01..2027-01-01": {"4T26", "4t2026", "4T/26", "4Q26", "Q4/26", "T4 2026", "4º tri/26", "4tri26", "4ºT/2026", "4º trimestre de 26", "2026T4",
			"último trimestre do ano", "competência 10/2026 a 12/2026", "competências 10 a 12/2026", "de out/26 a dez/26", "out a dez/26"},
		"2026-11-01..2027-01-01":  {"6º bimestre", "sexto bimestre de 2026", "6º bim/26", "último bimestre do ano"},
		"2026-09-01..2027-01-01":  {"3º quadrimestre", "terceiro quadrimestre de 2026"},
		"2026-07-01..2027-01-01":  {"2S26", "2º sem/26", "2º sem 2026", "de 3T26 a 4T26", "3º e 4º trimestres", "do 3º ao 4º trimestre de 2026"},
		"2026-09-01..2026-10-01":  {"set/26", "set'26"},
		"~2026-09-01..2026-10-01": {"set 26"},
		"2025-03-01..2025-04-01":  {"mar/25"},
		"2026-12-07..2026-12-08":  {"5º dia útil de dezembro", "quinto dia útil", "quinto dia útil do mês"},
		"2026-11-09..2026-11-10":  {"5º dia útil de novembro"},
		"2026-11-03..2026-11-04":  {"primeiro dia útil de novembro"},
		"2026-10-30..2026-10-31":  {"último dia útil de outubro"},
		"2026-11-03..2026-11-06":  {"primeiros 3 dias úteis de novembro"},
		"2026-12-31..2027-01-01":  {"último dia útil do ano"},
		"..2026-12-08":            {"até o 5º dia útil de dezembro"},
	}
	both.check(t, at(t, newYearsEve))
	both.check(t, at(t, secondDay))
	readings{
		"2026-12-24..2027-01-03": {"últimos 5 dias úteis", "nos cinco últimos dias úteis", "last 5 business days"},
		"2026-12-31..2027-01-01": {"último dia útil", "dia útil anterior"},
		"2026-12-29..2026-12-30": {"há 3 dias úteis", "3 dias úteis atrás"},
		"2026-12-01..2027-01-01": {"competência anterior", "última competência"},
		"2026-01-01..2027-01-01": {"exercício anterior", "último exercício"},
	}.check(t, at(t, secondDay))
	readings{"2028-02-25..2028-02-26": {"último dia útil"}}.check(t, at(t, leapDay))
	readings{"2026-12-11..2026-12-15": {"últimos 2 dias úteis"}}.check(t, at(t, smallHours))
}

func TestTheTurnOfTheYear(t *testing.T) {
	for _, now := range []string{newYearsDay, secondDay, "2027-01-20 10:00"} {
		readings{
			"~2026-01-01..2027-01-01": {"de janeiro a dezembro", "jan-dez", "de 01/01 a 31/12", "entre janeiro e dezembro", "de janeiro até o fim do ano",
				"do 1º ao 4º trimestre", "o ano todo", "do começo do ano até dezembro", "do início do ano ao fim do ano"},
			"~2026-01-01..2026-07-01": {"de janeiro a junho", "1º semestre", "primeira metade do ano", "primeiros 6 meses do ano", "competência 1 a 6"},
			"~2026-01-01..2026-04-01": {"de janeiro a março", "1º trimestre", "primeiro trimestre do ano", "janeiro, fevereiro e março"},
			"2027-01-01..2027-04-01":  {"1T27", "este trimestre", "1º trimestre deste ano"},
			"~2026-10-01..2027-01-01": {"fim do ano", "neste fim de ano"},
			"~2027-01-01..2027-04-01": {"neste começo de ano", "começo deste ano"},
			"2026-10-01..2027-01-01": {"de outubro a dezembro", "de outubro até o fim do ano", "outubro, novembro e dezembro", "competências 10, 11 e 12",
				"competência 10-12"},
			"2026-12-20..2027-01-06": {"de 20/12 a 05/01"},
			"2027-01-01..2027-01-16": {"de 1 a 15 de janeiro"},
			"2027-01-01..2028-01-01": {"de janeiro a dezembro de 2027", "este ano"},
			"2027-01-01..2027-02-01": {"janeiro"},
			"~..2027-01-01":          {"até o fim do ano"},
		}.check(t, at(t, now))
	}
	readings{
		"~2026-10-01..2027-01-03": {"último trimestre"},
		"~2026-07-01..2027-01-03": {"último semestre", "últimos 2 trimestres", "dois últimos trimestres"},
		"~2026-01-01..2026-04-01": {"começo do ano", "primeiros meses do ano"},
		"~2025-12-17..2026-02-16": {"lá pra janeiro"},
		"~2026-01-01..":           {"desde janeiro", "desde o começo do ano", "de janeiro pra cá"},
		"2027-01-01..":            {"desde 01/01", "desde janeiro de 2027", "desde o começo do mês"},
		"~..2027-01-01":           {"antes da virada"},
		"~2026-12-31..2027-01-02": {"madrugada da virada", "noite do réveillon"},
		"~2026-02-03..2026-03-01": {"perto do carnaval"},
		"2026-11-28..2026-11-30":  {"último fim de semana de novembro"},
		"2026-08-01..2026-10-01":  {"agosto, setembro"},
		"~2026-01-01..2027-01-03": {"último ano", "de janeiro até hoje"},
		"~2026-01-01..2027-01-02": {"de janeiro até ontem"},
		"2026-01-01..2026-01-06":  {"de janeiro até 05/01/2026"},
		"2026-12-03..2027-01-03":  {"último mês"},
		"2026-10-03..2027-01-03":  {"últimos 3 meses"},
		"~..2027-01-06":           {"até 05/01"},
	}.check(t, at(t, secondDay))
	readings{
		"2027-01-01..":            {"desde janeiro", "desde o começo do ano"},
		"~2027-01-01..2027-04-01": {"começo do ano"},
	}.check(t, at(t, "2027-01-08 10:00"))
	readings{"2027-01-01..2027-07-01": {"1º semestre", "de janeiro a junho"}}.check(t, at(t, "2027-02-01 10:00"))
	readings{
		"~..2027-01-06":           {"até 05/01", "até 5 de janeiro", "até o dia 5 de jan"},
		"~..2027-01-05":           {"antes de 05/01"},
		"~..2027-02-01":           {"até janeiro"},
		"~2026-12-28..2027-01-06": {"de segunda até 05/01"},
		"~2026-12-30..2027-01-06": {"de ontem a 5 de janeiro"},
		"..2026-06-06":            {"até 05/06"},
		"..2027-01-01":            {"até o fim do ano", "até dezembro"},
		"2026-01-05..2026-01-06":  {"05/01"},
		"2026-10-01..2027-01-01":  {"último trimestre"},
		"2026-01-01..2027-01-01":  {"de janeiro a dezembro", "o ano todo"},
	}.check(t, at(t, newYearsEve))
}

func TestWhatHasNoReadingIsRefused(t *testing.T) {
	for cause, texts := range map[string][]string{
		"impossible date": {"31/02", "13/2026", "competência 13/2026", "5T26", "7º bimestre", "4º quadrimestre", "3S26", "sexta semana de dezembro",
			"25º dia útil de novembro", "quinto domingo de dezembro de 2026", "29/02/2027", "feriado de agosto", "últimos 5000 dias úteis", "03/15"},
		"future": {"Natal de 2027", "1T28", "próximo feriado", "daqui a 3 dias", "hoje à noite", "competência 02/2027"},
		"not understood": {"nas férias", "faz tempo", "no meu aniversário", "dezembro sem o Natal", "Natal menos a véspera", "começo", "até o fim",
			"uns", "dias úteis", "véspera", "competência", "agosto ou", "mais ou menos", "primeira semana", "meados", "dias úteis de dezembro",
			"competência 9, 11 e 12", "março, maio e junho"},
		"separate":  {"Páscoa e Natal", "1º e 3º trimestres"},
		"ambiguous": {"ontem da meia-noite às 6"},
	} {
		for _, text := range texts {
			got, err := dates.Parse(text, at(t, secondDay))
			if !domain.HasCode(err, domain.InvalidPeriod) || !strings.Contains(err.Error(), cause) || domain.AsError(err).Hint == "" {
				t.Errorf("Parse(%q) = %s, %v; want a refusal that says %s", text, show(got), err, cause)
			}
		}
	}
}

func TestAConventionIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"no feriado": "Ano Novo", "últimos 5 dias úteis": "national holidays", "de janeiro a dezembro": "barely begun", "1º trimestre": "barely begun",
		"último trimestre": "just ended", "até 05/01": "about to come", "exercício 2026": "calendar year", "desde meados de agosto": "generous",
	} {
		if got := mustParse(t, text, at(t, secondDay)).ReadAs; !strings.Contains(got, want) {
			t.Errorf("%q is read as %q; want %q in it", text, got, want)
		}
	}
}
