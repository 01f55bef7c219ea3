package tools

import (
	"regexp"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

// newsLimit is how many changed messages a page has by default.
const newsLimit = 50

// newsHints say how to go on from a list of what is new that the archive cannot make whole.
var newsHints = map[domain.StopReason]string{
	domain.MarkTooOld: "This mark is older than the record of changes, so only the later ones are listed. " +
		"Read the gap not_tracked by period, which shows no edit, deletion or reaction to older messages, and go on from this result's mark.",
	domain.HistoryNotListed: "More old messages came with history or an import than can be listed; read them by period. " +
		"All other changes are listed. Go on from this result's mark.",
}

const unsearchedHint = "Deleted and undecrypted messages and unread files cannot be searched, so they are listed whatever the query. " +
	"whatsapp_understand reads a file."

const periodMissesHint = "A period goes by when messages were written, so it misses edits, deletions, reactions and late arrivals. " +
	"For what is new, give an earlier result's mark as since, in whatsapp_find."

var toTheSecond = regexp.MustCompile(`\d:\d\d:\d\d`)

// checkSince refuses what cannot go with since.
func (q findRequest) checkSince() error {
	var field, hint string
	switch {
	case q.Since == "":
		return nil
	case q.Scope == "chats" || q.Scope == "contacts":
		field, hint = "scope "+q.Scope, "It lists messages. Leave out scope."
	case q.Without || q.ReadAttachments:
		field, hint = "without or read_attachments", "Leave them out, or give period in place of since."
	case q.Order == "newest":
		field, hint = "order newest", "Changes come in order of arrival. Leave out order."
	default:
		return nil
	}
	return domain.Errorf(domain.InvalidRequest, "since cannot be combined with %s", field).WithHint("%s", hint)
}

// noteNews adds the hints of a list of what is new or, to any other list, the one that leads to it.
func (pg *pager) noteNews(request findRequest, result *findResult) {
	if request.Since == "" {
		pg.noteCopiedTime(request.Period, result.Period)
		return
	}
	pg.note(newsHints[result.Coverage.StopReason])
	if (request.Query != "" || len(request.Has) > 0) && pg.Taken > 0 {
		pg.note(unsearchedHint)
	}
}

// noteCopiedTime points to since if a period runs on from a time that was taken from an earlier result. People give no seconds.
func (pg *pager) noteCopiedTime(typed string, period domain.Period) {
	isJustNow := time.UnixMilli(pg.Start).Sub(period.From) < 5*time.Minute
	if period.To.IsZero() && toTheSecond.MatchString(typed) && (period.From.Second() != 0 || isJustNow) {
		pg.note(periodMissesHint)
	}
}

// explainCopiedTime does the same for a period that is refused, as one from an earlier result's end until now may be.
func explainCopiedTime(typed string, err error) error {
	if !domain.HasCode(err, domain.InvalidPeriod) || !toTheSecond.MatchString(typed) {
		return err
	}
	refusal := *domain.AsError(err)
	refusal.Hint = sentences(periodMissesHint, refusal.Hint)
	return &refusal
}

// orderOf tells a transcript how the hits of a search are sorted.
func orderOf(search query.Search) string {
	if search.Since != "" {
		return "In order of arrival"
	}
	return direction(search.OldestFirst)
}

// shortenPrevious cuts the earlier wording of a hit as a list cuts its text.
func shortenPrevious(hit *query.Hit) {
	if short := text.Excerpt(hit.PreviousText, maxRowText); short != hit.PreviousText {
		hit.PreviousText, hit.Truncated = short, true
	}
}
