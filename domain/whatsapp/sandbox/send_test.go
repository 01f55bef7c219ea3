package sandbox_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"testing"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain/whatsapp/sandbox"
)

// send returns what the sandbox has seen of the message.
func (r *rig) send(to types.JID, m *waE2E.Message) sandbox.Sent {
	r.Helper()
	resp, err := r.cli.SendMessage(r.Context(), to, m)
	r.ok(err)
	return r.sent(resp.ID)
}

func (r *rig) sent(id string) sandbox.Sent {
	for _, m := range r.srv.Sent() {
		if m.ID == id {
			return m
		}
	}
	return sandbox.Sent{}
}

func (r *rig) receipt(id string, kind types.ReceiptType) *events.Receipt {
	r.Helper()
	return next(r, func(e *events.Receipt) bool { return e.MessageIDs[0] == id && e.Type == kind })
}

func TestSend(t *testing.T) {
	r := linked(t)
	m := r.send(pn(ana), text("olá"))
	r.equal("direct", []any{m.Chat, m.Text, m.Frames, m.Received, m.OnPhone}, []any{ana, "olá", 1, map[string]int{ana: 1}, true})
	r.equal("receipt's chat", r.receipt(m.ID, types.ReceiptTypeDelivered).Chat, r.lid(ana))
	r.ok(r.srv.Receipt(m.ID, "read"))
	r.receipt(m.ID, types.ReceiptTypeRead)
	r.equal("in history", r.parse(r.history())[m.ID].Message.GetConversation(), "olá")

	r.equal("group", r.send(jid(team), text("x")).Received, map[string]int{ana: 1, bob: 1})
	r.equal("to self", r.send(pn(owner), text("x")).Received, map[string]int{owner: 1})

	id := r.deliver(message{Chat: bob, FromMe: true, Text: "do celular"})
	r.ok(r.srv.Receipt(id, "read"))
	r.equal("reader of the phone's message", r.receipt(id, types.ReceiptTypeRead).Sender, r.lid(bob))
}

func TestSendMedia(t *testing.T) {
	r := linked(t)
	data := []byte("ata da reunião")
	sendAs := func(kind whatsmeow.MediaType) sandbox.SentMedia {
		up, err := r.cli.Upload(t.Context(), data, kind)
		r.ok(err)
		return *r.send(pn(bob), &waE2E.Message{DocumentMessage: &waE2E.DocumentMessage{
			FileName: new("ata.txt"), DirectPath: &up.DirectPath, MediaKey: up.MediaKey,
			FileSHA256: up.FileSHA256, FileEncSHA256: up.FileEncSHA256, FileLength: &up.FileLength,
		}}).Media
	}
	r.equal("document", sendAs(whatsmeow.MediaDocument),
		sandbox.SentMedia{Kind: sandbox.Document, Name: "ata.txt", Size: len(data), SHA256: fmt.Sprintf("%x", sha256.Sum256(data))})
	r.equal("uploaded as another type", sendAs(whatsmeow.MediaImage).Error, "wrong media key or media type")
	r.inject(sandbox.Fault{Kind: sandbox.UploadError})
	_, err := r.cli.Upload(t.Context(), data, whatsmeow.MediaDocument)
	r.equal("upload fails", err != nil, true)
}

func TestSendFaults(t *testing.T) {
	r := linked(t)
	for _, c := range []struct {
		fault                     sandbox.FaultKind
		err                       error
		frames, replays, received int
	}{
		{sandbox.NoPreKeys, nil, 1, 0, 0}, // a success, though nobody could read it
		{sandbox.DropAck, whatsmeow.ErrMessageTimedOut, 1, 0, 1},
		{sandbox.Swallow, whatsmeow.ErrMessageTimedOut, 1, 0, 0},
		{sandbox.AckError, whatsmeow.ErrServerReturnedError, 1, 0, 0},
		{sandbox.AckOnly, nil, 1, 0, 0},
		{sandbox.NoReceipt, nil, 1, 0, 1},
		{sandbox.CloseBefore, nil, 2, 1, 1}, // whatsmeow writes the frame again by itself
		{sandbox.CloseAfter, nil, 2, 1, 1},
		{sandbox.AskRetry, nil, 2, 0, 1},
	} {
		r.inject(sandbox.Fault{Kind: c.fault})
		extra := whatsmeow.SendRequestExtra{ID: r.cli.GenerateMessageID()}
		if errors.Is(c.err, whatsmeow.ErrMessageTimedOut) {
			extra.Timeout = 100 * time.Millisecond
		}
		_, err := r.cli.SendMessage(t.Context(), pn(ana), text("x"), extra)
		r.equal(fmt.Sprint(c.fault, ": ", err), errors.Is(err, c.err), true)
		r.until("the frames", func() bool { return r.sent(extra.ID).Frames >= c.frames })
		r.drained()
		m := r.sent(extra.ID)
		r.equal(string(c.fault), []int{m.Frames, m.Replays, m.Received[ana]}, []int{c.frames, c.replays, c.received})
	}

	r.inject(sandbox.Fault{Kind: sandbox.AskRetry})
	id := r.send(jid(team), text("x")).ID
	r.until("group retries", func() bool { return len(r.sent(id).Received) == 2 })
}
