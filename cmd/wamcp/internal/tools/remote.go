package tools

import (
	"encoding/json"

	"wamcp/domain"
)

// Remote is a client that calls over HTTP.
type Remote interface {
	// MaySend is false for a token with only the read scope.
	MaySend() bool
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
		return request.ActionID == "" || request.Op != "cancel", nil
	}
	return t.annotations.ReadOnlyHint, nil
}
