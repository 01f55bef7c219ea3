package archive

import (
	"cmp"
	"maps"
	"slices"

	"wamcp/domain"
)

const maxRanking = 25

// Stats counts a chat's messages, notices aside, in local time.
type Stats struct {
	Messages int `json:"messages"`
	FromMe   int `json:"from_me"`
	// Senders counts the people who wrote; Ranking has those who wrote most.
	Senders int           `json:"senders"`
	Ranking []SenderCount `json:"ranking"`
	Types   []TypeCount   `json:"types"`
	// ByHour starts at midnight, and ByWeekday on Monday.
	ByHour    [24]int `json:"by_hour"`
	ByWeekday [7]int  `json:"by_weekday_from_monday"`
	// MyResponse runs from the first unanswered message of others to the owner's next, and
	// TheirResponse the other way round.
	MyResponse    *ResponseTime `json:"my_response,omitempty"`
	TheirResponse *ResponseTime `json:"their_response,omitempty"`
}

// SenderCount is how much one person wrote.
type SenderCount struct {
	Name      string          `json:"name"`
	ContactID domain.PersonID `json:"contact_id,omitempty"`
	Messages  int             `json:"messages"`
}

// TypeCount is how many messages are of one type.
type TypeCount struct {
	Type     domain.MessageType `json:"type"`
	Messages int                `json:"messages"`
}

// ResponseTime sums up how long answers took.
type ResponseTime struct {
	Responses     int   `json:"responses"`
	MedianSeconds int64 `json:"median_seconds"`
	P90Seconds    int64 `json:"p90_seconds"`
}

// Stats reads a chat's messages in a period, in one pass over an index.
func (r *Reader) Stats(id domain.ChatID, period domain.Period) (stats Stats, err error) {
	s, err := r.selection(Filter{Chat: id, Period: period})
	if err != nil {
		return stats, err
	}
	senders, types := map[int64]int{}, make([]int, len(domain.MessageTypes))
	waits := map[bool][]int64{} // by whether the owner answered
	var key, sender, kind, turnStart int64
	var myTurn bool
	r.each(`SELECT key, sender, type FROM messages m WHERE `+r.where(s)+` AND type != ? ORDER BY key`, args{s.from, s.to, systemType}, func() {
		second, mine := secondOf(key), sender == owner
		at := r.time(second)
		senders[sender]++
		types[kind]++
		stats.ByHour[at.Hour()]++
		stats.ByWeekday[(at.Weekday()+6)%7]++
		if stats.Messages > 0 && mine != myTurn {
			waits[mine] = append(waits[mine], second-turnStart)
		}
		if stats.Messages == 0 || mine != myTurn {
			myTurn, turnStart = mine, second
		}
		stats.Messages++
	}, &key, &sender, &kind)

	stats.FromMe, stats.Senders, stats.Ranking = senders[owner], len(senders), r.ranking(s.chat, senders, maxRanking)
	stats.MyResponse, stats.TheirResponse = responseTime(waits[true]), responseTime(waits[false])
	stats.Types = []TypeCount{}
	for kind, count := range types {
		if count > 0 {
			stats.Types = append(stats.Types, TypeCount{domain.MessageTypes[kind], count})
		}
	}
	return stats, nil
}

func (r *Reader) ranking(chat int64, counts map[int64]int, limit int) []SenderCount {
	senders := slices.SortedFunc(maps.Keys(counts), func(a, b int64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	ranking := []SenderCount{}
	for _, id := range senders[:min(len(senders), limit)] {
		person := r.showAuthor(authorship{chat, id})
		ranking = append(ranking, SenderCount{person.Name, person.ID, counts[id]})
	}
	return ranking
}

func responseTime(waits []int64) *ResponseTime {
	n := len(waits)
	if n == 0 {
		return nil
	}
	slices.Sort(waits)
	return &ResponseTime{Responses: n, MedianSeconds: (waits[(n-1)/2] + waits[n/2]) / 2, P90Seconds: waits[(n*9+9)/10-1]}
}
