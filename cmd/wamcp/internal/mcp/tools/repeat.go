package tools

import (
	"context"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/settings"
)

// repeat is op repeat. An export that is to recur waits for a person, unless the owner has waived approval.
// The answer is then the ledger's question, until the same request, or one with its action_id, finds a yes.
func repeat(ctx context.Context, c call, request jobsRequest) (any, error) {
	if request.ActionID != "" {
		return resumeRepeat(ctx, c, request)
	}
	rules, err := c.Policies.For(ctx)
	if err != nil {
		return nil, err
	}
	if request.Every == jobs.Once || rules.Approval == settings.ApprovePhrase {
		return onExport(ctx, c, request)
	}
	if _, err := c.Exports.Peek(ctx, request.JobID); err != nil { // it refuses a chat outside read_allow
		return nil, err
	}
	action, err := c.Ledger.AskToRepeat(ctx, request.JobID, request.At, request.Every, c.client())
	if err != nil {
		return nil, err
	}
	return schedule(ctx, c, action)
}

// resumeRepeat takes up the question about a recurring export by its action_id.
func resumeRepeat(ctx context.Context, c call, request jobsRequest) (any, error) {
	action, err := onAction(ctx, c, "get", request.ActionID)
	switch {
	case err != nil:
		return nil, err
	case action.Kind != actions.ScheduleExport:
		return nil, domain.Errorf(domain.InvalidRequest, "a send is never repeated").WithHint("If the user wants it sent again, prepare a new message.")
	case request.At != "" || request.Every != "":
		return nil, domain.Errorf(domain.InvalidRequest, "the schedule that the user is asked about cannot be changed").
			WithHint("Give only op and action_id, or ask anew with job_id.")
	}
	return schedule(ctx, c, action)
}

// schedule asks a person about a recurring export, and answers with the schedule once there is one.
func schedule(ctx context.Context, c call, action actions.Action) (_ any, err error) {
	if action.Status == actions.Pending {
		if action, err = confirm(ctx, c, action.ID, action.ConfirmationPhrase); err != nil {
			return nil, err
		}
	}
	if action.JobID != "" {
		return c.awaitExport(ctx, action.JobID)
	}
	if action.Status == actions.AwaitingApproval && c.request != nil {
		action.Hint += " Nothing is scheduled yet: to confirm, call whatsapp_jobs with op repeat and this action_id."
	}
	return action, nil
}
