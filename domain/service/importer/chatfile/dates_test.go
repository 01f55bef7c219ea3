package chatfile_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
)

// onDates makes a chat with one message on each date.
func onDates(dates ...string) string {
	var text strings.Builder
	for _, date := range dates {
		text.WriteString(date + " 10:00 - Iara: ok\n")
	}
	return text.String()
}

func TestDateOrderIsSettledByEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		given    source.DateOrder
		want     source.DateOrder
		first    string
		evidence string
	}{
		"a late day over 12":    {onDates("2/3/26", "13/3/26"), "", "dmy", "2026-03-02", "line 2"},
		"second field over 12":  {onDates("2/3/26", "2/13/26"), "", "mdy", "2026-02-03", "line 2"},
		"long year first":       {onDates("2026-02-03"), "", "ymd", "2026-02-03", "year"},
		"short year first":      {onDates("25/01/30", "25/02/02", "25/02/27", "25/03/01"), "", "ymd", "2025-01-30", "year first"},
		"same either way":       {onDates("3/3/26", "4/4/26"), "", "dmy", "2026-03-03", "either way"},
		"sequence, day first":   {onDates("11/3/26", "12/3/26", "1/4/26"), "", "dmy", "2026-03-11", "back in time"},
		"sequence, month first": {onDates("3/11/26", "3/12/26", "4/1/26"), "", "mdy", "2026-03-11", "back in time"},
		"Android file name":     {"2/3/26 10:00 - Iara: IMG-20260203-WA0001.jpg (arquivo anexado)", "", "mdy", "2026-02-03", "attachments"},
		"iOS file name":         {"[2/3/26 10:00:00] Iara: <attached: 00000001-PHOTO-2026-03-02-10-00-00.jpg>", "", "dmy", "2026-03-02", "attachments"},
		"Portuguese phone":      {"02/03/2026 10:00 - Iara: <Mídia oculta>", "", "dmy", "2026-03-02", "Portuguese"},
		"given":                 {onDates("2/3/26"), "mdy", "mdy", "2026-02-03", "it was given with the option"},
		"given over a hint":     {onDates("11/3/26", "1/4/26"), "mdy", "mdy", "2026-11-03", "it was given with the option"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, saveText(t, c.text), source.Options{DateOrder: c.given, DateOrderName: "the option", Zone: time.UTC})
			equal(t, f.DateOrder, c.want)
			equal(t, entries(t, f)[0].Time.Format(time.DateOnly), c.first)
			if !strings.Contains(f.DateEvidence, c.evidence) {
				t.Errorf("evidence %q lacks %q", f.DateEvidence, c.evidence)
			}
		})
	}
}

func TestDatesAreNeverGuessed(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		given source.DateOrder
		words string
	}{
		"no evidence":              {onDates("2/3/26", "4/3/26"), "", "and needs the option"},
		"one doubtful step back":   {onDates("2/3/26", "7/5/26", "11/4/26"), "", "and needs the option"},
		"Portuguese on the web":    {"[2/3/26, 6:00:00 PM] Iara: <imagem ocultada>", "", "and needs the option"},
		"Spanish":                  {"2/3/26, 10:00 - Iara: <Multimedia omitido>", "", "and needs the option"},
		"given and contradicted":   {onDates("2/3/26", "13/3/26"), "mdy", "line 2"},
		"given for a long year":    {onDates("2026/02/03"), "dmy", "line 1"},
		"both orders":              {onDates("13/3/2026", "1/4/2026", "4/13/2026"), "", "line 3"},
		"30 February":              {onDates("13/02/26", "30/02/26"), "", "line 2"},
		"29 February, common year": {onDates("29/02/2026"), "", "line 1"},
		"month 13, year first":     {onDates("2026/01/01", "2026/13/01"), "", "line 2"},
		"hour 25":                  {"13/02/2026 25:00 - Iara: ok", "", "line 1"},
		"unknown order":            {onDates("13/02/26"), "dym", "dym"},
	} {
		t.Run(name, func(t *testing.T) {
			refused(t, saveText(t, c.text), source.Options{DateOrder: c.given, DateOrderName: "the option"}, domain.InvalidRequest, c.words)
		})
	}
}

func TestFileOrderIsKept(t *testing.T) {
	f := openText(t, onDates("15/3/26", "14/3/26", "20/3/26", "19/3/26"))
	equal(t, []int{f.Earliest.Day(), f.Latest.Day()}, []int{14, 20})
	equal(t, entries(t, f)[1].Time, f.Earliest)
}

func TestClockChanges(t *testing.T) {
	// Each step is a header, then the time that it means.
	for name, c := range map[string]struct {
		zone  string
		steps []string
	}{
		"skipped midnight": {"America/Sao_Paulo", []string{
			"03/11/2018 23:59", "03 23:59 -03", "04/11/2018 00:30", "04 01:30 -02", "04/11/2018 02:00", "04 02:00 -02",
		}},
		"repeated hour": {"America/Sao_Paulo", []string{
			"16/02/2019 23:10", "16 23:10 -02", "16/02/2019 23:09", "16 23:09 -02", "16/02/2019 23:50", "16 23:50 -02",
			"16/02/2019 23:00", "16 23:00 -03", "16/02/2019 23:59", "16 23:59 -03", "17/02/2019 00:01", "17 00:01 -03",
		}},
		"east of Greenwich": {"Europe/Madrid", []string{
			"29/03/2026 02:30", "29 03:30 +02", "25/10/2026 02:40", "25 02:40 +02", "25/10/2026 02:10", "25 02:10 +01",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			zone, err := time.LoadLocation(c.zone)
			must(t, err)
			var text []string
			for i := 0; i < len(c.steps); i += 2 {
				text = append(text, c.steps[i]+" - Iara: ok")
			}
			f := open(t, saveText(t, lines(text...)), source.Options{DateOrder: source.DayFirst, Zone: zone})
			all := entries(t, f)
			for i, entry := range all {
				equal(t, entry.Time.Format("02 15:04 -07"), c.steps[2*i+1])
			}
			equal(t, f.Latest, slices.MaxFunc(all, func(a, b flatEntry) int { return a.Time.Compare(b.Time) }).Time)
		})
	}
}
