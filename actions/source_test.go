package actions

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"wamcp/actions/fetch"
	"wamcp/domain"
	"wamcp/domain/profile"
	"wamcp/domain/whatsapp/sandbox"
)

func TestAFileFromAURLIsRiskyAndFetchedOnce(t *testing.T) {
	t.Parallel()
	var fetches atomic.Int32
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "versão ", fetches.Add(1)) }))
	defer site.Close()
	s := newStand(t)
	l := s.ledgers[0]
	l.sources.Web = &fetch.Client{
		Resolve: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("93.184.215.14")}, nil // never dialled
		},
		Dial: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("tcp", site.Listener.Addr().String())
		},
		Roots: x509.NewCertPool(), Timeout: time.Minute,
	}
	l.sources.Web.Roots.AddCert(site.Certificate())

	action, err := l.Prepare(t.Context(), Draft{Kind: "file", To: "+" + sandbox.AnaLimaPhone, File: "https://example.com/tabela.txt"})
	s.ok(err)
	if !action.NeedsApproval {
		t.Error("it needs no approval")
	}
	s.ok(l.Decide(t.Context(), action.ID, Decision{Approves: true}))
	_, err = l.Confirm(t.Context(), action.ID, action.ConfirmationPhrase)
	s.ok(err)
	if got := s.server.Sent()[0].Media; got.Name != "tabela.txt" || got.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte("versão 1"))) || fetches.Load() != 1 {
		t.Errorf("received %+v after %d fetches", got, fetches.Load())
	}

	s.ok(l.account.Set(t.Context(), "attach_urls", "false", profile.ByAssistant))
	_, err = l.Prepare(t.Context(), Draft{Kind: "file", To: "+" + sandbox.AnaLimaPhone, File: "https://example.com/segredo"})
	if !domain.HasCode(err, domain.Forbidden) || fetches.Load() != 1 {
		t.Errorf("with attach_urls off: %v, after %d fetches", err, fetches.Load())
	}
}

// The winner of a race removes the frozen copy. An error for the loser would say that nothing was sent.
func TestStagingAfterAnotherCallerHasSentIsNoError(t *testing.T) {
	t.Parallel()
	s := newStand(t)
	winner, loser := s.ledgers[0], s.ledgers[1]
	action, err := winner.Prepare(t.Context(), Draft{Kind: "file", To: "+" + sandbox.AnaLimaPhone, File: "data:,lista"})
	s.ok(err)
	stale, err := loser.read(action.ID)
	s.ok(err)
	_, err = winner.Confirm(t.Context(), action.ID, action.ConfirmationPhrase)
	s.ok(err)
	if _, err := loser.gather(t.Context(), stale); err == nil {
		t.Fatal("the frozen copy outlived the action")
	}
	_, err = loser.stage(t.Context(), stale)
	s.ok(err)
}
