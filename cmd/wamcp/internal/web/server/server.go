// Package server serves the tools over HTTP, with what a client needs that is not on this computer:
// links in place of paths, uploads, and approval pages.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"wamcp/actions"
	"wamcp/actions/uploads"
	"wamcp/cmd/wamcp/internal/mcp/tools"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/approval"
	"wamcp/cmd/wamcp/internal/web/login"
	"wamcp/cmd/wamcp/internal/web/oauth"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/shown"
	"wamcp/exports"
	"wamcp/media"
)

const (
	// maxBody holds the largest request that a tool takes, so that the tool's refusal is the usual one.
	maxBody = 4 << 20
	// shutdownTimeout is how long requests under way may take to end. The ledger waits for sends itself.
	shutdownTimeout = 3 * time.Second
)

// Services are what a [Server] uses besides the tools.
type Services struct {
	Access   *access.Store
	Policies *policy.Source
	Ledger   approval.Ledger
	Uploads  uploads.Folder
	Media    interface {
		Get(context.Context, domain.MessageID) (media.File, error)
	}
	Exports interface {
		Peek(context.Context, domain.JobID) (exports.Report, error)
	}
	Shown interface {
		Note(context.Context, shown.Content)
	}
	Pages page.Renderer
	Voice remedy.Voice
	Now   func() time.Time
	Log   *slog.Logger
}

// Server is one profile over HTTP.
type Server struct {
	Services
	config   Config
	listener net.Listener
	// oauth is nil without a public URL.
	oauth *oauth.Server
}

// Listen binds the address of a config that has passed [Config.Clean]. [Server.Serve] must follow.
func Listen(services Services, config Config) (*Server, error) {
	listener, err := net.Listen("tcp", config.Address)
	if err != nil {
		return nil, domain.Errorf(domain.Internal, "%v", err).WithHint("Give --http another address, or stop the program that has this one.")
	}
	s := &Server{Services: services, config: config, listener: listener}
	if _, host, isPublic := strings.Cut(config.PublicURL, "://"); isPublic {
		s.oauth = oauth.New(oauth.Config{Issuer: config.PublicURL, Store: s.Access, Pages: s.Pages, Command: s.Voice.Command, Now: s.Now, Log: s.Log})
		s.config.Hosts = append([]string{hostname(host)}, config.Hosts...)
	}
	return s, nil
}

// URL is the MCP endpoint at the address that is listened on.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/mcp" }

// Exposed reports whether other computers can connect.
func (s *Server) Exposed() bool { return !access.IsLoopback(hostname(s.listener.Addr().String())) }

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context, toolset *tools.Toolset, version string) error {
	serving, ctx := errgroup.WithContext(ctx)
	toolset.RemoteOf = callerOf
	mcpServer := toolset.Server(version)
	mcpServer.AddReceivingMiddleware(endWith(ctx))
	server := &http.Server{
		Handler: page.WithHeaders(s.refuseOtherSites(s.routes(mcpServer))), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	serving.Go(func() error { return server.Serve(s.listener) })
	<-ctx.Done()
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(ending) != nil {
		server.Close()
	}
	for session := range mcpServer.Sessions() {
		session.Close() // it waits for the session's calls, which must end before the profile closes
	}
	if err := serving.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// endWith cancels calls when the server stops. Those of a session outlive their HTTP request.
func endWith(server context.Context) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(server, cancel)()
			return next(ctx, method, request)
		}
	}
}

func (s *Server) routes(mcpServer *mcp.Server) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		page.WriteJSON(w, http.StatusOK, json.RawMessage(`{"status":"ok"}`))
	})
	endpoint := s.authenticated(byProtocol(mcpServer))
	mux.Handle("/mcp", endpoint)
	mux.Handle("/mcp/{$}", endpoint)
	mux.Handle("GET "+mediaPath+"{id}", s.requireLink(s.serveMedia))
	mux.Handle("GET "+exportPath+"{id}/{name...}", s.requireLink(s.withExport(s.serveExport)))
	mux.Handle("GET "+zipPath+"{id}", s.requireLink(s.withExport(serveZip)))
	mux.Handle("GET "+uploadPath+"{id}", s.requireLink(s.serveUpload))
	mux.Handle("POST "+uploadPath+"{id}", s.requireLink(s.serveUpload))
	s.mountApprovals(mux)
	if s.oauth != nil {
		s.oauth.Mount(mux)
	}
	return mux
}

// byProtocol picks a handler: an old client needs a session for forms and cancellation, and a new one cannot have one.
func byProtocol(mcpServer *mcp.Server) http.Handler {
	server := func(*http.Request) *mcp.Server { return mcpServer }
	// The SDK's own Host check would refuse a proxy on loopback; refuseOtherSites takes its place.
	old := capSessions(mcpServer, mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{
		SessionTimeout: sessionLife, MaxRequestBodyBytes: maxBody, DisableLocalhostProtection: true,
	}))
	current := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxBody, DisableLocalhostProtection: true,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= tools.StatelessVersion {
			current.ServeHTTP(w, r)
		} else {
			old.ServeHTTP(w, r)
		}
	})
}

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
