package query_test

import (
	"testing"
	"time"

	"wamcp/domain/service/query"
)

func TestAWaypointDoesNotPassAMessageTooNewForARollingPeriod(t *testing.T) {
	f := open(t)
	find := func(since string) (hits int, waypoint string) {
		w := &query.Walk{Bookmark: query.Bookmark{Start: noon.Add(30 * time.Minute).UnixMilli()}, Limit: 10}
		search := query.Search{Selection: query.Selection{Period: "últimas 2 horas"}, InMessages: true, Since: since}
		f.ok(f.Find(t.Context(), search, w, func(found query.Found) { hits = len(found.Hits) }))
		return hits, w.Waypoint
	}
	f.receive(ana, 31) // while the question waits for the connection
	var waypoint string
	for i, want := range []int{4, 1, 0} {
		var hits int
		if hits, waypoint = find(waypoint); hits != want {
			t.Errorf("answer %d has %d messages, want %d", i, hits, want)
		}
	}
}
