package sandbox

import (
	"bytes"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"time"

	"go.mau.fi/libsignal/ecc"
	"go.mau.fi/whatsmeow/proto/waAdv"
	"go.mau.fi/whatsmeow/proto/waCompanionReg"
	"go.mau.fi/whatsmeow/types"
	"google.golang.org/protobuf/proto"

	"wamcp/domain/waits"
)

// pairing is the progress of one unlinked connection.
type pairing struct {
	refs      []string
	code      *codePairing
	passkey   *passkeyExchange
	withdrawn map[string]bool // secrets of QR codes
	link      *link           // proposed in pair-success
	details   []byte          // what the phone signed
	requestID string
	done      chan error
}

// link is the paired device.
type link struct {
	jid, lid types.JID
	noiseKey []byte
	props    waCompanionReg.DeviceProps
	bundle   clientKeys

	conn          *conn
	active        bool // the client has left passive mode
	firstSyncSent bool // the phone has sent its first sync
	queue         queue
	resend        map[string]*envelope // for retry receipts, by message ID
	hasKey        map[string]bool      // group and sender whose sender key the client was given
}

func (s *Server) offerPairing(c *conn) {
	c.pairing = &pairing{withdrawn: map[string]bool{}, done: make(chan error, 1)}
	var refs []node
	for range 6 {
		ref := "2@" + randomID()
		c.pairing.refs = append(c.pairing.refs, ref)
		refs = append(refs, leaf("ref", []byte(ref)))
	}
	c.send(el("iq", attrs{"from": types.ServerJID, "type": "set", "id": randomID(), "xmlns": "md"}, el("pair-device", nil, refs...)))
}

var qrPattern = regexp.MustCompile(`(2@[0-9A-F]{20}),([\w+/]{43}=),([\w+/]{43}=),([\w+/]{43}=)`)

// PairQR scans the last QR string found in text and waits for the client's signature.
// The new device takes the place of any other, and gets a first sync of its own.
func (s *Server) PairQR(text string) error {
	all := qrPattern.FindAllStringSubmatch(text, -1)
	if all == nil {
		return errors.New("no QR string in the text")
	}
	qr := all[len(all)-1]
	field := func(i int) []byte { b, _ := base64.StdEncoding.DecodeString(qr[i]); return b }
	return s.pairWith(func(c *conn) bool {
		ok := slices.Contains(c.pairing.refs, qr[1]) && bytes.Equal(field(2), c.noiseKey) &&
			bytes.Equal(field(3), c.hello.GetDevicePairingData().GetEIdent())
		if ok {
			s.scan(c, field(4))
		}
		return ok
	})
}

// pairWith offers each waiting connection to begin until one is taken.
func (s *Server) pairWith(begin func(*conn) bool) error {
	var done chan error
	s.locked(func() {
		for c := range s.conns {
			if done == nil && !c.closed && c.pairing != nil && begin(c) {
				done = c.pairing.done
			}
		}
	})
	if done == nil {
		return errors.New("no connected client is showing that code")
	}
	select {
	case err := <-done:
		return err
	case <-time.After(30 * time.Second):
		return errors.New("the client did not finish pairing")
	}
}

// finish reports the outcome, unless an earlier one is still unread.
func (p *pairing) finish(err error) { waits.Offer(p.done, err) }

func (s *Server) proposeLink(c *conn, advSecret []byte) {
	if c.pairing.passkey == nil && s.takeFault(DemandPasskey) != nil {
		demandPasskey(c, advSecret)
		return
	}
	s.links++
	reg := c.hello.GetDevicePairingData()
	phone := s.self.device().IdentityKey
	p := c.pairing
	p.link = &link{
		jid: s.self.pn(), lid: s.self.lid(), noiseKey: c.noiseKey,
		resend: map[string]*envelope{}, hasKey: map[string]bool{},
		bundle: clientKeys{registration: reg.ERegid, identity: reg.EIdent, signed: keyNode("skey", reg.ESkeyID, reg.ESkeyVal, reg.ESkeySig)},
	}
	p.link.jid.Device, p.link.lid.Device = uint16(s.links), uint16(s.links)
	if err := proto.Unmarshal(reg.DeviceProps, &p.link.props); err != nil {
		s.problem("device props: %v", err)
	}
	p.details = encode(&waAdv.ADVDeviceIdentity{RawID: new(uint32(1)), Timestamp: new(uint64(time.Now().Unix())), KeyIndex: new(uint32(s.links))})
	signed := encode(&waAdv.ADVSignedDeviceIdentity{
		Details: p.details, AccountSignatureKey: phone.Pub[:], AccountSignature: sign(phone, []byte{6, 0}, p.details, reg.EIdent),
	})
	p.requestID = randomID()
	c.send(el("iq", attrs{"from": types.ServerJID, "type": "set", "id": p.requestID, "xmlns": "md", "t": time.Now().Unix()},
		el("pair-success", nil,
			leaf("device-identity", encode(&waAdv.ADVSignedDeviceIdentityHMAC{Details: signed, HMAC: mac(advSecret, signed)})),
			el("device", attrs{"jid": p.link.jid, "lid": p.link.lid}),
			el("platform", attrs{"name": "android"}))))
	s.refresh(c, RefreshInFlight)
}

func (s *Server) handlePairing(c *conn, n node) {
	p := c.pairing
	switch {
	case n.Tag != "iq":
	case attr(n, "xmlns") == "w:p":
		c.send(result(n))
	case attr(n, "xmlns") == "md" && p.passkey != nil:
		s.handlePasskey(c, n)
	case attr(n, "xmlns") == "md":
		s.handleCodePairing(c, n)
	case p.link == nil || attr(n, "id") != p.requestID:
	case attr(n, "type") == "error":
		p.finish(errors.New("the client refused: " + attr(child(n, "error"), "text")))
	case !s.countersigned(p, content(n, "pair-device-sign", "device-identity")):
		p.finish(errors.New("bad device signature"))
	default:
		s.unlink() // one linked device at a time
		s.link = p.link
		p.finish(nil)
		c.sendLast(el("stream:error", attrs{"code": "515"}))
	}
}

func (s *Server) countersigned(p *pairing, data []byte) bool {
	var id waAdv.ADVSignedDeviceIdentity
	client := p.link.bundle.identity
	if proto.Unmarshal(data, &id) != nil || len(id.DeviceSignature) != 64 || len(client) != 32 {
		return false
	}
	signed := slices.Concat([]byte{6, 1}, p.details, client, s.self.device().IdentityKey.Pub[:])
	return ecc.VerifySignature(point(client), signed, [64]byte(id.DeviceSignature))
}

func (s *Server) unlink() {
	if s.link != nil && s.link.conn != nil {
		s.link.conn.sendLast(conflict("401", "device_removed"))
	}
	s.link = nil
}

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
	if s.refresh(c, RefreshAtScan) {
		p.withdrawn[string(secret)] = true
	}
	if p.withdrawn[string(secret)] {
		p.finish(ErrSecretWithdrawn)
		return
	}
	s.proposeLink(c, secret)
}

// refresh withdraws the client's secret if a fault of that kind is armed, and reports whether it did.
func (s *Server) refresh(c *conn, kind FaultKind) bool {
	armed := s.takeFault(kind) != nil
	if armed {
		c.send(notification("companion_reg_refresh", el("companion_reg_refresh", nil)))
	}
	return armed
}
