package server

import (
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/cmd/wamcp/internal/mcp/tools"
	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/domain"
	"wamcp/domain/settings"
)

// callerKey is where the SDK carries a caller from the token check to the tool.
const callerKey = "caller"

// caller is the sender of one authenticated request.
type caller struct {
	state    *access.State
	settings settings.Settings
	clientID string
	scopes   []string
	// base is the origin at which it reaches this server.
	base string
	now  func() time.Time
}

func callerOf(request *mcp.CallToolRequest) tools.Remote {
	return request.Extra.TokenInfo.Extra[callerKey].(caller)
}

func (c caller) ClientID() string { return c.clientID }

func (c caller) MaySend() bool { return slices.Contains(c.scopes, access.Send) }

func (c caller) MediaURL(id domain.MessageID) string { return c.link(mediaPath + string(id)) }

func (c caller) UploadLink() tools.UploadLink {
	id := domain.NewID[domain.UploadID]()
	return tools.UploadLink{UploadID: id, URL: c.link(uploadPath + string(id)), MaxBytes: uploadLimit(c.settings), ExpiresAt: c.linksExpire()}
}

func (c caller) ApprovalURL(id domain.ActionID) string {
	if c.state.Password == nil {
		return ""
	}
	return c.base + approvalPath + string(id) + "/"
}

func (c caller) linksExpire() time.Time { return c.now().Add(c.settings.LinkTTL).Truncate(time.Second) }

// link returns a signed address that opens one path, for a short while, to whoever has it.
func (c caller) link(path string) string {
	return c.base + (&url.URL{Path: path, RawQuery: "pass=" + c.state.Sign("link "+path, c.linksExpire())}).String()
}

// requireLink lets through only the requests for an address from [caller.link].
func (s *Server) requireLink(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch state, err := s.Access.Read(); {
		case err != nil:
			s.Pages.Fail(w, err)
		case !state.Verify("link "+r.URL.Path, r.URL.Query().Get("pass"), s.Now()):
			s.Pages.Gone(w)
		default:
			next(w, r)
		}
	}
}
