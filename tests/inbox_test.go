package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

type inboxPage struct {
	Chats []struct {
		Name    string `json:"name"`
		Waiting struct {
			Messages int `json:"messages"`
		} `json:"waiting"`
		Inbox []struct {
			message
			Skipped int `json:"skipped"`
		} `json:"inbox"`
	} `json:"chats"`
}

func (c *client) inboxPage() inboxPage {
	c.w.Helper()
	c.settle()
	return as[inboxPage](c.w, c.call("list_chats", `{"view": "inbox"}`).raw)
}

// inbox lists the items' texts, by chat.
func (c *client) inbox() string {
	c.w.Helper()
	var chats []string
	for _, chat := range c.inboxPage().Chats {
		var items []string
		for _, item := range chat.Inbox {
			items = append(items, item.Text)
		}
		chats = append(chats, chat.Name+": "+strings.Join(items, ", "))
	}
	return strings.Join(chats, "; ")
}

func (c *client) replyTo(id, text string) result {
	c.w.Helper()
	return c.call("send_message", `{"chat_id": %s, "reply_to": %s, "text": %s}`, c.call("get_message", `{"message_id": %s}`, id).Message.ChatID, id, text)
}

func TestWhatEntersTheInbox(t *testing.T) {
	const ana = sandbox.AnaLimaPhone
	w, c := sender(t, team)
	at := time.Now().Add(-30 * time.Minute)
	write := func(after time.Duration, m sandbox.Message) string {
		at = at.Add(after)
		m.Time = at
		return w.deliver(m)
	}
	write(0, sandbox.Message{Chat: ana, Text: "/ia cedo demais"})
	w.equal("by default", c.inbox(), "")
	w.contains("the hint", c.call("list_chats", `{"view": "inbox"}`).Hint, "inbox is off")

	w.run("config", "set", "inbox_from", "Ana Lima, me")
	w.run("config", "set", "inbox_max_length", "20")
	for _, m := range []sandbox.Message{
		{Chat: ana, Text: "sem prefixo /ia"}, {Chat: ana, Text: "/iate"}, {Chat: ana, Text: "/ia repassada", Forwarded: true},
		{Chat: brunoPhone, Text: "/ia de outro"}, {Chat: teamGroup, Sender: brunoPhone, PushName: "Ana Lima", Text: "/ia com o nome dela"},
		{Chat: sandbox.StatusChat, Sender: ana, Text: "/ia no status"},
	} {
		write(time.Minute, m)
	}
	first := write(time.Minute, sandbox.Message{Chat: ana, Text: " /IA, que horas?"})
	write(4*time.Second, sandbox.Message{Chat: teamGroup, Sender: ana, Text: "/ia com pressa"})
	write(time.Second, sandbox.Message{Chat: teamGroup, Sender: ana, Text: "/ia " + strings.Repeat("é", 40)})
	write(time.Second, sandbox.Message{Chat: brunoPhone, FromMe: true, Text: "/ia do dono"})
	w.ok(w.server.Redeliver(first))
	w.deliver(sandbox.Message{Chat: ana, Revoke: write(time.Minute, sandbox.Message{Chat: ana, Text: "/ia apagada"})})
	long := "Equipe: /ia " + strings.Repeat("é", 16) + "…"
	w.equal("the inbox", c.inbox(), "Ana Lima:  /IA, que horas?; "+long+"; Bruno Dias: /ia do dono")
	chats := c.inboxPage().Chats
	w.equal("skipped and truncated", fmt.Sprint(chats[0].Inbox[0].Skipped, chats[1].Inbox[0].Truncated), "1 true")

	page := c.call("list_chats", `{"view": "inbox", "limit": 2}`)
	w.equal("the next page", c.call("list_chats", `{"view": "inbox", "limit": 2, "cursor": %s}`, page.NextCursor).Chats[0].Name, "Bruno Dias")
	for _, filter := range []string{`"kind": "group"`, `"query": "equi"`} {
		w.equal(filter, len(c.call("list_chats", `{"view": "inbox", `+filter+`}`).Chats), 1)
	}
	c.close()
	c = w.serve()
	w.run("config", "set", "inbox_from", "Ana Lima")
	w.run("config", "set", "read_allow", "Equipe, Bruno")
	w.equal("after a restart, with shorter lists", c.inbox(), long)
	c.refuses("forbidden", "jobs", `{"op": "clear_inbox", "message_id": %s}`, chats[0].Inbox[0].ID)
	c.call("jobs", `{"op": "clear_inbox"}`)
	w.run("config", "set", "read_allow")
	w.equal("what was hidden from the clearing", c.inbox(), "Ana Lima:  /IA, que horas?")
	w.equal("frames", w.frames(), 0)
}

func TestClosingItemsOfTheInbox(t *testing.T) {
	w, c := sender(t, team)
	w.run("config", "set", "inbox_from", "Ana Lima")
	w.run("config", "set", "inbox_cooldown", "0s")
	w.run("config", "set", "inbox_prefix", "!")
	w.run("config", "set", "approval", "phrase")
	for i := range 6 {
		w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: fmt.Sprint("!", i)})
	}
	w.deliver(sandbox.Message{Chat: teamGroup, Sender: sandbox.AnaLimaPhone, Text: "!g"})
	chats := c.inboxPage().Chats
	items := chats[0].Inbox
	w.equal("items waiting, and shown", fmt.Sprint(chats[0].Waiting.Messages, len(items)), "6 5")

	reply := c.replyTo(items[1].ID, "resposta")
	w.fault(sandbox.AckError, 1)
	w.equal("a refused reply", c.confirm(c.replyTo(items[0].ID, "recusada")).Status, "failed")
	for _, chat := range []string{"Ana Lima", "Equipe"} {
		w.equal("a message that quotes nothing", c.confirm(c.prepare(chat, "um momento")).Status, "sent")
	}
	w.equal("after those", c.inbox(), "Ana Lima: !0, !1, !2, !3, !4; Equipe: !g")
	c.confirm(reply)
	w.equal("after a reply", c.inbox(), "Ana Lima: !0, !2, !3, !4, !5; Equipe: !g")

	for _, i := range []int{0, 2, 3, 4} {
		w.equal("cleared", c.call("jobs", `{"op": "clear_inbox", "message_id": %s}`, items[i].ID).raw, `{"cleared":1}`)
	}
	w.equal("cleared again", c.call("jobs", `{"op": "clear_inbox", "message_id": %s}`, items[0].ID).raw, `{"cleared":0}`)
	c.refuses("invalid_request", "jobs", `{"op": "clear_inbox", "action_id": %s}`, reply.ActionID)
	c.confirm(c.prepare("Ana Lima", "pronto"))
	w.equal("after a message to a chat with one item", c.inbox(), "Equipe: !g")
	w.contains("clearing from the shell", strings.Join(strings.Fields(w.run("call", "jobs", `{"op": "clear_inbox"}`)), ""), `"cleared":1`)
	w.equal("at the end, with no reactions", fmt.Sprint(c.inbox(), w.frames()), "5")
	w.equal("a cleared item's message", c.call("get_message", `{"message_id": %s}`, items[0].ID).Message.Text, "!0")
}

func TestReactionsMarkItemsOnce(t *testing.T) {
	w, c := sender(t)
	for key, value := range map[string]string{"inbox_from": "Ana Lima, Bruno", "inbox_reactions": "true", "send_allow": "Ana Lima"} {
		w.run("config", "set", key, value)
	}
	others := []*client{w.serve(), w.serve(), w.serve()}
	w.deliver(sandbox.Message{Chat: brunoPhone, Text: "/ia fora de send_allow"})
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "/ia oi"})
	id := c.inboxPage().Chats[1].Inbox[0].ID
	marked := func(emoji string) {
		w.eventually(emoji, func() bool {
			reactions := c.call("get_message", `{"message_id": %s}`, id).Message.Reactions
			return len(reactions) == 1 && reactions[0].Emoji == emoji
		})
	}
	marked("👀")
	w.equal("items after the mark", len(c.inboxPage().Chats), 2)
	w.equal("a marked item waits", c.waitingList(awaitingReply).row("Ana Lima").LastMessage.ID, id)
	w.run("config", "set", "trusted_chats", "Ana Lima")
	w.equal("the reply", c.confirm(c.replyTo(id, "olá")).Status, "sent")
	marked("✅")

	// A new process knows of those marks only from the ledger, and passes them before it comes to a later one.
	for _, other := range append(others, c) {
		other.close()
	}
	c = w.serve()
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "/ia outra", Time: time.Now().Add(time.Minute)})
	id = c.inboxPage().Chats[1].Inbox[0].ID
	marked("👀")
	records := c.actionsOf()
	w.equal("records and frames", fmt.Sprint(len(records), w.frames()), "4 4")
	w.equal("the history", c.history(records[3]), "pending_confirmation; approved beforehand, with the setting inbox_reactions the owner; dispatching; sent")
}
