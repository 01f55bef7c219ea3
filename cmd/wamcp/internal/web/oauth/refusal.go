package oauth

import (
	"errors"
	"fmt"
	"net/http"

	"wamcp/cmd/wamcp/internal/web/page"
)

// The error codes that several places use. [refusal.status] gives their HTTP status.
const (
	invalidRequest = "invalid_request"
	invalidGrant   = "invalid_grant"
	invalidClient  = "invalid_client"
	unavailable    = "temporarily_unavailable"
	serverError    = "server_error"
)

// refusal is an OAuth error response (RFC 6749, section 5.2).
type refusal struct {
	Code        string `json:"error"`
	Description string `json:"error_description,omitempty"`
}

func refuse(code, format string, args ...any) error {
	return refusal{code, fmt.Sprintf(format, args...)}
}

func (r refusal) Error() string { return r.Code + ": " + r.Description }

func (r refusal) status() int {
	switch r.Code {
	case invalidClient:
		return http.StatusUnauthorized
	case unavailable:
		return http.StatusTooManyRequests
	case serverError:
		return http.StatusInternalServerError
	}
	return http.StatusBadRequest
}

func (r refusal) write(w http.ResponseWriter) {
	if r.Code == unavailable {
		w.Header().Set("Retry-After", "5")
	}
	page.WriteJSON(w, r.status(), r)
}

// refusalOf says what a client is told of err. The text of an internal error goes only to the log.
func (s *Server) refusalOf(err error) refusal {
	if known, ok := errors.AsType[refusal](err); ok {
		return known
	}
	s.Log.Error("an OAuth request failed", "error", err)
	return refusal{Code: serverError}
}
