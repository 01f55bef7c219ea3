package archive

import (
	"cmp"
	"maps"
	"slices"

	"wamcp/domain"
)

const maxRanking = 25

// Stats reads a chat's messages in a period, in one pass over an index.
func (r *Reader) Stats(id domain.ChatID, period domain.Period) (stats domain.Stats, err error) {
	s, err := r.selection(Filter{Chat: id, Period: period})
	if err != nil {
		return stats, err
	}
	senders := map[int64]int{}
	types := make([]int, len(domain.MessageTypes))
	waits := map[bool][]int64{} // by whether the owner answered
	var key, sender, kind, turnStart int64
	var myTurn bool
	r.each(`SELECT key, sender, type FROM messages m WHERE `+r.where(s)+` AND type != ? ORDER BY key`, args{s.from, s.to, systemType}, func() {
		second := secondOf(key)
		mine := sender == owner
		at := r.time(second)
		senders[sender]++
		types[kind]++
		stats.ByHour[at.Hour()]++
		stats.ByWeekday[(at.Weekday()+6)%7]++
		if stats.Messages > 0 && mine != myTurn {
			waits[mine] = append(waits[mine], second-turnStart)
		}
		if stats.Messages == 0 || mine != myTurn {
			myTurn = mine
			turnStart = second
		}
		stats.Messages++
	}, &key, &sender, &kind)

	stats.FromMe = senders[owner]
	stats.Senders = len(senders)
	stats.Ranking = r.ranking(s.chat, senders, maxRanking)
	stats.MyResponse, stats.TheirResponse = responseTime(waits[true]), responseTime(waits[false])
	stats.Types = []domain.TypeCount{}
	for kind, count := range types {
		if count > 0 {
			stats.Types = append(stats.Types, domain.TypeCount{Type: domain.MessageTypes[kind], Messages: count})
		}
	}
	return stats, nil
}

func (r *Reader) ranking(chat int64, counts map[int64]int, limit int) []domain.SenderCount {
	senders := slices.SortedFunc(maps.Keys(counts), func(a, b int64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	ranking := []domain.SenderCount{}
	for _, id := range senders[:min(len(senders), limit)] {
		person := r.showAuthor(authorship{chat, id})
		ranking = append(ranking, domain.SenderCount{Name: person.Name, ContactID: person.ID, Messages: counts[id]})
	}
	return ranking
}

func responseTime(waits []int64) *domain.ResponseTime {
	n := len(waits)
	if n == 0 {
		return nil
	}
	slices.Sort(waits)
	return &domain.ResponseTime{Responses: n, MedianSeconds: (waits[(n-1)/2] + waits[n/2]) / 2, P90Seconds: waits[(n*9+9)/10-1]}
}

// UnsupportedKinds counts, by kind, the messages from WhatsApp that wamcp cannot show. It reads every message.
func (r *Reader) UnsupportedKinds() map[string]int {
	counts := map[string]int{}
	var kind string
	var count int
	defer r.interruptibly()()
	r.each(`SELECT nullif(extra, '') ->> 'unsupported' AS kind, count(*) FROM messages
		WHERE type = ? AND NOT flags & ? AND `+r.allowed("chat")+` GROUP BY kind HAVING kind IS NOT NULL`,
		args{typeNumbers[domain.UnsupportedMessage], int(flagImported)}, func() { counts[kind] = count }, &kind, &count)
	return counts
}
