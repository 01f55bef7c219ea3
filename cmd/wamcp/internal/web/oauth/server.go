// Package oauth is the OAuth 2.1 authorization server of one owner: the code flow with PKCE, refresh, revocation,
// dynamic registration and the consent page. Tokens are opaque, and package access stores them.
package oauth

import (
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/time/rate"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/login"
	"wamcp/cmd/wamcp/internal/web/page"
)

const (
	authorizePath = "/oauth/authorize"
	tokenPath     = "/oauth/token"
	revokePath    = "/oauth/revoke"
	registerPath  = "/oauth/register"
	consentPath   = "/oauth/consent/"
	resourcePath  = "/.well-known/oauth-protected-resource"

	maxBody = 16 << 10
)

var (
	scopes        = []string{access.Read, access.Send}
	grantTypes    = []string{"authorization_code", "refresh_token"}
	responseTypes = []string{"code"}
	authMethods   = []string{"none", "client_secret_basic", "client_secret_post"}
)

// Config is what a [Server] uses.
type Config struct {
	// Issuer is the public origin, such as https://wa.example.com.
	Issuer string
	Store  *access.Store
	Pages  page.Renderer
	// Command is how the owner runs wamcp. It holds their paths, so only pages behind the password show it.
	Command string
	Now     func() time.Time
	Log     *slog.Logger
}

// Server grants access to the MCP endpoint of one public address.
type Server struct {
	Config
	login         *login.Guard
	registrations *rate.Limiter

	mu sync.Mutex
	// requests are the latest authorization requests, answered or not, oldest first.
	requests []*request
}

// New returns a server, which answers once it is mounted.
func New(config Config) *Server {
	return &Server{
		Config:        config,
		login:         login.NewGuard(config.Store, config.Pages, config.Now),
		registrations: rate.NewLimiter(rate.Every(5*time.Second), 60),
	}
}

// Resource is the audience of the tokens.
func (s *Server) Resource() string { return s.Issuer + "/mcp" }

// ResourceMetadataURL is where a client without a token is sent.
func (s *Server) ResourceMetadataURL() string { return s.Issuer + resourcePath + "/mcp" }

// Mount adds the endpoints, the consent page and the two metadata documents.
func (s *Server) Mount(mux *http.ServeMux) {
	mux.HandleFunc("GET "+authorizePath, s.authorize)
	mux.Handle("POST "+tokenPath, s.endpoint(http.StatusOK, s.token))
	mux.Handle("POST "+revokePath, s.endpoint(http.StatusOK, s.revoke))
	mux.Handle("POST "+registerPath, s.endpoint(http.StatusCreated, s.register))
	mux.HandleFunc("GET "+consentPath+"{id}/{$}", s.consent)
	mux.HandleFunc("POST "+consentPath+"{id}/{$}", s.consent)

	resource := auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: s.Resource(), ResourceName: "wamcp", AuthorizationServers: []string{s.Issuer},
		ScopesSupported: scopes, BearerMethodsSupported: []string{"header"},
	})
	mux.Handle("GET "+resourcePath, resource)
	mux.Handle("GET "+resourcePath+"/mcp", resource)
	mux.HandleFunc("GET /.well-known/oauth-authorization-server", s.serveMetadata)
}

// endpoint answers with the result of handle as JSON, or with its error as RFC 6749 has it.
func (s *Server) endpoint(status int, handle func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		result, err := handle(r)
		if err != nil {
			s.refusalOf(err).write(w)
			return
		}
		page.WriteJSON(w, status, result)
	}
}

// metadata is the document of RFC 8414. The SDK's type for it would add an empty jwks_uri.
type metadata struct {
	Issuer           string   `json:"issuer"`
	Authorization    string   `json:"authorization_endpoint"`
	Token            string   `json:"token_endpoint"`
	Revocation       string   `json:"revocation_endpoint"`
	Registration     string   `json:"registration_endpoint"`
	Scopes           []string `json:"scopes_supported"`
	ResponseTypes    []string `json:"response_types_supported"`
	ResponseModes    []string `json:"response_modes_supported"`
	GrantTypes       []string `json:"grant_types_supported"`
	TokenAuth        []string `json:"token_endpoint_auth_methods_supported"`
	RevocationAuth   []string `json:"revocation_endpoint_auth_methods_supported"`
	ChallengeMethods []string `json:"code_challenge_methods_supported"`
	NamesIssuer      bool     `json:"authorization_response_iss_parameter_supported"`
}

func (s *Server) serveMetadata(w http.ResponseWriter, _ *http.Request) {
	page.WriteJSON(w, http.StatusOK, metadata{
		Issuer: s.Issuer, Authorization: s.Issuer + authorizePath, Token: s.Issuer + tokenPath,
		Revocation: s.Issuer + revokePath, Registration: s.Issuer + registerPath,
		Scopes: scopes, ResponseTypes: responseTypes, ResponseModes: []string{"query"}, GrantTypes: grantTypes,
		TokenAuth: authMethods, RevocationAuth: authMethods,
		ChallengeMethods: []string{"S256"}, NamesIssuer: true,
	})
}
