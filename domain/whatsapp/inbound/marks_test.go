package inbound_test

import (
	"testing"

	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/proto/waSyncAction"
	"go.mau.fi/whatsmeow/store"

	"wamcp/domain"
)

// mutation reads one mutation, whose value is given as the fields of protobuf JSON.
func (r rig) mutation(t *testing.T, fields string, index ...string) domain.Batch {
	t.Helper()
	action := parse[waSyncAction.SyncActionValue]("{" + fields + "}")
	action.Timestamp = new(sent.UnixMilli())
	batch, err := r.AppState(t.Context(), domain.StateUpdate{}, []appstate.Mutation{{Index: index, Action: action}}, nil)
	check(t, err)
	return batch
}

func TestAppStateBringsNamesAndReadMarks(t *testing.T) {
	r := newRig(t)
	same(t, r.mutation(t, `"contactAction": {"lidJID": "`+biaLID+`"}`, "contact", bia).Aliases, []domain.AddressPair{{Phone: bia, Hidden: biaLID}})
	same(t, r.mutation(t, `"pushNameSetting": {"name": "Eu"}`, "setting_pushName").Names, []domain.Name{{Person: owner, Source: domain.ChosenName, Name: "Eu", At: sent}})
	for read, count := range map[string]int{"true": 0, "false": 1} {
		same(t, r.mutation(t, `"markChatAsReadAction": {"read": `+read+`}`, "markChatAsRead", bia).Chats,
			[]domain.ChatUpdate{{Chat: bia, At: sent, Unread: &domain.Unread{Count: count, At: sent}}})
	}
}

func TestAContactRemovedAtOneAddressKeepsTheNameAtTheOther(t *testing.T) {
	r := newRig(t)
	check(t, r.client.Store.Contacts.PutAllContactNames(t.Context(), []store.ContactEntry{{JID: jid(anaLID), FullName: "Ana Lima"}}))
	batch, err := r.AppState(t.Context(), domain.StateUpdate{}, nil, []store.ContactEntry{{JID: jid(ana)}, {JID: jid(bia)}})
	check(t, err)
	same(t, []string{batch.Names[0].Name, batch.Names[1].Name}, []string{"Ana Lima", ""})
}

func TestTheEndOfAMuteInEveryUnit(t *testing.T) {
	r := newRig(t)
	for stamp, want := range map[string]string{"1750000000": "1750000000", "1750000000000": "1750000000", "-1": "0", "0": "0", "99999999999999": "0", "9223372036854775807": "0"} {
		same(t, r.mutation(t, `"muteAction": {"muted": true, "muteEndTimestamp": "`+stamp+`"}`, "mute", bia).Marks[0].Value, want)
	}
}

func TestAMutationWithNoTargetMarksNothing(t *testing.T) {
	r := newRig(t)
	for _, index := range [][]string{{}, {"mute"}, {"archive", "@"}, {"star", bia}, {"deleteMessageForMe", bia, ""}, {"label_edit"}, {"label_message", "1", bia}, {"unheard_of", bia}} {
		same(t, len(r.mutation(t, "", index...).Marks), 0)
	}
}

func TestAnUndatedDeletionDoesNotPassForANewOne(t *testing.T) {
	undated := appstate.Mutation{Index: []string{"deleteMessageForMe", bia, "M1", "0", "0"}, Action: &waSyncAction.SyncActionValue{}}
	batch, err := newRig(t).AppState(t.Context(), domain.StateUpdate{}, []appstate.Mutation{undated}, nil)
	check(t, err)
	same(t, only(t, batch.Marks).At.IsZero(), true)
}
