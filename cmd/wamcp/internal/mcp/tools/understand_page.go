package tools

import (
	"slices"
	"sort"

	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
	"wamcp/media"
)

// minText is how many characters of its text a result has at least.
const minText = 100

// pageReport cuts a report to a page. Results that do not fit follow by the cursor, and texts by their offsets.
// skipped is how many of the messages asked for were left out of the report's batch.
func pageReport(pg *pager, report media.Report, skipped int) media.Report {
	whole := slices.DeleteFunc(report.Results, func(r media.Result) bool { return int64(skipped+r.Index) < pg.Key })
	starts := make([]archive.Listed[media.Result], len(whole))
	for i, result := range whole {
		starts[i] = archive.Listed[media.Result]{Item: withText(result, minText), Position: archive.Position{Key: int64(skipped + result.Index + 1)}}
	}
	pg.budget = pg.room
	report.Results = nil
	pg.frame(&report, maxFrame)
	report.Results, report.NextCursor = fill(pg, starts)
	lengthen(report.Results, whole, pg.budget)

	if slices.ContainsFunc(report.Results, func(r media.Result) bool { return r.NextOffset > 0 }) {
		pg.note("Where next_offset is present the text goes on: call whatsapp_understand with that message_id and offset.")
	}
	if report.Status == jobs.Running {
		report.NextCursor = "" // it would pass over the messages that are not read yet
	}
	report.Hint = pg.hint(report.Hint)
	return report
}

// lengthen shares spare bytes among the texts of results, so that a long one leaves the short ones whole.
func lengthen(results, whole []media.Result, spare int) {
	shortestFirst := make([]int, len(results))
	for i := range shortestFirst {
		shortestFirst[i] = i
	}
	slices.SortStableFunc(shortestFirst, func(a, b int) int { return len(whole[a].Text) - len(whole[b].Text) })
	for done, i := range shortestFirst {
		result, before := results[i], sizeOf(results[i])
		result.Text, result.NextOffset = whole[i].Text, 0
		room := before + spare/(len(results)-done)
		if sizeOf(result) > room {
			more := sort.Search(room, func(n int) bool { return sizeOf(withText(result, minText+n+1)) > room })
			result = withText(result, minText+more)
		}
		results[i] = result
		spare -= sizeOf(result) - before
	}
}

// withText is result with at most length characters of its text.
func withText(result media.Result, length int) media.Result {
	taken := 0
	for i := range result.Text {
		if taken == length {
			result.Text, result.NextOffset = result.Text[:i], result.Offset+length
			break
		}
		taken++
	}
	return result
}
