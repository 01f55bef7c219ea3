package computer

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/dates"
	"wamcp/domain"
	"wamcp/domain/service/config"
	"wamcp/domain/settings"
	"wamcp/domain/text"
)

type zone struct {
	Name  string
	Title text.Message
}

// brazil has a zone for each of the country's four times.
var brazil = []zone{
	{"America/Sao_Paulo", "Brasília time"},
	{"America/Manaus", "Amazon time (AM, MT, MS, RO, RR)"},
	{"America/Rio_Branco", "Acre time"},
	{"America/Noronha", "Fernando de Noronha time"},
}

// otherZone is the choice that takes the zone from the field beside it.
const otherZone = "other"

type localeView struct {
	Stored config.Stored
	Brazil []zone
	// System names the computer's zone.
	System  string
	IsOther bool
	// Imposed is the zone that this process was started with, if that is not the setting's.
	Imposed string
}

func (s screen) locale(r *local.Request) (localeView, error) {
	stored, err := s.config.Stored()
	if err != nil {
		return localeView{}, err
	}
	system, err := dates.Zone("")
	if err != nil {
		return localeView{}, err
	}
	v := localeView{Stored: stored, Brazil: brazil, System: system.String()}
	v.IsOther = stored.Timezone != "" && !slices.ContainsFunc(brazil, func(z zone) bool { return z.Name == stored.Timezone })
	if inUse := r.Zone.String(); inUse != cmp.Or(stored.Timezone, v.System) {
		v.Imposed = inUse
	}
	return v, nil
}

func (s screen) setLanguage(r *local.Request) (local.Done, error) {
	language := r.PostFormValue("language")
	return s.save(r, "language", language, text.T(domain.Language(language), "The language is saved."))
}

func (s screen) setZone(r *local.Request) (local.Done, error) {
	name := r.PostFormValue("zone")
	isTyped := name == otherZone
	if isTyped {
		name = strings.Join(strings.Fields(r.PostFormValue("typed")), "_")
	}
	if isTyped && name == "" || settings.Check("timezone", name) != nil {
		return local.Done{}, r.Refusal("wamcp does not know that time zone. Write its continent and city in English, with capitals, such as Europe/Lisbon.")
	}
	return s.save(r, "timezone", name, r.T("The time zone is saved."))
}

func (s screen) save(r *local.Request, key, value, says string) (local.Done, error) {
	err := s.config.Replace(r.Context(), key, config.Version(r.PostFormValue("seen")), value)
	if errors.Is(err, config.ErrChanged) {
		return stale(r), nil
	}
	return local.Done{Next: "computer", Says: says}, err
}
