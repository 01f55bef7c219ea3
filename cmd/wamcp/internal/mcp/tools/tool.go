package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
)

const (
	// callTimeout stays under the minute after which hosts give up on a call.
	callTimeout = 38 * time.Second
	// indexPatience is how long a search waits for an index that is being built.
	indexPatience = 20 * time.Second
	// patience is how long a call waits for longer work before answering that it goes on.
	patience = 25 * time.Second
)

// spec is what a client is told about a tool, besides its schemas.
type spec struct {
	name, title, description string
	annotations              mcp.ToolAnnotations
	// checksSettings is set for a tool that decides itself what to say when the settings cannot be read.
	checksSettings bool
}

// readsArchive annotates a tool that changes nothing and asks nobody.
var readsArchive = mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)}

// readsWhatsApp annotates a tool that changes nothing and may ask WhatsApp.
var readsWhatsApp = mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(true)}

type tool struct {
	spec
	request, result reflect.Type
	input           func() (*input, error)
	run             func(context.Context, call, json.RawMessage) (any, error)
}

// call is what a handler works with.
type call struct {
	*app.App
	progress func(message string)
	// request is nil for a call from the shell.
	request *mcp.CallToolRequest
	forms   *openForms
	// approver is nil if no local page can be opened.
	approver Approver
	// remote is nil unless the call came over HTTP.
	remote Remote
}

// define makes a tool of a handler. The tags on Request give the rules and defaults that it can count on.
func define[Request, Result any](s spec, handle func(context.Context, call, Request) (Result, error)) *tool {
	t := &tool{spec: s, request: reflect.TypeFor[Request](), result: reflect.TypeFor[Result]()}
	t.input = sync.OnceValues(func() (*input, error) { return newInput(requestSchema(t.request)) })
	t.run = func(ctx context.Context, c call, checked json.RawMessage) (any, error) {
		var request Request
		if err := json.Unmarshal(checked, &request); err != nil {
			return nil, err
		}
		return handle(ctx, c, request)
	}
	return t
}

// illustrated is a result that may come with JPEGs for the model to see.
type illustrated interface{ pictures() [][]byte }

// Answer is the outcome of a call: one JSON object, which is {"error": …} if Err is set.
type Answer struct {
	JSON     json.RawMessage
	Err      *domain.Error
	pictures [][]byte
	// question takes the place of all that for a client that must first ask its user.
	question *mcp.CallToolResult
}

// invoke is the wrapper: it normalises and validates arguments, applies defaults, and
// turns every failure into an answer, since a panic would end the server.
func (b *Box) invoke(ctx context.Context, t *tool, arguments json.RawMessage, from *mcp.CallToolRequest, progress func(string)) (answer Answer) {
	defer answer.nameCommand(b.app.Command)
	defer func() {
		if r := recover(); r != nil {
			b.app.Log.Error("a tool crashed", "tool", t.name, "stack", string(debug.Stack()))
			answer = failure(b.voice().Error(fmt.Errorf("%s crashed", t.name)))
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	rules, err := t.input()
	if err != nil {
		return failure(b.voice().Error(err))
	}
	var remote Remote
	if b.RemoteOf != nil {
		remote = b.RemoteOf(from)
	}
	request, err := rules.accept(arguments)
	if err == nil {
		err = checkScope(remote, t, request)
	}
	if err == nil && !t.checksSettings {
		_, err = b.app.Settings() // no tool works without the owner's rules
	}
	if err == nil && b.Ready != nil {
		err = b.Ready(ctx)
	}
	if err != nil {
		return failure(b.voice().Error(err))
	}
	c := call{b.app, progress, from, b.forms, b.Approver, remote}
	result, err := t.run(ctx, c, request)
	if domain.HasCode(err, domain.Indexing) && b.app.Gate.AwaitIndex(ctx, indexPatience) {
		result, err = t.run(ctx, c, request)
	}
	if needed, asks := errors.AsType[inputRequired](err); asks {
		return Answer{question: needed.result}
	}
	if err != nil {
		refusal := *b.voice().Error(err)
		if refusal.Code == domain.NotFound {
			refusal.Hint = c.explainNothing(ctx, refusal.Hint)
		}
		return failure(&refusal)
	}
	if answer.JSON, err = encode(b.voice().Result(result)); err != nil {
		return failure(b.voice().Error(err))
	}
	if with, ok := result.(illustrated); ok {
		answer.pictures = with.pictures()
	}
	b.app.Shown.Note(ctx, contentOf(result))
	return answer
}

func failure(err error) Answer {
	known := domain.AsError(err)
	encoded, _ := encode(domain.Failure{Error: known}) // strings always encode
	return Answer{JSON: encoded, Err: known}
}

// encode leaves <, > and & as they are, which a model reads better.
func encode(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

// result gives the same JSON as text and as structured content, since hosts keep one or the
// other. Some drop a picture that comes with structured content, so one comes with text alone.
func (a Answer) result() *mcp.CallToolResult {
	if a.question != nil {
		return a.question
	}
	result := &mcp.CallToolResult{IsError: a.Err != nil, Content: []mcp.Content{&mcp.TextContent{Text: string(a.JSON)}}}
	for _, jpeg := range a.pictures {
		result.Content = append(result.Content, &mcp.ImageContent{Data: jpeg, MIMEType: "image/jpeg"})
	}
	if len(a.pictures) == 0 {
		result.StructuredContent = a.JSON
	}
	return result
}

func (b *Box) voice() remedy.Voice { return remedy.Voice{Command: b.app.Command} }
