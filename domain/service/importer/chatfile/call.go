package chatfile

import (
	"slices"
	"strconv"
	"strings"

	"wamcp/domain"
)

// maxCallTitleBytes bounds how far into a message the end of a call's title is looked for.
const maxCallTitleBytes = 64

// callWord is what a word in the title of a call says about it.
type callWord uint8

const (
	namesCall callWord = 1 << iota
	saysVoice
	saysVideo
	saysMissed
)

// callWords has every word of titles such as "Missed group video call", in Portuguese, English and Spanish.
var callWords = map[string]callWord{
	"ligação": namesCall, "chamada": namesCall, "call": namesCall, "llamada": namesCall, "chat": namesCall, "conversa": namesCall,
	"videochamada": namesCall | saysVideo, "videollamada": namesCall | saysVideo,
	"voz": saysVoice, "voice": saysVoice, "vídeo": saysVideo, "video": saysVideo,
	"perdida": saysMissed, "missed": saysMissed, "silenciada": saysMissed, "silenced": saysMissed,
	"grupo": 0, "group": 0, "grupal": 0,
	"falha": 0, "falhou": 0, "erro": 0, "failed": 0, "error": 0, "fallida": 0, "falló": 0,
	"recusada": 0, "declined": 0, "rechazada": 0, "cancelada": 0, "cancelled": 0, "canceled": 0,
	"encerrada": 0, "ended": 0, "finalizada": 0, "não": 0, "atendida": 0, "completada": 0, "unanswered": 0,
	"a": 0, "de": 0, "em": 0, "na": 0, "en": 0, "la": 0,
}

// callOutcomes are words of what follows a title, other than a duration.
var callOutcomes = []string{
	"não atendida", "sem resposta", "outro dispositivo", "toque para", "clique para", "novamente", "convidad", "encerrada", "modo foco",
	"no answer", "other device", "to call back", "try again", "invited", "ended", "focus mode", "do not disturb", "unknown caller",
	"sin respuesta", "otro dispositivo", "volver a llamar", "reintentar", "invitad", "finalizada",
}

// readCall reads "Voice call. 3 min" and the like. The words stay as the text, since they can
// say more than domain.Call holds, such as that nobody answered.
func (e *parsedEntry) readCall(body string, w writing) bool {
	title, detail := body, ""
	if end := strings.IndexAny(body[:min(len(body), maxCallTitleBytes)], ".,"); end >= 0 {
		title, detail = body[:end], body[end+1:]
	}
	says, words := readCallTitle(title)
	if says&namesCall == 0 {
		return false
	}
	detail = strings.ToLower(cleanName(detail))
	call := domain.Call{Video: says&saysVideo != 0, Missed: says&saysMissed != 0, Seconds: parseDuration(detail)}
	hasOutcome := slices.ContainsFunc(callOutcomes, func(outcome string) bool { return strings.Contains(detail, outcome) })
	// Without WhatsApp's mark, "Video call" is more likely somebody's suggestion.
	isWhole := says&(saysVoice|saysVideo) != 0 || words[0] == "llamada"
	switch {
	case strings.Contains(detail, "\n"):
		return false
	case w.marked && (len(words) > 1 || isWhole || call.Seconds > 0 || hasOutcome):
	case w.marksLost && (hasOutcome || call.Seconds > 0):
	case isWhole && (call.Seconds > 0 || call.Missed && detail == ""):
	default:
		return false
	}
	e.Type, e.Details.Call = domain.CallMessage, &call
	e.Text = cleanText(body)
	return true
}

// readCallTitle gives 0 unless every word is one of callWords.
func readCallTitle(title string) (says callWord, words []string) {
	if len(title) > maxCallTitleBytes {
		return 0, nil
	}
	for word := range strings.FieldsSeq(trim(title)) {
		word = strings.ToLower(composed(word))
		meaning, known := callWords[word]
		if !known {
			return 0, nil
		}
		says, words = says|meaning, append(words, word)
	}
	return says, words
}

// parseDuration gives the seconds in a text that starts like "1 hr 5 min".
func parseDuration(text string) (seconds int) {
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
