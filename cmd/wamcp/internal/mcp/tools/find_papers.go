package tools

import (
	"slices"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

const (
	// papersLimit is how many messages a search for papers gives by default.
	papersLimit = 100
	// The transcripts of such a page share papersText characters, and each has at least minPaperText.
	papersText   = 3_000
	minPaperText = 40
)

const receiptsHint = "A receipt does not prove that money arrived: only the bank's statement does. Tell the user of each one's flags. " +
	"sent_before knows only the files that have been read: add read_attachments, over a longer period, to compare with older ones. " +
	"For receipts of other kinds, such as a TED's, search the query comprovante."

// seeksOnlyPapers reports whether all that a search asks for is in its hits' documents.
func seeksOnlyPapers(words string, has []domain.Trait) bool {
	kinds := []domain.Trait{domain.HasBoleto, domain.HasPix, domain.HasPixReceipt, domain.HasInvoiceKey}
	return words == "" && len(has) > 0 && !slices.ContainsFunc(has, func(trait domain.Trait) bool { return !slices.Contains(kinds, trait) })
}

// widenForPapers gives a search for papers that has no limit a whole page, so that a week's receipts come in one answer.
func (request findRequest) widenForPapers() paging {
	p := request.paging
	if p.Limit == 0 && !request.Without && seeksOnlyPapers(request.Query, request.Has) {
		p.Limit = papersLimit
	}
	return p
}

// shortenPapers cuts the transcript of one of so many hits, if its documents say what was asked.
func shortenPapers(hit *query.Hit, selection query.Selection, hits int) {
	if !seeksOnlyPapers(selection.Query, selection.Has) {
		return
	}
	if short := text.Excerpt(hit.Transcript, max(papersText/hits, minPaperText)); short != hit.Transcript {
		hit.Transcript, hit.TranscriptTruncated = short, true
	}
}

func (pg *pager) noteReceipts(has []domain.Trait) {
	if slices.Contains(has, domain.HasPix) || slices.Contains(has, domain.HasPixReceipt) {
		pg.note(receiptsHint)
	}
}
