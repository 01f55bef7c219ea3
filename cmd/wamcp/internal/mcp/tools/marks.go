package tools

import (
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// markFilters select chats by what the owner has set on the phone.
type markFilters struct {
	Label    string `json:"label,omitempty" jsonschema:"maxLength=300" jsonschema_description:"Name of a label or list"`
	Archived *bool  `json:"archived,omitempty"`
}

// check refuses an unknown label, and adds to hint if the filters rest on marks that may be out of date.
func (f markFilters) check(r *archive.Reader, hint *string) error {
	var doubt string
	switch {
	case f.Label == "" && f.Archived == nil:
		return nil
	case r.StateDamaged():
		doubt = domain.StateDamagedAdvice
	case !r.StateFetched():
		doubt = "Labels and archived chats have not all come from the phone yet, so this list may be wrong."
	default:
		return r.CheckLabel(f.Label)
	}
	*hint = strings.TrimSpace(*hint + " " + doubt)
	return nil
}

// noteDamagedState names that problem, unless the connection has one of its own.
func (s *statusResult) noteDamagedState(r *archive.Reader) {
	if s.Connection == domain.Connected && s.Problem == "" && r.StateDamaged() {
		s.Problem, s.Hint = domain.StateDamagedProblem, domain.StateDamagedAdvice
	}
}
