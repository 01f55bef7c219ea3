package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/approval"
	"wamcp/domain"
	"wamcp/domain/archive"
)

const (
	// roundTripVersion is the first protocol in which a server returns its question and is called again.
	roundTripVersion = "2026-07-28"
	questionKey      = "approval"
	inForm           = "in the client's form"
)

// inputRequired ends a call with a question for the person at the client.
type inputRequired struct{ result *mcp.CallToolResult }

func (inputRequired) Error() string { return "a person's answer is needed" }

// confirm confirms an action and, where that is not enough, asks a person by a way that the model does not control.
func confirm(ctx context.Context, c call, id domain.ActionID, phrase string) (actions.Action, error) {
	action, err := c.Ledger.Confirm(ctx, id, phrase)
	if err != nil || action.Status != actions.AwaitingApproval || c.request == nil {
		return action, err
	}
	if hasForms(c.request) {
		answer, err := ask(ctx, c, action)
		if err != nil {
			return actions.Action{}, err
		}
		approves, decided := readAnswer(answer)
		if decided {
			err = c.Ledger.Decide(ctx, id, actions.Decision{Approves: approves, By: clientUser(c.request), How: inForm})
		}
		// If the action has moved on meanwhile, confirming says where to.
		if err != nil && !domain.HasCode(err, domain.InvalidRequest) {
			return actions.Action{}, err
		}
		if action, err = c.Ledger.Confirm(ctx, id, phrase); err != nil {
			return action, err
		}
		if action.Status == actions.Cancelled && decided && !approves {
			action.Replayed = false
			action.Hint = "The user declined; do not try again unless they ask. If they saw no question, this client declined for them: " +
				"prepare it again, and have them run `" + c.Command + " actions approve ACTION_ID` in a terminal before you confirm."
		}
	}
	if action.Status == actions.AwaitingApproval {
		where := "to run"
		if c.remote == nil && c.pages.Open(action) {
			where = "to answer on the page that is opening in their browser or, if there is none, to run"
		} else if c.remote != nil && c.remote.ApprovalURL(id) != "" {
			where = "to open " + c.remote.ApprovalURL(id) + " and log in there (never ask for the password), or to run"
		}
		action.Hint = fmt.Sprintf("Nothing has been sent, and only the user can approve it. Ask them %s `%s actions approve %s` in a terminal. "+
			"Then confirm again.", where, c.Command, id)
	}
	return action, nil
}

func hasForms(request *mcp.CallToolRequest) bool {
	can := request.ClientCapabilities()
	// A client that names no mode has forms.
	return can != nil && can.Elicitation != nil && (can.Elicitation.Form != nil || can.Elicitation.URL == nil)
}

// ask returns what came of the client's form, or nil if nothing did.
func ask(ctx context.Context, c call, action actions.Action) (*mcp.ElicitResult, error) {
	params := c.request.Params
	// An answer can be attached to any call. It counts only with the nonce of a question that was asked.
	if c.Ledger.Redeem(action.ID, params.RequestState) {
		answer, _ := params.InputResponses[questionKey].(*mcp.ElicitResult)
		return answer, nil
	}
	settings, err := c.Settings()
	if err != nil {
		return nil, err
	}
	question := form(action, settings.Language)
	if c.request.ProtocolVersion() >= roundTripVersion {
		return nil, inputRequired{&mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionKey: question}, RequestState: c.Ledger.Ask(action.ID)}}
	}
	// The SDK could ask an older client too, but would wait for ever, and fail the call on an empty form.
	// Here the request's own ID ties the answer to the question.
	waiting, cancel := context.WithTimeout(ctx, min(patience, action.ExpiresAt.Sub(c.Now())))
	defer cancel()
	answer, err := c.request.Session.Elicit(waiting, question)
	if err != nil {
		return nil, ctx.Err()
	}
	return answer, nil
}

// form has one required field with no default, because some hosts accept a form by themselves if it needs no input.
func form(action actions.Action, lang domain.Language) *mcp.ElicitParams {
	schema := fmt.Sprintf(`{"type": "object", "properties": {"confirm": {"type": "boolean", "title": %q}}, "required": ["confirm"]}`,
		lang.Pick("Sim, permito", "Yes, allow it"))
	return &mcp.ElicitParams{Mode: "form", Message: approval.Question(action, lang), RequestedSchema: json.RawMessage(schema)}
}

// readAnswer finds a yes only in a literal true. A form that was dismissed or left empty decides nothing.
func readAnswer(answer *mcp.ElicitResult) (approves, decided bool) {
	if answer == nil {
		return false, false
	}
	if answer.Action == "accept" {
		approves, decided = answer.Content["confirm"].(bool)
		return approves, decided
	}
	return false, answer.Action == "decline"
}

func clientUser(request *mcp.CallToolRequest) string {
	if client := request.ClientInfo(); client != nil {
		return fmt.Sprintf("the user of %q", archive.Excerpt(client.Name, 60))
	}
	return "the user of an unnamed client"
}
