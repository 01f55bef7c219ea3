package whatsapp

import "testing"

func TestOnlyTheProtocolsWordsAreItsNames(t *testing.T) {
	for kind, want := range map[string]bool{
		"stickerPackMessage": true, "BIZ_PRIVACY_MODE_TO_FB": true, "field_250": true, "999": true, "empty": true,
		"unreadable_text": true, "unreadable_image": true, "unreadable_renata": false, "unreadable_5511": false, "11.9000.0000": false,
		"": false, "Renata": false, "buttonsMessage.renata": false, "5511900000000": false, "field_5511900000000": false,
	} {
		if got := IsProtocolName(kind); got != want {
			t.Errorf("%q: got %t", kind, got)
		}
	}
}
