package sandbox

import (
	"errors"
	"time"

	"go.mau.fi/whatsmeow/types"
)

// These send a companion_reg_refresh notification, which withdraws the secret in a client's QR codes.
const (
	RefreshAtScan   FaultKind = "refresh_at_scan"   // in answer to a scan, whose secret is refused from then on
	RefreshInFlight FaultKind = "refresh_in_flight" // at a step of pairing when the phone has its secret already, and keeps it
)

// ErrSecretWithdrawn is what PairQR returns for a code whose secret the service has withdrawn.
var ErrSecretWithdrawn = errors.New("the service has withdrawn that code's secret")

// scan is the phone's use of the secret in a QR code.
func (s *Server) scan(c *conn, secret []byte) {
	p := c.pairing
	if s.takeFault(RefreshAtScan) != nil {
		p.withdrawn[string(secret)] = true
		sendRefresh(c)
	}
	if p.withdrawn[string(secret)] {
		p.finish(ErrSecretWithdrawn)
		return
	}
	s.proposeLink(c, secret)
}

func (s *Server) refreshInFlight(c *conn) {
	if s.takeFault(RefreshInFlight) != nil {
		sendRefresh(c)
	}
}

func sendRefresh(c *conn) {
	notifyPairing(c, "companion_reg_refresh", el("companion_reg_refresh", nil))
}

func notifyPairing(c *conn, kind string, body node) {
	c.send(el("notification", attrs{"from": types.ServerJID, "type": kind, "id": randomID(), "t": time.Now().Unix()}, body))
}
