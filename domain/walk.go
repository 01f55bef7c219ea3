package domain

// The last page of a list has these when the archive changed behind its cursor, so that the earlier pages lack something.
const (
	ChangedWhilePaging StopReason = "changed_while_paging"
	GapBehindCursor    GapCause   = "behind_cursor"
)
