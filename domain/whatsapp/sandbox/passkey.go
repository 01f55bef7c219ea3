package sandbox

import (
	"encoding/json"
	"errors"
	"time"

	"go.mau.fi/whatsmeow/types"
)

// ErrPasskeyDemanded is what PairQR and PairCode return when DemandPasskey strikes.
var ErrPasskeyDemanded = errors.New("the service demanded a passkey")

// demandPasskey begins the passkey exchange. The rest of it is not modelled.
func demandPasskey(c *conn) {
	options := types.WebAuthnPublicKey{Challenge: random(32), Timeout: 60000, RelyingPartID: "sandbox.invalid", UserVerification: "required"}
	c.send(el("notification", attrs{"from": types.ServerJID, "type": "passkey_prologue_request", "id": randomID(), "t": time.Now().Unix()},
		leaf("passkey_request_options", must(json.Marshal(options)))))
	c.pairing.finish(ErrPasskeyDemanded)
}
