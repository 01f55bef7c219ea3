package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// waitingList is a result of list_chats in a view of who is waiting.
type waitingList struct {
	Chats     []waitingRow
	SetAside  int `json:"set_aside"`
	Dismissed int
	NotJudged struct {
		Count  int
		Latest []struct{ Name, Reason string }
	} `json:"not_judged"`
	Coverage coverage
	Hint     string
}

type waitingRow struct {
	chat
	Archived, Muted bool
	Waiting         struct {
		Since            time.Time
		Messages         int
		AtLeast          bool `json:"at_least"`
		SignOff          bool `json:"sign_off"`
		Dismissed        bool
		DismissedUntil   time.Time `json:"dismissed_until"`
		Reason, Delivery string
		Acknowledged     bool
		Files            []string
	}
}

const awaitingReply, awaitingThem = `"view": "awaiting_reply"`, `"view": "awaiting_them"`

func (c *client) waitingList(fields string) waitingList {
	c.w.Helper()
	return as[waitingList](c.w, c.call("list_chats", `{`+fields+`, "limit": 100}`).raw)
}

// row is zero if the list lacks the chat.
func (l waitingList) row(name string) waitingRow {
	if i := slices.IndexFunc(l.Chats, func(row waitingRow) bool { return row.Name == name }); i >= 0 {
		return l.Chats[i]
	}
	return waitingRow{}
}

// exchange is an invented chat, and what a list should say of it.
type exchange struct {
	name string
	// lines are a minute apart. Each is "WHO[ verb]…: text", where WHO is me, them, bia or caio.
	// The verbs are those of [exchange.message].
	lines []string
	want  string
}

func (e exchange) isGroup() bool { return strings.HasPrefix(e.name, "Group") }

func (e exchange) message(chat string, i int, clock *time.Time) sandbox.Message {
	head, text, _ := strings.Cut(e.lines[i], ":")
	words := strings.Fields(head)
	people := map[string]string{"me": sandbox.OwnerPhone, "bia": bia, "caio": caio}
	m := sandbox.Message{ID: fmt.Sprint(e.name, i), Chat: chat, FromMe: words[0] == "me", Sender: people[words[0]], Text: strings.TrimSpace(text)}
	for name, phone := range people {
		if strings.Contains(m.Text, "@"+name) {
			m.Text, m.Mentions = strings.ReplaceAll(m.Text, "@"+name, "@"+phone), append(m.Mentions, phone)
		}
	}
	*clock = clock.Add(time.Minute)
	for _, word := range words[1:] {
		verb, argument, _ := strings.Cut(word, "=")
		targets := map[string]*string{"reply": &m.ReplyTo, "react": &m.React, "edit": &m.Edit, "revoke": &m.Revoke}
		switch verb {
		case "after":
			pause, _ := time.ParseDuration(argument)
			*clock = clock.Add(pause - time.Minute)
		case "file":
			m.Media = attached(sandbox.Document, argument)
		case "sticker":
			m.Media = attached(sandbox.Sticker, "")
		case "voice":
			m.Media = &sandbox.Media{Kind: sandbox.Voice, Seconds: 1, Data: sandbox.Silence(1)}
		default:
			*targets[verb] = e.name + argument
		}
	}
	m.Time = *clock
	return m
}

// staged returns an account in which each exchange began at start, a second after the last. They come with history, or live.
func staged(t *testing.T, start time.Time, live bool, exchanges []exchange) (*world, *client) {
	t.Helper()
	var lines []sandbox.Line
	var messages []sandbox.Message
	for n, e := range exchanges {
		chat := numberedPhone(n)
		if e.isGroup() {
			chat = fmt.Sprintf("1203630000002%05d@g.us", n)
			lines = append(lines, sandbox.Line{Group: &sandbox.Group{ID: chat, Name: e.name, Members: []string{bia, caio}}})
		} else {
			lines = append(lines, sandbox.Line{Contact: &sandbox.Contact{Phone: chat, Name: e.name}})
		}
		clock := start.Add(time.Duration(n)*time.Second - time.Minute)
		for i := range e.lines {
			if m := e.message(chat, i, &clock); live {
				messages = append(messages, m)
			} else {
				lines = append(lines, sandbox.Line{Message: m})
			}
		}
	}
	w := newWorld(t, sandbox.Options{AllHistory: true}, cast(lines...)...)
	c := w.link()
	c.converse(start, messages...)
	w.eventually("the groups' names", func() bool {
		return !strings.Contains(c.call("list_chats", `{"kind": "group", "limit": 100}`).raw, "Sem nome")
	})
	return w, c
}

// liveAndInHistory runs a check on the same exchanges, arriving each way.
func liveAndInHistory(t *testing.T, exchanges []exchange, check func(*world, *client)) {
	t.Parallel()
	for name, live := range map[string]bool{"live": true, "in history": false} {
		t.Run(name, func(t *testing.T) { check(staged(t, time.Now().AddDate(0, 0, -20), live, exchanges)) })
	}
}

func TestWhatWaitsForAReply(t *testing.T) {
	const aside, ready = "set aside", "me: Seu bolo está pronto"
	const leak, leaking = "bia: @me vazamento de gás!", "1 @" + sandbox.OwnerName + " vazamento de gás!"
	exchanges := []exchange{
		{"Thanks", []string{ready, "them: Obrigadaaa, Renata!", "them: 😘"}, aside},
		{"Laughter", []string{ready, "them: kkkk"}, aside},
		{"Ok", []string{ready, "them: blz"}, aside},
		{"Good night", []string{ready, "them: boa noite"}, aside},
		{"Sticker", []string{ready, "them sticker:"}, aside},
		{"Thanks and more", []string{ready, "them: obrigada! tem de chocolate?"}, "1 obrigada! tem de chocolate?"},
		{"Question then thanks", []string{ready, "them: Entrega hoje?", "them: obrigada"}, "1 Entrega hoje?"},
		{"Hello", []string{ready, "them after=48h: bom dia"}, "1 bom dia"},
		{"Hello back", []string{"me: Oi", "them: bom dia"}, "1 bom dia"},
		{"Hello then question", []string{"them: oi", "them: tem bolo?"}, "2 tem bolo?"},
		{"Stale hello", []string{"them: oi", "them after=48h: tem bolo?"}, "1 tem bolo?"},
		{"Order", []string{"me: Fica R$ 80, pode ser?", "them: ok"}, "1 ok"},
		{"Order in two parts", []string{"me: Fica R$ 80", "me: Pode ser?", "them: blz"}, "1 blz"},
		{"Agreed time", []string{"me: Posso entregar às 15h?", "them: ok"}, aside},
		{"Deadline", []string{"me: Para quando seria?", "them: até sexta"}, "1 até sexta"},
		{"All well", []string{"me: Só amanhã", "them: tudo bem"}, aside},
		{"How are you", []string{ready, "them after=100h: tudo bem"}, "1 tudo bem"},
		{"Late ok", []string{ready, "them after=100h: blz"}, aside},
		{"Alarm", []string{ready, "them: 🆘"}, "1 🆘"},
		{"First sticker", []string{"them sticker:"}, "1 "},
		{"Voice", []string{ready, "them voice:"}, "1 "},
		{"File", []string{ready, "them file=Extrato.pdf:"}, "1 Extrato.pdf"},
		{"File with thanks", []string{ready, "them file=Pix.pdf: obrigada"}, "1 obrigada"},
		{"Edited", []string{ready, "them: ok", "them edit=1: ok, mas sem nozes"}, "1 ok, mas sem nozes"},
		{"Deleted", []string{ready, "them: cancela", "them revoke=1:"}, ""},
		{"Deleted answer", []string{"them: tem bolo?", "me: tem", "me revoke=1:"}, "1 tem bolo?"},
		{"Reaction", []string{"them: quero dois", "them: pode ser?", "me react=1: 👍"}, ""},
		{"Reaction to the first", []string{"them: quero dois", "them: e a entrega?", "me react=0: 👍"}, "1 e a entrega?"},
		{"Removed reaction", []string{"them: pode ser?", "me react=0: 👍", "me react=0:"}, "1 pode ser?"},
		{"Their own reaction", []string{"them: pode ser?", "them react=0: 🙏"}, "1 pode ser?"},
		{"Group wish", []string{leak, "me: Feliz ano novo"}, leaking},
		{"Group other matter", []string{leak, "me: A reunião ficou para quinta"}, leaking},
		{"Group own plans", []string{leak, "me: Vou viajar amanhã"}, leaking},
		{"Group same word", []string{leak, "me: O vazamento de dados saiu no jornal"}, leaking},
		{"Group deleted", []string{leak, "bia revoke=0:"}, ""},
		{"Group answer to another", []string{leak, "caio: Quem vai na festa?", "me: Vou sim"}, leaking},
		{"Group wish by name", []string{leak, "me: @bia feliz ano novo"}, leaking},
		{"Group one of two", []string{leak, "caio: @me tem bolo?", "me reply=1: Tem"}, leaking},
		{"Group reply", []string{leak, "caio: eita", "me reply=0 after=24h: Resolvido ontem"}, ""},
		{"Group reply to the rest", []string{leak, "bia: no terceiro andar", "me reply=1 after=24h: Resolvido ontem"}, ""},
		{"Group reaction", []string{leak, "me react=0: 👍"}, ""},
		{"Group reaction to the rest", []string{leak, "bia: no terceiro andar", "me react=1: 👍"}, ""},
		{"Group mention back", []string{leak, "caio: eita", "me after=24h: @bia o técnico veio"}, ""},
		{"Group no quote", []string{leak, "me: Já estou descendo"}, ""},
		{"Group thanks", []string{"me: Deixei bolo na portaria", "bia reply=0: obrigada!"}, aside},
		{"Group remark", []string{"me: Deixei bolo na portaria", "bia reply=0: Acabou rápido", "me after=200h: A reunião ficou para quinta"}, ""},
		{"Group complaint", []string{"me: Deixei bolo na portaria", "bia reply=0: O meu veio cru", "me after=24h: A reunião ficou para quinta"}, "1 O meu veio cru"},
		{"Group question", []string{"me: Deixei bolo na portaria", "bia reply=0: Tem glúten?", "me after=200h: A reunião ficou para quinta"}, "1 Tem glúten?"},
	}
	liveAndInHistory(t, exchanges, func(w *world, c *client) {
		c.converse(time.Now(), sandbox.Message{Chat: sandbox.OwnerPhone, FromMe: true, Text: "Comprar farinha?"})
		list, all := c.waitingList(awaitingReply), c.waitingList(awaitingReply+`, "all": true`)
		setAside := 0
		for _, e := range exchanges {
			var got string
			if row := list.row(e.name); row.ID != "" {
				got = fmt.Sprint(row.Waiting.Messages, " ", row.LastMessage.Text)
			} else if all.row(e.name).Waiting.SignOff {
				got = aside
				setAside++
			}
			w.equal(e.name, got, e.want)
		}
		w.equal("set aside, and brought back", fmt.Sprint(list.SetAside, len(all.Chats)-len(list.Chats), all.SetAside), fmt.Sprint(setAside, setAside, 0))
		w.contains("the hint", list.Hint, "all: true")
		w.equal("the owner's own chat", c.waitingList(awaitingThem).row(sandbox.OwnerName).ID, "")
		w.contains("a file among recent chats", c.call("list_chats", `{"query": "File"}`).raw, `"text":"Extrato.pdf","file_name":"Extrato.pdf"`)
	})
}

func TestWhatTheOwnerWaitsFor(t *testing.T) {
	const ask = "me: Pode me mandar o extrato?"
	exchanges := []exchange{
		{"Asked", []string{"me: Posso transmitir?"}, "question: Posso transmitir?"},
		{"Requested", []string{"me: Por favor envie as notas", "me: Obrigada!"}, "request: Por favor envie as notas"},
		{"Thanked", []string{ask, "them: ok, obrigado"}, "request acknowledged: Pode me mandar o extrato?"},
		{"Wished", []string{ask, "me after=48h: Feliz ano novo"}, "request: Pode me mandar o extrato?"},
		{"With a file", []string{"me: Pode assinar?", "me file=Contrato.pdf:"}, "request [Contrato.pdf]: Pode assinar?"},
		{"Promised", []string{"them: E a guia?", "me: Te mando amanhã", "them: ok, obrigado"}, "promise acknowledged: Te mando amanhã"},
		{"Kept", []string{"me: Te mando amanhã", "me after=24h file=Guia.pdf:"}, ""},
		{"Sent", []string{ask, "them file=Extrato.pdf:", "them: obrigado"}, ""},
		{"Agreed", []string{"me: Posso transmitir?", "them: ok"}, ""},
		{"Dated", []string{"me: Para quando seria?", "them: até sexta"}, ""},
		{"Reacted", []string{"me: Posso transmitir?", "them react=0: 👍"}, ""},
		{"Withdrawn", []string{ask, "me: Deixa, já achei"}, ""},
		{"Told", []string{"me file=Guia.pdf: Segue a guia. Qualquer dúvida, me avise"}, ""},
		{"Group asked", []string{"me: Quem tem a chave?", "bia: bom dia"}, "question: Quem tem a chave?"},
		{"Group answered", []string{"me: Quem tem a chave?", "bia: Está comigo"}, ""},
		{"Group one asked", []string{"me: @bia qual a senha?", "caio: Hoje chove"}, "question: @Bia qual a senha?"},
		{"Group one answered", []string{"me: @bia qual a senha?", "bia: É 1234", "caio: Hoje chove"}, ""},
	}
	liveAndInHistory(t, exchanges, func(w *world, c *client) {
		list := c.waitingList(awaitingThem)
		for _, e := range exchanges {
			row := list.row(e.name)
			got := row.Waiting.Reason
			if row.Waiting.Acknowledged {
				got += " acknowledged"
			}
			if row.Waiting.Files != nil {
				got += fmt.Sprint(" ", row.Waiting.Files)
			}
			if row.ID != "" {
				got += ": " + row.LastMessage.Text
			}
			w.equal(e.name, got, e.want)
		}
		id := w.deliver(sandbox.Message{Chat: bia, FromMe: true, Text: "Recebeu a guia?"})
		becomes := func(delivery string) {
			w.eventually("the question to be "+delivery, func() bool { return c.waitingList(awaitingThem).row("Bia").Waiting.Delivery == delivery })
		}
		becomes("accepted")
		w.ok(w.server.Receipt(id, ""))
		becomes("delivered")
		w.ok(w.server.Receipt(id, "read"))
		becomes("read")
	})
}

func TestTheOrderMarksAndDismissalsOfTheWaitingList(t *testing.T) {
	july := time.Now().AddDate(0, 0, -170).Truncate(time.Second)
	w, c := staged(t, july, false, []exchange{
		{name: "Ana", lines: []string{"me: Pronto", "them: blz", "them after=4000h: URGENTE, cadê o bolo"}},
		{name: "Beto", lines: []string{"me: Pronto", "them: E a nota?", "them after=4010h: URGENTE"}},
		{name: "Cris", lines: []string{"me: Pronto", "them after=100h: Tem torta?", "them after=3950h: obrigada"}},
		{name: "Davi", lines: []string{"me: Pronto", "them: valeu"}},
	})
	list := c.waitingList(awaitingReply)
	w.equal("newest first", c.listed(awaitingReply), "Beto, Ana, Cris")
	w.equal("oldest first", c.listed(awaitingReply+`, "order": "oldest"`), "Beto, Cris, Ana")
	w.equal("all", c.listed(awaitingReply+`, "all": true`), "Beto, Ana, Cris, Davi")
	w.equal("in a period", c.listed(awaitingReply+`, "period": "últimos 30 dias"`), "Beto, Ana")
	w.equal("a wait after a sign-off", list.row("Ana").Waiting.Since.Sub(july), 4000*time.Hour+time.Minute)
	w.equal("coverage, with a group of which the phone gave nothing", list.Coverage.verdict(), "partial not_backfilled")
	for _, fields := range []string{awaitingReply + `, "kind": "direct"`, awaitingReply + `, "query": "Davi"`, `"view": "recent"`, `"view": "unread"`} {
		got := c.waitingList(fields).Coverage
		w.equal("coverage of "+fields, fmt.Sprint(got.Complete, got.From.Before(july.Add(time.Hour))), "true true")
	}
	c.refuses("invalid_request", "list_chats", `{"order": "oldest"}`)

	ana, beto := numberedPhone(0), numberedPhone(1)
	w.ok(w.server.Mark(sandbox.Mark{Kind: sandbox.Archive, Chat: ana}))
	w.ok(w.server.Mark(sandbox.Mark{Kind: sandbox.Mute, Chat: beto}))
	w.eventually("the marks", func() bool {
		marked := c.waitingList(awaitingReply)
		return marked.row("Ana").Archived && marked.row("Beto").Muted
	})
	w.equal("without them", c.listed(awaitingReply+`, "archived": false, "muted": false`), "Cris")
	w.equal("muted", c.listed(awaitingReply+`, "muted": true`), "Beto")

	dismiss := func(name, more string) result {
		return c.call("jobs", `{"op": "dismiss", "chat_id": %s`+more+`}`, list.row(name).ID)
	}
	dismiss("Ana", "")
	until := as[struct{ Until time.Time }](w, dismiss("Beto", `, "until": "daqui a 3 dias"`).raw).Until
	c.close()
	c = w.serve()
	c.settle()
	all := c.waitingList(awaitingReply + `, "all": true`)
	w.equal("after a restart", fmt.Sprint(c.listed(awaitingReply), c.waitingList(awaitingReply).Dismissed), "Cris2")
	w.equal("marked in all", all.row("Ana").Waiting.Dismissed && until.After(time.Now()) && all.row("Beto").Waiting.DismissedUntil.Equal(until), true)
	c.converse(time.Now(), sandbox.Message{Chat: ana, Text: "obrigada"}, sandbox.Message{Chat: beto, Text: "obrigado"})
	w.equal("after their next messages", c.listed(awaitingReply), "Ana, Cris")
	c.converse(time.Now().Add(2*time.Minute), sandbox.Message{Chat: beto, Text: "Preciso hoje"})
	w.equal("after one that wants an answer", c.listed(awaitingReply), "Beto, Ana, Cris")
	dismiss("Cris", "")
	dismiss("Cris", `, "undo": true`)
	w.equal("after an undo", c.listed(awaitingReply), "Beto, Ana, Cris")
	w.equal("sent", w.frames(), 0)

	c.refuses("invalid_period", "jobs", `{"op": "dismiss", "chat_id": %s, "until": "ontem"}`, list.row("Ana").ID)
	c.refuses("invalid_request", "jobs", `{"op": "dismiss"}`)
	dismiss("Ana", "")
	w.run("config", "set", "read_allow", list.row("Cris").ID)
	c.refuses("forbidden", "jobs", `{"op": "dismiss", "chat_id": %s}`, list.row("Beto").ID)
	allowed := c.waitingList(awaitingReply)
	w.equal("under read_allow", fmt.Sprint(len(allowed.Chats), allowed.SetAside, allowed.Dismissed), "1 0 0")
	w.equal("figures under read_allow", as[responseFigures](w, c.call("get_chat_info", `{"stats": true}`).raw).Stats.Chats, 1)
}

func TestWhoWaitsInImportedChats(t *testing.T) {
	w, c := withCast(t)
	importText := func(name, text string, flags ...string) {
		w.importFile(w.saveExport("chat.txt", []byte(text)), append(flags, "--name", name)...)
	}
	importText("Lia", "10/03/2025 09:00 - Renata: Bom dia\n13/03/2025 09:05 - Lia: Tem bolo de milho?\n", "--me", "Renata")
	importText("Sem dono", "14/03/2025 09:00 - Rui: Oi\n14/03/2025 09:05 - Sol: Vem hoje?\n")
	importText("Turma", "15/03/2025 09:00 - Renata: Oi\n15/03/2025 09:01 - Téo: Oi\n15/03/2025 09:05 - Uli: Quem vem?\n", "--me", "Renata")
	list := c.waitingList(awaitingReply)
	w.equal("judged", c.listed(awaitingReply), "Lia")
	w.equal("not judged", fmt.Sprint(list.NotJudged), "{2 [{Turma no_mentions} {Sem dono owner_unknown}]}")
	w.contains("the hint", list.Hint, "--me NAME")
	w.equal("coverage", c.waitingList(awaitingReply+`, "kind": "direct"`).Coverage.verdict(), "partial import_only")
}

func TestWhoWaitsInTheInventedAccount(t *testing.T) {
	w, c := linked(t)
	list := c.waitingList(awaitingReply)
	w.equal("who", c.listed(awaitingReply), "Ana Lima, Mãe, "+sandbox.CondoName+", ~Júlia Prado, Dr. Paulo")
	w.equal("the group's wait", list.row(sandbox.CondoName).Waiting.Messages, 1)
	w.equal("a wait that may have begun before the phone's history", list.row("~Júlia Prado").Waiting.AtLeast && !list.row("Mãe").Waiting.AtLeast, true)
	w.equal("coverage", list.Coverage.verdict(), "complete period_covered")
	w.equal("it starts at the oldest row", list.Coverage.From.Equal(list.row("Dr. Paulo").Waiting.Since), true)
	w.equal("whom the owner waits for", c.listed(awaitingThem), "Ana Souza, Zé do Queijo")
}
