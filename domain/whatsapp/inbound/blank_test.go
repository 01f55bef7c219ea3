package inbound_test

import (
	"bytes"
	"testing"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/proto"

	"wamcp/domain/whatsapp/inbound"
)

// After a kill, it is the blanked message that whatsmeow gives again.
func TestABlankedViewOnceGivesTheSameRows(t *testing.T) {
	const photo = `"caption":"segredo","mediaKey":"c2VncmVkbw==","JPEGThumbnail":"c2VncmVkbw==","directPath":"/segredo"`
	const key = `"senderKeyDistributionMessage":{"groupID":"grupo"}`
	r := newRig(t)
	for _, text := range []string{
		`{` + key + `,"viewOnceMessageV2":{"message":{"imageMessage":{` + photo + `,"contextInfo":{"stanzaID":"T","expiration":86400}}}}}`,
		`{` + key + `,"videoMessage":{` + photo + `,"viewOnce":true}}`,
		`{"ephemeralMessage":{"message":{"viewOnceMessageV2Extension":{"message":{"audioMessage":{"waveform":"c2VncmVkbw=="}}}}}}`,
		`{"viewOnceMessageV2":{"message":{"conversation":"segredo"}}}`,
		`{"extendedTextMessage":{"text":"viu?","contextInfo":{"stanzaID":"T","quotedMessage":{"imageMessage":{` + photo + `,"viewOnce":true}}}}}`,
		`{"viewOnceMessage":{"message":{"interactiveMessage":{"body":{"text":"Pague com Pix"}}}}}`,
	} {
		original := parse[waE2E.Message](text)
		data, err := proto.Marshal(original)
		check(t, err)
		data = inbound.WithoutViewOnce(data)
		same(t, bytes.Contains(data, []byte("segredo")), false)
		var blanked waE2E.Message
		check(t, proto.Unmarshal(data, &blanked))
		same(t, blanked.SenderKeyDistributionMessage.GetGroupID(), original.SenderKeyDistributionMessage.GetGroupID())
		same(t, r.event(t, liveProto(group, bia, &blanked)), r.event(t, liveProto(group, bia, original)))
	}
}
