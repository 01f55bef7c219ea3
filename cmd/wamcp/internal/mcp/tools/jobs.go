package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/invopop/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/importer"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/service/inbox"
	"wamcp/exports"
	"wamcp/media"
)

var jobsTool = define(spec{
	name: "whatsapp_jobs", title: "Exports, imports and sends", scope: scopeByOp,
	// Like whatsapp_get_chat, whose work it follows and repeats, it reaches nobody outside the owner's account.
	annotations: mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
	description: "Follows exports (job_id) and sends (action_id). op list shows the latest of both; get shows one as it stands, with a send's delivery; " +
		"wait waits up to 25 s for it to end; cancel stops an export or a schedule, or withdraws an unconfirmed send; repeat runs an export again with its period read anew: now, or as at and every say. " +
		"import makes a chat of its own, to read and search, of the \"Export chat\" .zip or .txt attached to message_id. " +
		"clear_inbox closes one item of the inbox (message_id) or all, unanswered. It never sends.",
}, usesLedger, jobsOp)

type jobsRequest struct {
	Op        string             `json:"op,omitempty" jsonschema:"enum=list,enum=get,enum=wait,enum=cancel,enum=repeat,enum=import,enum=clear_inbox" jsonschema_description:"Default list, or get when an ID is given"`
	JobID     domain.JobID       `json:"job_id,omitempty"`
	ActionID  domain.ActionID    `json:"action_id,omitempty"`
	At        string             `json:"at,omitempty" jsonschema:"maxLength=40" jsonschema_description:"For repeat: local time of the first run, like 2026-04-01T08:00; default now"`
	Every     jobs.Interval      `json:"every,omitempty" jsonschema:"enum=hour,enum=day,enum=week,enum=month" jsonschema_description:"For repeat; default once. The user must approve"`
	MessageID domain.MessageID   `json:"message_id,omitempty"`
	DateOrder chatfile.DateOrder `json:"date_order,omitempty" jsonschema:"enum=dmy,enum=mdy" jsonschema_description:"For import, if it asks"`
	paging
}

// jobsResult is one of a list, an export, a batch, an import, an action and a count of items cleared.
type jobsResult struct{ Value any }

func (r jobsResult) MarshalJSON() ([]byte, error) { return encode(r.Value) }

// JSONSchema has the fields of them all.
func (jobsResult) JSONSchema() *jsonschema.Schema {
	return unionSchema(importer.Report{}, jobList{}, exports.Report{}, actions.Action{}, media.Report{}, inbox.Cleared{})
}

func jobsOp(ctx context.Context, c call, request jobsRequest) (result jobsResult, err error) {
	switch named := request.JobID != "" || request.ActionID != ""; {
	case request.Op != "repeat" && (request.At != "" || request.Every != ""):
		err = domain.Errorf(domain.InvalidRequest, "at and every go only with op repeat").WithHint("Export the chat once, then repeat its job_id.")
	case request.Op == "import" && !named && request.MessageID != "":
		result.Value, err = startImport(ctx, c, request)
	case request.Op == "import", request.DateOrder != "":
		err = domain.Errorf(domain.InvalidRequest, "op import takes message_id and no other ID, and date_order goes only with it").
			WithHint("Give the message that has the .zip or .txt. A file on the computer is imported with `wamcp import`.")
	case request.Op == "clear_inbox" && !named:
		result.Value, err = c.Inbox.Clear(ctx, request.MessageID)
	case request.Op == "clear_inbox", request.MessageID != "":
		err = domain.Errorf(domain.InvalidRequest, "message_id goes with op import or clear_inbox, which take no other ID").WithHint("Nothing was changed.")
	case !named && cmp.Or(request.Op, "list") == "list":
		result.Value, err = listJobs(ctx, c, request.paging)
	case !named, request.JobID != "" && request.ActionID != "":
		err = domain.Errorf(domain.InvalidRequest, "name one job or action").WithHint("Give either job_id or action_id.")
	case c.Batches.Has(request.JobID):
		result.Value, err = onBatch(ctx, c, request)
	case c.Imports.Has(request.JobID):
		result.Value, err = onImport(ctx, c, request.Op, request.JobID)
	case request.Op == "repeat":
		result.Value, err = repeat(ctx, c, request)
	case request.JobID != "":
		result.Value, err = onExport(ctx, c, request)
	default:
		result.Value, err = onAction(ctx, c, request.Op, request.ActionID)
	}
	return result, err
}

func onExport(ctx context.Context, c call, request jobsRequest) (exports.Report, error) {
	id := request.JobID
	report, err := c.Exports.Peek(ctx, id) // it refuses a chat outside read_allow
	if err != nil {
		return report, err
	}
	switch request.Op {
	case "wait":
	case "cancel":
		err = c.Jobs.Cancel(id)
	case "repeat":
		id, err = c.Exports.Repeat(id, request.At, request.Every, c.client())
	default:
		return c.linked(c.Exports.Wait(ctx, id, 0, nil))
	}
	if err != nil {
		return report, err
	}
	return c.awaitExport(ctx, id)
}

func onAction(ctx context.Context, c call, op string, id domain.ActionID) (actions.Action, error) {
	switch op {
	case "wait":
		return c.Ledger.Wait(ctx, id, patience)
	case "cancel":
		return c.Ledger.Cancel(ctx, id)
	}
	return c.Ledger.Get(ctx, id)
}

// onlyReads counts starting and stopping an export as reading.
func (r jobsRequest) onlyReads() bool {
	ofExports := r.Op == "repeat" || r.Op == "cancel" && r.ActionID == ""
	return ofExports || slices.Contains([]string{"", "list", "get", "wait"}, r.Op)
}
