package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// periodReading is a period with what a result says about how it was read.
type periodReading struct {
	period
	Approximate bool   `json:"approximate"`
	ReadAs      string `json:"read_as"`
}

// String gives local bounds, the end exclusive, with a "~" before an approximate period.
func (p periodReading) String() string {
	bound := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return strings.TrimSuffix(t.Format("2006-01-02 15:04"), " 00:00")
	}
	if p.Approximate {
		return "~" + bound(p.From) + ".." + bound(p.To)
	}
	return bound(p.From) + ".." + bound(p.To)
}

func TestPeriodsAsPeopleSayThem(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for now, readings := range map[string]map[string]string{
		"2027-01-01T02:53:00": {
			"hoje cedo":                   "~2027-01-01..2027-01-01 12:00",
			"ontem de tardezinha":         "~2026-12-31 15:00..2026-12-31 20:00",
			"ontem na hora do almoço":     "~2026-12-31 11:00..2026-12-31 15:00",
			"essa noite":                  "~2026-12-31 18:00..2027-01-01 06:00",
			"agora há pouco":              "~2026-12-31 23:53..2027-01-01 02:53",
			"última meia hora":            "2027-01-01 02:23..2027-01-01 02:53",
			"findi":                       "2026-12-26..2026-12-28",
			"uns 3 meses atrás":           "~2026-08-31..2026-11-02",
			"há uns dois meses":           "~2026-10-01..2026-12-03",
			"faz uns 15 dias":             "~2026-12-12..2026-12-23",
			"alguns meses atrás":          "~2026-04-30..2026-12-18",
			"esses dias":                  "~2026-12-18..2027-01-02",
			"outro dia":                   "~2026-12-02..2027-01-02",
			"começo do mês":               "~2027-01-01..2027-01-13",
			"no início de dezembro":       "~2026-12-01..2026-12-13",
			"final de novembro":           "~2026-11-20..2026-12-01",
			"meados de agosto":            "~2026-08-10..2026-08-22",
			"meio do ano":                 "~2026-05-01..2026-09-01",
			"fim do ano passado":          "~2026-10-01..2027-01-01",
			"desde o Natal":               "2026-12-25..",
			"no carnaval":                 "~2026-02-13..2026-02-19",
			"semana do Natal":             "2026-12-21..2026-12-28",
			"no feriado":                  "~2027-01-01..2027-01-04",
			"última quinzena":             "~2026-12-16..2027-01-02",
			"lá pra agosto":               "~2026-07-17..2026-09-16",
			"agosto ou setembro":          "~2026-08-01..2026-10-01",
			"set/26":                      "2026-09-01..2026-10-01",
			"primeira semana de dezembro": "~2026-12-01..2026-12-08",
		},
		"2027-01-02T10:00:00": {
			"de janeiro a dezembro":   "~2026-01-01..2027-01-01",
			"último trimestre":        "~2026-10-01..2027-01-03",
			"competência 11/2026":     "2026-11-01..2026-12-01",
			"exercício 2026":          "2026-01-01..2027-01-01",
			"ano-calendário 2026":     "2026-01-01..2027-01-01",
			"4T26":                    "2026-10-01..2027-01-01",
			"último trimestre do ano": "2026-10-01..2027-01-01",
			"6º bimestre":             "2026-11-01..2027-01-01",
			"últimos 5 dias úteis":    "2026-12-24..2027-01-03",
		},
		"2026-12-31T10:00:00": {"até 05/01": "~..2027-01-06"},
	} {
		for text, want := range readings {
			w.equal(text, as[periodReading](w, w.run("period", text, "--json", "--now", now)).String(), want)
		}
	}
	w.contains("for a person", w.run("period", "no feriado", "--now", "2026-12-31T10:00:00"), "Approximate. The national holiday Natal")
}

func TestAVaguePeriodFindsButDoesNotDelete(t *testing.T) {
	daysAgo := func(n int, text string) sandbox.Line {
		return sandbox.Line{Message: sandbox.Message{Chat: bia, Text: text, Time: time.Now().AddDate(0, 0, -n)}}
	}
	w, c := withCast(t, daysAgo(28, "orçamento antigo"), daysAgo(17, "orçamento do bolo"), daysAgo(3, "orçamento novo"))
	const vague = "faz uns 15 dias"
	reading := func(r result) periodReading { return as[struct{ Period periodReading }](w, r.raw).Period }

	found := c.call("find", `{"query": "orçamento", "period": %s}`, vague)
	if len(found.Messages) != 1 || found.Messages[0].Text != "orçamento do bolo" {
		t.Fatalf("found %s", found.raw)
	}
	export := c.export(`{"selector": "Bia", "period": %s, "format": "json"}`, vague)
	for tool, r := range map[string]result{
		"find":          found,
		"get_messages":  c.call("get_messages", `{"selector": "Bia", "period": %s}`, vague),
		"list_chats":    c.call("list_chats", `{"view": "digest", "period": %s}`, vague),
		"get_chat_info": c.call("get_chat_info", `{"selector": "Bia", "period": %s, "stats": true}`, vague),
		"get_chat":      export,
	} {
		w.equal(tool+" says that it is approximate", fmt.Sprint(reading(r).Approximate, reading(r).ReadAs != ""), "true true")
	}
	document, err := os.ReadFile(export.Files[0].Path)
	w.ok(err)
	w.equal("the mark in the exported file", strings.Contains(string(document), "approximate"), false)
	w.validExport(string(document))
	again := c.awaitJob(c.call("jobs", `{"op": "repeat", "job_id": %s}`, export.JobID))
	w.equal("a repeated export", fmt.Sprint(again.MessageCount, reading(again).Approximate), "1 true")

	const paged = `{"selector": "Bia", "period": "desde umas 2 semanas atrás", "limit": 1, "cursor": %s}`
	first := c.call("get_messages", paged, "")
	second := c.call("get_messages", paged, first.NextCursor)
	w.equal("the second page", second.Messages[0].Text, "orçamento do bolo")
	w.equal("its reading", reading(second).String(), reading(first).String())
	w.equal("an exact period", reading(c.call("get_messages", `{"selector": "Bia", "period": "ontem"}`)).Approximate, false)

	w.contains("an impossible date", c.refuses("invalid_period", "find", `{"query": "bolo", "period": "5T26"}`).Message, "no quarter 5")
	w.contains("no reading", c.refuses("invalid_period", "find", `{"query": "bolo", "period": "nas férias"}`).Hint, "ask the person")

	const purge = `{"kind": "purge_local", "selector": "Bia", "period": %s}`
	w.contains("a vague purge", c.refuses("invalid_period", "send_message", purge, vague).Hint, "first and last day")
	w.contains("an exact purge", c.call("send_message", purge, "há mais de 20 dias").Preview, time.Now().In(zone).AddDate(0, 0, -20).Format("..2006-01-02"))
}
