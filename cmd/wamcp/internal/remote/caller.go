package remote

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/cmd/wamcp/internal/access"
	"wamcp/cmd/wamcp/internal/tools"
)

// callerKey is where the SDK carries a caller from the token check to the tool.
const callerKey = "caller"

// caller is the sender of one authenticated request.
type caller struct {
	server *Server
	state  *access.State
	scopes []string
	// base is the origin at which it reaches this server.
	base string
}

func (s *Server) caller(r *http.Request, state *access.State, scopes []string) caller {
	return caller{s, state, scopes, cmp.Or(s.config.PublicURL, "http://"+r.Host)}
}

func callerOf(request *mcp.CallToolRequest) tools.Remote {
	return request.Extra.TokenInfo.Extra[callerKey].(caller)
}

func (c caller) MaySend() bool { return slices.Contains(c.scopes, access.Send) }
