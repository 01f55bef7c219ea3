package archive

import (
	"slices"

	"wamcp/domain"
)

// freeSet is a set of buckets, or of seconds, in which the archive has nothing. Nearly all of a first sync
// falls in those, and finding them in one query saves three queries for each message.
type freeSet map[int64]struct{}

// take removes a place from the set, and reports whether it was there.
func (v freeSet) take(place int64) bool {
	_, free := v[place]
	delete(v, place)
	return free
}

// findFree finds the free buckets and seconds of some messages. The sets are valid until something other than [writer.store] writes.
func (w *writer) findFree(messages []domain.Incoming) (buckets, times freeSet) {
	ids, moments := make([]int64, len(messages)), make([]int64, len(messages))
	for i := range messages {
		ids[i] = bucketOf(messages[i].ID)
		moments[i] = seconds(messages[i].Time)
	}
	return w.freeAmong(ids, `EXISTS (SELECT 1 FROM messages WHERE ref >= j.value AND ref < j.value + ?2)
			OR EXISTS (SELECT 1 FROM changes WHERE bucket = j.value) OR EXISTS (SELECT 1 FROM sealed WHERE bucket = j.value)
			OR EXISTS (SELECT 1 FROM pruned_messages WHERE bucket = j.value)`, bucketSize),
		w.freeAmong(moments, `EXISTS (SELECT 1 FROM messages m WHERE m.key >= j.value << ?2 AND m.key < (j.value + 1) << ?2)`, slotBits)
}

func (w *writer) freeAmong(places []int64, isTaken string, parameter int) freeSet {
	slices.Sort(places) // so that an index is read from end to end
	free := make(freeSet, len(places))
	for _, place := range places {
		free[place] = struct{}{}
	}
	for _, taken := range column[int64](w.txn, `SELECT j.value FROM json_each(?1) j WHERE `+isTaken, w.encode(places), parameter) {
		delete(free, taken)
	}
	return free
}
