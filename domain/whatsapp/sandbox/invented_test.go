package sandbox_test

import (
	"bytes"
	"image/jpeg"
	"testing"
	"time"

	"github.com/nyaruka/phonenumbers"

	"wamcp/domain/whatsapp/sandbox"
)

func TestInventedAccountLines(t *testing.T) {
	r := &rig{T: t}
	now := time.Date(2026, 3, 10, 0, 0, 0, 0, time.FixedZone("BRT", -3*3600))
	lines := sandbox.InventedAccount(now)
	r.equal("a second time", sandbox.InventedAccount(now), lines)
	for _, line := range lines {
		switch {
		case line.Time.After(now):
			t.Errorf("%q is in the future", line.Text)
		case line.FromMe && line.Chat == sandbox.CustomerPhone:
			t.Error("the owner wrote to the waiting customer")
		case line.Contact != nil && line.Contact.Phone != sandbox.SupplierPhone:
			number, err := phonenumbers.Parse("+"+line.Contact.Phone, "")
			r.ok(err)
			r.equal(line.Contact.Phone, phonenumbers.IsValidNumber(number), true)
		case line.Media != nil && line.Media.Kind == sandbox.Image:
			_, err := jpeg.Decode(bytes.NewReader(line.Media.Data))
			r.ok(err)
		}
	}
}

func TestInventedAccountLeavesPartOfTheDisputeOnThePhone(t *testing.T) {
	r := emptyRig(t, sandbox.Options{})
	lines := sandbox.InventedAccount(time.Now())
	r.ok(r.srv.Seed(lines...))
	blobs := r.pair()
	r.equal("chats", len(blobs[0].Conversations), 9)
	r.equal("the customer's unread messages", conversation(blobs[0], r.lid(sandbox.CustomerPhone)).GetUnreadCount(), uint32(3))

	synced, left := r.parse(blobs...), 0
	for _, line := range lines {
		if line.Chat == sandbox.MarcosPhone && line.Edit == "" && synced[line.ID] == nil {
			left++
		}
	}
	r.equal("left with Marcos", left, 16)
	r.equal("left in all", r.srv.Status().Messages-len(synced), left)
}
