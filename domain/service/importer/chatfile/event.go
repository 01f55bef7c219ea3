package chatfile

import (
	"strconv"
	"strings"
	"time"

	"wamcp/domain"
)

// The words, in lower case, by which the label of an event's field is known in each language.
var (
	eventWords       = []string{"event", "ereignis", "événement"}
	timeWords        = []string{"hor", "time", "início", "zeit", "heure"}
	descriptionWords = []string{"descri", "beschreibung"}
	placeWords       = []string{"loca", "ubicación", "lugar", "luogo", "lieu", "standort"}
)

// readEvent reads "EVENT: Title" and the lines of fields below it, such as "Event Start time: 1753016400000".
// The text is the title, the description and the link, as in an event from WhatsApp.
func (e *parsedEntry) readEvent(body string, w writing) bool {
	heading, _, ok := strings.Cut(body[:min(len(body), maxMarkerBytes)], ":")
	if !ok {
		return false
	}
	if _, ok := e.match(eventMarkers, heading); !ok || heading != strings.ToUpper(heading) {
		return false
	}
	title, fields, _ := strings.Cut(trim(body[len(heading)+len(":"):]), "\n")
	event, text := domain.Event{}, []string{trim(title)}
	for line := range strings.SplitSeq(fields, "\n") {
		if words, isField := readEventField(&event, line); !isField || words != "" {
			text = append(text, words)
		}
	}
	if event.Start.IsZero() && !w.marked {
		return false
	}
	e.Type, e.Details.Event = domain.EventMessage, &event
	e.Text = cleanText(strings.Join(text, "\n"))
	return true
}

// readEventField notes a field in event, and returns what of the line belongs in the text. Values are
// written alike in every language, so they tell most fields apart. A line that it does not know is kept whole.
func readEventField(event *domain.Event, line string) (text string, isField bool) {
	name, value, _ := strings.Cut(line, ":")
	if len(name) > maxMarkerBytes || startsLower(name) {
		return line, false
	}
	name, value = lowered(name), trim(value)
	millis, err := strconv.ParseInt(value, 10, 64)
	// A phone number with Brazil's code has as many digits, and starts with a 5.
	isTime := err == nil && len(value) == len("1753016400000") && (value[0] == '1' || value[0] == '2')
	if !containsAny(name, eventWords) && (!isTime || !containsAny(name, timeWords)) && value != "true" && value != "false" {
		return line, false
	}
	switch {
	case value == "null", strings.HasPrefix(value, "LocationPoint("):
	case containsAny(name, descriptionWords), strings.HasPrefix(value, "https://call.whatsapp.com/"):
		return value, true
	case isTime && event.Start.IsZero():
		event.Start = time.Unix(millis/1000, 0).UTC()
	case isTime:
		event.End = time.Unix(millis/1000, 0).UTC()
	case value == "true" || value == "false":
		if containsAny(name, []string{"cancel", "annul", "abgesagt"}) {
			event.Cancelled = value == "true"
		}
	case containsAny(name, placeWords):
		event.Place = strings.Trim(event.Place+", "+cleanName(value), ", ")
	default:
		return line, false
	}
	return "", true
}
