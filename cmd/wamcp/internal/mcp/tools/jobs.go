package tools

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/importer"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/service/inbox"
	"wamcp/exports"
	"wamcp/media"
)

var jobsTool = define(spec{
	name: "whatsapp_jobs", title: "Exports, imports and sends", scope: scopeByOp,
	results: []any{importer.Report{}, jobList{}, exports.LinkedReport{}, actions.Action{}, media.Report{}, inbox.Cleared{}},
	// Like whatsapp_get_chat, whose work it follows and repeats, it reaches nobody outside the owner's account.
	annotations: mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
	description: "Follows exports (job_id) and sends (action_id). op list shows the latest of both; get shows one as it stands, with a send's delivery; " +
		"wait waits up to 25 s for it to end; cancel stops an export or a schedule, or withdraws a pending send; repeat runs an export again with its period read anew: now, or as at and every say. " +
		"import makes a chat of its own, to read and search, of the \"Export chat\" .zip or .txt attached to message_id. " +
		"clear_inbox closes one item of the inbox (message_id) or all, unanswered. It never sends.",
}, usesLedger, jobsOp)

type jobsRequest struct {
	Op        string           `json:"op,omitempty" jsonschema:"enum=list,enum=get,enum=wait,enum=cancel,enum=repeat,enum=import,enum=clear_inbox" jsonschema_description:"Default list, or get when an ID is given"`
	JobID     domain.JobID     `json:"job_id,omitempty"`
	ActionID  domain.ActionID  `json:"action_id,omitempty"`
	At        string           `json:"at,omitempty" jsonschema:"maxLength=40" jsonschema_description:"For repeat: local time of the first run, like 2026-04-01T08:00; default now"`
	Every     jobs.Interval    `json:"every,omitempty" jsonschema:"enum=hour,enum=day,enum=week,enum=month" jsonschema_description:"For repeat; default once. The user must approve"`
	MessageID domain.MessageID `json:"message_id,omitempty"`
	DateOrder source.DateOrder `json:"date_order,omitempty" jsonschema:"enum=dmy,enum=mdy" jsonschema_description:"For import, if it asks"`
	paging
}

func jobsOp(ctx context.Context, c call, request jobsRequest) (any, error) {
	op := cmp.Or(request.Op, "list")
	if op == "list" && request.hasID() {
		op = "get"
	}
	if err := request.check(op); err != nil {
		return nil, err
	}
	switch {
	case op == "list":
		return listJobs(ctx, c, request.paging)
	case op == "repeat":
		return repeatJob(ctx, c, request)
	case op == "clear_inbox":
		return c.Inbox.Clear(ctx, request.MessageID)
	case op == "import":
		id, err := c.Imports.Start(ctx, request.MessageID, request.DateOrder)
		if err != nil {
			return nil, err
		}
		return c.awaitJob(ctx, id, waitTimeout, paging{})
	case request.ActionID != "" && op == "get":
		return c.Ledger.Get(ctx, request.ActionID)
	case request.ActionID != "" && op == "wait":
		return c.Ledger.Wait(ctx, request.ActionID, waitTimeout)
	case request.ActionID != "" && op == "cancel":
		return c.Ledger.Cancel(ctx, request.ActionID)
	case op == "get":
		return c.awaitJob(ctx, request.JobID, 0, request.paging)
	case op == "cancel":
		if err := c.Jobs.Cancel(ctx, request.JobID); err != nil {
			return nil, err
		}
	}
	return c.awaitJob(ctx, request.JobID, waitTimeout, request.paging)
}

func (r jobsRequest) hasID() bool { return r.JobID != "" || r.ActionID != "" }

// check refuses the fields that do not go with an op.
func (r jobsRequest) check(op string) error {
	switch {
	case op != "repeat" && (r.At != "" || r.Every != ""):
		return domain.Errorf(domain.InvalidRequest, "at and every go only with op repeat").WithHint("Export the chat once, then repeat its job_id.")
	case op == "import" && !r.hasID() && r.MessageID != "":
	case op == "import", r.DateOrder != "":
		return domain.Errorf(domain.InvalidRequest, "op import takes message_id and no other ID, and date_order goes only with it").
			WithHint("Give the message that has the .zip or .txt. A file on the computer is imported with `wamcp import`.")
	case op == "clear_inbox" && !r.hasID():
	case op == "clear_inbox", r.MessageID != "":
		return domain.Errorf(domain.InvalidRequest, "message_id goes with op import or clear_inbox, which take no other ID").WithHint("Nothing was changed.")
	case op != "list" && (r.JobID != "") == (r.ActionID != ""):
		return domain.Errorf(domain.InvalidRequest, "name one job or action").WithHint("Give either job_id or action_id.")
	}
	return nil
}

// awaitJob presents a job of any kind once it has ended, or as it is after timeout.
func (c call) awaitJob(ctx context.Context, id domain.JobID, timeout time.Duration, p paging) (any, error) {
	job, err := c.Jobs.Wait(ctx, id, timeout, c.showProgress)
	if err != nil {
		return nil, err
	}
	return c.present(job, p)
}

// present adds links or pages to the reports that need them. Any other is shown as it is.
func (c call) present(job jobs.Described, p paging) (any, error) {
	switch report := job.Report.(type) {
	case exports.Report:
		return report.WithLinks(c.remote), nil
	case media.Report:
		pg, err := c.page(p, report.JobID, math.MaxInt)
		if err != nil {
			return nil, err
		}
		return pageReport(pg, report, 0), nil
	}
	return job.Report, nil
}

// onlyReads counts starting and stopping an export as reading.
func (r jobsRequest) onlyReads() bool {
	ofExports := r.Op == "repeat" || r.Op == "cancel" && r.ActionID == ""
	return ofExports || slices.Contains([]string{"", "list", "get", "wait"}, r.Op)
}
