package archive

import (
	"cmp"
	"maps"
	"slices"

	"wamcp/domain"
)

const (
	maxRanking = 25
	maxSlowest = 10
)

// counter adds up the messages of chats in a range of keys.
type counter struct {
	*Reader
	from, to int64
	// maxTimed is how many of a chat's newest messages are timed, which takes their texts.
	maxTimed int
	stats    domain.Stats
	senders  map[int64]int
	types    []int
	// mine and theirs are the response times, in seconds.
	mine, theirs []int64
}

func (r *Reader) newCounter(period domain.Period, maxTimed int) *counter {
	from, to := keyRange(period)
	return &counter{Reader: r, from: from, to: to, maxTimed: maxTimed, senders: map[int64]int{}, types: make([]int, len(domain.MessageTypes))}
}

// count reads a chat in one pass over an index. If it is timed, it also returns the owner's response times in it.
func (c *counter) count(chat int64, timed bool) []int64 {
	watch := stopwatch{judge: c.newJudge(chat)}
	var untimed, key, sender, kind, flag int64
	if timed && int(c.party(chat).messages) > c.maxTimed {
		untimed = c.number(`SELECT key FROM messages WHERE chat = ? AND key >= ? AND key < ? ORDER BY key DESC LIMIT 1 OFFSET ?`, chat, c.from, c.to, c.maxTimed)
	}
	if from := c.timeOrZero(secondOf(untimed)); from.After(c.stats.ResponsesFrom) {
		c.stats.ResponsesFrom = from
	}
	c.each(`SELECT key, sender, type, flags FROM messages m WHERE chat = ? AND key >= ? AND key < ? AND type != ? AND `+c.notEnded()+` ORDER BY key`,
		args{chat, c.from, c.to, systemType}, func() {
			at := c.time(secondOf(key))
			c.senders[sender]++
			c.types[kind]++
			c.stats.ByHour[at.Hour()]++
			c.stats.ByWeekday[(at.Weekday()+6)%7]++
			c.stats.Messages++
			if timed && key > untimed {
				watch.add(row{key: key, sender: sender, kind: int(kind), flags: flags(flag)})
			}
		}, &key, &sender, &kind, &flag)
	watch.finish()
	c.mine, c.theirs = append(c.mine, watch.myResponses...), append(c.theirs, watch.theirResponses...)
	return watch.myResponses
}

// sum ends the count of one chat, or of several if chat is nobody.
func (c *counter) sum(chat int64) domain.Stats {
	stats := c.stats
	stats.FromMe = c.senders[owner]
	stats.Senders = len(c.senders)
	stats.Ranking = c.ranking(chat, c.senders, maxRanking)
	stats.MyResponse, stats.TheirResponse = responseTime(c.mine), responseTime(c.theirs)
	stats.Types = []domain.TypeCount{}
	for kind, count := range c.types {
		if count > 0 {
			stats.Types = append(stats.Types, domain.TypeCount{Type: domain.MessageTypes[kind], Messages: count})
		}
	}
	return stats
}

// Stats counts a chat's messages in a period, and times the newest maxTimed of them.
func (r *Reader) Stats(id domain.ChatID, period domain.Period, maxTimed int) (domain.Stats, error) {
	chat, err := r.chat(id)
	if err != nil {
		return domain.Stats{}, err
	}
	c := r.newCounter(period, maxTimed)
	c.count(chat.id, true)
	return c.sum(chat.id), nil
}

// CountWritten is the Messages of [Reader.Stats] alone.
func (r *Reader) CountWritten(id domain.ChatID, period domain.Period) (int, error) {
	chat, err := r.chat(id)
	if err != nil {
		return 0, err
	}
	from, to := keyRange(period)
	return int(r.number(`SELECT count(*) FROM messages m WHERE chat = ? AND key >= ? AND key < ? AND type != ? AND `+r.notEnded(), chat.id, from, to, systemType)), nil
}

// StatsAcrossChats counts the owner's readable direct chats and groups. Only direct chats are timed, since a post in a group seldom answers the last.
// Bound the period with [Reader.EndOf].
func (r *Reader) StatsAcrossChats(period domain.Period, maxTimed int) domain.Stats {
	c := r.newCounter(period, maxTimed)
	var timed []domain.ChatResponses
	for _, id := range r.intColumn(`SELECT id FROM parties WHERE last_key >= max(?, 1) AND kind IN ('direct', 'group') AND `+r.allowed("id")+`
		AND NOT EXISTS (SELECT 1 FROM facts WHERE party = id AND field = ?) ORDER BY last_key DESC`, c.from, factReceivedFrom) {
		chat, before := r.party(id), c.stats.Messages
		if mine := responseTime(c.count(id, chat.kind == domain.DirectChat)); mine != nil {
			shown := r.showChat(chat)
			timed = append(timed, domain.ChatResponses{ChatID: shown.ID, Name: shown.Name, ResponseTime: *mine})
		}
		if c.stats.Messages > before {
			c.stats.Chats++
		}
	}
	slices.SortStableFunc(timed, func(a, b domain.ChatResponses) int { return cmp.Compare(b.MedianSeconds, a.MedianSeconds) })
	c.stats.Slowest = timed[:min(len(timed), maxSlowest)]
	return c.sum(nobody)
}

// EndOf is a period or, if it has more than most readable messages, as much of its end as has no more.
func (r *Reader) EndOf(period domain.Period, most int) domain.Period {
	from, to := keyRange(period)
	defer r.interruptibly()()
	beyond := r.number(`SELECT key FROM messages WHERE key >= ? AND key < ? AND `+r.allowed("chat")+` ORDER BY key DESC LIMIT 1 OFFSET ?`, from, to, most)
	if beyond != 0 {
		period.From = r.time(secondOf(beyond) + 1)
	}
	return period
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
