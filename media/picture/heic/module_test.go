package heic

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

// If the module renames its variable, packed is empty and the program still builds.
func TestTheModuleHoldsTheKnownBuild(t *testing.T) {
	t.Parallel()
	const want = "3634a6447ea3915633667f39e01ff540a60f4e2f837a8391d044d76dfd8a0435"
	if got := fmt.Sprintf("%x", sha256.Sum256(packed)); got != want {
		t.Errorf("github.com/gen2brain/heic gives %d bytes with the SHA-256 %s: check what module.go relies on", len(packed), got)
	}
}
