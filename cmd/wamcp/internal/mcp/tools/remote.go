package tools

import (
	"wamcp/domain"
	"wamcp/exports"
)

const remoteNote = "\n\nPaths are on the server. To give the user a file, show its url exactly; it expires in minutes, and opens for anybody who has it."

// Remote is a client that calls over HTTP.
type Remote interface {
	// ClientID is the name under which its access is revoked.
	ClientID() string
	// MaySend is false for a token with only the read scope.
	MaySend() bool
	// MediaURL and Links give short-lived links, since it cannot open a path.
	MediaURL(domain.MessageID) string
	exports.Links
	UploadLink() UploadLink
	// ApprovalURL is empty if the owner has no password to log in with.
	ApprovalURL(domain.ActionID) string
}

// client is the ID of a remote caller, and empty for a local one.
func (c readCall) client() string {
	if c.remote == nil {
		return ""
	}
	return c.remote.ClientID()
}
