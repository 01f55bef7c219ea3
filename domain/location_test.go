package domain_test

import (
	"encoding/json"
	"testing"

	"wamcp/domain"
)

func TestALocationHasBothCoordinatesOrNeither(t *testing.T) {
	for want, place := range map[string]domain.Location{
		`{"latitude":0,"longitude":-51.07,"name":"Marco Zero"}`: {Longitude: -51.07, Name: "Marco Zero"},
		`{"name":"Feira"}`: {Name: "Feira"},
	} {
		if got, err := json.Marshal(place); err != nil || string(got) != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}
