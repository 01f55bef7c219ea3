package chatfile

import (
	"strconv"
	"strings"

	"wamcp/domain"
)

// maxCallWordingBytes bounds how far into a message the end of a wording is looked for.
const maxCallWordingBytes = 40

var callWordings = []struct {
	words string
	call  domain.Call
}{
	{"Ligação de voz", domain.Call{}},
	{"Chamada de voz", domain.Call{}},
	{"Ligação de vídeo", domain.Call{Video: true}},
	{"Chamada de vídeo", domain.Call{Video: true}},
	{"Ligação de voz perdida", domain.Call{Missed: true}},
	{"Chamada de voz perdida", domain.Call{Missed: true}},
	{"Ligação de vídeo perdida", domain.Call{Video: true, Missed: true}},
	{"Chamada de vídeo perdida", domain.Call{Video: true, Missed: true}},

	{"Voice call", domain.Call{}},
	{"Video call", domain.Call{Video: true}},
	{"Missed voice call", domain.Call{Missed: true}},
	{"Missed group voice call", domain.Call{Missed: true}},
	{"Missed video call", domain.Call{Video: true, Missed: true}},
	{"Missed group video call", domain.Call{Video: true, Missed: true}},

	{"Llamada", domain.Call{}},
	{"Llamada de voz", domain.Call{}},
	{"Videollamada", domain.Call{Video: true}},
	{"Llamada perdida", domain.Call{Missed: true}},
	{"Llamada de voz perdida", domain.Call{Missed: true}},
	{"Videollamada perdida", domain.Call{Video: true, Missed: true}},
}

// readCall reads "Voice call. 3 min" and the like. The words stay as the text, since they can
// say more than domain.Call holds, such as that nobody answered.
func (f *parsedEntry) readCall(body string) bool {
	words, detail := body, ""
	if end := strings.IndexAny(body[:min(len(body), maxCallWordingBytes)], ".,"); end >= 0 {
		words, detail = body[:end], body[end+1:]
	}
	words = trim(words)
	if len(words) > maxCallWordingBytes {
		return false
	}
	words = composed(words)
	for _, known := range callWordings {
		if len(known.words) != len(words) || !strings.EqualFold(known.words, words) {
			continue
		}
		call := known.call
		call.Seconds = parseDuration(cleanName(detail))
		// Without WhatsApp's mark, "Video call" is more likely somebody's suggestion.
		if !strings.HasPrefix(body, systemMark) && call.Seconds == 0 && (!call.Missed || trim(detail) != "") {
			return false
		}
		f.Type, f.Details.Call = domain.CallMessage, &call
		f.Text = cleanText(body)
		return true
	}
	return false
}

// parseDuration gives the seconds in a text that starts like "1 hr 5 min".
func parseDuration(text string) int {
	seconds := 0
	for fields := strings.Fields(text); len(fields) >= 2; fields = fields[2:] {
		count, err := strconv.ParseUint(fields[0], 10, 16)
		if err != nil {
			break
		}
		switch strings.TrimRight(fields[1], ".,") {
		case "h", "hr", "hrs", "hora", "horas", "hour", "hours":
			seconds += int(count) * 3600
		case "min", "minuto", "minutos", "minute", "minutes":
			seconds += int(count) * 60
		case "s", "seg", "sec", "segundo", "segundos", "second", "seconds":
			seconds += int(count)
		}
	}
	return seconds
}
