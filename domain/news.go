package domain

// News is what has happened to a message since an earlier answer.
type News struct {
	Change NewsKind `json:"change,omitempty"`
	// PreviousText is the wording that an edit replaced, if it is known.
	PreviousText string `json:"previous_text,omitempty"`
	// Responses holds the reactions and votes that are new, changed or withdrawn.
	Responses []Response `json:"responses,omitempty"`
}

// NewsKind names what happened. If several things did, it is the first of them in this list.
type NewsKind string

const (
	NewsDeleted NewsKind = "deleted"
	NewsArrived NewsKind = "arrived"
	NewsEdited  NewsKind = "edited"
	// NewsAttempted is an edit or a deletion that was made too late. See [Message.Attempts].
	NewsAttempted NewsKind = "attempted"
	NewsReacted   NewsKind = "reacted"
	// NewsVoted is a vote in a poll, or an answer to an event.
	NewsVoted NewsKind = "voted"
	// NewsUpdated is any other change of content, such as the end of a call or an option added to a poll.
	NewsUpdated NewsKind = "updated"
)

// Response is one person's reaction or vote, as it stands now.
type Response struct {
	Sender   string   `json:"sender"`
	SenderID PersonID `json:"sender_id"`
	// Emoji is set for a reaction. If that was removed, it is the one that went.
	Emoji string `json:"emoji,omitempty"`
	// Choices are a poll's options or an [Attendance]. A vote that cannot be read has none.
	Choices []string `json:"choices,omitempty"`
	Removed bool     `json:"removed,omitempty"`
}

// Why a list of what is new may be partial, though the archive is caught up.
const (
	MarkTooOld       StopReason = "mark_too_old"
	HistoryNotListed StopReason = "history_not_listed"
	GapNotTracked    GapCause   = "not_tracked" // the record of what changed in this stretch is no longer kept
)
