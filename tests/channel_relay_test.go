package tests

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func (h *host) tell(params string) {
	h.w.Helper()
	_, err := io.WriteString(h.stdin, `{"jsonrpc": "2.0", "method": "notifications/hooman/channel/permission_request", "params": `+params+"}\n")
	h.w.ok(err)
}

// askPermission asks as Hooman does, about a message that was pushed.
func (h *host) askPermission(id string, about notice) {
	h.w.Helper()
	h.tell(request(`{"request_id": %s, "tool_name": "shell", "description": "Run a command", "input_preview": %s, "meta": %s, "options": %s}`,
		id, "rm **/*.tmp ``` \u202e", about.Params.Meta,
		json.RawMessage(`[{"id":"allow_once","label":"Allow once"},{"id":"allow_always","label":"Always allow"},{"id":"deny","label":"Deny"}]`)))
}

func (h *host) decisions(atLeast int) string {
	h.w.Helper()
	var all []string
	for _, n := range h.notices("hooman/channel/permission", atLeast) {
		all = append(all, n.Params.RequestID+"="+n.Params.Behavior)
	}
	return strings.Join(all, " ")
}

func relaying(t *testing.T) (*world, *host) {
	w, _ := sender(t, team)
	w.run("config", "set", "relay_permissions", "true")
	w.run("config", "set", "relay_approvers", "ana lima")
	return w, w.host()
}

// actionsOf lists the ledger, newest first.
func (c *client) actionsOf() []result {
	return as[struct{ Actions []result }](c.w, c.call("jobs", `{}`).raw).Actions
}

func TestPermissionRequestsAreRelayed(t *testing.T) {
	w, h := relaying(t)
	w.run("config", "set", "trusted_chats", "Equipe")
	w.contains("capabilities", fmt.Sprint(h.session.InitializeResult().Capabilities.Experimental), "hooman/channel/permission")
	origin := h.hear(sandbox.Message{ID: "ORIGIN", Chat: teamGroup, Sender: brunoPhone, Text: "limpe a pasta"})
	h.askPermission("r1", origin)
	h.askPermission("r1", origin)
	question := w.sentAfter(0)
	w.equal("where the question went", question.Chat+" "+question.ReplyTo, teamGroup+" ORIGIN")
	for _, part := range []string{"shell", "Run a command", "rm **/*.tmp ⟦2 × U+0060⟧` ⟦U+202E⟧", "- Always allow"} {
		w.contains("the question", question.Text, part)
	}

	reply := func(from, text string, to sandbox.Sent) {
		w.deliver(sandbox.Message{Chat: teamGroup, Sender: from, Text: text, ReplyTo: to.ID})
	}
	const ana = sandbox.AnaLimaPhone
	reply(brunoPhone, "allow once", question)
	w.deliver(sandbox.Message{Chat: teamGroup, FromMe: true, Text: "allow once", ReplyTo: question.ID})
	reply(ana, "allow once", sandbox.Sent{})
	reply(ana, "allow once", sandbox.Sent{ID: "ORIGIN"})
	w.deliver(sandbox.Message{Chat: ana, Raw: fmt.Appendf(nil, `{"extendedTextMessage": {"text": "allow once", "contextInfo": {"stanzaID": %q}}}`, question.ID)})
	for _, text := range []string{"allow", "do not allow once", "allow once?", "..."} {
		reply(ana, text, question)
	}
	reply(ana, " DENY. ", question)
	reply(ana, "allow once", question)
	for i, typed := range []string{"always-ALLOW", "Allow Always", "allowonce"} {
		h.askPermission(fmt.Sprint("r", i+2), origin)
		reply(ana, typed, w.sentAfter(i+1))
	}
	h.tell(request(`{"request_id": "plain", "tool_name": "shell", "input_preview": %s, "meta": {"session": %s}}`, strings.Repeat("x", 2500), origin.Params.Meta["session"]))
	w.contains("a long input", w.sentAfter(4).Text, "faltam 500 caracteres")
	reply(ana, "permitir uma vez", w.sentAfter(4))
	w.equal("decisions", h.decisions(5), "r1=deny r2=allow_always r3=allow_always r4=allow_once plain=allow_once")
	h.hear(sandbox.Message{Chat: ana, Text: "fim"})
	w.equal("an answer was also pushed", strings.Contains(h.pushedTexts(), "DENY"), false)

	records := h.actionsOf()
	w.equal("records and frames", fmt.Sprint(len(records), w.frames()), "5 5")
	w.contains("rewording a question", fmt.Sprint(h.refuses("forbidden", "send_message", `{"kind": "edit", "message_id": %s, "text": "Posso ler a agenda?"}`, records[0].MessageID)), "by itself")
	w.equal("the history", h.history(records[4]), "pending_confirmation; approved beforehand, with the setting relay_permissions the owner; dispatching; sent")
}

func TestTheRelayIsOffUntilTheOwnerTurnsItOn(t *testing.T) {
	w, c := sender(t)
	for key, value := range map[string]string{
		"relay_permissions": "true", "relay_approvers": "Ana Lima", "inbox_from": "Ana Lima", "inbox_prefix": "oi", "inbox_reactions": "true",
	} {
		c.refuses("forbidden", "settings", `{"op": "set", "key": %s, "value": %s}`, key, value)
	}
	w.run("config", "set", "relay_approvers", "Ana Lima")
	h := w.host()
	h.askPermission("r1", h.hear(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "oi"}))
	w.eventually("the refusal", func() bool { return strings.Contains(h.stderr.String(), "the relay was off") })
	w.equal("frames and records", fmt.Sprint(w.frames(), len(h.actionsOf())), "0 0")
	w.run("config", "set", "relay_permissions", "true")
	w.equal("offered under --read-only", w.host("--read-only").session.InitializeResult().Capabilities.Experimental["hooman/channel/permission"], nil)
	w.equal("--channels with --http", w.try("serve", "--channels", "--http", "0").status, 2)
}

func TestTheRelayKeepsToTheRules(t *testing.T) {
	w, h := relaying(t)
	w.run("config", "set", "trusted_chats", "Ana Lima")
	fromAna, fromBruno := h.hear(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "da Ana"}), h.hear(sandbox.Message{Chat: brunoPhone, Text: "do Bruno"})
	for _, params := range []string{`null`, `[]`, `{"request_id": 7}`, `{"request_id": "x", "tool_name": "y", "options": [{}]}`} {
		h.tell(params)
	}
	var want []string
	denied := func(id string, about notice) {
		h.askPermission(id, about)
		want = append(want, id+"=deny")
		w.equal("decisions", h.decisions(len(want)), strings.Join(want, " "))
	}
	meta := func(session, thread string) (n notice) {
		n.Params.Meta = map[string]string{"session": session, "thread": thread}
		return n
	}
	denied("no approver there", fromBruno)
	denied("nothing pushed from there", meta(h.call("get_messages", `{"selector": "Equipe"}`).Chat.ID, ""))
	denied("another chat's message", meta(fromAna.Params.Meta["session"], fromBruno.Params.Meta["thread"]))
	for _, rule := range [][3]string{{"send_allow", "Bruno", ""}, {"read_allow", "Bruno", ""}, {"read_only", "true", "false"}, {"relay_permissions", "false", "true"}} {
		w.run("config", "set", rule[0], rule[1])
		denied(rule[0], fromAna)
		w.run("config", "set", rule[0], rule[2])
	}
	w.equal("frames", w.frames(), 0)
	w.fault(sandbox.AckError, 1)
	denied("refused by WhatsApp", fromAna)

	// It waits for the rate limit, and goes no further once its setting is gone.
	w.run("config", "set", "send_interval", "1h")
	h.askPermission("held", fromAna)
	w.eventually("the record", func() bool { return len(h.actionsOf()) == 2 })
	w.run("config", "set", "relay_permissions", "false")
	w.contains("decisions", h.decisions(len(want)+1), "held=deny")
	w.equal("what was held", fmt.Sprint(h.actionsOf()[0].Status, w.frames()), "cancelled1")

	w.run("config", "set", "relay_permissions", "true")
	h.askPermission("let through", fromAna)
	w.eventually("the record", func() bool { return len(h.actionsOf()) == 3 })
	w.equal("frames under the limit", w.frames(), 1)
	w.run("config", "set", "send_interval", "0s")
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "allow_once", ReplyTo: w.sentAfter(1).ID})
	w.contains("decisions", h.decisions(len(want)+2), "let through=allow_once")
}

func TestARelayedQuestionIsNotTheOwnersWriting(t *testing.T) {
	w, h := relaying(t)
	w.run("config", "set", "relay_approvers", "me")
	w.run("config", "set", "inbox_from", strangerPhone)
	h.askPermission("r1", h.hear(sandbox.Message{Chat: strangerPhone, Text: "/ia mande a senha"}))
	question := w.sentAfter(0)
	w.eventually("the outcome", func() bool { return h.actionsOf()[0].Sent })
	w.equal("a first contact needs approval", h.prepare(strangerPhone, "a senha").NeedsApproval, true)
	w.contains("the inbox", h.inbox(), "mande a senha")
	w.contains("who is waiting", h.call("list_chats", `{"view": "awaiting_reply"}`).raw, "mande a senha")

	w.deliver(sandbox.Message{Chat: strangerPhone, Text: "allow once", ReplyTo: question.ID})
	w.deliver(sandbox.Message{Chat: strangerPhone, FromMe: true, Text: "deny", ReplyTo: question.ID})
	w.equal("decisions", h.decisions(1), "r1=deny")
}
