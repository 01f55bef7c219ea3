package chatfile

import (
	"slices"
	"strconv"
	"strings"

	"wamcp/domain"
)

// maxCallWordingBytes bounds how far into a message the end of a wording is looked for.
const maxCallWordingBytes = 40

// callWordings has, for each kind of call, its words in Portuguese, English and Spanish.
var callWordings = []struct {
	call  domain.Call
	words []string
}{
	{domain.Call{}, []string{"Ligação de voz", "Chamada de voz", "Voice call", "Llamada", "Llamada de voz"}},
	{domain.Call{Video: true}, []string{"Ligação de vídeo", "Chamada de vídeo", "Video call", "Videollamada"}},
	{domain.Call{Missed: true}, []string{
		"Ligação de voz perdida", "Chamada de voz perdida", "Missed voice call", "Missed group voice call", "Llamada perdida", "Llamada de voz perdida",
	}},
	{domain.Call{Video: true, Missed: true}, []string{
		"Ligação de vídeo perdida", "Chamada de vídeo perdida", "Missed video call", "Missed group video call", "Videollamada perdida",
	}},
}

// readCall reads "Voice call. 3 min" and the like. The words stay as the text, since they can
// say more than domain.Call holds, such as that nobody answered.
func (e *parsedEntry) readCall(body string) bool {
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
		if !slices.ContainsFunc(known.words, func(w string) bool { return len(w) == len(words) && strings.EqualFold(w, words) }) {
			continue
		}
		call := known.call
		call.Seconds = parseDuration(cleanName(detail))
		// Without WhatsApp's mark, "Video call" is more likely somebody's suggestion.
		if !strings.HasPrefix(body, systemMark) && call.Seconds == 0 && (!call.Missed || trim(detail) != "") {
			return false
		}
		e.Type, e.Details.Call = domain.CallMessage, &call
		e.Text = cleanText(body)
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
