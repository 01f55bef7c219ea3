package server

import (
	"net/http"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/web/approval"
	"wamcp/cmd/wamcp/internal/web/login"
	"wamcp/domain"
)

const approvalPath = "/approve/"

// mountApprovals serves the approval page behind the owner's login. The model knows its address, and not the password.
func (s *Server) mountApprovals(mux *http.ServeMux) {
	// This guard counts wrong passwords apart, and is reached only with an action's ID, so strangers at the consent page cannot lock it.
	guard := login.NewGuard(s.Access, s.Pages, s.Now)
	author := actions.Decision{By: "the owner, by password", How: "on the server's page"}
	approval.Page{Ledger: s.Ledger, Renderer: s.Pages}.Mount(mux, approvalPath+"{id}/", author, func(w http.ResponseWriter, r *http.Request) (domain.ActionID, bool) {
		id := domain.ActionID(r.PathValue("id"))
		if _, err := s.Ledger.GetUnrestricted(r.Context(), id); err != nil {
			s.unavailable(w, err)
			return "", false
		}
		return id, guard.Admits(w, r)
	})
}
