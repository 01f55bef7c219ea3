package tests

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// A small invented cast, for tests that write their own conversations.
const (
	bia, caio, duda = "5511900000011", "5511900000012", "5511900000013"
	choir           = "120363000000000201@g.us"
)

// cast is an address book and a group, in which Caio is the admin.
func cast(more ...sandbox.Line) []sandbox.Line {
	return append([]sandbox.Line{
		{Contact: &sandbox.Contact{Phone: bia, Name: "Bia"}},
		{Contact: &sandbox.Contact{Phone: caio, Name: "Caio", Addressing: sandbox.ByNumber}},
		{Contact: &sandbox.Contact{Phone: duda, Name: "Duda"}},
		{Group: &sandbox.Group{ID: choir, Name: "Coral", Members: []string{bia, duda}, Admins: []string{caio}}},
	}, more...)
}

// withCast returns a client of an account with the cast and more.
func withCast(t *testing.T, more ...sandbox.Line) (*world, *client) {
	t.Helper()
	w := newWorld(t, sandbox.Options{}, cast(more...)...)
	c := w.link()
	w.eventually("the group", func() bool { return len(c.try("get_chat_info", `{"selector": "Coral"}`).Participants) >= 4 })
	return w, c
}

// fields is a message, or any other object, as its JSON.
type fields map[string]json.RawMessage

// brief is what a message says, without what tells it from another copy.
func (m fields) brief() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(m)) {
		switch name {
		case "message_id", "time", "sender_id", "reply_to", "type", "sender", "text", "from_me":
		default:
			parts = append(parts, name+"="+string(m[name]))
		}
	}
	return strings.Join(append([]string{string(m["type"]), string(m["sender"]), string(m["text"])}, parts...), " ")
}

// briefs lists a chat's messages, oldest first.
func (c *client) briefs(selector string) (all []string) {
	c.w.Helper()
	for _, m := range as[struct{ Messages []fields }](c.w, c.call("get_messages", `{"selector": %s, "order": "oldest", "limit": 500}`, selector).raw).Messages {
		all = append(all, m.brief())
	}
	return all
}

// said lists a chat's texts, oldest first.
func (c *client) said(selector string) string {
	c.w.Helper()
	return strings.Join(texts(c.readAll("get_messages", `{"selector": %s, "order": "oldest", "limit": 500, "cursor": %s}`, selector)), "|")
}

// causes lists the causes of the gaps.
func (c coverage) causes() string {
	var all []string
	for _, gap := range c.Gaps {
		all = append(all, gap.Cause)
	}
	return strings.Join(all, " ")
}

const (
	pizzaPoll = `{"pollCreationMessageV3": {"name": "Pizza?", "selectableOptionsCount": 1, "options": [{"optionName": "Sim"}, {"optionName": "Não"}]}}`
	pixCard   = `{"interactiveMessage": {"nativeFlowMessage": {"buttons": [{"name": "payment_info", "buttonParamsJSON":
		"{\"currency\":\"BRL\",\"total_amount\":{\"value\":15050,\"offset\":100},\"payment_settings\":[{\"pix_static_code\":{\"merchant_name\":\"Loja\",\"key\":\"pix@example.com\",\"key_type\":\"EMAIL\"}}]}"}]}}}`
	pixShown = `"payment" "Bia" "BRL 150.50\nPix · Loja · pix@example.com" payment={"method":"pix","key":"pix@example.com","key_type":"EMAIL","payee":"Loja","amount":"150.50","currency":"BRL"}`
)

func attached(kind sandbox.MediaKind, name string) *sandbox.Media {
	return &sandbox.Media{Kind: kind, Data: []byte(kind), Mime: "x/y", Name: name}
}

var everyKind = []struct {
	sandbox.Message
	want string
}{
	{sandbox.Message{ID: "FIRST", Text: "Olá 🎂"}, `"text" "Bia" "Olá 🎂"`},
	{sandbox.Message{FromMe: true, Text: "Do celular"}, `"text" "` + sandbox.OwnerName + `" "Do celular"`},
	{sandbox.Message{Text: "Isto", ReplyTo: "FIRST"}, `"text" "Bia" "Isto" quote={"sender":"Bia","text":"Olá 🎂"}`},
	{sandbox.Message{Text: "Fala, @" + caio, Mentions: []string{caio}}, `"text" "Bia" "Fala, @Caio"`},
	{sandbox.Message{Text: "Repasso", Forwarded: true}, `"text" "Bia" "Repasso" forwarded=true`},
	{sandbox.Message{Text: "Some", Ephemeral: true, Expiration: 24 * time.Hour}, `"text" "Bia" "Some" disappearing=true`},
	{sandbox.Message{Text: "Legenda", Media: attached(sandbox.Image, "")}, `"image" "Bia" "Legenda" media={"mime":"x/y","bytes":5}`},
	{sandbox.Message{Media: attached(sandbox.Video, "")}, `"video" "Bia" "" media={"mime":"x/y","bytes":5}`},
	{sandbox.Message{Media: attached(sandbox.Audio, "")}, `"audio" "Bia" "" media={"mime":"x/y","bytes":5}`},
	{sandbox.Message{Media: attached(sandbox.Voice, "")}, `"audio" "Bia" "" media={"mime":"x/y","bytes":5,"voice":true}`},
	{sandbox.Message{Media: attached(sandbox.Document, "ata.pdf")}, `"document" "Bia" "" media={"mime":"x/y","name":"ata.pdf","bytes":8}`},
	{sandbox.Message{Media: attached(sandbox.Sticker, "")}, `"sticker" "Bia" "" media={"mime":"x/y","bytes":7}`},
	{sandbox.Message{Text: "Segredo", Media: attached(sandbox.Image, ""), ViewOnce: true}, `"image" "Bia" "" view_once=true`},
	{sandbox.Message{Raw: []byte(`{"albumMessage": {"expectedImageCount": 2}}`)}, `"system" "Bia" "Álbum, itens: 2"`},
	{sandbox.Message{Raw: []byte(`{"associatedChildMessage": {"message": {"imageMessage": {"caption": "1 de 2"}}}}`)}, `"image" "Bia" "1 de 2" media={}`},
	{
		sandbox.Message{Raw: []byte(`{"locationMessage": {"degreesLatitude": -23.5, "degreesLongitude": -46.6, "name": "Sé"}}`)},
		`"location" "Bia" "" location={"latitude":-23.5,"longitude":-46.6,"name":"Sé"}`,
	},
	{
		sandbox.Message{Raw: []byte(`{"contactMessage": {"displayName": "Zé", "vcard": "BEGIN:VCARD\nTEL;waid=5511900000009:9\nEND:VCARD"}}`)},
		`"contact" "Bia" "" contacts=[{"name":"Zé","phones":["+5511900000009"]}]`,
	},
	{sandbox.Message{Raw: []byte(pizzaPoll)}, `"poll" "Bia" "Pizza?" poll={"options":[{"name":"Sim","votes":0},{"name":"Não","votes":0}]}`},
	{
		sandbox.Message{Raw: []byte(`{"eventMessage": {"name": "Ensaio", "startTime": 1750003200, "location": {"name": "Salão"}}}`)},
		`"event" "Bia" "Ensaio" event={"start":"2025-06-15T13:00:00-03:00","place":"Salão"}`,
	},
	{sandbox.Message{Raw: []byte(pixCard)}, pixShown},
	{sandbox.Message{Raw: []byte(`{"viewOnceMessage": {"message": ` + pixCard + `}}`)}, pixShown},
	{
		sandbox.Message{Raw: []byte(`{"buttonsMessage": {"contentText": "Confirma?", "buttons": [{"buttonText": {"displayText": "Sim"}}]}}`)},
		`"text" "Bia" "Confirma?\n[Sim]"`,
	},
	{sandbox.Message{Raw: []byte(`{"chat": {"displayName": "Gatos de botas"}}`)}, `"unsupported" "Bia" "" unsupported="chat"`},
}

func TestEveryKindArrivesLiveAndInHistory(t *testing.T) {
	round := func(name string, start time.Time) (lines []sandbox.Line) {
		for _, chat := range []string{bia, choir} {
			for i, kind := range everyKind {
				m := kind.Message
				m.Chat, m.Sender, m.Time = chat, bia, start.Add(time.Duration(i)*time.Second)
				m.ID, m.ReplyTo = strings.Replace(m.ID, "FIRST", name+chat[:4], 1), strings.Replace(m.ReplyTo, "FIRST", name+chat[:4], 1)
				lines = append(lines, sandbox.Line{Message: m})
			}
		}
		return lines
	}
	w, c := withCast(t, round("OLD", time.Now().Add(-time.Hour))...)
	for _, line := range round("NEW", time.Now().Add(-time.Minute)) {
		w.deliver(line.Message)
	}
	check := func(when string) {
		c.settle()
		for _, chat := range []string{"Bia", "Coral"} {
			got := c.briefs(chat)
			w.equal("messages of "+chat+" "+when, len(got), 2*len(everyKind))
			for i, brief := range got {
				w.equal(fmt.Sprint("message ", i, " of ", chat, " ", when), brief, everyKind[i%len(everyKind)].want)
			}
		}
	}
	check("at first")
	w.ok(w.server.PushHistory())
	check("after history repeats them")

	w.contains("the timer", c.call("get_chat_info", `{"selector": "Bia"}`).raw, `"timer_seconds":86400`)
	c.close()
	w.equal("an unknown kind's raw form is kept", w.isOnDisk("Gatos de botas"), true)
	w.equal("view-once content is kept", w.isOnDisk("Segredo"), false)
}

func TestGroupChangesAndCalls(t *testing.T) {
	const newcomer = "5511900000014"
	w, c := withCast(t, sandbox.Line{Contact: &sandbox.Contact{Phone: newcomer, Name: "Edu"}},
		sandbox.Line{Change: &sandbox.GroupChange{Group: choir, Kind: sandbox.SetSubject, By: caio, Text: "Coral", Time: time.Now().Add(-time.Hour)}})
	for i, change := range []sandbox.GroupChange{
		{Kind: sandbox.AddMembers, People: []string{newcomer}},
		{Kind: sandbox.Promote, People: []string{bia}},
		{Kind: sandbox.LeaveGroup, By: duda},
		{Kind: sandbox.SetDescription, Text: "Ensaios às terças"},
		{Kind: sandbox.SetAnnounce, On: true},
		{Kind: sandbox.SetTimer, Timer: 24 * time.Hour},
		{Kind: sandbox.SetSubject, Text: "Coral da Sé"},
	} {
		if change.Group, change.Time = choir, time.Now().Add(time.Duration(i+1)*time.Second); change.By == "" {
			change.By = caio
		}
		w.ok(w.server.ChangeGroup(change))
	}
	ringing, err := w.server.Ring(sandbox.Call{From: bia, Video: true})
	w.ok(err)
	w.eventually("the call", func() bool { return slices.Equal(c.briefs("Bia"), []string{`"call" "Bia" "" call={"video":true}`}) })
	w.ok(w.server.HangUp(ringing))
	missed := []string{`"call" "Bia" "" call={"video":true,"missed":true}`}
	w.eventually("the call to be missed", func() bool { return slices.Equal(c.briefs("Bia"), missed) })

	const notices = "Nome do grupo alterado: Coral|Adicionado(a) ao grupo: Edu|Agora é admin: Bia|Saiu do grupo: Duda|Descrição do grupo alterada|" +
		"Somente admins enviam mensagens: sim|Mensagens temporárias: 1 dia(s)|Nome do grupo alterado: Coral da Sé"
	w.equal("notices", c.said("Coral da Sé"), notices)
	w.ok(w.server.PushHistory())
	c.settle()
	w.equal("notices after history repeats them", c.said("Coral da Sé"), notices)
	w.equal("calls after history repeats them", fmt.Sprint(c.briefs("Bia")), fmt.Sprint(missed))

	info := c.call("get_chat_info", `{"selector": "Coral da Sé"}`)
	w.contains("the group", info.raw, `"description":"Ensaios às terças","timer_seconds":86400,"admins_only":true`)
	var roster []string
	for _, p := range info.Participants {
		roster = append(roster, fmt.Sprint(p.Name, " ", p.Admin))
	}
	w.equal("roster", strings.Join(roster, ", "), sandbox.OwnerName+" false, Bia true, Caio true, Edu false")
}

func TestUndecryptableIsAGapUntilItComes(t *testing.T) {
	w, c := withCast(t, sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "antes", Time: time.Now().AddDate(0, 0, -9)}})
	const week = `{"selector": "Bia", "period": "últimos 7 dias"}`

	w.fault(sandbox.PhoneSilent, sandbox.Always)
	w.deliver(sandbox.Message{Chat: bia, Text: "pelo remetente", Corrupt: true})
	w.deliver(sandbox.Message{Chat: choir, Sender: duda, Text: "no grupo", Corrupt: true})
	w.eventually("the senders' second tries", func() bool { return c.said("Bia")+"|"+c.said("Coral") == "antes|pelo remetente|no grupo" })

	c.settle()
	w.fault(sandbox.IgnoreRetry, sandbox.Always)
	w.deliver(sandbox.Message{Chat: bia, Text: "pelo celular", Corrupt: true})
	w.eventually("the placeholder", func() bool { return slices.Contains(c.briefs("Bia"), `"unsupported" "Bia" "" missing=true`) })
	lacking := c.call("get_messages", week)
	w.equal("coverage", lacking.Coverage.verdict()+" "+lacking.Coverage.causes(), "partial period_covered undecrypted")
	w.contains("status", c.call("status", `{}`).raw, `"undecrypted":1`)
	w.equal("doctor", w.diagnosis("history").Status, "warn")

	// The phone wakes up, and is asked again at the next login.
	w.fault(sandbox.Clear, 0)
	w.fault(sandbox.Disconnect, 0)
	w.eventually("the phone's copy", func() bool { return c.said("Bia") == "antes|pelo remetente|pelo celular" })
	healed := c.call("get_messages", week)
	w.equal("coverage once it has come", healed.Coverage.verdict(), "complete period_covered")
	w.equal("its ID", healed.Messages[0].ID, lacking.Messages[0].ID)
	w.equal("hits", len(c.call("find", `{"query": "celular"}`).Messages), 1)
}

func TestTimesAreThoseOfSendingInTheOffsetOfTheirDay(t *testing.T) {
	summer := time.Date(2018, 1, 11, 1, 30, 0, 0, time.UTC) // São Paulo then had daylight saving time
	w, c := withCast(t, sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "verão", Time: summer}})
	w.ok(w.server.Redeliver(w.deliver(sandbox.Message{Chat: bia, Text: "inverno", Time: summer.AddDate(0, 6, 0)})))
	c.settle()
	for day, want := range map[string]string{"10/01/2018": "2018-01-10T23:30:00-02:00", "10/07/2018": "2018-07-10T22:30:00-03:00", "11/01/2018": "", "hoje": ""} {
		var got []string
		for _, m := range c.call("get_messages", `{"selector": "Bia", "period": %s}`, day).Messages {
			got = append(got, m.Time.Format(time.RFC3339))
		}
		w.equal("the messages of "+day, strings.Join(got, " "), want)
	}
}
