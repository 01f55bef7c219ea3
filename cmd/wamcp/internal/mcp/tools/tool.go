package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"sync"

	"github.com/invopop/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain"
)

type spec struct {
	name, title, description string
	annotations              mcp.ToolAnnotations
	scope                    scope
	// checksSettings is set for a tool that decides itself what to say when the settings cannot be read.
	checksSettings bool
	// results has a value of each type that the handler may return. It is needed only if the handler's result is any.
	results []any
}

// readsArchive annotates a tool that changes nothing and asks nobody.
var readsArchive = mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)}

// readsWhatsApp annotates a tool that changes nothing and may ask WhatsApp.
var readsWhatsApp = mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(true)}

// scope is the access that a tool needs. One that declares none is treated as needing send.
type scope int

const (
	// sendScope also keeps a tool out of the list while sending is off.
	sendScope scope = iota + 1
	// readScope includes exporting.
	readScope
	// scopeByOp is for a tool whose request is a [mixedRequest].
	scopeByOp
)

// mixedRequest is the request of a tool of which only some operations read.
type mixedRequest interface{ onlyReads() bool }

// offersReading reports whether a tool is of any use without sending.
func (s scope) offersReading() bool { return s == readScope || s == scopeByOp }

// check refuses a request that remote was not granted. A local client, for which remote is nil, has every scope.
func (s scope) check(remote Remote, request any) error {
	mixed, isMixed := request.(mixedRequest)
	if remote == nil || remote.MaySend() || s == readScope || s == scopeByOp && isMixed && mixed.onlyReads() {
		return nil
	}
	return domain.Errorf(domain.Forbidden, "this connection has only the read scope, and this needs send").
		WithHint("Nothing was changed. The user can connect this assistant again and allow sending on the consent page.")
}

type tool struct {
	spec
	// These are the types of the handler.
	services, request reflect.Type
	requestSchema     func() *jsonschema.Schema
	// parse repairs and checks a call's arguments, and returns the request that run takes.
	parse func(arguments json.RawMessage) (any, error)
	run   func(ctx context.Context, c call, request any) (any, error)
}

// define makes a tool of a handler, which gets only the services that uses picks.
// The tags on Request give the rules and defaults that it can count on.
// Its JSONSchemaExtend method may add rules that tags cannot state.
func define[Call, Request, Result any](s spec, uses func(call) Call, handle func(context.Context, Call, Request) (Result, error)) *tool {
	t := &tool{spec: s, services: reflect.TypeFor[Call](), request: reflect.TypeFor[Request]()}
	if t.results == nil {
		t.results = []any{*new(Result)}
	}
	t.requestSchema = sync.OnceValue(func() *jsonschema.Schema { return reflectSchema(t.request, jsonschema.Reflector{}) })
	t.parse = func(arguments json.RawMessage) (any, error) {
		checked, err := accept(t.requestSchema(), arguments)
		if err != nil {
			return nil, err
		}
		var request Request
		err = json.Unmarshal(checked, &request)
		return request, err
	}
	t.run = func(ctx context.Context, c call, request any) (any, error) {
		return handle(ctx, uses(c), request.(Request))
	}
	return t
}
