package rules

import (
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
)

// setAuthority sets the address of the timestamp authority. The form never holds the present one, since its login is a secret.
func (s screens) setAuthority(r *local.Request) (local.Done, error) {
	address := strings.TrimSpace(r.PostFormValue("address"))
	err := s.config.Replace(r.Context(), "timestamp_url", seenVersion(r), address)
	if address == "" {
		return ended(r, err, "rules", r.T("Exports can no longer get a timestamp."))
	}
	return ended(r, err, "rules", r.T("Saved. You can now ask for a timestamp when you export."))
}
