package tests

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

// isOnDisk reports whether the archive of a profile that no process has open holds text.
func (w *world) isOnDisk(text string) bool {
	w.Helper()
	data, err := os.ReadFile(w.inProfile("archive.db"))
	w.ok(err)
	log, _ := os.ReadFile(w.inProfile("archive.db-wal")) // there is usually none
	return bytes.Contains(append(data, log...), []byte(text))
}

var personIDs = regexp.MustCompile(`,"(sender|contact)_id":"\w+"`)

// changeCases change a message of Bia's in the group, or a poll of hers if they vote. T stands for its ID.
var changeCases = []struct {
	name    string
	changes []sandbox.Message
	want    string
}{
	{"edits", []sandbox.Message{{Sender: bia, Edit: "T", Text: "dois"}, {Sender: bia, Edit: "T", Text: "três"}}, `"text" "Bia" "três" edited=true`},
	{"encrypted edit", []sandbox.Message{{Sender: bia, SecretEdit: "T", Text: "dois"}}, `"text" "Bia" "dois" edited=true`},
	{"edit by an admin", []sandbox.Message{{Sender: caio, Edit: "T", Text: "forjado"}}, `"text" "Bia" "um"`},
	{"encrypted edit by another", []sandbox.Message{{Sender: duda, SecretEdit: "T", Text: "forjado"}}, `"text" "Bia" "um"`},
	{"deletion", []sandbox.Message{{Sender: bia, Edit: "T", Text: "dois"}, {Sender: bia, Revoke: "T"}}, `"text" "Bia" "" deleted=true`},
	{"deletion by an admin", []sandbox.Message{{Sender: caio, Revoke: "T"}}, `"text" "Bia" "" deleted=true`},
	{"deletion by a member", []sandbox.Message{{Sender: duda, Revoke: "T"}}, `"text" "Bia" "um"`},
	{"deletion from another chat", []sandbox.Message{{Chat: caio, Revoke: "T"}}, `"text" "Bia" "um"`},
	{
		"reactions",
		[]sandbox.Message{{Sender: caio, React: "T", Text: "👍"}, {Sender: duda, React: "T", Text: "😮"}, {Sender: caio, React: "T", Text: "🎉"}, {Sender: duda, React: "T"}},
		`"text" "Bia" "um" reactions=[{"emoji":"🎉","sender":"Caio"}]`,
	},
	{
		"votes",
		[]sandbox.Message{{Sender: caio, Vote: "T", Text: "Não"}, {Sender: caio, Vote: "T", Text: "Sim"}, {Sender: duda, Vote: "T", Text: "Não"}, {Sender: duda, Vote: "T"}},
		`"poll" "Bia" "Pizza?" poll={"options":[{"name":"Sim","votes":1,"voters":[{"name":"Caio"}]},{"name":"Não","votes":0}]}`,
	},
}

// aim points a change of changeCases at its target.
func aim(change *sandbox.Message, target sandbox.Message, at time.Time) {
	for _, field := range []*string{&change.Edit, &change.SecretEdit, &change.Revoke, &change.React, &change.Vote} {
		*field = strings.Replace(*field, "T", target.ID, 1)
	}
	if change.Time = at; change.Chat == "" {
		change.Chat = target.Chat
	}
}

func TestChangesReachTheirTargetInAnyOrder(t *testing.T) {
	w, c := withCast(t)
	clock := time.Now().Add(-time.Hour)
	tick := func() time.Time { clock = clock.Add(time.Second); return clock }
	orders := []string{"after", "before", "in history"}
	for _, order := range orders {
		for i, test := range changeCases {
			target := sandbox.Message{ID: fmt.Sprint("T", order[:1], i), Chat: choir, Sender: bia, Text: "um", Time: tick()}
			if test.changes[0].Vote != "" {
				target.Raw = []byte(pizzaPoll)
			}
			if order == "after" {
				w.deliver(target)
			} else {
				w.ok(w.server.Seed(sandbox.Line{Message: target}))
			}
			for _, change := range test.changes {
				aim(&change, target, tick())
				if order == "in history" {
					w.ok(w.server.Seed(sandbox.Line{Message: change}))
				} else {
					w.deliver(change)
				}
			}
			if order == "before" {
				w.ok(w.server.Redeliver(target.ID))
			}
		}
	}
	check := func(rounds int) {
		c.settle()
		got := c.briefs("Coral")
		w.equal("messages", len(got), rounds*len(changeCases))
		for i, brief := range got {
			test := changeCases[i%len(changeCases)]
			w.equal(test.name+" "+orders[i/len(changeCases)%len(orders)], personIDs.ReplaceAllString(brief, ""), test.want)
		}
	}
	check(2)
	w.ok(w.server.PushHistory())
	check(3)

	for _, hit := range c.call("find", `{"query": "três"}`).Messages[1:] { // the newest is known from history alone
		record := as[struct{ Message struct{ Revisions []message } }](w, c.call("get_message", `{"message_id": %s}`, hit.ID).raw)
		w.equal("revisions", fmt.Sprint(texts(record.Message.Revisions)), "[um dois três]")
	}
	w.equal("hits for what had no right", len(c.call("find", `{"query": "forjado"}`).Messages), 0)
}

func TestUnreadableVotesCountPeople(t *testing.T) {
	w, c := withCast(t)
	start := time.Now().Add(-time.Hour)
	w.deliver(sandbox.Message{ID: "POLL", Chat: choir, Sender: bia, Raw: []byte(pizzaPoll), Time: start})
	const garbled = `{"pollUpdateMessage": {"pollCreationMessageKey": {"ID": "POLL"}, "vote": {"encPayload": "AAAA", "encIV": "AAAA"}}}`
	for i, vote := range []sandbox.Message{
		{Sender: caio, Vote: "POLL", Text: "Não"}, {Sender: caio, Raw: []byte(garbled)}, {Sender: caio, Raw: []byte(garbled)},
		{Sender: duda, Raw: []byte(garbled)}, {Sender: duda, Vote: "POLL", Text: "Sim"},
	} {
		vote.Chat, vote.Time = choir, start.Add(time.Duration(i+1)*time.Second)
		w.deliver(vote)
	}
	c.settle()
	w.equal("the poll", personIDs.ReplaceAllString(strings.Join(c.briefs("Coral"), "\n"), ""),
		`"poll" "Bia" "Pizza?" poll={"options":[{"name":"Sim","votes":1,"voters":[{"name":"Duda"}]},{"name":"Não","votes":0}],"unreadable_votes":1}`)
}

func TestReceiptsBeforeAndAfterTheirMessage(t *testing.T) {
	w, c := withCast(t)
	w.deliver(sandbox.Message{ID: "FIRST", Chat: caio, FromMe: true, Text: "lida"})
	w.ok(w.server.Receipt("FIRST", "read"))
	w.ok(w.server.Seed(sandbox.Line{Message: sandbox.Message{ID: "LATE", Chat: choir, FromMe: true, Text: "entregue"}}))
	w.ok(w.server.Receipt("LATE", ""))
	w.ok(w.server.Redeliver("LATE"))
	w.deliver(sandbox.Message{Chat: bia, FromMe: true, Text: "desconhecida"})
	c.settle()
	type receipt struct {
		Name        string
		Read        bool
		DeliveredAt time.Time `json:"delivered_at"`
	}
	for text, want := range map[string]string{"lida": "map[Caio:read]", "entregue": "map[Bia:delivered Caio:delivered Duda:delivered]", "desconhecida": "map[]"} {
		id := c.call("find", `{"query": %s}`, text).Messages[0].ID
		got := map[string]string{}
		for _, r := range as[struct{ Message struct{ Receipts []receipt } }](w, c.call("get_message", `{"message_id": %s}`, id).raw).Message.Receipts {
			if r.Read {
				got[r.Name] = "read"
			} else if !r.DeliveredAt.IsZero() {
				got[r.Name] = "delivered"
			}
		}
		w.equal("receipts of "+text, fmt.Sprint(got), want)
	}
}

func TestDeletedContentGoesUnlessKept(t *testing.T) {
	w, c := withCast(t)
	for _, keep := range []bool{false, true} {
		w.run("config", "set", "keep_deleted", fmt.Sprint(keep))
		word := fmt.Sprint("sigilo", keep)
		id := w.deliver(sandbox.Message{Chat: bia, Text: word + " legenda", Media: &sandbox.Media{Kind: sandbox.Document, Data: []byte(word), Name: word + ".txt"}})
		w.deliver(sandbox.Message{Chat: bia, Text: "Recebido?", ReplyTo: id})
		c.settle()
		target := c.call("find", `{"query": %s}`, word).Messages[0].ID
		cached := c.call("get_media", `{"message_id": %s}`, target).Path
		w.deliver(sandbox.Message{Chat: bia, Revoke: id})
		c.settle()

		read := c.call("get_message", `{"message_id": %s}`, target)
		_, err := os.Stat(cached)
		w.equal("deleted", read.Message.Deleted, true)
		w.equal("shown, or quoted by its reply", strings.Contains(read.raw, word), keep)
		w.equal("found", len(c.call("find", `{"query": %s}`, word).Messages) > 0, keep)
		w.equal("cached", err == nil, keep)
		w.equal("downloadable", c.try("get_media", `{"message_id": %s}`, target).Error == nil, keep)
	}
	c.close()
	w.equal("the deleted file's name is in the archive", w.isOnDisk("sigilofalse.txt"), false)
	w.equal("the kept file's name is in the archive", w.isOnDisk("sigilotrue.txt"), true)
}

func TestOnlySecretsThatCanBeNeededAreKeptFromHistory(t *testing.T) {
	old := time.Now().AddDate(0, -2, 0)
	w, c := withCast(t,
		sandbox.Line{Message: sandbox.Message{ID: "POLL", Chat: choir, Sender: bia, Raw: []byte(pizzaPoll), Time: old}},
		sandbox.Line{Message: sandbox.Message{ID: "SETTLED", Chat: choir, Sender: bia, Text: "antiga", Time: old.Add(time.Hour)}},
		sandbox.Line{Message: sandbox.Message{ID: "FRESH", Chat: choir, Sender: bia, Text: "um", Time: time.Now().Add(-time.Minute)}})
	w.deliver(sandbox.Message{Chat: choir, Sender: caio, Vote: "POLL", Text: "Sim"})
	w.deliver(sandbox.Message{Chat: choir, Sender: bia, SecretEdit: "FRESH", Text: "dois"})
	c.settle()
	got := strings.Join(c.briefs("Coral"), "\n")
	w.contains("a vote on an old poll", got, `"name":"Sim","votes":1`)
	w.contains("an encrypted edit", got, `"dois" edited=true`)

	keys, err := sqlite.OpenForReading(w.inProfile("keys.db"))
	w.ok(err)
	defer keys.Close()
	var kept string
	w.ok(keys.QueryRow(`SELECT group_concat(DISTINCT message_id ORDER BY message_id) FROM whatsmeow_message_secrets
		WHERE message_id IN ('POLL', 'SETTLED', 'FRESH')`).Scan(&kept))
	w.equal("secrets", kept, "FRESH,POLL")
}
