package tools

import (
	"context"
	"strconv"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

// maxUnreadableIDs is how many messages a result names for each reason.
const maxUnreadableIDs = 10

// readAttachments reads the unread files of a selection for as long as a call may wait, and groups those that failed.
func (c mediaCall) readAttachments(ctx context.Context, selection query.Selection) ([]skippedGroup, error) {
	waiting, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	ids, err := c.Query.UnreadFiles(ctx, selection)
	if err != nil {
		return nil, err
	}
	failed, err := c.Media.ReadAll(waiting, ids)
	return groupSkipped(failed, maxUnreadableIDs), err
}

// unreadHint says what a search did not see. skipped is what this call tried in vain to read.
func unreadHint(unread *domain.UnreadFiles, skipped []skippedGroup) string {
	if unread == nil || unread.Count == 0 && !unread.AtLeast {
		return ""
	}
	var failed int
	for _, group := range skipped {
		failed += group.Count
	}
	const again = " whatsapp_find with read_attachments reads them, for 25 s a call"
	switch {
	case unread.AtLeast:
		return "This scope has too many files to count. Unread ones were searched only by name and caption." + again + ": narrow the period first."
	case unread.Count <= failed:
		return "The files in skipped could not be read, and may hold more hits. Tell the user."
	}
	return "Unread files (" + strconv.Itoa(unread.Count) + ") were searched only by name and caption, and may hold more hits." + again + "."
}
