package whatsapp

import "testing"

func TestOnlyTheProtocolsWordsAreItsNames(t *testing.T) {
	for kind, want := range map[string]bool{
		"stickerPackMessage": true, "BIZ_PRIVACY_MODE_TO_FB": true, "protocolMessage.REVOKE": true, "field_250": true, "999": true, "empty": true,
		"": false, "Renata": false, "buttonsMessage.renata": false, "5511900000000": false, "field_5511900000000": false,
	} {
		if got := IsProtocolName(kind); got != want {
			t.Errorf("%q: got %t", kind, got)
		}
	}
}
