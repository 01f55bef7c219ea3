package sandbox

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// Corpus describes generated history, for tests of scale.
type Corpus struct {
	Messages int
	Contacts int // default 20
	Groups   int // default 3
	Days     int // default 60, ending now
}

// Lines is the same for the same Corpus, apart from times. Message n has ID GEN<n>
// (nine digits) and contains the word msg<n>.
func (c Corpus) Lines() (lines []Line) {
	contacts := max(1, cmp.Or(c.Contacts, 20))
	groups := max(0, cmp.Or(c.Groups, 3))
	days := max(1, cmp.Or(c.Days, 60))
	phone := func(i int) string { return fmt.Sprint(5511900100000 + i) }
	group := func(i int) string { return fmt.Sprintf("1203630000%08d@g.us", i) }
	for i := range contacts {
		lines = append(lines, Line{Contact: &Contact{Phone: phone(i), Name: fmt.Sprint("Contact ", i), PushName: fmt.Sprint("push", i),
			Addressing: []Addressing{ByLID, ByLID, ByNumber}[i%3]}})
	}
	for i := range groups {
		lines = append(lines, Line{Group: &Group{ID: group(i), Name: fmt.Sprint("Group ", i)}})
	}
	words := strings.Fields("the invoice is ready tomorrow lunch at noon call me later café reunião amanhã photo train ticket thanks ok 👍 会议 budget draft")
	rng, now := rand.New(rand.NewPCG(1, 2)), time.Now()
	for n := range c.Messages {
		text := []string{fmt.Sprint("msg", n)}
		for range 2 + rng.IntN(12) {
			text = append(text, words[rng.IntN(len(words))])
		}
		age := time.Duration(days) * 24 * time.Hour / time.Duration(c.Messages) * time.Duration(c.Messages-n)
		m := Message{ID: fmt.Sprintf("GEN%09d", n), Chat: phone(rng.IntN(contacts)), FromMe: rng.IntN(3) == 0, Time: now.Add(-age), Text: strings.Join(text, " ")}
		if groups > 0 && rng.IntN(3) == 0 {
			m.Chat, m.Sender = group(rng.IntN(groups)), m.Chat
		}
		lines = append(lines, Line{Message: m})
	}
	return lines
}
