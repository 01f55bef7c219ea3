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
		_, e.Edited = e.match(editedMarkers, tag)
		if e.Edited {
			body = before
		}
	}
	_, e.Deleted = e.match(deletedMarkers, body)
	if e.Deleted {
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
		option, ok := parseOption(line)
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
func parseOption(line string) (domain.PollOption, bool) {
	word, rest, _ := strings.Cut(line, ":")
	_, isOption := findMarker(optionMarkers, word)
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
