package tools

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"time"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/archive"
)

// Sizes of a page, in characters. Hosts cut or set aside larger results.
const (
	usualBudget    = 12_000
	greatestBudget = 40_000
	// maxRowText cuts the text of a message in a list, so that any one row fits a page.
	maxRowText = 6_000
)

// paging is the fields of every request that lists.
type paging struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=500" jsonschema_description:"1-500"`
	Cursor string `json:"cursor,omitempty" jsonschema:"maxLength=200" jsonschema_description:"next_cursor of the last page, with the same other fields"`
}

// bookmark is what a cursor holds. Now is that of the first page, so that "hoje" stays put.
type bookmark struct {
	archive.Position
	Now int64
}

// pager serves one page of a list.
type pager struct {
	bookmark
	limit, budget int
	question      []byte
}

// page reads p's cursor, which must come from the same question: the request without its paging.
func (p paging) page(question any, usualLimit int, now time.Time) (*pager, error) {
	pg := &pager{bookmark: bookmark{Now: now.UnixMilli()}, limit: p.Limit, budget: greatestBudget}
	if p.Limit == 0 {
		pg.limit, pg.budget = usualLimit, usualBudget
	}
	var err error
	if pg.question, err = encode(question); err != nil || p.Cursor == "" {
		return pg, err
	}
	data, _ := base64.RawURLEncoding.DecodeString(p.Cursor) // damage fails the comparison below
	reader := bytes.NewReader(data)
	for _, field := range pg.numbers() {
		*field, _ = binary.ReadVarint(reader)
	}
	if pg.cursor(pg.Position) != p.Cursor {
		return nil, domain.Errorf(domain.InvalidRequest, "the cursor is damaged, or belongs to another request").
			WithHint("Copy next_cursor exactly and keep the other fields as they were, or start again without a cursor.")
	}
	return pg, nil
}

func (b *bookmark) numbers() []*int64 { return []*int64{&b.Key, &b.Tie, &b.Snapshot, &b.Now} }

func (pg *pager) now() time.Time { return time.UnixMilli(pg.Now) }

func (pg *pager) cursor(after archive.Position) string {
	var data []byte
	for _, field := range (&bookmark{after, pg.Now}).numbers() {
		data = binary.AppendVarint(data, *field)
	}
	sum := crc32.Update(crc32.ChecksumIEEE(data), crc32.IEEETable, pg.question)
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(data, sum))
}

// spend takes the size of a value from the budget, and reports whether it fitted.
func (pg *pager) spend(value any) bool {
	encoded, _ := encode(value) // a failure shows when the result is encoded
	pg.budget -= utf8.RuneCount(encoded) + len(",")
	return pg.budget >= len(`"next_cursor":"",`)+len(pg.cursor(pg.Position))+24
}

// fill takes items up to the limit and the budget, and at least one. Ask the archive for
// one more than the limit: only an item left over shows that there is a next page.
func fill[T any](pg *pager, listed []archive.Listed[T]) (items []T, next string) {
	items = []T{}
	for i, entry := range listed {
		if fits := pg.spend(entry.Item); i == pg.limit || !fits && i > 0 {
			return items, pg.cursor(listed[i-1].Position)
		}
		items = append(items, entry.Item)
	}
	return items, ""
}

func shorten(m *domain.Message, length int) {
	if short := archive.Excerpt(m.Text, length); short != m.Text {
		m.Text, m.Truncated = short, true
	}
	if short := archive.Excerpt(m.Transcript, length); short != m.Transcript {
		m.Transcript, m.TranscriptTruncated = short, true
	}
}
