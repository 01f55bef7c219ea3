package tests

import (
	"net/http"
	"net/url"
	"strconv"
	"testing"
)

// benchScreens times each screen of the local page, from request to the last byte. Those named part_ are live parts, which a screen loads after itself.
func (w *world) benchScreens(b *testing.B, isLinked bool) {
	offline := "--offline=" + strconv.FormatBool(!isLinked)
	call := func(tool, format string, args ...any) result {
		return as[result](w, w.run("call", tool, request(format, args...), offline))
	}
	largest := call("get_chat_info", `{"selector": %s}`, "Grupo "+benchWord(0)).Chat.ID
	export := call("get_chat", `{"chat_id": %s, "period": "ontem", "backfill": false}`, largest).JobID
	word := url.QueryEscape(benchWord(0))
	screens := [][2]string{
		{"home", ""},
		{"approvals", "approvals"},
		{"chats", "chats"},
		{"chats_waiting", "chats?view=waiting"},
		{"chats_asked", "chats?view=asked"},
		{"chats_unread", "chats?view=unread"},
		{"search", "chats?q=" + word},
		{"search_in_chat", "chats?period=ano+passado&q=" + word + "&in=" + largest},
		{"search_typo", "chats?q=vasamento"},
		{"search_ranked", "chats?q=" + url.QueryEscape("qual o valor do aluguel que paguei ao zelador?")},
		{"chat", "chat?id=" + largest},
		{"chat_two_years_back", "chat?period=" + url.QueryEscape("há 2 anos") + "&id=" + largest},
		{"activity", "chat-activity?id=" + largest},
		{"exports", "exports"},
		{"export", "exports-job?id=" + export},
		{"import", "import"},
		{"rules", "rules"},
		{"rules_list", "rules-list?list=read&q=a"},
		{"rules_reads", "rules-reads"},
		{"computer", "computer"},
		{"welcome", "welcome"},
		{"link", "link"},
		{"history", "welcome-history"},
		{"assistants", "assistants"},
		{"part_pulse", "pulse"},
		{"part_home", "home-now"},
		{"part_doctor", "home-checks"},
		{"part_chat_picker", "chatpick?q=a"},
		{"part_chart", "chat-activity?count=1&id=" + largest},
	}
	if isLinked {
		action := call("send_message", `{"chat_id": %s, "text": "oi"}`, largest).ActionID
		screens = append(screens, [2]string{"approval", "approval?id=" + action})
	}
	p, entrance := w.openWamcp(offline)
	v := w.enter(entrance)
	for _, screen := range screens {
		measure(b, "screen_"+screen[0], func(f figures) {
			times := repeat(40, func() {
				if shown := v.get(screen[1]); shown.status != http.StatusOK {
					w.Fatalf("%s gave %d: %.500s", screen[1], shown.status, shown.text())
				}
			})
			f["first-ms"] = times[0].Seconds() * 1000
			f.addTimes("", times)
			f["peak-MiB"] = p.mebibytes("VmHWM")
		})
	}
	p.interrupt()
}
