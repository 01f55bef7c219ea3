package actions

import "wamcp/domain"

// The remedies that the ledger suggests, with their arguments.
const (
	ShowThenConfirm  domain.RemedyKind = "show_then_confirm"
	ShowThenFetch    domain.RemedyKind = "show_then_fetch"
	ShowThenSchedule domain.RemedyKind = "show_then_schedule"
	ApproveSend      domain.RemedyKind = "approve_send"   // the action
	ApprovePermit    domain.RemedyKind = "approve_permit" // the action
	AwaitDispatch    domain.RemedyKind = "await_dispatch"
	CheckPhone       domain.RemedyKind = "check_phone"
	PrepareOrList    domain.RemedyKind = "prepare_or_list"
	ListPending      domain.RemedyKind = "list_pending"
	ListUnread       domain.RemedyKind = "list_unread"
	FindPoll         domain.RemedyKind = "find_poll"
	FindSubject      domain.RemedyKind = "find_subject"
	TryFilters       domain.RemedyKind = "try_filters"
	AwaitExport      domain.RemedyKind = "await_export" // the job
	AllowURLs        domain.RemedyKind = "allow_urls"
	MoveFile         domain.RemedyKind = "move_file" // attach_dirs, and a sentence on what the outbox has
)
