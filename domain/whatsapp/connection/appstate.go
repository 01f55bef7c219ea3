package connection

import (
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp"
)

// followAppState keeps the address book and the marks up to date until the session ends.
func (l *leader) followAppState(session *whatsapp.Session) {
	known, err := archive.Query(session.Context(), l.archive, archive.Unrestricted, (*archive.Reader).StateLogs)
	if err != nil {
		session.End(whatsapp.StorageFailure(err))
		return
	}
	session.FollowAppState(known)
}
