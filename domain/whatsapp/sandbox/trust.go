package sandbox

import (
	"sync"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/util/keys"
)

var (
	// root signs the Noise certificates of every Server. It never leaves this process.
	root      = sync.OnceValue(keys.NewKeyPair)
	trustRoot sync.Once
)

// RootKey is the public key that a client must trust to talk to a Server. Each process has its own.
func RootKey() [32]byte { return *root().Pub }

// Trust makes whatsmeow trust RootKey in place of WhatsApp's key, for the rest of the process,
// which can then no longer talk to the real service. Call it before any client connects.
func Trust() {
	trustRoot.Do(func() { whatsmeow.WACertPubKey = RootKey() })
}
