package chatfile_test

import (
	"testing"
	"time"
)

func TestHeaders(t *testing.T) {
	for name, c := range map[string]struct{ header, want string }{
		"Android":                     {"17/04/2026 09:45 - ", "2026-04-17 09:45:00"},
		"iOS":                         {"[17/04/2026, 09:45:07] ", "2026-04-17 09:45:07"},
		"old iOS":                     {"17/4/14, 9:45:07: ", "2014-04-17 09:45:07"},
		"old iOS to the minute":       {"17/4/14, 9:45: ", "2014-04-17 09:45:00"},
		"no separator":                {"17. 4. 2026. 21:45:07 ", "2026-04-17 21:45:07"},
		"Finnish":                     {"17.4.2026 klo 21.45 - ", "2026-04-17 21:45:00"},
		"unpadded month":              {"13/1/2026 08:00 - ", "2026-01-13 08:00:00"},
		"time with a dot":             {"17/04/26 19.30 - ", "2026-04-17 19:30:00"},
		"narrow space before PM":      {"4/17/26, 9:45\u202fPM - ", "2026-04-17 21:45:00"},
		"midnight":                    {"4/17/26, 12:10\u202fAM - ", "2026-04-17 00:10:00"},
		"noon":                        {"4/17/26, 12:10\u2009PM - ", "2026-04-17 12:10:00"},
		"hour zero with a. m.":        {"17-04-2026, 00:10\u00a0a.\u00a0m. - ", "2026-04-17 00:10:00"},
		"year first, lower-case pm":   {"2026/04/05, 9:45 pm - ", "2026-04-05 21:45:00"},
		"Portuguese 12-hour clock":    {"17/04/2026 9:45 da noite - ", "2026-04-17 21:45:00"},
		"mark before the bracket":     {lrm + "[17/04/2026, 09:45:07] ", "2026-04-17 09:45:07"},
		"stray byte order marks":      {"\ufeff\ufeff[\ufeff17.04.26, 09:45:07] ", "2026-04-17 09:45:07"},
		"Arabic digits and comma":     {"١٧\u200f/٤\u200f/٢٠٢٦، ٩:٤٥ م - ", "2026-04-17 21:45:00"},
		"Chinese marker before time":  {"2026/4/17 下午9:45 - ", "2026-04-17 21:45:00"},
		"Korean marker before time":   {"2026. 4. 17. 오전 12:45 - ", "2026-04-17 00:45:00"},
		"dash changed by autocorrect": {"17/04/2026 09:45 – ", "2026-04-17 09:45:00"},
	} {
		t.Run(name, func(t *testing.T) {
			f := openText(t, lines(c.header+"Amara: um", c.header+"Pmartins: dois"))
			equal(t, said(t, f), []string{"Amara|um", "Pmartins|dois"})
			equal(t, entries(t, f)[1].Time.Format(time.DateTime), c.want)
		})
	}
}

func TestMediaLineOfIOSIsNotGluedToTheMessageAbove(t *testing.T) {
	f := openText(t, "\ufeff[17/04/2026, 09:45:07] Iara: a vitrine\r\n"+lrm+"[17/04/2026, 09:45:30] Iara: "+lrm+"vídeo omitido\r\n")
	equal(t, said(t, f), []string{"Iara|a vitrine", "Iara|"})
}

func TestDatesInsideAMessageStayThere(t *testing.T) {
	const agenda = "agenda\n\n21/05/2026 14:00 dentista\n22/05/2026 10:00 - Otto: levar exames\n" +
		"[16/04/2026, 10:00:00] Iara: colado\n16/04/26, 10:00 - Iara: colado também\n 17/04/2026, 09:45 - Iara: recuado"
	f := openText(t, lines("17/04/2026, 09:45 - Iara: "+agenda, "17/04/2026, 09:46 - Beto: ok"))
	equal(t, said(t, f), []string{"Iara|" + agenda, "Beto|ok"})
	warns(t, f, "3 line(s) look like messages")
}

func TestALaterExportInAnotherFormatCanBeAppended(t *testing.T) {
	f := openText(t, lines("17/04/25 09:45 - Iara: antes", "17/04/2026, 09:45 - Iara: depois", "17/04/2026, 09:46 - Beto: cheguei"))
	equal(t, said(t, f), []string{"Iara|antes", "Iara|depois", "Beto|cheguei"})
}

func TestIdenticalMessagesAreAllKept(t *testing.T) {
	f := openText(t, lines("17/04/2026 09:45 - Iara: oi", "17/04/2026 09:45 - Iara: oi"))
	equal(t, said(t, f), []string{"Iara|oi", "Iara|oi"})
}
