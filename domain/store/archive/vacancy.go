package archive

import (
	"slices"

	"wamcp/domain"
)

// vacancy is a set of buckets, or of seconds, of which the archive has nothing. Nearly all of a first sync
// falls in such, and finding them in one query spares three queries for each message.
type vacancy map[int64]struct{}

// take reports whether a place was vacant, which it is no longer.
func (v vacancy) take(place int64) bool {
	_, vacant := v[place]
	delete(v, place)
	return vacant
}

// findVacancies holds until something other than [writer.store] writes.
func (w *writer) findVacancies(messages []domain.Incoming) (buckets, times vacancy) {
	ids, moments := make([]int64, len(messages)), make([]int64, len(messages))
	for i := range messages {
		ids[i] = bucketOf(messages[i].ID)
		moments[i] = seconds(messages[i].Time)
	}
	return w.vacant(ids, `EXISTS (SELECT 1 FROM messages WHERE ref >= j.value AND ref < j.value + ?2)
			OR EXISTS (SELECT 1 FROM changes WHERE bucket = j.value) OR EXISTS (SELECT 1 FROM sealed WHERE bucket = j.value)
			OR EXISTS (SELECT 1 FROM pruned_messages WHERE bucket = j.value)`, bucketSize),
		w.vacant(moments, `EXISTS (SELECT 1 FROM messages m WHERE m.key >= j.value << ?2 AND m.key < (j.value + 1) << ?2)`, slotBits)
}

func (w *writer) vacant(places []int64, isTaken string, parameter int) vacancy {
	slices.Sort(places) // so that an index is read from end to end
	vacant := make(vacancy, len(places))
	for _, place := range places {
		vacant[place] = struct{}{}
	}
	for _, taken := range column[int64](w.txn, `SELECT j.value FROM json_each(?1) j WHERE `+isTaken, w.encode(places), parameter) {
		delete(vacant, taken)
	}
	return vacant
}
