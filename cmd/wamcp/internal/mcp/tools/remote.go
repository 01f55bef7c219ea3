package tools

import (
	"encoding/json"
	"slices"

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
	// MediaURL and LinkExport give short-lived links, since it cannot open a path.
	MediaURL(domain.MessageID) string
	LinkExport(exports.Report)
	UploadLink() UploadLink
	// ApprovalURL is empty if the owner has no password to log in with.
	ApprovalURL(domain.ActionID) string
}

// client is the ID of a remote caller, and empty for a local one.
func (c call) client() string {
	if c.remote == nil {
		return ""
	}
	return c.remote.ClientID()
}

// linked adds links to a finished export, for a remote client.
func (c call) linked(report exports.Report, err error) (exports.Report, error) {
	c.link(report)
	return report, err
}

func (c call) link(report exports.Report) {
	if c.remote != nil {
		c.remote.LinkExport(report)
	}
}

// checkScope refuses what remote, which is nil for a local client, was not granted.
func checkScope(remote Remote, t *tool, request json.RawMessage) error {
	if remote == nil || remote.MaySend() {
		return nil
	}
	if reads, err := onlyReads(t, request); reads || err != nil {
		return err
	}
	return domain.Errorf(domain.Forbidden, "this connection has only the read scope, and this needs send").
		WithHint("Nothing was changed. The user can connect this assistant again and allow sending on the consent page.")
}

// onlyReads knows a tool that is not annotated read-only only if it is listed here. An export counts as reading.
func onlyReads(t *tool, checked json.RawMessage) (bool, error) {
	var request struct {
		Op       string          `json:"op"`
		ActionID domain.ActionID `json:"action_id"`
	}
	if err := json.Unmarshal(checked, &request); err != nil {
		return false, err
	}
	switch t.name {
	case "whatsapp_get_chat", "whatsapp_understand":
		return true, nil
	case "whatsapp_settings":
		return request.Op == "get", nil
	case "whatsapp_jobs":
		ofExports := request.Op == "repeat" || request.Op == "cancel" && request.ActionID == ""
		return ofExports || slices.Contains([]string{"", "list", "get", "wait"}, request.Op), nil
	}
	return t.annotations.ReadOnlyHint, nil
}
