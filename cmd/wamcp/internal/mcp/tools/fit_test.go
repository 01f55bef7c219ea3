package tools

import (
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/store/archive"
)

func hugeMessage() domain.Message {
	text := strings.Repeat("\x01", 7000) // six bytes each, in JSON
	return domain.Message{
		ID: "m_000000000000", SenderID: "p_0000000000", Type: domain.PollMessage, Time: time.Now(),
		Sender: text, Text: text, Transcript: text, Quote: &domain.Quote{Sender: text, Text: text},
		Reactions: slices.Repeat([]domain.Reaction{{Emoji: text[:99], Sender: text[:99]}}, 30),
		Details:   domain.Details{Poll: &domain.Poll{Options: slices.Repeat([]domain.PollOption{{Name: text[:99]}}, 100)}},
	}
}

func TestTheLargestHitFitsBesideTheLargestFrame(t *testing.T) {
	row := query.Hit{Message: hugeMessage()}
	for range 10 {
		row.Before, row.After = append(row.Before, hugeMessage()), append(row.After, hugeMessage())
	}
	pg, err := at(time.Now()).page(paging{}, "question", 20)
	if err != nil {
		t.Fatal(err)
	}
	result := findResult{Coverage: &domain.Coverage{
		Gaps:    slices.Repeat([]domain.Gap{{From: time.Now(), To: time.Now(), Cause: domain.GapUndecrypted}}, 20),
		Imports: slices.Repeat([]domain.ImportedSpan{{SHA256: strings.Repeat("a", 64)}}, 300),
	}}
	pg.frame(&result, maxFrame)
	result.Messages = fill(pg, []archive.Listed[query.Hit]{{Item: row}, {Item: row}})
	result.NextCursor = pg.next()
	result.Hint = pg.hint(changedHint)
	got := result.Messages[0]
	if size := sizeOf(result); size > maxBudget || len(got.Before)+len(got.After) != 20 || len(result.Coverage.Gaps) != 20 {
		t.Errorf("%d bytes, with %d and %d neighbours and %d gaps", size, len(got.Before), len(got.After), len(result.Coverage.Gaps))
	}
	if got.ID != "m_000000000000" || !got.Truncated || !got.TranscriptTruncated || got.MoreReactions != 30 {
		t.Errorf("the row should keep its ID and say what was cut: %+v", got.Message)
	}
}

func TestAPageCountsAdviceAsItIsWorded(t *testing.T) {
	c := at(time.Now())
	c.Command = "wamcp --profile " + strings.Repeat("a", 1000)
	pg, err := c.page(paging{Limit: 500}, "question", 1)
	if err != nil {
		t.Fatal(err)
	}
	rows := make([]archive.Listed[any], 500)
	for i := range rows {
		rows[i].Item = domain.Advice{Remedies: []domain.Remedy{{Kind: domain.RunDoctor}}}
	}
	items := fill(pg, rows)
	next := pg.next()
	if size := sizeOf(c.voice().Result(items)); size > maxBudget || size < maxBudget/2 || next == "" {
		t.Errorf("%d rows take %d bytes, and the cursor is %q", len(items), size, next)
	}
}
