package sandbox_test

import (
	"testing"

	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain/whatsapp/sandbox"
)

func TestNumberLookup(t *testing.T) {
	r := linked(t)
	for _, phone := range []string{"553188880005", "5521988880006", "551130000007"} {
		r.seedContact(sandbox.Contact{Phone: phone})
	}
	for asked, registered := range map[string]string{
		"553188880005": "553188880005", "5531988880005": "553188880005",
		"5521988880006": "5521988880006", "552188880006": "5521988880006",
		"5511930000007": "", // a landline has no other spelling
		"5511900009999": "",
	} {
		found, err := r.cli.IsOnWhatsApp(t.Context(), []string{"+" + asked})
		r.ok(err)
		r.equal(asked, []any{found[0].Query, found[0].IsIn, found[0].PhoneNumber.User}, []any{"+" + asked, registered != "", registered})
	}
}

func TestAboutAndRename(t *testing.T) {
	r := linked(t)
	next(r, func(e *events.AppStateSyncComplete) bool { return e.Name == "critical_unblock_low" })
	r.seedContact(sandbox.Contact{Phone: ana, Name: "Ana L.", About: "Só emergências"})
	r.equal("rename", next[*events.Contact](r).Action.GetFullName(), "Ana L.")
	info, err := r.cli.GetUserInfo(t.Context(), []types.JID{pn(ana), pn(bob)})
	r.ok(err)
	r.equal("about", []string{info[pn(ana)].Status, info[pn(bob)].Status}, []string{"Só emergências", ""})
}

func TestLateMapping(t *testing.T) {
	r := linked(t)
	for phone, mode := range map[string]sandbox.Addressing{"5511900000021": sandbox.ByLID, "5511900000022": sandbox.ByNumber} {
		r.seedContact(sandbox.Contact{Phone: phone, Addressing: sandbox.LIDOnly})
		known := func() string {
			number, err := r.cli.Store.LIDs.GetPNForLID(t.Context(), r.lid(phone))
			r.ok(err)
			return number.User
		}
		r.equal("chat", r.receive(message{Chat: phone, Text: "x"}).Info.Chat, r.lid(phone))
		r.receive(message{Chat: team, Sender: phone, Text: "x"})
		r.history()
		_, err := r.cli.GetGroupInfo(t.Context(), jid(team))
		r.ok(err)
		r.equal("number while hidden", known(), "")

		r.seedContact(sandbox.Contact{Phone: phone, Addressing: mode})
		r.equal("addressed by number", r.receive(message{Chat: phone, Text: "x"}).Info.Chat == pn(phone), mode == sandbox.ByNumber)
		r.equal("number afterwards", known(), phone)
	}
	r.equal("decryption failures", r.srv.Status().Counters["receipt retry"], 0)
}
