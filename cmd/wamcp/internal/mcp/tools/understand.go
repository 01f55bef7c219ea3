package tools

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"wamcp/domain"
	"wamcp/domain/jobs"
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
