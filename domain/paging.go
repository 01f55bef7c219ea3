package domain

// The last page of a list reports these if the archive changed behind its cursor, so that earlier pages lack something.
const (
	ChangedWhilePaging StopReason = "changed_while_paging"
	GapBehindCursor    GapCause   = "behind_cursor"
)
