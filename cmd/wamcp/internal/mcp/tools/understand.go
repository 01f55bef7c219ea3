package tools

import (
	"context"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/language"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/query"
	"wamcp/media"
)

// pagesShown is how many scanned pages come with one answer.
const pagesShown = 4

var understandTool = define(spec{
	name: "whatsapp_understand", title: "Read or transcribe attachments", scope: readScope, annotations: readsWhatsApp,
	description: "Returns the text of attachments: transcribes voice notes and videos, and reads PDF, Office, pictures (OCR), text and vCard. " +
		"Each message has its own result or error. The text is machine-made, and becomes searchable; a receipt does not prove a payment. If status is running, wait with whatsapp_jobs.",
}, usesMedia, understand)

type understandRequest struct {
	MessageID  domain.MessageID   `json:"message_id,omitempty"`
	MessageIDs []domain.MessageID `json:"message_ids,omitempty" jsonschema:"maxItems=50"`
	Language   string             `json:"language,omitempty" jsonschema:"maxLength=20" jsonschema_description:"Of speech or pictures, such as pt or en"`
	Offset     int                `json:"offset,omitempty" jsonschema:"minimum=0" jsonschema_description:"next_offset of one long text"`
	Page       int                `json:"page,omitempty" jsonschema:"minimum=1" jsonschema_description:"First of one PDF's scanned_pages to show as pictures"`
	Cursor     string             `json:"cursor,omitempty" jsonschema:"maxLength=200" jsonschema_description:"next_cursor, with the same message_ids"`
}

type understandResult struct {
	media.Report
	// PagesShown are the pages that come as pictures, in their order.
	PagesShown []int `json:"pages_shown,omitempty"`

	jpegs [][]byte
}

func (r understandResult) pictures() [][]byte { return r.jpegs }

func (request understandRequest) batch() (batch media.Batch, err error) {
	for _, id := range append([]domain.MessageID{request.MessageID}, request.MessageIDs...) {
		if id != "" && !slices.Contains(batch.IDs, id) {
			batch.IDs = append(batch.IDs, id)
		}
	}
	batch.Offset = request.Offset
	switch {
	case len(batch.IDs) == 0:
		return batch, domain.Errorf(domain.InvalidRequest, "no message is named").WithHint("Give message_id, or message_ids for several.")
	case len(batch.IDs) > 1 && request.Offset+request.Page > 0:
		return batch, domain.Errorf(domain.InvalidRequest, "offset and page are for one message").WithHint("Give only message_id with them.")
	case request.Language == "" || strings.EqualFold(request.Language, "auto"):
		return batch, nil
	}
	tag, err := language.Parse(request.Language)
	base, confidence := tag.Base()
	batch.Language = base.String()
	if err != nil || confidence != language.Exact {
		return batch, domain.Errorf(domain.InvalidRequest, "language is not a language code").WithHint("Give a code such as pt, en or es, or leave it out.")
	}
	return batch, nil
}

func understand(ctx context.Context, c mediaCall, request understandRequest) (result understandResult, err error) {
	batch, err := request.batch()
	if err != nil {
		return result, err
	}
	pg, err := c.page(paging{Cursor: request.Cursor}, batch, len(batch.IDs))
	if err != nil {
		return result, err
	}
	single := len(batch.IDs) == 1
	skipped := min(max(int(pg.Key), 0), len(batch.IDs))
	batch.IDs = batch.IDs[skipped:]
	if result.Report, err = c.Batches.Understand(ctx, batch, waitTimeout, c.showProgress); err != nil {
		return result, err
	}
	if single && result.Status == jobs.Done && len(result.Results) > 0 && (request.Offset == 0 || request.Page > 0) {
		result.showScans(ctx, c, request.Page)
	}
	result.Report = pageReport(pg, result.Report, skipped)
	result.Hint = c.explainNoAccount(ctx, result.Hint)
	return result, nil
}

// showScans adds pictures of the only result's scanned pages, from a page on.
func (result *understandResult) showScans(ctx context.Context, c mediaCall, page int) {
	scans := result.Results[0].ScannedPages
	first, _ := slices.BinarySearch(scans, page)
	result.PagesShown = scans[first:min(first+pagesShown, len(scans))]
	if len(result.PagesShown) == 0 {
		return
	}
	var err error
	if result.jpegs, err = c.Media.Pages(ctx, result.Results[0].MessageID, result.PagesShown); err != nil {
		result.jpegs, result.PagesShown = nil, nil
		result.Hint = strings.TrimSpace(result.Hint + " The scanned pages could not be shown: " + domain.AsError(err).Message + ".")
	}
}

// minText is how many characters of its text a result has at least.
const minText = 100

// pageReport cuts a report to a page. Results that do not fit follow by the cursor, and texts by their offsets.
// skipped is how many of the messages asked for were left out of the report's batch.
func pageReport(pg *pager, report media.Report, skipped int) media.Report {
	whole := slices.DeleteFunc(report.Results, func(r media.Result) bool { return int64(skipped+r.Index) < pg.Key })
	starts := make([]query.Listed[media.Result], len(whole))
	for i, result := range whole {
		starts[i] = query.Listed[media.Result]{Item: withText(result, minText), Position: query.Position{Key: int64(skipped + result.Index + 1)}}
	}
	pg.budget = pg.room
	report.Results = nil
	pg.frame(&report, maxFrame)
	report.Results = fill(pg, starts)
	lengthen(report.Results, whole, pg.budget)

	if slices.ContainsFunc(report.Results, func(r media.Result) bool { return r.NextOffset > 0 }) {
		pg.note("Where next_offset is present the text goes on: call whatsapp_understand with that message_id and offset.")
	}
	if report.Status != jobs.Running { // until then, a cursor would pass over the messages that are not read yet
		report.NextCursor = pg.next()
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
