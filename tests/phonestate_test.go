package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

// marked is what the owner has set on a chat or on a message.
type marked struct {
	Name           string    `json:"name"`
	Labels         []string  `json:"labels"`
	Archived       bool      `json:"archived"`
	Pinned         bool      `json:"pinned"`
	Muted          bool      `json:"muted"`
	MutedUntil     time.Time `json:"muted_until"`
	ClearedOnPhone time.Time `json:"cleared_on_phone"`
	DeletedOnPhone time.Time `json:"deleted_on_phone"`
	Starred        bool      `json:"starred"`
	DeletedForMe   bool      `json:"deleted_for_me"`
}

func (m marked) String() string {
	words := slices.Clone(m.Labels)
	for word, applies := range map[string]bool{
		"archived": m.Archived, "pinned": m.Pinned, "muted": m.Muted, "until": !m.MutedUntil.IsZero(), "starred": m.Starred,
		"cleared": !m.ClearedOnPhone.IsZero(), "deleted": !m.DeletedOnPhone.IsZero(), "deleted_for_me": m.DeletedForMe,
	} {
		if applies {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func (w *world) mark(marks ...sandbox.Mark) {
	w.Helper()
	for _, m := range marks {
		w.ok(w.server.Mark(m))
	}
}

func (c *client) chatMarks(selector string) marked {
	c.w.Helper()
	return as[marked](c.w, c.call("get_chat_info", `{"selector": %s}`, selector).raw)
}

func (c *client) messageMarks(words string) string {
	c.w.Helper()
	return as[struct{ Message marked }](c.w, c.reread(c.idOf(words)).raw).Message.String()
}

func (c *client) awaitChatMarks(selector, want string) {
	c.w.Helper()
	c.w.eventually(selector+" to be "+want, func() bool { return c.chatMarks(selector).String() == want })
}

func (c *client) awaitMessageMarks(words, want string) {
	c.w.Helper()
	c.w.eventually(words+" to be "+want, func() bool { return c.messageMarks(words) == want })
}

// awaitAppState waits until every log has been read, and none is damaged.
func (c *client) awaitAppState() {
	c.w.Helper()
	c.w.eventually("app state", func() bool { return c.call("list_chats", `{"archived": true}`).Hint == "" })
}

func (c *client) markedChats(filters string) string {
	c.w.Helper()
	var rows []string
	for _, row := range as[struct{ Chats []marked }](c.w, c.call("list_chats", filters).raw).Chats {
		rows = append(rows, row.Name+": "+row.String())
	}
	slices.Sort(rows)
	return strings.Join(rows, "; ")
}

// tamper runs SQL in one of the profile's databases.
func (w *world) tamper(file, statements string) {
	w.Helper()
	db, err := sqlite.OpenForWriting(w.inProfile(file))
	w.ok(err)
	_, err = db.Exec(statements)
	w.ok(err)
	w.ok(db.Close())
}

// unlinkedShop has three invented chats on the phone, and no device linked. The phrase is all that an action needs.
func unlinkedShop(t *testing.T) *world {
	w := newWorld(t, sandbox.Options{},
		sandbox.Line{Contact: &sandbox.Contact{Phone: sandbox.AnaLimaPhone, Name: "Ana Lima"}},
		sandbox.Line{Contact: &sandbox.Contact{Phone: brunoPhone, Name: "Bruno Dias"}},
		sandbox.Line{Group: &sandbox.Group{ID: shopGroup, Name: "Loja", Members: []string{sandbox.AnaLimaPhone, brunoPhone}}},
		sandbox.Line{Message: sandbox.Message{ID: "HELLO", Chat: sandbox.AnaLimaPhone, FromMe: true, Time: ago(time.Hour), Text: "Oi, Ana"}},
		sandbox.Line{Message: sandbox.Message{ID: "PRICE", Chat: brunoPhone, Time: ago(time.Hour), Text: "Quanto custa?"}},
		sandbox.Line{Message: sandbox.Message{ID: "QUESTION", Chat: shopGroup, Sender: brunoPhone, Time: ago(time.Hour), Text: "Quem fecha hoje?"}})
	w.run("config", "set", "send_interval", "0s")
	w.run("config", "set", "approval", "phrase")
	return w
}

var someMarks = []sandbox.Mark{
	{Kind: sandbox.NameLabel, Label: "1", Name: "Orçamento"},
	{Kind: sandbox.Label, Label: "1", Chat: brunoPhone},
	{Kind: sandbox.Label, Label: "1", Message: "QUESTION"},
	{Kind: sandbox.Star, Message: "QUESTION"},
	{Kind: sandbox.Pin, Chat: brunoPhone},
	{Kind: sandbox.Archive, Chat: shopGroup},
	{Kind: sandbox.Mute, Chat: shopGroup},
}

func (c *client) awaitSomeMarks() {
	c.w.Helper()
	c.awaitChatMarks("Bruno", "Orçamento pinned")
	c.awaitChatMarks("Loja", "archived muted")
	c.awaitMessageMarks("fecha", "Orçamento starred")
}

func TestMarksSetOnThePhoneReachTheArchive(t *testing.T) {
	w := unlinkedShop(t)
	c := w.link()
	c.awaitAppState()
	end := time.Now().Add(8 * time.Hour).Truncate(time.Second)
	w.mark(someMarks...)
	w.mark(sandbox.Mark{Kind: sandbox.Mute, Chat: sandbox.AnaLimaPhone, Until: end})
	c.awaitSomeMarks()
	c.awaitChatMarks("Ana Lima", "muted until")
	w.equal("the mute's end", c.chatMarks("Ana Lima").MutedUntil.Unix(), end.Unix())
	w.equal("by label", c.markedChats(`{"label": "orcamento"}`), "Bruno Dias: Orçamento pinned")
	w.equal("archived", c.markedChats(`{"archived": true}`), "Loja: archived muted")
	w.equal("the others", c.markedChats(`{"archived": false}`), "Ana Lima: muted until; Bruno Dias: Orçamento pinned")
	w.contains("an unknown label", c.refuses("not_found", "list_chats", `{"label": "Pago"}`).Hint, "Orçamento")

	c.close()
	w.mark(
		sandbox.Mark{Kind: sandbox.NameLabel, Label: "1", Name: "Pago"},
		sandbox.Mark{Kind: sandbox.Star, Message: "QUESTION", Remove: true},
		sandbox.Mark{Kind: sandbox.Pin, Chat: brunoPhone, Off: true, Addressing: sandbox.ByNumber, Time: ago(time.Hour)}, // the other address, and a slow clock
		sandbox.Mark{Kind: sandbox.Archive, Chat: shopGroup, Off: true},
		sandbox.Mark{Kind: sandbox.Mute, Chat: sandbox.AnaLimaPhone, Until: ago(time.Minute)})
	c = w.serve()
	c.awaitChatMarks("Bruno", "Pago")
	c.awaitChatMarks("Loja", "muted")
	c.awaitChatMarks("Ana Lima", "")
	c.awaitMessageMarks("fecha", "Pago")
	w.mark(sandbox.Mark{Kind: sandbox.NameLabel, Label: "1", Off: true})
	c.awaitChatMarks("Bruno", "")

	c.carryOut(safe, `{"kind": "mute", "selector": "Bruno", "duration": "1w"}`)
	c.awaitChatMarks("Bruno", "muted until")
	c.carryOut(safe, `{"kind": "unmute", "selector": "Loja"}`)
	c.awaitChatMarks("Loja", "")
}

func TestMarksComeWithTheFirstSync(t *testing.T) {
	w := unlinkedShop(t)
	w.mark(someMarks[:4]...)
	w.server.CompactState()
	w.mark(someMarks[4:]...)
	for _, kind := range []sandbox.MarkKind{sandbox.Archive, sandbox.Pin, sandbox.Mute} {
		w.mark(sandbox.Mark{Kind: kind, Chat: sandbox.AnaLimaPhone, InHistory: true})
	}
	w.mark(sandbox.Mark{Kind: sandbox.Star, Message: "HELLO", InHistory: true}, sandbox.Mark{Kind: sandbox.Label, Label: "1", Message: "HELLO", InHistory: true})
	c := w.link()
	c.awaitSomeMarks()
	c.awaitChatMarks("Ana Lima", "archived muted pinned")
	c.awaitMessageMarks("Oi", "Orçamento starred")

	w.mark(sandbox.Mark{Kind: sandbox.Star, Message: "HELLO", Off: true})
	c.awaitMessageMarks("Oi", "Orçamento")
	w.ok(w.server.PushHistory())
	c.settle()
	w.equal("after history came again", c.messageMarks("Oi"), "Orçamento")
}

func TestAMessageUnarchivesAChatOnlyIfThePhoneIsSetSo(t *testing.T) {
	w := unlinkedShop(t)
	c := w.link()
	w.mark(sandbox.Mark{Kind: sandbox.Archive, Chat: brunoPhone}, sandbox.Mark{Kind: sandbox.Archive, Chat: shopGroup})
	w.deliver(sandbox.Message{Chat: brunoPhone, Time: ago(40 * time.Minute), Text: "fica arquivada"})
	w.mark(sandbox.Mark{Kind: sandbox.Unarchiving, Time: ago(30 * time.Minute)})
	w.deliver(sandbox.Message{Chat: shopGroup, Sender: brunoPhone, Time: ago(20 * time.Minute), Text: "volta"})
	c.settle()
	c.awaitChatMarks("Bruno", "archived")
	w.eventually("the group to come back", func() bool { return c.markedChats(`{"archived": true}`) == "Bruno Dias: archived" })

	w.mark(sandbox.Mark{Kind: sandbox.Unarchiving, Off: true, Time: ago(10 * time.Minute)}, sandbox.Mark{Kind: sandbox.Pin, Chat: sandbox.AnaLimaPhone})
	w.deliver(sandbox.Message{Chat: brunoPhone, Text: "ainda arquivada"})
	c.settle()
	c.awaitChatMarks("Ana Lima", "pinned")
	w.equal("once chats are kept archived again", c.markedChats(`{"archived": true}`), "Bruno Dias: archived")
}

func TestNoMarkIsLostWhenAWriteFails(t *testing.T) {
	for file, table := range map[string]string{"archive.db": "marks", "keys.db": "whatsmeow_app_state_mutation_macs"} {
		t.Run(file, func(t *testing.T) {
			w := unlinkedShop(t)
			w.mark(sandbox.Mark{Kind: sandbox.Star, Message: "HELLO"})
			c := w.link()
			c.awaitAppState()
			w.tamper(file, `CREATE TRIGGER failing BEFORE INSERT ON `+table+` BEGIN SELECT RAISE(FAIL, 'no room'); END`)
			w.mark(someMarks...)
			w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "PRICE"})
			w.eventually("the failure", func() bool { return strings.Contains(c.stderr.String(), "no room") })
			c.kill()
			w.tamper(file, `DROP TRIGGER failing`)
			c = w.serve()
			c.awaitSomeMarks()
			w.equal("what is left", c.chatTexts("Bruno"), "[]")
			c.carryOut(safe, `{"kind": "mute", "selector": "Ana Lima"}`)
		})
	}
}

func TestAnUpgradeReadsAppStateAgainAndRemovesNoMessage(t *testing.T) {
	w := unlinkedShop(t)
	w.run("config", "set", "keep_deleted", "true") // which leaves the message, as earlier releases did
	c := w.link()
	c.awaitAppState()
	w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "PRICE"})
	w.mark(someMarks...)
	c.awaitSomeMarks()
	c.close()
	w.run("config", "set", "keep_deleted", "false")
	w.tamper("archive.db", `DELETE FROM marks; DELETE FROM state_logs`) // the key store stays at the latest versions
	c = w.serve()
	c.awaitSomeMarks()
	w.equal("the message deleted before", c.messageMarks("custa"), "deleted_for_me")
}

func TestAContactRemovedOnThePhoneLosesItsSavedName(t *testing.T) {
	w := unlinkedShop(t)
	c := w.link()
	c.awaitAppState()
	isSaved := func(name string) bool { return strings.Contains(c.call("find", `{"scope": "contacts"}`).raw, name) }
	w.mark(sandbox.Mark{Kind: sandbox.RemoveContact, Chat: brunoPhone})
	w.eventually("the name to go", func() bool { return !isSaved("Bruno Dias") })
	c.close()
	w.mark(sandbox.Mark{Kind: sandbox.Pin, Chat: shopGroup})
	c = w.serve()
	c.awaitChatMarks("Loja", "pinned")
	w.mark(sandbox.Mark{Kind: sandbox.Mute, Chat: shopGroup}) // read after the names that a login stores
	c.awaitChatMarks("Loja", "muted pinned")
	w.equal("saved after another login", fmt.Sprint(isSaved("Ana Lima"), isSaved("Bruno Dias")), "true false")
}

func TestTheOwnersLabelsAndStarsStayOutOfExports(t *testing.T) {
	w := unlinkedShop(t)
	w.mark(someMarks...)
	c := w.link()
	c.awaitSomeMarks()
	exported := w.readable(c.export(`{"selector": "Loja"}`).Files[0])
	w.contains("the export", exported, "Quem fecha hoje?")
	w.equal("a label", strings.Contains(exported, "Orçamento"), false)
	w.equal("a star", strings.Contains(exported, "starred"), false)
}
