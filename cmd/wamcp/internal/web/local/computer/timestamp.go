package computer

import (
	"net/url"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/domain/settings"
)

const authorityKey = "timestamp_url"

// setAuthority sets, or removes, the authority that stamps exports.
func (s screen) setAuthority(r *local.Request) (local.Done, error) {
	if r.PostForm.Has("remove") {
		return s.save(r, authorityKey, "", r.T("No timestamp authority is in use now."))
	}
	typed := strings.TrimSpace(r.PostFormValue("address"))
	address, err := url.Parse(typed)
	if err == nil {
		if user := strings.TrimSpace(r.PostFormValue("user")); user != "" || r.PostFormValue("password") != "" {
			address.User = url.UserPassword(user, r.PostFormValue("password"))
		}
		err = settings.Check(authorityKey, address.String())
	}
	if err != nil || typed == "" {
		refusal := r.Refusal("That address cannot be used. It must start with https:// or, if there is no password, with http://.")
		return local.Done{}, local.AtField("computer-authority", refusal)
	}
	return s.save(r, authorityKey, address.String(), r.T("The authority is saved. You can now ask for a timestamp when you export."))
}
