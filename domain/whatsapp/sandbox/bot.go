package sandbox

import "go.mau.fi/whatsmeow/proto/waE2E"

// MetaAI is the number under which WhatsApp's assistant answers. Seed it as a contact that is [NumberOnly].
const MetaAI = "13135550002"

// BotChunk makes a message one chunk of a bot's answer, encrypted under the secret of the question.
// With Corrupt, its nonce has the wrong length.
type BotChunk struct {
	Question string // the ID of the owner's message
	First    string // the ID of the answer's first chunk; empty in that chunk
}

func (s *Server) botChunk(r *record, corrupt bool) node {
	chunk, bot := r.extras.bot, r.sender.pn()
	answer, edit := r.id, attrs{"edit": "first"}
	if chunk.First != "" {
		answer = chunk.First
		edit = attrs{"edit": "inner", "edit_target_id": chunk.First, "sender_timestamp_ms": r.time.UnixMilli()}
	}
	key := derive(derive(secretOf(chunk.Question), nil, "Bot Message", 32), nil, answer+s.self.pn().String()+bot.String(), 32)
	iv := random(12)
	sealed := &waE2E.MessageSecretMessage{EncIV: iv, EncPayload: gcm(key).Seal(nil, iv, encode(r.body), []byte(answer+"\x00"+bot.String()))}
	if corrupt {
		sealed.EncIV = iv[1:]
	}
	return el("message", attrs{"from": bot, "id": r.id, "t": r.time.Unix(), "type": "text", "notify": r.sender.PushName},
		el("bot", edit), el("meta", attrs{"target_id": chunk.Question}), encNode("msmsg", encode(sealed)))
}
