package rules

import (
	"maps"
	"net/url"
	"strconv"

	"wamcp/cmd/wamcp/internal/web/local"
)

// pager is one page of a list.
type pager struct {
	Skip, Size int
	// Previous and Next are the addresses of its neighbours, if it has them.
	Previous, Next string
}

// pagerOf reads from a query's parameter how many rows to skip.
func pagerOf(query url.Values, parameter string, size int) pager {
	skip, _ := strconv.ParseInt(query.Get(parameter), 10, 32) // anything else is the first page
	return pager{Skip: max(int(skip), 0), Size: size}
}

// link gives the pager the addresses of its neighbours on a screen.
func (p *pager) link(r *local.Request, screen, parameter string, hasMore bool) {
	address := func(skip int) string {
		query := maps.Clone(r.URL.Query())
		query.Set(parameter, strconv.Itoa(skip))
		return screen + "?" + query.Encode()
	}
	if p.Skip > 0 {
		p.Previous = address(max(p.Skip-p.Size, 0))
	}
	if hasMore {
		p.Next = address(p.Skip + p.Size)
	}
}

// cut returns the pager's part of a list, and whether more follow. Past the end, it moves to the last page.
func cut[T any](p *pager, all []T) (part []T, hasMore bool) {
	if p.Skip >= len(all) {
		p.Skip = max(len(all)-1, 0) / p.Size * p.Size
	}
	end := min(p.Skip+p.Size, len(all))
	return all[p.Skip:end], end < len(all)
}
