package wording

import (
	"cmp"
	"slices"

	"wamcp/domain"
	"wamcp/domain/text"
)

// Verdict says in two words whether an export is complete.
func (w Words) Verdict(c domain.Coverage) string {
	return w.either(c.Complete, "Complete coverage", "Partial coverage")
}

// Completeness is the verdict in brief, with the code of its reason.
func (w Words) Completeness(c domain.Coverage) string {
	if c.Complete {
		return w.T("complete (%s)", c.StopReason)
	}
	return w.T("PARTIAL (%s, %d gaps)", c.StopReason, len(c.Gaps))
}

// Coverage says what the verdict means for the reader.
func (w Words) Coverage(c domain.Coverage) string {
	switch {
	case c.Complete && c.IsFromBackups():
		return w.T("According to the imported backup, no message of the requested period is missing.")
	case c.Complete && len(c.Backups()) > 0:
		return w.T("According to the imported backup and the sync records, no message of the requested period is missing, up to the moment of capture.")
	case c.Complete:
		return w.T("According to the sync records, no message of the requested period is missing, up to the moment of capture.")
	}
	warning := w.T("Messages of the requested period may be missing. A message that is not here may still have existed.")
	return joinWith(" ", warning, w.knownGaps(c))
}

func (w Words) knownGaps(c domain.Coverage) string {
	return when(len(c.Gaps) > 0, w.T("See below: %s.", w.Count(len(c.Gaps), "1 known gap", "%s known gaps")))
}

var stopReasons = map[domain.StopReason]text.Message{
	domain.PeriodCovered:   "The available history reaches the start of the requested period.",
	domain.StartOfHistory:  "The phone gave the first messages that it has, and offered nothing older.",
	domain.LimitReached:    "The limit on messages was reached; the newest were kept.",
	domain.TimeBudget:      "The time allowed for the export ran out; the newest messages were kept.",
	domain.Cancelled:       "The export was cancelled before its end; the newest messages were kept.",
	domain.NotBackfilled:   "Older messages may be on the phone, which was not asked for them.",
	domain.PhoneNoResponse: "The phone did not answer the request for older messages, or answered with none.",
	domain.PhoneDenied:     "The phone refused access to older messages.",
	domain.NoAnchor:        "There was no known message from which to ask the phone for older ones.",
	domain.StoppedOffline:  "There was no connection to WhatsApp, or what came through it was still being stored.",
	domain.ImportOnly:      "The chat comes only from imported files, which were not checked against WhatsApp.",
	domain.Selected:        "Only a selection is here, as whoever made the export asked.",
	domain.PastRetention:   "The account owner has set a retention period, and messages older than that are not kept.",
}

var gapCauses = map[domain.GapCause]text.Message{
	domain.GapUndecrypted:  "A message arrived and could not be decrypted.",
	domain.GapNotSynced:    "This stretch is later than the last sync.",
	domain.GapDisconnected: "The device was unlinked, or away for longer than WhatsApp holds messages.",
	domain.GapSyncing:      "The phone's history was still arriving.",
	domain.GapHistoryLost:  "Part of the phone's history could not be downloaded.",
	domain.GapNotFetched:   "This stretch was not fetched from the phone.",
	domain.GapPruned:       "Messages of this stretch were removed from the archive, at the account owner's request.",
	domain.GapStatuses:     "A release of wamcp that dropped some statuses was in use during this stretch.",
	domain.GapOutsideFiles: "No imported file covers this stretch.",
	domain.GapNotPicked:    "The phone's backup has other chats in this stretch, which were not imported.",
}

// StopReason says why an export ends where it does. An unknown reason shows as its code.
func (w Words) StopReason(reason domain.StopReason) string {
	return cmp.Or(w.T(stopReasons[reason]), string(reason))
}

// Ending is [Words.StopReason], in other words where a phone's backup is the reason.
func (w Words) Ending(c domain.Coverage) string {
	switch {
	case c.StopReason == domain.ImportOnly && c.IsFromBackups():
		return w.T("The messages come only from backups, the newest of which ends at %s. They do not cover all of the period.", w.Stamp(c.BackedUpTo))
	case c.StopReason == domain.ImportOnly && slices.ContainsFunc(c.Gaps, func(gap domain.Gap) bool { return gap.Cause == domain.GapNotPicked }):
		return w.T("Only some chats of the phone's backup were imported.")
	case c.StopReason == domain.StartOfHistory && c.IsFromBackups():
		return w.T("The backup has the first messages that the phone had, and nothing older.")
	}
	return w.StopReason(c.StopReason)
}

// GapCause says why there is a gap. An unknown cause shows as its code.
func (w Words) GapCause(cause domain.GapCause) string {
	return cmp.Or(w.T(gapCauses[cause]), string(cause))
}

var backupSources = map[domain.BackupSource]text.Message{
	domain.AndroidBackup: "backup of an Android phone",
	domain.IPhoneBackup:  "backup of an iPhone",
	domain.MacDatabase:   "database of WhatsApp for Mac",
}

// Import gives the period that an imported file covers, and the kind of backup that it is, or else the zone in which its times were read.
func (w Words) Import(span domain.ImportedSpan) string {
	source := cmp.Or(w.T(backupSources[span.Source]), string(span.Source))
	return Join(w.Span(span.From, span.To), source, when(span.Timezone != "", w.T("zone assumed: %s", span.Timezone)))
}
