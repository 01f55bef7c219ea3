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

// callWords has every word of titles such as "Missed group video call".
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
	"ongoing": 0, "incoming": 0, "outgoing": 0, "andamento": 0, "recebida": 0, "curso": 0, "entrante": 0,

	// German, French and Italian.
	"sprachanruf": namesCall | saysVoice, "videoanruf": namesCall | saysVideo, "gruppenanruf": namesCall, "verpasster": saysMissed,
	"appel": namesCall, "vocal": saysVoice, "vidéo": saysVideo, "manqué": saysMissed, "groupe": 0,
	"chiamata": namesCall, "videochiamata": namesCall | saysVideo, "vocale": saysVoice, "persa": saysMissed, "di": 0, "gruppo": 0,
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
	title, detail := cutCallTitle(body)
	says, words := readCallTitle(title)
	if says&namesCall == 0 {
		return false
	}
	detail = strings.ToLower(cleanName(detail))
	seconds, isOnlyDuration := parseDuration(detail)
	call := domain.Call{Video: says&saysVideo != 0, Missed: says&saysMissed != 0, Seconds: seconds}
	hasOutcome := slices.ContainsFunc(callOutcomes, func(outcome string) bool { return strings.Contains(detail, outcome) })
	// Without WhatsApp's mark, "Video call" is more likely somebody's suggestion.
	isWhole := says&(saysVoice|saysVideo) != 0 || words[0] == "llamada"
	switch {
	case strings.Contains(detail, "\n"):
		return false
	case w.marked && (len(words) > 1 || isWhole || call.Seconds > 0 || hasOutcome):
	case startsLower(title):
		return false
	case w.marksLost && (hasOutcome || isOnlyDuration):
	case isWhole && (isOnlyDuration || call.Missed && detail == ""):
	default:
		return false
	}
	e.Type, e.Details.Call = domain.CallMessage, &call
	e.Text = cleanText(body)
	return true
}

// cutCallTitle ends the title at a period, a comma or the mark that opens the detail.
func cutCallTitle(body string) (title, detail string) {
	body = trim(body)
	end := strings.IndexAny(body[:min(len(body), maxCallTitleBytes)], ".,"+systemMark)
	if end < 0 {
		return body, ""
	}
	return body[:end], strings.TrimLeft(body[end:], ".,")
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

// parseDuration gives the seconds in a text that starts like "1 hr 5 min". isAll is set if nothing follows
// them but a group call's "• 5 joined", unlike in "5 min e te chamo".
func parseDuration(text string) (seconds int, isAll bool) {
	fields := strings.Fields(text)
	for len(fields) >= 2 {
		count, err := strconv.ParseUint(fields[0], 10, 16)
		unit := secondsIn[strings.TrimRight(fields[1], ".,")]
		if err != nil || unit == 0 {
			break
		}
		seconds, fields = seconds+int(count)*unit, fields[2:]
		if len(fields) > 2 && slices.Contains([]string{"e", "and", "y"}, fields[0]) {
			fields = fields[1:]
		}
	}
	return seconds, seconds > 0 && (len(fields) == 0 || fields[0] == "•")
}

var secondsIn = map[string]int{
	"h": 3600, "hr": 3600, "hrs": 3600, "hora": 3600, "horas": 3600, "hour": 3600, "hours": 3600, "std": 3600,
	"min": 60, "minuto": 60, "minutos": 60, "minute": 60, "minutes": 60,
	"s": 1, "seg": 1, "sec": 1, "sek": 1, "segundo": 1, "segundos": 1, "second": 1, "seconds": 1,
}
