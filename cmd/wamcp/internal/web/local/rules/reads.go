package rules

import (
	_ "embed"
	"slices"
	"time"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
)

//go:embed reads.html
var readsPage page.Template

const (
	latestReads = 5
	readsOnPage = 50
)

// reads is a page of the chats that an assistant was shown, the latest first.
type reads struct {
	Chats               []read
	Everything, HasMore bool
	Pager               pager
}

type read struct {
	Chat row
	At   time.Time
}

func (s screens) reads(r *local.Request, p pager) (reads, error) {
	record := s.shown.Reads()
	ids, hasMore := cut(&p, record.Chats)
	entries, err := s.config.Entries(r.Context(), ids)
	view := reads{Everything: record.Everything, HasMore: hasMore, Pager: p}
	for _, entry := range entries {
		if latest := slices.IndexFunc(record.Chats, entry.Has); latest >= p.Skip { // or else an earlier page has it under another ID
			view.Chats = append(view.Chats, read{rowOf(r, entry), record.At[record.Chats[latest]]})
		}
	}
	return view, err
}

func (s screens) showReads(r *local.Request) error {
	view, err := s.reads(r, pagerOf(r.URL.Query(), "skip", readsOnPage))
	if err != nil {
		return err
	}
	view.Pager.link(r, "rules-reads", "skip", view.HasMore)
	return r.Render(local.Rules, view, readsPage, parts)
}
