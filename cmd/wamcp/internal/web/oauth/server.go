// Package oauth is the OAuth 2.1 authorization server of one owner. zitadel/oidc parses and routes
// requests, and checks redirect addresses, grant types, PKCE and scopes. This package adds storage,
// the consent page, registration and the audience.
package oauth

import (
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	httphelper "github.com/zitadel/oidc/v3/pkg/http"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
	"golang.org/x/time/rate"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/login"
	"wamcp/domain/account"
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
	grantTypes    = []oidc.GrantType{oidc.GrantTypeCode, oidc.GrantTypeRefreshToken}
	responseTypes = []oidc.ResponseType{oidc.ResponseTypeCode}
	authMethods   = []oidc.AuthMethod{oidc.AuthMethodNone, oidc.AuthMethodBasic, oidc.AuthMethodPost}
)

// Server grants access to the MCP endpoint of one public address.
type Server struct {
	op.UnimplementedServer
	account       *account.Account
	store         *access.Store
	gate          *login.Gate
	issuer        string
	registrations *rate.Limiter

	mu sync.Mutex
	// waiting are the latest requests, answered or not, oldest first.
	waiting []*request
}

// New returns the server for an origin such as https://wa.example.com.
func New(a *account.Account, store *access.Store, origin string) *Server {
	return &Server{account: a, store: store, gate: login.NewGate(a, store), issuer: origin, registrations: rate.NewLimiter(rate.Every(5*time.Second), 60)}
}

// Resource is the audience of the tokens.
func (s *Server) Resource() string { return s.issuer + "/mcp" }

// ResourceMetadataURL is where a client without a token is sent.
func (s *Server) ResourceMetadataURL() string { return s.issuer + resourcePath + "/mcp" }

// Mount adds the endpoints, the consent page and the two metadata documents.
func (s *Server) Mount(mux *http.ServeMux) {
	// The library logs what strangers send it, and only to the default logger, which wamcp does not use.
	slog.SetDefault(slog.New(slog.DiscardHandler))
	endpoints := op.Endpoints{Authorization: op.NewEndpoint(authorizePath), Token: op.NewEndpoint(tokenPath), Revocation: op.NewEndpoint(revokePath)}
	library := http.MaxBytesHandler(op.RegisterServer(s, endpoints, op.WithServerCORSOptions(nil)), maxBody)
	mux.Handle("GET "+authorizePath, s.refusingOnAPage(library))
	mux.Handle("POST "+tokenPath, library)
	mux.Handle("POST "+revokePath, library)
	mux.Handle("POST "+registerPath, http.MaxBytesHandler(http.HandlerFunc(s.register), maxBody))
	mux.HandleFunc("GET "+consentPath+"{id}/{$}", s.consent)
	mux.HandleFunc("POST "+consentPath+"{id}/{$}", s.consent)

	resource := auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: s.Resource(), ResourceName: "wamcp", AuthorizationServers: []string{s.issuer},
		ScopesSupported: scopes, BearerMethodsSupported: []string{"header"},
	})
	mux.Handle("GET "+resourcePath, resource)
	mux.Handle("GET "+resourcePath+"/mcp", resource)
	mux.HandleFunc("GET /.well-known/oauth-authorization-server", s.describe)
}

// metadata is RFC 8414's. The SDK's type would add an empty jwks_uri.
type metadata struct {
	Issuer           string                     `json:"issuer"`
	Authorization    string                     `json:"authorization_endpoint"`
	Token            string                     `json:"token_endpoint"`
	Revocation       string                     `json:"revocation_endpoint"`
	Registration     string                     `json:"registration_endpoint"`
	Scopes           []string                   `json:"scopes_supported"`
	ResponseTypes    []oidc.ResponseType        `json:"response_types_supported"`
	ResponseModes    []oidc.ResponseMode        `json:"response_modes_supported"`
	GrantTypes       []oidc.GrantType           `json:"grant_types_supported"`
	TokenAuth        []oidc.AuthMethod          `json:"token_endpoint_auth_methods_supported"`
	RevocationAuth   []oidc.AuthMethod          `json:"revocation_endpoint_auth_methods_supported"`
	ChallengeMethods []oidc.CodeChallengeMethod `json:"code_challenge_methods_supported"`
	NamesIssuer      bool                       `json:"authorization_response_iss_parameter_supported"`
}

func (s *Server) describe(w http.ResponseWriter, _ *http.Request) {
	httphelper.MarshalJSON(w, metadata{
		Issuer: s.issuer, Authorization: s.issuer + authorizePath, Token: s.issuer + tokenPath,
		Revocation: s.issuer + revokePath, Registration: s.issuer + registerPath,
		Scopes: scopes, ResponseTypes: responseTypes, ResponseModes: []oidc.ResponseMode{oidc.ResponseModeQuery}, GrantTypes: grantTypes,
		TokenAuth: authMethods, RevocationAuth: authMethods,
		ChallengeMethods: []oidc.CodeChallengeMethod{oidc.CodeChallengeMethodS256}, NamesIssuer: true,
	})
}

// public lets a refusal through, and keeps the text of any other error for the log.
func (s *Server) public(err error) error {
	if _, isRefusal := errors.AsType[*oidc.Error](err); err == nil || isRefusal {
		return err
	}
	s.account.Log.Error("an OAuth request failed", "error", err)
	return oidc.ErrServerError()
}
