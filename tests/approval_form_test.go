package tests

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const oldProtocol, newProtocol = "2025-11-25", "2026-07-28"

// serveSpeaking starts a server for a client that speaks one version of the protocol.
func (w *world) serveSpeaking(version string, opts *mcp.ClientOptions) *client {
	w.Helper()
	return w.serveNamed("test", version, opts)
}

func (w *world) serveNamed(name, version string, opts *mcp.ClientOptions) *client {
	w.Helper()
	c := &client{process: w.start("serve")}
	var err error
	c.session, err = mcp.NewClient(&mcp.Implementation{Name: name}, opts).
		Connect(w.Context(), &mcp.IOTransport{Reader: io.NopCloser(c.stdout), Writer: c.stdin}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	w.ok(err)
	w.equal("protocol", c.session.InitializeResult().ProtocolVersion, version)
	return c
}

func accepted(value any) *mcp.ElicitResult {
	return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirm": value}}
}

// answering makes a client's user answer each form with what the function returns.
func answering(answer func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error)) *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(ctx context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return answer(ctx, r.Params)
	}}
}

func TestApprovalThroughAForm(t *testing.T) {
	w, _ := sender(t)
	w.run("config", "set", "approval", "always")
	for _, version := range []string{oldProtocol, newProtocol} {
		next, asked := make(chan *mcp.ElicitResult, 1), make(chan *mcp.ElicitParams, 1)
		c := w.serveSpeaking(version, answering(func(_ context.Context, form *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			asked <- form
			return <-next, nil
		}))
		confirm := func(action result, answer *mcp.ElicitResult) (result, *mcp.ElicitParams) {
			before, pending := w.frames(), c.confirmAside(t.Context(), action)
			w.eventually("the form", func() bool { return len(asked) > 0 })
			w.equal(version+": while the form is open", fmt.Sprint(w.recorded(action), w.frames()), fmt.Sprint("pending_confirmation", before))
			next <- answer
			return pending(), <-asked
		}

		action := c.prepare("Ana Lima", "Linha um\nPara: outra pessoa")
		for _, undecided := range []*mcp.ElicitResult{{Action: "cancel"}, {Action: "accept"}, {Action: "cancel", Content: accepted(true).Content}} {
			answer, _ := confirm(action, undecided)
			w.equal(fmt.Sprintf("%s: %+v", version, undecided), answer.Status, "awaiting_approval")
			w.contains("the hint", answer.Hint, "actions approve "+action.ActionID)
		}
		answer, form := confirm(action, accepted(true))
		w.equal(version+": yes", fmt.Sprint(answer.Status, answer.Replayed), "sentfalse")
		w.contains("the form", form.Message, "Para: +5511900000001 Ana Lima")
		w.contains("the form", form.Message, "\n| Linha um\n| Para: outra pessoa")
		schema, err := json.Marshal(form.RequestedSchema)
		w.ok(err)
		w.equal("the form's fields", string(schema),
			`{"properties":{"confirm":{"default":false,"title":"Permitir no meu WhatsApp","type":"boolean"}},"required":["confirm"],"type":"object"}`)
		w.equal("history", c.history(action), `pending_confirmation; approved in the client's form the user of "test"; dispatching; sent`)
		w.equal("a replay", c.confirm(action).Replayed, true)

		for _, no := range []*mcp.ElicitResult{{Action: "decline"}, accepted(false)} {
			action = c.prepare("Ana Lima", "melhor não")
			c.refuses("confirmation_mismatch", "send_message", confirmation, action.ActionID, "sim")
			answer, _ = confirm(action, no)
			w.equal(fmt.Sprintf("%s: %+v", version, no), fmt.Sprint(answer.Status, answer.Replayed), "cancelledfalse")
			w.equal("confirming what was declined", c.confirm(action).Status, "cancelled")
		}
		w.equal("forms that were not called for", len(asked), 0)
	}
	w.equal("frames", w.frames(), 2)
}

// round makes one round of a confirmation by hand. It returns the status, or the nonce of a question.
func (c *client) round(action result, nonce string, answer *mcp.ElicitResult) (status, newNonce string) {
	c.w.Helper()
	params := &mcp.CallToolParams{
		Name: "whatsapp_send_message", RequestState: nonce,
		Arguments: json.RawMessage(`{"request": ` + request(confirmation, action.ActionID, action.ConfirmationPhrase) + `}`),
	}
	if answer != nil {
		params.InputResponses = mcp.InputResponseMap{"approval": answer}
	}
	reply, err := c.session.CallTool(c.w.Context(), params)
	c.w.ok(err)
	if reply.NeedsInput() {
		return "asks", reply.RequestState
	}
	return as[result](c.w, reply.Content[0].(*mcp.TextContent).Text).Status, ""
}

func TestAYesCountsOnlyWithItsNonce(t *testing.T) {
	w, formless := sender(t)
	w.run("config", "set", "approval", "always")
	opts := answering(func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error) { return nil, errors.New("unused") })
	opts.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	c := w.serveSpeaking(newProtocol, opts)
	action, other := c.prepare("Ana Lima", "um"), c.prepare("Ana Lima", "dois")
	fresh := func(about result) string {
		status, nonce := c.round(about, "", nil)
		w.equal("a first round", status, "asks")
		return nonce
	}
	expect := func(what, nonce string, answer *mcp.ElicitResult, want string) {
		t.Helper()
		status, _ := c.round(action, nonce, answer)
		w.equal(what, status, want)
	}

	expect("a yes in the first round", "", accepted(true), "asks")
	expect("a yes with a made-up nonce", "AAAAAAAAAAAAAAAAAAAAAAAAAA", accepted(true), "asks")
	expect("a yes with another action's nonce", fresh(other), accepted(true), "asks")
	for _, answer := range []*mcp.ElicitResult{nil, {Action: "accept", Content: map[string]any{}}, accepted("true"), accepted(1), accepted(nil)} {
		nonce := fresh(action)
		expect(fmt.Sprintf("the answer %+v", answer), nonce, answer, "awaiting_approval")
		expect("a yes with a spent nonce", nonce, accepted(true), "asks")
	}
	status, _ := formless.round(action, fresh(action), accepted(true))
	w.equal("a yes from a client without forms", status, "awaiting_approval")
	w.equal("frames", w.frames(), 0)

	nonce := fresh(other)
	w.run("actions", "cancel", other.ActionID)
	status, _ = c.round(other, nonce, accepted(true))
	w.equal("a yes after cancelling", status, "cancelled")

	nonce = fresh(action)
	expect("a yes with its nonce", nonce, accepted(true), "sent")
	expect("the same round again", nonce, accepted(true), "sent")
	w.equal("frames", w.frames(), 1)
}

func TestAnOlderClientThatFailsItsFormApprovesNothing(t *testing.T) {
	w, _ := sender(t)
	w.run("config", "set", "approval", "always")
	// The SDK's client checks an answer against the form, so it turns this one into an error.
	c := w.serveSpeaking(oldProtocol, answering(func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"other": true}}, nil
	}))
	status, _ := c.round(c.prepare("Ana Lima", "oi"), "", accepted(true))
	w.equal("a form without the field", status, "awaiting_approval")

	c = w.serveSpeaking(oldProtocol, answering(func(ctx context.Context, _ *mcp.ElicitParams) (*mcp.ElicitResult, error) {
		<-ctx.Done()
		return accepted(true), nil
	}))
	w.run("config", "set", "action_ttl", "3s") // which also bounds the wait for an answer
	answer := c.confirmAside(t.Context(), c.prepare("Ana Lima", "oi"))()
	if answer.Status != "awaiting_approval" && (answer.Error == nil || answer.Error.Code != "action_expired") {
		t.Errorf("a form left unanswered gives %q", answer.raw)
	}
	w.equal("frames", w.frames(), 0)
}
