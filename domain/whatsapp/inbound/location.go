package inbound

import (
	"math"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

func locationContent(m *waE2E.LocationMessage) content {
	return placeContent(m.ContextInfo, m.GetComment(), domain.Location{
		Latitude:  m.GetDegreesLatitude(),
		Longitude: m.GetDegreesLongitude(),
		Name:      plainName(m.GetName()),
		Address:   plainName(m.GetAddress()),
		Live:      m.GetIsLive(),
	})
}

func liveLocationContent(m *waE2E.LiveLocationMessage) content {
	return placeContent(m.ContextInfo, m.GetCaption(), domain.Location{Latitude: m.GetDegreesLatitude(), Longitude: m.GetDegreesLongitude(), Live: true})
}

func placeContent(context *waE2E.ContextInfo, comment string, place domain.Location) content {
	onEarth := math.Abs(place.Latitude) <= 90 && math.Abs(place.Longitude) <= 180 // false for NaN
	if !onEarth {
		return newContent(domain.UnsupportedMessage, context, lines(place.Name, place.Address, comment))
	}
	c := newContent(domain.LocationMessage, context, comment)
	c.Details.Location = &place
	return c
}
