package tests

import (
	"fmt"
	"testing"
	"time"
)

type responseFigures struct {
	Stats struct {
		Chats   int
		Mine    responseFigure `json:"my_response"`
		Theirs  responseFigure `json:"their_response"`
		Slowest []chat         `json:"slowest_chats"`
	}
	Coverage coverage
}

type responseFigure struct {
	Responses int
	Median    int `json:"median_seconds"`
}

func (f responseFigure) String() string {
	return fmt.Sprint(f.Responses, "×", time.Duration(f.Median)*time.Second)
}

func TestResponseTimesLeaveOutSignOffsAndFreshGreetings(t *testing.T) {
	exchanges := []exchange{
		{"Friday night", []string{"them: Saiu a guia?", "me after=60h: Saiu, sim", "them: obrigado", "me after=216h: Feliz ano novo"}, "1×60h0m0s 0×0s"},
		{"Hello first", []string{"them: Saiu a guia?", "me after=10h: Bom dia!", "me: Saiu"}, "1×10h1m0s 0×0s"},
		{"Wish in between", []string{"them: Saiu a guia?", "me after=1h: Feliz Natal", "me after=19h: Saiu"}, "1×20h0m0s 0×0s"},
		{"Nothing asked", []string{"them: Paguei", "me after=216h: Feliz ano novo", "me after=48h: Segue a guia"}, "0×0s 0×0s"},
		{"New matter", []string{"them: Paguei", "me after=216h: Bom dia, segue a guia"}, "0×0s 0×0s"},
		{"Old matter", []string{"them: Paguei", "me after=800h: Segue a guia"}, "0×0s 0×0s"},
		{"Sign-off first", []string{"me: Segue a guia", "them: valeu", "them after=48h: Qual o valor?", "me after=5m: R$ 80"}, "1×5m0s 0×0s"},
		{"Remark first", []string{"them: Perigoso saber disso", "them after=200h: Tem bolo?", "me after=12m: Tem"}, "1×12m0s 0×0s"},
		{"Asked twice", []string{"them: Tem bolo?", "them after=48h: Tem ou não?", "me after=12m: Tem"}, "1×48h12m0s 0×0s"},
		{"Short answers", []string{"them: Dois bolos para sábado", "me after=10m: combinado", "me: Posso entregar às 15h?", "them after=1h: ok"}, "1×10m0s 1×1h0m0s"},
		{"Reaction", []string{"them: Posso passar aí?", "me react=0 after=3m: 👍", "me after=216h: Segue a guia"}, "1×3m0s 0×0s"},
		{"Group", []string{"bia: Tem bolo?", "me after=100h: Tem"}, "1×100h0m0s 0×0s"},
	}
	w, c := staged(t, time.Now().AddDate(0, 0, -40).Truncate(time.Second), false, exchanges)
	for _, e := range exchanges {
		stats := as[responseFigures](w, c.call("get_chat_info", `{"selector": %s, "stats": true}`, e.name).raw).Stats
		w.equal(e.name, fmt.Sprint(stats.Mine, stats.Theirs), e.want)
	}
	across := as[responseFigures](w, c.call("get_chat_info", `{"stats": true, "period": "últimos 50 dias"}`).raw)
	w.equal("across chats", fmt.Sprint(across.Stats.Chats, across.Stats.Mine, across.Stats.Theirs), "12 8×5h6m30s 1×1h0m0s")
	w.equal("the slowest", across.Stats.Slowest[0].Name, "Friday night")
	w.equal("coverage is stated", across.Coverage.StopReason != "", true)
	c.refuses("invalid_request", "get_chat_info", `{}`)
}
