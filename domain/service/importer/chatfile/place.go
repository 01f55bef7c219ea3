package chatfile

import (
	"strconv"
	"strings"

	"wamcp/domain"
)

const (
	mapLink   = "https://maps.google.com/?q="
	venueLink = "https://foursquare.com/v/"
)

// readLocation reads a point on the map, and a place that was picked by its name.
func (e *parsedEntry) readLocation(body string, w writing) bool {
	if _, ok := e.match(liveLocationMarkers, body); ok {
		// The export has no coordinates for these, so its words are all there is to show.
		e.Type, e.Text = domain.LocationMessage, cleanText(body)
		return true
	}
	start := strings.Index(body, ": http")
	if start < 0 {
		return false
	}
	link, caption, _ := strings.Cut(body[start+len(": "):], "\n")
	link = trim(link)
	place, hasPoint := parsePoint(link)
	isVenue := strings.HasPrefix(link, venueLink)
	if strings.Contains(link, " ") || !hasPoint && strings.HasPrefix(link, mapLink) {
		return false
	}
	lineStart := strings.LastIndexByte(body[:start], '\n') + 1
	if name, address := cutAddress(body[:start]); w.marked && address != "" && !strings.Contains(name, "\n") {
		lineStart = 0 // the address has several lines
	}
	above, words := cleanName(body[:lineStart]), cleanName(body[lineStart:start])
	name, address := cutAddress(words)
	isMarker := false
	if hasPoint || isVenue {
		_, isMarker = e.match(locationMarkers, words)
	}
	switch {
	case isMarker && hasPoint && above == "":
	case isMarker && (isVenue || w.marked) && strings.Count(above, "\n") <= 1:
		// The name and the address come on lines of their own.
		place.Name, place.Address, _ = strings.Cut(above, "\n")
	case above == "" && name != "" && (w.marked && (hasPoint || isVenue || address != "") || w.marksLost && isVenue && address != ""):
		place.Name, place.Address = name, strings.ReplaceAll(address, "\n", ", ")
	default:
		return false
	}
	if !hasPoint {
		caption = link + "\n" + caption // it is the only way to the place
	}
	e.Type, e.Text = domain.LocationMessage, cleanText(caption)
	if hasPoint || place.Name != "" {
		e.Details.Location = new(place)
	}
	return true
}

// cutAddress splits "Bar do Zé (Rua A, 1 (fundos))".
func cutAddress(text string) (name, address string) {
	if !strings.HasSuffix(text, ")") {
		return text, ""
	}
	depth := 0
	for i := len(text) - 1; i > 0; i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				return trim(text[:i]), trim(text[i+1 : len(text)-1])
			}
		}
	}
	return text, ""
}

func parsePoint(link string) (domain.Location, bool) {
	coordinates, isMap := strings.CutPrefix(link, mapLink)
	north, east, _ := strings.Cut(coordinates, ",")
	latitude, isLatitude := parseDegrees(north, 90)
	longitude, isLongitude := parseDegrees(east, 180)
	if !isMap || !isLatitude || !isLongitude {
		return domain.Location{}, false
	}
	return domain.Location{Latitude: latitude, Longitude: longitude}, true
}

func parseDegrees(text string, limit float64) (float64, bool) {
	degrees, err := strconv.ParseFloat(text, 64)
	return degrees, err == nil && -limit <= degrees && degrees <= limit
}
