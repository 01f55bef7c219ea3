package oauth

import (
	_ "embed"
	"encoding/json"
	"net/http"

	"wamcp/cmd/wamcp/internal/web/login"
)

//go:embed refusal.html
var refusalHTML string

var refusalPage = login.NewPage(refusalHTML)

// refusalView is an OAuth error, as the library writes it.
type refusalView struct {
	Code string `json:"error"`
}

// refusingOnAPage shows a browser a page in place of the library's JSON. The page does not repeat
// the error's description, which can quote what a stranger put in the link.
func (s *Server) refusingOnAPage(library http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !login.WantsPage(r) {
			library.ServeHTTP(w, r)
			return
		}
		held := &heldRefusal{ResponseWriter: w}
		library.ServeHTTP(held, r)
		if held.status == 0 {
			return
		}
		var view refusalView
		if err := json.Unmarshal(held.body, &view); err != nil {
			view.Code = "invalid_request"
		}
		refusalPage.Show(w, s.account, held.status, view)
	})
}

// heldRefusal keeps back a response with the status of an error, and passes on any other.
type heldRefusal struct {
	http.ResponseWriter
	status int
	body   []byte
}

func (h *heldRefusal) WriteHeader(status int) {
	if status < http.StatusBadRequest {
		h.ResponseWriter.WriteHeader(status)
		return
	}
	h.status = status
}

func (h *heldRefusal) Write(p []byte) (int, error) {
	if h.status == 0 {
		return h.ResponseWriter.Write(p)
	}
	h.body = append(h.body, p...)
	return len(p), nil
}
