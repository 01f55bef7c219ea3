package inbound

import (
	"math"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

func locationContent(m *waE2E.LocationMessage) content {
	place := &domain.Location{
		Latitude: m.GetDegreesLatitude(), Longitude: m.GetDegreesLongitude(),
		Name: plainName(m.GetName()), Address: plainName(m.GetAddress()), Live: m.GetIsLive(),
	}
	onEarth := math.Abs(place.Latitude) <= 90 && math.Abs(place.Longitude) <= 180 // false for NaN
	if !onEarth {
		return newContent(domain.UnsupportedMessage, m.ContextInfo, lines(place.Name, place.Address, m.GetComment()))
	}
	c := newContent(domain.LocationMessage, m.ContextInfo, m.GetComment())
	c.Details.Location = place
	return c
}

func liveLocationContent(m *waE2E.LiveLocationMessage) content {
	return locationContent(&waE2E.LocationMessage{
		ContextInfo: m.ContextInfo, Comment: m.Caption, DegreesLatitude: m.DegreesLatitude, DegreesLongitude: m.DegreesLongitude, IsLive: new(true),
	})
}
