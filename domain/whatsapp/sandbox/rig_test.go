package sandbox_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.mau.fi/libsignal/logger"
	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"
	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/store/sqlstore"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"
	_ "modernc.org/sqlite"

	"wamcp/domain/whatsapp/sandbox"
)

const (
	owner = sandbox.OwnerPhone
	ana   = "5511900000001" // addressed by LID
	bob   = "5511900000002" // addressed by number
	team  = "120363000000000001@g.us"

	poll = `{"pollCreationMessage":{"name":"Almoço?","options":[{"optionName":"sim"},{"optionName":"não"}]}}`

	pragmas = "?_pragma=foreign_keys(1)&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(OFF)&_txlock=immediate"
)

type message = sandbox.Message

// quiet replaces libsignal's default logger, which prints to stdout and is set up without a lock.
type quiet struct{}

func (quiet) Debug(string, string)   {}
func (quiet) Info(string, string)    {}
func (quiet) Warning(string, string) {}
func (quiet) Error(string, string)   {}
func (quiet) Configure(string)       {}

func TestMain(m *testing.M) {
	logger.Setup(new(logger.Loggable(quiet{})))
	sandbox.Trust()
	store.DeviceProps.RequireFullSync = new(true)
	os.Exit(m.Run())
}

// rig is one sandbox and one real client, whose every event it keeps.
type rig struct {
	*testing.T
	srv *sandbox.Server
	db  *sqlstore.Container
	cli *whatsmeow.Client

	mu     sync.Mutex
	events []any
}

// emptyRig has an empty phone and no client yet.
func emptyRig(t *testing.T, opts sandbox.Options) *rig {
	t.Parallel()
	r := &rig{T: t}
	var err error
	r.srv, err = sandbox.Start(opts)
	r.ok(err)
	t.Cleanup(r.srv.Close)
	keys, err := sql.Open("sqlite", "file:"+filepath.Join(t.TempDir(), "keys.db")+pragmas)
	r.ok(err)
	r.db = sqlstore.NewWithDB(keys, "sqlite", nil)
	r.ok(r.db.Upgrade(t.Context()))
	t.Cleanup(func() {
		r.cli.Disconnect()
		keys.Close()
		// Close does not wait for a connection that whatsmeow is opening, which would make its files anew.
		r.until("the keys to close", func() bool { return keys.Stats().OpenConnections == 0 })
		r.equal("problems", r.srv.Status().Problems, []string(nil))
	})
	return r
}

// newRig knows Ana, Bob and their team.
func newRig(t *testing.T, opts sandbox.Options) *rig {
	r := emptyRig(t, opts)
	r.ok(r.srv.Seed(
		sandbox.Line{Contact: &sandbox.Contact{Phone: ana, Name: "Ana Lima", PushName: "ana"}},
		sandbox.Line{Contact: &sandbox.Contact{Phone: bob, PushName: "bobby", Addressing: sandbox.ByNumber}},
		sandbox.Line{Group: &sandbox.Group{ID: team, Name: "Team", Members: []string{ana, bob}}},
	))
	return r
}

// newClient replaces the client with one on the same keys, as a restarted process would.
func (r *rig) newClient() {
	r.cli.Disconnect()
	device, err := r.db.GetFirstDevice(r.Context())
	r.ok(err)
	r.cli = whatsmeow.NewClient(device, nil)
	web := r.srv.HTTPClient()
	r.cli.SetPreLoginHTTPClient(web)
	r.cli.SetWebsocketHTTPClient(web)
	r.cli.SetMediaHTTPClient(web)
	r.cli.SynchronousAck, r.cli.EnableDecryptedEventBuffer = true, true
	r.cli.SetMaxParallelRetryReceiptHandling(1) // in parallel, those of a group race inside whatsmeow
	r.cli.AddEventHandler(func(e any) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.events = append(r.events, e)
	})
}

func (r *rig) start() {
	r.newClient()
	r.ok(r.cli.Connect())
}

// pair links a new client and returns the blobs of its first sync.
func (r *rig) pair() (blobs []*hist.HistorySync) {
	before := r.srv.Status().Counters["history blobs"]
	r.start()
	r.ok(r.srv.PairQR(next[*events.QR](r).Codes[0]))
	r.settled()
	for range r.srv.Status().Counters["history blobs"] - before {
		blobs = append(blobs, next[*events.HistorySync](r).Data)
	}
	return blobs
}

// linked is a newRig that has finished its first sync.
func linked(t *testing.T) *rig {
	r := newRig(t, sandbox.Options{})
	r.pair()
	return r
}

func (r *rig) leave() {
	r.cli.Disconnect()
	r.until("offline", func() bool { return !r.srv.Status().Online })
}

func (r *rig) settled() {
	r.Helper()
	next[*events.Connected](r)
	r.drained()
}

func (r *rig) drained() {
	r.Helper()
	r.until("everything to be confirmed", func() bool { s := r.srv.Status(); return s.Online && s.Unacked == 0 })
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (r *rig) until(what string, done func() bool) {
	r.Helper()
	tick, deadline := time.Tick(2*time.Millisecond), time.After(2*time.Minute)
	for !done() {
		select {
		case <-tick:
		case <-deadline:
			r.Fatalf("timed out waiting for %s; status %+v", what, r.srv.Status())
		}
	}
}

// take removes and returns the oldest event of type T that passes every filter.
func take[T any](r *rig, filters ...func(T) bool) (found T, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, e := range r.events {
		if v, is := e.(T); is && !slices.ContainsFunc(filters, func(f func(T) bool) bool { return !f(v) }) {
			r.events = slices.Delete(r.events, i, i+1)
			return v, true
		}
	}
	return found, false
}

// next waits for what take would return.
func next[T any](r *rig, filters ...func(T) bool) (found T) {
	r.Helper()
	r.until("an event", func() (ok bool) { found, ok = take(r, filters...); return ok })
	return found
}

// withID skips the key-only event that precedes a sender's first group message.
func withID(id string) func(*events.Message) bool {
	return func(m *events.Message) bool {
		return m.Info.ID == id && (m.Message.GetSenderKeyDistributionMessage() == nil || m.Message.Conversation != nil)
	}
}

func (r *rig) seed(messages ...message) {
	r.Helper()
	for _, m := range messages {
		r.ok(r.srv.Seed(sandbox.Line{Message: m}))
	}
}

func (r *rig) seedContact(c sandbox.Contact) {
	r.Helper()
	r.ok(r.srv.Seed(sandbox.Line{Contact: &c}))
}

func (r *rig) inject(f sandbox.Fault) {
	r.Helper()
	r.ok(r.srv.Inject(f))
}

func (r *rig) lid(phone string) types.JID {
	all := r.srv.Contacts()
	return types.NewJID(all[slices.IndexFunc(all, func(c sandbox.Contact) bool { return c.Phone == phone })].LID, types.HiddenUserServer)
}

// history has the phone send all that it holds, which must fit one chunk.
func (r *rig) history() *hist.HistorySync {
	r.Helper()
	r.ok(r.srv.PushHistory())
	return next(r, func(e *events.HistorySync) bool { return e.Data.GetSyncType() == hist.HistorySync_FULL }).Data
}

func (r *rig) deliver(m message) string {
	r.Helper()
	id, err := r.srv.Deliver(m)
	r.ok(err)
	return id
}

func (r *rig) receive(m message) *events.Message {
	r.Helper()
	return next(r, withID(r.deliver(m)))
}

// parse reads history as a client would, by message ID.
func (r *rig) parse(blobs ...*hist.HistorySync) map[string]*events.Message {
	r.Helper()
	all := map[string]*events.Message{}
	for _, blob := range blobs {
		for _, conv := range blob.Conversations {
			for _, m := range conv.Messages {
				parsed, err := r.cli.ParseWebMessage(jid(conv.GetID()), m.Message)
				r.ok(err)
				all[parsed.Info.ID] = parsed
			}
		}
	}
	return all
}

func conversation(blob *hist.HistorySync, chat types.JID) *hist.Conversation {
	for _, conv := range blob.Conversations {
		if conv.GetID() == chat.String() {
			return conv
		}
	}
	return nil
}

func jid(address string) types.JID { parsed, _ := types.ParseJID(address); return parsed }
func pn(phone string) types.JID    { return types.NewJID(phone, types.DefaultUserServer) }
func text(s string) *waE2E.Message { return &waE2E.Message{Conversation: &s} }
