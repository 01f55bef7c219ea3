package actions

import (
	"cmp"
	"math"

	"wamcp/domain"
)

var locationKind = kind{
	name: "location", label: "location ## action", verb: "SENDING A PLACE TO",
	fields: []string{"latitude", "longitude", "name", "address", "reply_to"}, plan: planLocation,
}

func planLocation(p *plan) error {
	if p.Latitude == nil || p.Longitude == nil || math.Abs(*p.Latitude) > 90 || math.Abs(*p.Longitude) > 180 {
		return invalid("a place needs a latitude from -90 to 90 and a longitude from -180 to 180").WithHint("Give both in decimal degrees, such as -23.5614 and -46.6559.")
	}
	if err := cmp.Or(checkText("name", p.Name, maxName), checkText("address", p.Address, maxCaption)); err != nil {
		return err
	}
	if err := p.bindRecipient(); err != nil {
		return err
	}
	p.setPlace(domain.Location{Latitude: *p.Latitude, Longitude: *p.Longitude, Name: p.Name, Address: p.Address})
	return nil
}

func (p *plan) setPlace(at domain.Location) {
	at.Live = false
	p.out.Location = &at
	p.describe("Place: %v, %v", at.Latitude, at.Longitude)
	if at.Name != "" {
		p.describe("Name: %s", p.exposeLine(at.Name))
	}
	if at.Address != "" {
		p.describe("Address: %s", p.exposeLine(at.Address))
	}
}
