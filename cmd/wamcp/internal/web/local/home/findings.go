package home

import (
	_ "embed"
	"fmt"
	"net/http"

	"wamcp/cmd/wamcp/internal/admin/doctor"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/media/extract"
)

//go:embed checks.html
var checksPart page.Template

// findings are doctor's checks in the order in which they are shown.
type findings struct {
	// Problems have the failures first, and Offers are the optional things that wamcp can set up. Optional and Fine are folded away.
	Problems, Offers, Optional, Fine []finding
	// HasOthers is set if a problem is left out because the screen tells it elsewhere.
	HasOthers bool
	// Basis is set where the part is to follow changes. See [screen.basis].
	Basis string
}

// finding is a check with its button, which either makes a repair or leads to where the owner can.
type finding struct {
	doctor.Check
	Button text.Message
	Way    way
}

var (
	repairButtons = map[doctor.RepairKind]text.Message{
		doctor.RepairSettings:    "Repair the settings",
		doctor.RepairPermissions: "Protect the files",
		doctor.RepairClient:      "Register again ## in an assistant",
		doctor.RepairArchive:     "Start a new archive",
	}
	waysByRepair = map[doctor.RepairKind]way{
		doctor.RepairLink:     toRelink,
		doctor.RepairSpeech:   {"Set up transcription ## from Home", "computer#speech"},
		doctor.RepairService:  toLogin,
		doctor.RepairTimezone: {"Choose the time zone ## from Home", "computer"},
	}
	// waysByCheck are for the warnings that name no repair.
	waysByCheck = map[string]way{
		"actions":    {"See the requests ## from Home", string(local.Approvals)},
		"exports":    {"See the exports ## from Home", string(local.Exports)},
		"settings":   {"See the rules ## from Home", string(local.Rules)},
		"copy":       {"See the rules ## from Home", string(local.Rules)},
		clientsCheck: {"See the assistants ## from Home", "assistants"},
	}
)

// findingsOf sorts checks. It leaves out those whose fix is advice that the screen gives already.
func findingsOf(checks []doctor.Check, given string) (f findings) {
	var warnings []finding
	for _, check := range checks {
		shown := finding{Check: check, Button: repairButtons[check.Repair.Kind], Way: waysByRepair[check.Repair.Kind]}
		if check.Status == doctor.Warn && check.Repair.Kind == "" {
			shown.Way = waysByCheck[check.Name]
		}
		if check.Repair.Kind == doctor.RepairSettings {
			shown.Fix = "" // it only points to this button
		}
		switch {
		case check.Status == doctor.OK:
			f.Fine = append(f.Fine, shown)
		case given != "" && check.Fix == given:
			f.HasOthers = true
		case check.IsOptional && check.Repair.Kind == "":
			f.Optional = append(f.Optional, shown)
		case check.IsOptional:
			f.Offers = append(f.Offers, shown)
		case check.Status == doctor.Fail:
			f.Problems = append(f.Problems, shown)
		default:
			warnings = append(warnings, shown)
		}
	}
	f.Problems = append(f.Problems, warnings...)
	return f
}

// showChecks examines when Home is opened. The part then asks every few seconds, but is examined again only if its basis has changed.
func (s screen) showChecks(r *local.Request) error {
	state, basis := s.basis(r)
	if shown := r.FormValue("basis"); shown == basis || shown != "" && state.Connection == domain.Connecting {
		r.W.WriteHeader(http.StatusNotModified)
		return nil
	}
	view := findingsOf(s.checks.examine(r.Context(), r.Voice).Checks, r.Voice.Say(state.Advice()))
	for i, offer := range view.Offers {
		if offer.Fix == r.Voice.Say(domain.Advice{Remedies: []domain.Remedy{{Kind: extract.SetUpSpeech}}}) { // that only points to the offer's button
			view.Offers[i].Detail = r.T("Turns voice notes into text, for you and the assistant to read and search. The audio does not leave this computer.")
			view.Offers[i].Fix = ""
		}
	}
	view.Basis = basis
	return r.RenderPart("checks", view, checksPart)
}

// basis is what the findings depend on and is quick to read: the connection, the first sync, and whether the settings and the archive can be read.
func (s screen) basis(r *local.Request) (domain.State, string) {
	state, _ := s.query.ConnectionState(r.Context()) // the checks report a failure
	overview, err := s.query.Overview(r.Context())
	return state, fmt.Sprintf("%s-%s-%t-%t", state.Connection, state.Problem, overview.Sync.Whole(), err == nil)
}
