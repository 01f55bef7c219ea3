package tests

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// client is an MCP client of one `wamcp serve`. It holds every answer to the conventions of all tools.
type client struct {
	*process
	session *mcp.ClientSession
	tools   map[string]*mcp.Tool
	schemas map[string]*jsonschema.Schema
}

func (w *world) serve(flags ...string) *client {
	w.Helper()
	return w.serveTo(nil, flags...)
}

// serveTo starts a server for a client with the given options.
func (w *world) serveTo(opts *mcp.ClientOptions, flags ...string) *client {
	w.Helper()
	return w.connect(w.start(append([]string{"serve"}, flags...)...), opts)
}

// connect makes a client of a running server.
func (w *world) connect(server *process, opts *mcp.ClientOptions) *client {
	w.Helper()
	c := &client{process: server, tools: map[string]*mcp.Tool{}, schemas: map[string]*jsonschema.Schema{}}
	var err error
	c.session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, opts).
		Connect(w.Context(), &mcp.IOTransport{Reader: io.NopCloser(c.stdout), Writer: c.stdin}, nil)
	w.ok(err)
	list, err := c.session.ListTools(w.Context(), nil)
	w.ok(err)
	for _, tool := range list.Tools {
		c.tools[tool.Name] = tool
		if tool.OutputSchema != nil {
			compiler := jsonschema.NewCompiler()
			w.ok(compiler.AddResource("urn:output", tool.OutputSchema))
			c.schemas[tool.Name], err = compiler.Compile("urn:output")
			w.ok(err)
		}
	}
	return c
}

// close ends the server as a host does, by closing its input.
func (c *client) close() {
	c.w.Helper()
	c.stdin.Close()
	c.w.equal("serve's exit status", c.wait(), 0)
}

// settle waits until the server is connected and has stored all that WhatsApp had for it.
func (c *client) settle() {
	c.w.Helper()
	c.w.eventually("everything to be stored", func() bool {
		if whatsapp := c.w.server.Status(); !whatsapp.Online || whatsapp.Unacked > 0 {
			return false
		}
		status := c.call("status", `{}`)
		return status.Connection == "connected" && status.Sync.Pending == 0
	})
}

// request fills each %s in format with an argument as JSON.
func request(format string, args ...any) string {
	encoded := make([]any, len(args))
	for i, arg := range args {
		data, err := json.Marshal(arg)
		if err != nil {
			panic(err)
		}
		encoded[i] = data
	}
	return fmt.Sprintf(format, encoded...)
}

// call calls whatsapp_<tool>, which must succeed. See [request] for format.
func (c *client) call(tool, format string, args ...any) result {
	c.w.Helper()
	r := c.try(tool, format, args...)
	if r.Error != nil {
		c.w.Fatalf("%s %s failed: %s", tool, request(format, args...), r.raw)
	}
	return r
}

// refuses calls a tool that must fail with a code, a message and a hint.
func (c *client) refuses(code, tool, format string, args ...any) toolError {
	c.w.Helper()
	r := c.try(tool, format, args...)
	if r.Error == nil || r.Error.Code != code || r.Error.Message == "" || r.Error.Hint == "" {
		c.w.Fatalf("%s %.300s: want %s with a message and a hint, got %.500s", tool, request(format, args...), code, r.raw)
	}
	return *r.Error
}

func (c *client) try(tool, format string, args ...any) result {
	c.w.Helper()
	r, err := c.send(c.w.Context(), tool, `{"request": `+request(format, args...)+`}`)
	c.w.ok(err)
	return r
}

var address = regexp.MustCompile(`@(s\.whatsapp\.net|lid|g\.us|newsletter|broadcast)\b|\b2\d{14}\b|[\x{FDD0}\x{FDD1}]`)

// send passes a call's whole arguments. It may be used from any goroutine.
func (c *client) send(ctx context.Context, tool, arguments string) (r result, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	tool = "whatsapp_" + tool
	answer, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return r, fmt.Errorf("%s: %w", tool, err)
	}
	r.raw, r.content = answer.Content[0].(*mcp.TextContent).Text, answer.Content
	if err := json.Unmarshal([]byte(r.raw), &r); err != nil {
		return r, fmt.Errorf("%s: %w in %s", tool, err, r.raw)
	}
	encoded, err := json.Marshal(answer.StructuredContent)
	if err != nil {
		return r, err
	}
	var text, structured any
	if err := errors.Join(json.Unmarshal([]byte(r.raw), &text), json.Unmarshal(encoded, &structured)); err != nil {
		return r, err
	}
	switch schema := c.schemas[tool]; {
	case answer.IsError != (r.Error != nil):
		return r, fmt.Errorf("%s: isError is %t for %s", tool, answer.IsError, r.raw)
	case address.MatchString(r.raw):
		return r, fmt.Errorf("%s leaks the address %q in %s", tool, address.FindString(r.raw), r.raw)
	case len(answer.Content) == 1 && !reflect.DeepEqual(text, structured):
		return r, fmt.Errorf("%s: text and structured content differ: %s", tool, r.raw)
	case schema != nil:
		return r, schema.Validate(structured)
	}
	return r, nil
}

// readAll follows next_cursor through a list of messages. format must leave room: {…, "cursor": %s} comes last.
func (c *client) readAll(tool, format string, args ...any) (all []message) {
	c.w.Helper()
	for cursor := ""; ; {
		page := c.call(tool, format, append(args, cursor)...)
		if all, cursor = append(all, page.Messages...), page.NextCursor; cursor == "" {
			return all
		}
	}
}

// confirm confirms a prepared action with its phrase.
func (c *client) confirm(action result) result {
	c.w.Helper()
	return c.call("send_message", confirmation, action.ActionID, action.ConfirmationPhrase)
}

const confirmation = `{"op": "confirm", "action_id": %s, "confirmation_text": %s}`
