package connection_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/connection"
	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/stores"
)

// rig is a linked profile and a sandbox. Each process that it opens has its own lock and archive, as a real one does.
type rig struct {
	*testing.T
	server  *sandbox.Server
	profile profile.Profile
}

func newRig(t *testing.T, lines ...sandbox.Line) *rig {
	t.Parallel()
	sandbox.Trust()
	r := &rig{T: t}
	var err error
	r.server, err = sandbox.Start(sandbox.Options{})
	r.ok(err)
	t.Cleanup(r.server.Close)
	r.ok(r.server.Seed(append(lines, sandbox.Line{Contact: &sandbox.Contact{Phone: sandbox.AnaLimaPhone}})...))
	r.profile, err = profile.Open(t.TempDir(), "p")
	r.ok(err)

	linker := r.open()
	paired := make(chan error, 8)
	r.ok(linker.Connection.Link(t.Context(), domain.Pairing{Show: func(code string) {
		go func() { paired <- r.server.PairQR(code) }()
	}}))
	r.ok(<-paired)
	r.ok(linker.Close())
	return r
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) until(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("%s never came", what)
		}
	}
}

func (r *rig) open() *stores.Stores {
	return stores.Open(r.T, r.profile, stores.Options{Web: r.server.HTTPClient()})
}

// join opens a process that stands for leader, and waits until it or another is connected.
func (r *rig) join(admit connection.Admit) *stores.Stores {
	process := r.open()
	process.Connect(admit)
	r.until("the connection", func() bool { return r.report(process).Connection == domain.Connected })
	return process
}

func (r *rig) report(process *stores.Stores) connection.Report {
	r.Helper()
	report, err := process.Connection.Report(r.Context())
	r.ok(err)
	return report
}

func (r *rig) send(from *stores.Stores, message domain.Outgoing) domain.Dispatch {
	return from.Connection.Send(r.Context(), "a_test", message, time.Minute)
}

func (r *rig) frames() (n int) {
	for _, sent := range r.server.Sent() {
		n += sent.Frames
	}
	return n
}

func greeting() domain.Outgoing {
	return domain.Outgoing{ID: whatsapp.NewMessageID(), To: domain.PhoneAddress(sandbox.AnaLimaPhone), Text: "Oi"}
}

func admitAll(context.Context, domain.ActionID) error { return nil }

func TestOneProcessLeadsAndAnotherTakesOver(t *testing.T) {
	r := newRig(t)
	first := r.join(admitAll)
	second := r.join(admitAll)
	if logins := r.server.Status().Counters["logins"]; logins != 1 || !first.Connection.IsOnlineLeader() || second.Connection.IsOnlineLeader() {
		t.Fatalf("after %d logins, the first process is not the one leader", logins)
	}
	r.ok(first.Close())
	r.until("the takeover", second.Connection.IsOnlineLeader)
	r.ok(second.Close())

	if held, err := locks.IsHeld(r.profile.LeaderLock()); held || err != nil {
		t.Errorf("the lock is held: %t, %v", held, err)
	}
	bystander := r.open()
	if report := r.report(bystander); report.Connection != domain.Disconnected || report.LeaderPID != 0 {
		t.Errorf("with no leader: %+v", report)
	}
	if result := r.send(bystander, greeting()); result.Verdict != domain.NotSent {
		t.Errorf("a send with no leader: %+v", result)
	}
}

func TestARelayedMessageGoesOutOnce(t *testing.T) {
	r := newRig(t)
	r.join(admitAll)
	follower, message := r.open(), greeting()
	if result := r.send(follower, message); result.Verdict != domain.Acknowledged {
		t.Fatalf("got %+v", result)
	}
	if again := r.send(follower, message); again.Verdict != domain.InDoubt || r.frames() != 1 {
		t.Errorf("the same ID again gave %+v, and %d frames in all", again, r.frames())
	}
}

func TestALeaderMakesALostSocketAgain(t *testing.T) {
	r := newRig(t)
	r.join(admitAll)
	var recorded struct{ Socket string }
	data, err := os.ReadFile(r.profile.LeaderAddress())
	r.ok(errors.Join(err, json.Unmarshal(data, &recorded)))
	r.ok(os.Remove(recorded.Socket))
	follower := r.open()
	r.until("the new socket", func() bool { return r.report(follower).LeaderPID == os.Getpid() })
}

func TestTheLeadersAdmitDecidesEverySend(t *testing.T) {
	refuseAt := func(call int) connection.Admit {
		return func(context.Context, domain.ActionID) error {
			if call--; call == 0 {
				return domain.Errorf(domain.Forbidden, "the leader says no")
			}
			return nil
		}
	}
	for name, test := range map[string]struct {
		admit  connection.Admit
		reason string
	}{
		"before encrypting": {refuseAt(1), "the leader says no"},
		"before writing":    {refuseAt(2), "the leader says no"},
		"with no Admit":     {nil, "sends nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.join(test.admit)
			follower := r.join(admitAll)
			result := r.send(follower, greeting())
			// A round trip shows that WhatsApp has read all that was written.
			_, err := follower.Connection.Lookup(t.Context(), []string{"+" + sandbox.AnaLimaPhone})
			r.ok(err)
			if result.Verdict != domain.NotSent || !strings.Contains(result.Reason, test.reason) || r.frames() != 0 {
				t.Errorf("got %+v and %d frames", result, r.frames())
			}
		})
	}
}

func TestAPauseAfterARefusalBindsTheNextLeader(t *testing.T) {
	r := newRig(t)
	// An earlier run of refusals makes the next pause an hour long.
	r.ok(os.WriteFile(r.profile.Pace(), []byte(`{"lookups": {"refusals": 20}}`), 0o600))
	r.ok(r.server.Inject(sandbox.Fault{Kind: sandbox.LookupError}))
	follower := r.open()
	for range 2 {
		leader := r.join(admitAll)
		_, err := follower.Connection.Lookup(t.Context(), []string{"+" + sandbox.AnaLimaPhone})
		if asked := r.server.Status().Counters["lookups"]; !domain.HasCode(err, domain.RateLimited) || asked != 1 {
			t.Errorf("got %v after %d queries", err, asked)
		}
		r.ok(leader.Close())
	}
}

func TestABlobOfManyPartsIsStoredWhole(t *testing.T) {
	const messages = 3500
	r := newRig(t, sandbox.Corpus{Messages: messages, Contacts: 1, Groups: 1}.Lines()...)
	leader := r.join(admitAll)
	r.until("the deletion of every blob", func() bool {
		counters := r.server.Status().Counters
		return counters["history messages"] == messages && counters["deletes"] == counters["history blobs"]
	})
	blobs, err := archive.Inspect(t.Context(), leader.Archive, archive.Bookkeeping.BlobsToFetch)
	r.ok(err)
	r.ok(leader.Archive.Read(t.Context(), archive.Unrestricted, func(reader *archive.Reader) error {
		if stored, pending := reader.Totals().Messages, len(blobs); stored != messages || pending != 0 {
			t.Errorf("%d messages are stored, and %d blobs pending", stored, pending)
		}
		return nil
	}))
}

// A process of an earlier release may be at the other end of the socket.
func TestTheRelayKeepsItsFieldNames(t *testing.T) {
	for _, test := range []struct {
		value any
		field string
	}{
		{connection.Report{LeaderPID: 7}, `"OwnerPID":7`},
		{connection.Wait{Timeout: 7}, `"Patience":7`},
		{connection.HistoryRequest{Timeout: 7}, `"Patience":7`},
		{connection.Download{Timeout: 7}, `"Patience":7`},
	} {
		if data, err := json.Marshal(test.value); err != nil || !strings.Contains(string(data), test.field) {
			t.Errorf("%T is %s, %v", test.value, data, err)
		}
	}
}
