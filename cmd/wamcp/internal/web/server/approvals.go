package server

import (
	"net/http"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/web/approval"
	"wamcp/cmd/wamcp/internal/web/login"
	"wamcp/domain"
)

const approvalPath = "/approve/"

// mountApprovals serves the local approval page behind the owner's login. The model knows its address, and not the password.
func (s *Server) mountApprovals(mux *http.ServeMux) {
	// Only one who knows an action reaches this gate, so strangers at the consent page cannot lock it.
	gate := login.NewGate(s.app.Account, s.store)
	who := actions.Decision{By: "the owner, by password", How: "on the server's page"}
	approval.NewPages(s.app.Account, s.app.Ledger).Mount(mux, approvalPath+"{id}/", who, func(w http.ResponseWriter, r *http.Request) (domain.ActionID, bool) {
		id := domain.ActionID(r.PathValue("id"))
		if _, err := s.app.Ledger.GetUnrestricted(r.Context(), id); err != nil {
			s.unavailable(w, err)
			return "", false
		}
		return id, gate.Admits(w, r)
	})
}
