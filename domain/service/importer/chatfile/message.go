package chatfile

import (
	"slices"
	"strconv"
	"strings"

	"wamcp/domain"
)

// readMessage interprets the body of a labelled record. A marker counts only in the place where
// WhatsApp puts it, so that people can write about one.
func readMessage(r record) parsedEntry {
	e := parsedEntry{line: r.line}
	e.SenderName, e.Type = r.label.name, domain.TextMessage
	body := r.body
	if before, tag, ok := cutTag(body); ok {
		if _, e.Edited = e.match(editedMarkers, tag); e.Edited {
			body = before
		}
	}
	if _, e.Deleted = e.match(deletedMarkers, body); e.Deleted {
		return e
	}
	android := r.timestamp.frame == dashFrame
	if e.readAttached(body) || e.readOmitted(body, android) || e.readPoll(body) || e.readLocation(body) || e.readCall(body) {
		return e
	}
	e.Text = cleanText(body)
	if kind, ok := unsupportedKind(e.Text, android); ok {
		e.Type, e.Details.Unsupported = domain.UnsupportedMessage, kind
	}
	return e
}

// unsupportedKind recognises what exports write for a message that they cannot show.
func unsupportedKind(text string, android bool) (string, bool) {
	// Android's "null" is often a call, but nothing in the file says so.
	if text == "" || android && text == "null" {
		return "unknown", true
	}
	kind, opened := strings.CutPrefix(text, "<Mensagem de ")
	kind, closed := strings.CutSuffix(kind, ">")
	return kind, opened && closed && !android && !strings.ContainsAny(kind, " \n")
}

func (e *parsedEntry) readPoll(body string) bool {
	heading, rest, _ := strings.Cut(body, "\n")
	if _, ok := e.match(pollMarkers, heading); !ok {
		return false
	}
	lines := strings.Split(trim(rest), "\n")
	var options []domain.PollOption
	for _, line := range slices.Backward(lines) {
		option, ok := e.parseOption(line)
		if !ok {
			break
		}
		options = append(options, option)
	}
	if len(options) == 0 {
		return false
	}
	slices.Reverse(options)
	e.Type, e.Details.Poll = domain.PollMessage, &domain.Poll{Options: options}
	e.Text = cleanText(strings.Join(lines[:len(lines)-len(options)], "\n"))
	return true
}

// parseOption reads "OPÇÃO: Sim (2 votos)".
func (e *parsedEntry) parseOption(line string) (domain.PollOption, bool) {
	word, rest, _ := strings.Cut(line, ":")
	_, isOption := e.match(optionMarkers, word)
	name, tally, _ := cutParenthesis(rest)
	count, _, _ := strings.Cut(cleanName(tally), " ")
	votes, err := strconv.ParseUint(count, 10, 31)
	return domain.PollOption{Name: cleanText(name), Votes: int(votes)}, isOption && err == nil
}

func (e *parsedEntry) readLocation(body string) bool {
	if _, ok := e.match(liveLocationMarkers, body); ok {
		// The export has no coordinates for these, so its words are all there is to show.
		e.Type, e.Text = domain.LocationMessage, cleanText(body)
		return true
	}
	word, rest, ok := strings.Cut(body, ": https://maps.google.com/?q=")
	if !ok {
		return false
	}
	coordinates, caption, _ := strings.Cut(rest, "\n")
	north, east, _ := strings.Cut(trim(coordinates), ",")
	latitude, isLatitude := parseDegrees(north, 90)
	longitude, isLongitude := parseDegrees(east, 180)
	if _, ok := e.match(locationMarkers, word); !ok || !isLatitude || !isLongitude {
		return false
	}
	e.Type, e.Text = domain.LocationMessage, cleanText(caption)
	e.Details.Location = &domain.Location{Latitude: latitude, Longitude: longitude}
	return true
}

func parseDegrees(text string, limit float64) (float64, bool) {
	degrees, err := strconv.ParseFloat(text, 64)
	return degrees, err == nil && -limit <= degrees && degrees <= limit
}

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
		"Ligação de voz perdida", "Chamada de voz perdida", "Missed voice call", "Missed group voice call",
		"Llamada perdida", "Llamada de voz perdida",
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
		if !hasWording(known.words, words) {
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
