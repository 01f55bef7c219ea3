// Package actions is the ledger through which everything is sent: a preview is persisted,
// claimed by exactly one confirmation, dispatched once, and verified.
//
//	pending ──claim──▶ dispatching ──▶ sent | failed | delivery_unconfirmed ──late receipt──▶ sent
//	   └──▶ cancelled | expired
package actions

import (
	"time"

	"wamcp/domain"
	"wamcp/domain/store/stamp"
)

// Status is the state of an action.
type Status string

// The states. AwaitingApproval is how a pending action answers a confirmation that came too early.
const (
	Pending          Status = "pending_confirmation"
	AwaitingApproval Status = "awaiting_approval"
	Dispatching      Status = "dispatching"
	Sent             Status = "sent"
	Failed           Status = "failed"
	Unconfirmed      Status = "delivery_unconfirmed"
	Cancelled        Status = "cancelled"
	Expired          Status = "expired"
	// Unreadable stands for a record that is damaged, and is never dispatched.
	Unreadable Status = "unreadable"
)

// Target is the recipient, as the preview showed it. A status, and a purge of all chats, have no ChatID.
type Target struct {
	ChatID domain.ChatID `json:"chat_id,omitempty"`
	Name   string        `json:"name"`
	Phone  string        `json:"phone,omitempty"`
}

// ChatKind is the kind of the chat in Target, if there is one.
func (a Action) ChatKind() domain.ChatKind {
	if a.record == nil || a.Target.ChatID == "" {
		return ""
	}
	return a.record.Message.To.Kind()
}

// Step is something that happened to an action.
type Step struct {
	At     time.Time `json:"at"`
	Event  string    `json:"event"`
	Detail string    `json:"detail,omitempty"`
	// By is who approved or declined.
	By string `json:"by,omitempty"`
}

const recordVersion = 1

// record is an action as the ledger keeps it.
type record struct {
	Version int             `json:"version"`
	ID      domain.ActionID `json:"id"`
	Kind    Kind            `json:"kind"`
	Status  Status          `json:"status"`
	Target  Target          `json:"target"`
	// From is the owner's number at the preview. An action that WhatsApp hears nothing of has none.
	From      string    `json:"from,omitempty"`
	Situation situation `json:"situation,omitzero"`
	// Message is exactly what goes out.
	Message domain.Outgoing `json:"message"`
	// FileName helps a person to know the attachment. Only a document's goes out.
	FileName string `json:"file_name,omitempty"`
	// CardTyped is set if a contact card holds only what the request gave, and nothing from the archive.
	CardTyped bool `json:"card_typed,omitempty"`
	// SourceChat is the chat of an export that is sent.
	SourceChat domain.ChatID `json:"source_chat,omitempty"`
	// Searched is read_allow as it was when a purge of all chats was prepared.
	Searched []domain.ChatID `json:"searched,omitempty"`
	// Audience is who a status would have reached at the preview, by all their addresses. It is nil if there was no connection to ask.
	Audience []domain.Address `json:"audience,omitempty"`
	// Removes is the SHA-256 of the frozen list of messages that leave the archive.
	Removes []byte `json:"removes,omitempty"`
	// Purge is what else a purge_local reaches.
	Purge purgeScope `json:"purge,omitzero"`
	// Upload is where the file came from, if it came by a link.
	Upload domain.UploadID `json:"upload,omitempty"`
	// Cleared is set once text has been taken out of the record, because its messages are gone.
	Cleared bool `json:"cleared,omitempty"`
	// Preview puts all of Message in words, with anything hidden spelled out.
	Preview string `json:"preview"`
	// Sources are the messages that the action quotes, copies or changes.
	Sources  []domain.MessageID `json:"sources,omitempty"`
	Warnings []warning          `json:"warnings,omitempty"`
	Phrase   string             `json:"phrase"`
	// Risky marks an action that needs a person's approval unless the owner has waived it.
	Risky bool `json:"risky,omitempty"`
	// Reasons say why it is risky, besides Shown, which is the one reason that trusted_chats waives.
	Reasons []warning   `json:"reasons,omitempty"`
	Shown   *shownChats `json:"shown,omitempty"`
	// Repeats is set once the same content is known to have gone to the chat a short while before.
	Repeats bool `json:"repeats,omitempty"`
	// NeedsApproval is the rule at preparation. Settings can add to it later, and never take from it.
	NeedsApproval bool `json:"needs_approval,omitempty"`
	Approved      bool `json:"approved,omitempty"`
	// Permit is set if the record asks about a download or a schedule, and not about a message.
	Permit *permit `json:"permit,omitempty"`
	// Stamp is that of the pending action. Releases before stamps wrote none.
	Stamp stamp.ID `json:"stamp,omitempty"`
	// Mandate stands for approval in an automatic action, for as long as it holds.
	Mandate   Mandate   `json:"mandate,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	Reason    string    `json:"reason,omitempty"`
	Steps     []Step    `json:"steps"`
}

// become moves r to another state.
func (r *record) become(status Status, reason string, now time.Time) {
	if status == Unconfirmed && r.Permit != nil { // it sends nothing, so a copy of it is in no doubt
		status, reason = Cancelled, "it was still open when the profile was copied"
	}
	r.Status, r.Reason = status, reason
	if status != Pending && status != Dispatching {
		r.Situation = situation{}
	}
	r.Steps = append(r.Steps, Step{At: now, Event: string(status), Detail: reason})
}

// Action is an action as results show it.
type Action struct {
	ID     domain.ActionID `json:"action_id"`
	Kind   Kind            `json:"kind,omitempty"`
	Status Status          `json:"status"`
	Sent   bool            `json:"sent"`
	// Replayed is set when a confirmation only repeats a stored outcome.
	Replayed bool   `json:"replayed,omitempty"`
	Target   Target `json:"target,omitzero"`
	// From is the owner's number that sends.
	From string `json:"from,omitempty"`
	// Preview is the whole text, with anything hidden in it spelled out between ⟦ and ⟧.
	Preview            string           `json:"preview"`
	Attachment         *Attachment      `json:"attachment,omitempty"`
	Warnings           []string         `json:"warnings"`
	ConfirmationPhrase string           `json:"confirmation_phrase,omitempty"`
	NeedsApproval      bool             `json:"needs_approval"`
	CreatedAt          time.Time        `json:"created_at,omitzero"`
	ExpiresAt          time.Time        `json:"expires_at,omitzero"`
	MessageID          domain.MessageID `json:"message_id,omitempty"`
	Delivery           domain.Delivery  `json:"delivery,omitempty"`
	Reason             string           `json:"reason,omitempty"`
	NextActionID       domain.ActionID  `json:"next_action_id,omitempty"`
	JobID              domain.JobID     `json:"job_id,omitempty"`
	domain.Advice
	History  []Step           `json:"history,omitempty"`
	Receipts []domain.Receipt `json:"receipts,omitempty"`

	record   *record // nil if it is unreadable
	reasons  []warning
	canTrust bool
	isFresh  bool
}
