package inbound_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// entry is somebody else's stored message, as protobuf JSON.
func entry(id string, seconds int64, fields string) string {
	return fmt.Sprintf(`{"message":{"key":{"ID":%q},"messageTimestamp":%d,%s}}`, id, sent.Unix()+seconds, fields)
}

func own(entry string) string { return strings.Replace(entry, `"key":{`, `"key":{"fromMe":true,`, 1) }

func blob(chat string, entries ...string) string {
	return fmt.Sprintf(`{"syncType":"FULL","conversations":[{"ID":%q,"messages":[%s]}]}`, chat, strings.Join(entries, ","))
}

const says = `"message":` + hello

func TestHistoryOrderAndExtent(t *testing.T) {
	batch := newRig(t).history(t, `{"syncType":"RECENT","conversations":[
		{"ID":"`+bia+`","messages":[`+strings.Join([]string{
		entry("E", 9, says), entry("D", 5, says), entry("C", 5, says), `{"message":{"key":{"ID":"B"},` + says + `}}`, entry("A", 0, says),
		entry("banner", -9, `"messageStubType":"E2E_ENCRYPTED"`)}, ",")+`]},
		{"ID":"`+ana+`","messages":[`+entry("F", 1, says)+`,`+entry("G", 2, says)+`]}],
		"statusV3Messages":[{"key":{"ID":"S","participant":"`+ana+`"},"messageTimestamp":1750000000,`+says+`}],
		"callLogRecords":[{"callID":"call","isIncoming":true,"callCreatorJID":"`+bia+`","startTime":1750000007,"callResult":"MISSED"},
			{"callID":"out","participants":[{"userJID":"`+ana+`"}],"startTime":1750000008,"duration":30}]}`)
	var keys []domain.Key
	for _, m := range batch.Messages {
		keys = append(keys, m.Key)
	}
	same(t, keys, []domain.Key{
		key(bia, bia, "A"), key(bia, bia, "B"), key(bia, bia, "C"), key(bia, bia, "D"), key(bia, bia, "call"), key(bia, bia, "E"),
		key(ana, ana, "F"), key(ana, ana, "G"), key(ana, owner, "out"), key(domain.StatusAddress, ana, "S"),
	})
	same(t, batch.Messages[4].Details.Call, &domain.Call{Missed: true})
	same(t, batch.History.Chats, []domain.HistoryChat{
		{Chat: bia, Oldest: sent.Add(-9 * time.Second), Newest: sent.Add(9 * time.Second)},
		{Chat: ana, Oldest: sent.Add(time.Second), Newest: sent.Add(2 * time.Second)},
	})
}

func TestConversations(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		kind, chat, fields string
		update             domain.ChatUpdate
		extent             domain.HistoryChat
	}{
		{"INITIAL_BOOTSTRAP", bia, `"name":"Bia","unreadCount":3,"ephemeralExpiration":60`,
			domain.ChatUpdate{Timer: new(60), Unread: &domain.Unread{Count: 3, At: sent}}, domain.HistoryChat{}},
		{"RECENT", bia, `"markedAsUnread":true,"endOfHistoryTransfer":true`, domain.ChatUpdate{Unread: &domain.Unread{Count: 1, At: sent}}, domain.HistoryChat{}},
		{"FULL", bia, `"endOfHistoryTransferType":"COMPLETE_AND_NO_MORE_MESSAGE_REMAIN_ON_PRIMARY"`,
			domain.ChatUpdate{}, domain.HistoryChat{Start: true}},
		{"ON_DEMAND", bia, `"unreadCount":3,"endOfHistoryTransferType":"COMPLETE_ON_DEMAND_SYNC_WITH_MORE_MSG_ON_PRIMARY_BUT_NO_ACCESS"`,
			domain.ChatUpdate{}, domain.HistoryChat{Denied: true}},
		{"ON_DEMAND", group, `"name":"Bloco A","participant":[{"userJID":"` + biaLID + `","rank":"ADMIN"}]`,
			domain.ChatUpdate{Name: new("Bloco A"), Members: []domain.Member{{Person: biaLID, Admin: true}}}, domain.HistoryChat{}},
	} {
		batch := r.history(t, fmt.Sprintf(`{"syncType":%q,"conversations":[{"ID":%q,"conversationTimestamp":1750000000,%s}]}`, c.kind, c.chat, c.fields))
		c.update.Chat, c.extent.Chat = domain.Address(c.chat), domain.Address(c.chat)
		same(t, only(t, batch.Chats), c.update)
		same(t, batch.History, &domain.History{Chats: []domain.HistoryChat{c.extent}})
	}
}

func TestHistoryPeople(t *testing.T) {
	r := newRig(t)
	for _, fields := range []string{
		`"phoneNumberToLidMappings":[{"pnJID":"` + bia + `","lidJID":"` + biaLID + `"}]`,
		`"conversations":[{"ID":"` + bia + `","lidJID":"` + biaLID + `"}]`,
		`"conversations":[{"ID":"` + biaLID + `","pnJID":"` + bia + `"}]`,
	} {
		same(t, r.history(t, "{"+fields+"}").Aliases, []domain.AddressPair{{Phone: owner, Hidden: ownerLID}, {Phone: bia, Hidden: biaLID}})
	}
	names := r.history(t, `{"syncType":"PUSH_NAME","pushnames":[{"ID":"`+bia+`","pushname":"Bia"},{"ID":"`+ana+`","pushname":"-"}]}`)
	same(t, names.Names, []domain.Name{{Person: bia, Source: domain.ChosenName, Name: "Bia"}})
	same(t, names.History, &domain.History{})
	same(t, r.history(t, blob(bia, entry("B", 0, `"pushName":"Nova",`+says), entry("A", -5, `"pushName":"Velha",`+says))).Names,
		[]domain.Name{{Person: bia, Source: domain.ChosenName, Name: "Nova", At: sent}})
}

func TestStoredStatesInHistoryAndInCopiesFromThePhone(t *testing.T) {
	r := newRig(t)
	byBia := `"participant":"` + bia + `",`
	for name, c := range map[string]struct {
		fields string
		want   domain.Incoming
	}{
		"text":   {byBia + says, domain.Incoming{Key: key(group, bia, "M1"), Type: domain.TextMessage, Text: "Oi"}},
		"edited": {byBia + `"message":` + edit(hello), domain.Incoming{Key: key(group, bia, "T"), Type: domain.TextMessage, Text: "Oi", Edited: true}},
		"revoked": {byBia + says + `,"messageStubType":"REVOKE"`,
			domain.Incoming{Key: key(group, bia, "M1"), Type: domain.TextMessage, Deleted: true}},
		"revoked by an admin": {byBia + `"messageStubType":"ADMIN_REVOKE","messageStubParameters":["` + ana + `"]`,
			domain.Incoming{Key: key(group, bia, "M1"), Type: domain.TextMessage, Deleted: true}},
		"admin's revocation": {byBia + `"message":{"protocolMessage":{"type":"REVOKE","key":{"ID":"T","participant":"` + ana + `"}}}`,
			domain.Incoming{Key: key(group, ana, "T"), Type: domain.TextMessage, Deleted: true}},
		"undecrypted": {byBia + `"messageStubType":"CIPHERTEXT"`, domain.Incoming{Key: key(group, bia, "M1"), Type: domain.UnsupportedMessage, Missing: true}},
		"missed call": {byBia + `"messageStubType":"CALL_MISSED_GROUP_VIDEO"`,
			domain.Incoming{Key: key(group, bia, "M1"), Type: domain.CallMessage, Details: domain.Details{Call: &domain.Call{Video: true, Missed: true}}}},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.Time = sent
			stored := entry("M1", 0, c.fields)
			same(t, only(t, r.history(t, blob(group, stored)).Messages), c.want)

			e, err := r.client.ParseWebMessage(jid(group), parse[waHistorySync.HistorySyncMsg](stored).Message)
			check(t, err)
			e.UnavailableRequestID = "R"
			same(t, only(t, r.event(t, e).Messages), c.want)
		})
	}
}

func TestOwnCopyFromThePhone(t *testing.T) {
	r := newRig(t)
	e, err := r.client.ParseWebMessage(types.EmptyJID, parse[waWeb.WebMessageInfo](`{"key":{"ID":"M1","fromMe":true,"remoteJID":"`+biaLID+`"},`+says+`}`))
	check(t, err)
	same(t, only(t, r.event(t, e).Messages).Key, key(biaLID, owner, "M1"))
}

func TestEntriesThatCannotBeAttributedStayVisible(t *testing.T) {
	r := newRig(t)
	same(t, only(t, r.history(t, blob(group, entry("M1", 0, says))).Messages).Key, key(group, "", "M1"))
	same(t, only(t, r.history(t, blob("", entry("M1", 0, says))).Messages).Key, key("0@s.whatsapp.net", "", "M1"))
	same(t, only(t, r.history(t, blob(bia, entry("M1", 0, `"starred":true`))).Messages).Type, domain.UnsupportedMessage)
	same(t, only(t, r.history(t, blob(bia, entry("M1", 0, `"messageStubType":"BLOCK_CONTACT"`))).Messages).Notice, &domain.Notice{Kind: domain.NoticeOther, Value: "BLOCK_CONTACT"})
	if unnamed := r.history(t, blob(bia, entry("", 1, says), entry("", 0, says))).Messages; unnamed[0].ID == unnamed[1].ID {
		t.Errorf("two entries share the ID %q", unnamed[0].ID)
	}
}

func TestChangesKeptOnAStoredMessage(t *testing.T) {
	r := newRig(t)
	later := sent.Add(time.Minute)
	poll := key(group, owner, "M1")
	same(t, r.history(t, blob(group, own(entry("M1", 0, says+`,"status":"READ",
		"reactions":[{"key":{"participant":"`+bia+`"},"text":"👍","senderTimestampMS":1750000060000},{"key":{"fromMe":true},"text":"❤"}],
		"pollUpdates":[{"pollUpdateMessageKey":{"participant":"`+bia+`"},"vote":{"selectedOptions":["`+base64.StdEncoding.EncodeToString(yes[:])+`"]}}],
		"userReceipt":[{"userJID":"`+bia+`","receiptTimestamp":1750000000,"playedTimestamp":1750000060}]`)))).Changes, []domain.Change{
		{Target: poll, Kind: domain.ChangeReaction, Actor: bia, At: later, Value: "👍"},
		{Target: poll, Kind: domain.ChangeReaction, Actor: owner, At: sent, Value: "❤"},
		{Target: poll, Kind: domain.ChangeVote, Actor: bia, At: sent, Value: hex.EncodeToString(yes[:])},
		{Target: poll, Kind: domain.ChangeDelivered, Actor: bia, At: sent},
		{Target: poll, Kind: domain.ChangeRead, Actor: bia, At: later},
	})

	status := func(chat, status string) []domain.Change {
		return r.history(t, blob(chat, own(entry("M1", 0, says+`,"status":"`+status+`"`)))).Changes
	}
	same(t, status(bia, "PENDING"), nil)
	same(t, status(bia, "SERVER_ACK"), []domain.Change{{Target: key(bia, owner, "M1"), Kind: domain.ChangeAccepted, Actor: owner}})
	same(t, status(bia, "PLAYED"), []domain.Change{{Target: key(bia, owner, "M1"), Kind: domain.ChangeRead, Actor: bia}})
	same(t, status(group, "READ"), []domain.Change{{Target: poll, Kind: domain.ChangeAccepted, Actor: owner}})
	same(t, r.history(t, blob(bia, entry("M1", 0, says+`,"status":"READ"`))).Changes, nil)
}

// BenchmarkHistory reads a blob of 10,000 messages in 50 groups: 70% text, 15% replies with a mention, 15% images.
func BenchmarkHistory(b *testing.B) {
	const chats, each = 50, 200
	reply := `{"extendedTextMessage":{"text":"@100000000000001 pode ver?","contextInfo":{"mentionedJID":["` + anaLID + `"],
		"stanzaID":"T","participant":"` + anaLID + `","quotedMessage":` + hello + `}}}`
	history := &waHistorySync.HistorySync{}
	for chat := range chats {
		entries := make([]string, each)
		for i := range entries {
			message := `{"conversation":"Bom dia, a encomenda sai hoje à tarde."}`
			if i%20 < 3 {
				message = reply
			} else if i%20 < 6 {
				message = `{"imageMessage":{"mimetype":"image/jpeg",` + fileJSON + `}}`
			}
			entries[i] = entry(fmt.Sprint("M", i), int64(-i), fmt.Sprintf(`"participant":"2000000000%03d%02d@lid","pushName":"Nome","message":%s`, chat, i%10, message))
		}
		history.Conversations = append(history.Conversations, parse[waHistorySync.HistorySync](blob(fmt.Sprint(1200+chat, "@g.us"), entries...)).Conversations...)
	}
	r := newRig(b)
	b.ReportAllocs()
	for b.Loop() {
		same(b, len(messagesOf(r.historyParts(b, history))), chats*each)
	}
	b.ReportMetric(float64(b.N*chats*each)/b.Elapsed().Seconds(), "messages/s")
}
