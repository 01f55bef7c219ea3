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
	f := parsedEntry{line: r.line}
	f.SenderName, f.Type = r.label.name, domain.TextMessage
	body := r.body
	if before, tag, ok := cutTag(body); ok {
		_, f.Edited = f.match(editedMarkers, tag)
		if f.Edited {
			body = before
		}
	}
	_, f.Deleted = f.match(deletedMarkers, body)
	if f.Deleted {
		return f
	}
	android := r.timestamp.frame == dashFrame
	if f.readAttached(body) || f.readOmitted(body, android) || f.readPoll(body) || f.readLocation(body) || f.readCall(body) {
		return f
	}
	f.Text = cleanText(body)
	if kind, ok := unsupportedKind(f.Text, android); ok {
		f.Type, f.Details.Unsupported = domain.UnsupportedMessage, kind
	}
	return f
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

func (f *parsedEntry) readPoll(body string) bool {
	heading, rest, _ := strings.Cut(body, "\n")
	if _, ok := f.match(pollMarkers, heading); !ok {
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
	f.Type, f.Details.Poll = domain.PollMessage, &domain.Poll{Options: options}
	f.Text = cleanText(strings.Join(lines[:len(lines)-len(options)], "\n"))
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

func (f *parsedEntry) readLocation(body string) bool {
	if _, ok := f.match(liveLocationMarkers, body); ok {
		// The export has no coordinates for these, so its words are all there is to show.
		f.Type, f.Text = domain.LocationMessage, cleanText(body)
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
	if _, ok := f.match(locationMarkers, word); !ok || !isLatitude || !isLongitude {
		return false
	}
	f.Type, f.Text = domain.LocationMessage, cleanText(caption)
	f.Details.Location = &domain.Location{Latitude: latitude, Longitude: longitude}
	return true
}

func parseDegrees(text string, limit float64) (float64, bool) {
	degrees, err := strconv.ParseFloat(text, 64)
	return degrees, err == nil && -limit <= degrees && degrees <= limit
}
