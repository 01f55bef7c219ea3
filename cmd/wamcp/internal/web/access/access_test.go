package access_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/domain"
	"wamcp/domain/store/profile"
)

const (
	callback = "https://assistant.example.test/back"
	resource = "https://wa.example.test/mcp"
	day      = 24 * time.Hour
)

// fixture is a store in a real file, with a clock that a test moves.
type fixture struct {
	*testing.T
	*access.Store
	path string
	now  time.Time
}

func newFixture(t *testing.T) *fixture {
	p, err := profile.Open(t.TempDir(), "default")
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, path: p.Access(), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	f.Store = access.NewStore(p, func() time.Time { return f.now })
	return f
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) state() *access.State {
	f.Helper()
	state, err := f.Read()
	f.ok(err)
	return state
}

func (f *fixture) file() string {
	f.Helper()
	content, err := os.ReadFile(f.path)
	f.ok(err)
	return string(content)
}

func (f *fixture) register(name string) (id string) {
	f.Helper()
	client, _, err := f.Register(f.Context(), access.Registration{Name: name, RedirectURIs: []string{callback}, Public: true, Dynamic: true})
	f.ok(err)
	return client.ID
}

func (f *fixture) grant(clientID string, limitNamesakes bool, scopes ...string) (code string) {
	f.Helper()
	code, err := f.Grant(f.Context(), access.Grant{ClientID: clientID, Scopes: scopes, Resource: resource, RedirectURI: callback}, limitNamesakes)
	f.ok(err)
	return code
}

func TestReadingWritesNothingAndHandsOutNoLastingSecret(t *testing.T) {
	f := newFixture(t)
	if first := f.state(); first.Token == "" || first.Key == "" || first.Token == f.state().Token {
		t.Errorf("before anything is saved: %+v", first)
	}
	if _, err := os.Stat(f.path); err == nil {
		t.Error("reading made the file")
	}
	saved, err := f.ReadOrCreate(t.Context())
	f.ok(err)
	if again := f.state(); again.Token != saved.Token || again.Key != saved.Key {
		t.Error("the saved secrets changed")
	}
}

func TestAFileThatCannotBeUsedIsRefusedAndLeftAlone(t *testing.T) {
	for _, content := range []string{`{"version": 2, "clients": "a later shape"}`, `{"version": 1, "tok`} {
		f := newFixture(t)
		f.ok(os.WriteFile(f.path, []byte(content), 0o600))
		if _, err := f.ReadOrCreate(t.Context()); err == nil || f.file() != content {
			t.Errorf("%s gave %v, and became %s", content, err, f.file())
		}
	}
}

func TestThePasswordIsHashedAndEndsEarlierPasses(t *testing.T) {
	f := newFixture(t)
	if err := f.SetPassword(t.Context(), "too short"); !domain.HasCode(err, domain.InvalidRequest) {
		t.Errorf("a short password: %v", err)
	}
	before, err := f.ReadOrCreate(t.Context())
	f.ok(err)
	pass := before.Sign("login /a/", f.now.Add(time.Minute))
	f.ok(f.SetPassword(t.Context(), "caf\u00e9 com leite frio"))
	after := f.state()
	if !after.Password.Matches("cafe\u0301 com leite frio") || after.Password.Matches("cafe com leite frio") || strings.Contains(f.file(), "com leite") {
		t.Error("the password must match however its accent is composed, match nothing else, and not be stored")
	}
	if after.Verify("login /a/", pass, f.now) {
		t.Error("a pass outlived the change of password")
	}
}

func TestAPassOpensOneSubjectUntilItExpires(t *testing.T) {
	f := newFixture(t)
	state := f.state()
	expires := f.now.Add(time.Minute)
	pass := state.Sign("link /a", expires)
	laterTime, _, _ := strings.Cut(state.Sign("link /b", expires.Add(day)), "-")
	_, signature, _ := strings.Cut(pass, "-")
	got := []bool{
		state.Verify("link /a", pass, f.now), state.Verify("link /b", pass, f.now), state.Verify("link /a", pass, expires),
		state.Verify("link /a", laterTime+"-"+signature, f.now), state.Verify("link /a", "", f.now),
	}
	if want := []bool{true, false, false, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRedirectAddresses(t *testing.T) {
	for _, bad := range []string{"", "/back", "http://example.test/", "javascript://x", callback + "#x", "https://a@b.test/", "https://ex\u0430mple.test/"} {
		if access.CheckRedirects([]string{callback, bad}) == nil {
			t.Errorf("%q can be registered", bad)
		}
	}
	client := access.Client{RedirectURIs: []string{callback, "http://127.0.0.1:5000/cb?x=1", "myapp://done"}}
	for address, want := range map[string]bool{
		callback: true, "myapp://done": true, "http://localhost:6000/cb?x=1": true, "http://[::1]/cb?x=1": true,
		"": false, callback + "/": false, callback + "?x=1": false, "https://assistant.example.test:444/back": false,
		"http://127.0.0.1:5000/cb": false, "http://127.0.0.1/back": false, "myapp://localhost/cb?x=1": false,
		"http://127.0.0.1.example.test/cb?x=1": false, "http://example.test@127.0.0.1/cb?x=1": false, "http://127.0.0.1/cb?x=1#y": false,
	} {
		if got := client.AllowsRedirect(address); got != want {
			t.Errorf("%q is allowed: %t", address, got)
		}
	}
}

func TestClientsThatRegisteredThemselvesAreCappedAndExpire(t *testing.T) {
	f := newFixture(t)
	owners, _, err := f.Register(t.Context(), access.Registration{Name: "The owner's", RedirectURIs: []string{callback}})
	f.ok(err)
	used := f.register("Used")
	f.grant(used, false, access.Read)
	oldest := f.register("Stranger")
	for range 50 {
		f.register("Stranger")
	}
	if state := f.state(); len(state.Clients) != 52 || state.Client(oldest) != nil {
		t.Errorf("%d clients are kept", len(state.Clients))
	}
	f.now = f.now.Add(2 * day)
	if state := f.state(); len(state.Clients) != 2 || state.Client(used) == nil {
		t.Errorf("after two days, %d clients are kept", len(state.Clients))
	}
	f.now = f.now.Add(90 * day)
	if state := f.state(); len(state.Clients) != 1 || state.Client(owners.ID) == nil {
		t.Errorf("after three months, %d clients are kept", len(state.Clients))
	}
}

func TestAConsentToReadTakesSendingBack(t *testing.T) {
	f := newFixture(t)
	earlier, later, other := f.register("Same"), f.register("Same"), f.register("Other")
	for _, id := range []string{earlier, later, other} {
		f.grant(id, false, access.Read, access.Send)
	}
	maySend := func() (may []bool) {
		for _, id := range []string{earlier, later, other} {
			may = append(may, slices.Contains(f.state().Scopes(id), access.Send))
		}
		return may
	}
	f.grant(later, false, access.Read)
	if got := maySend(); !slices.Equal(got, []bool{true, false, true}) {
		t.Errorf("for the client alone: %v", got)
	}
	f.grant(later, true, access.Read)
	if got := maySend(); !slices.Equal(got, []bool{false, false, true}) {
		t.Errorf("with its namesakes: %v", got)
	}
}

func TestRevoking(t *testing.T) {
	f := newFixture(t)
	f.ok(f.SetPassword(t.Context(), "four unrelated words here"))
	revoked, kept := f.register("Revoked"), f.register("Kept")
	revokedCode, keptCode := f.grant(revoked, false, access.Read), f.grant(kept, false, access.Read)
	before := f.state()

	_, err := f.RevokeClient(t.Context(), revoked)
	f.ok(err)
	if state := f.state(); state.ByCode(revokedCode) != nil || state.ByCode(keptCode) == nil || state.Key == before.Key || state.Token != before.Token {
		t.Errorf("after revoking one client: %s", f.file())
	}
	if _, err := f.RevokeClient(t.Context(), revoked); !domain.HasCode(err, domain.NotFound) {
		t.Errorf("revoking it again: %v", err)
	}
	if code := f.grant(revoked, false, access.Read); code != "" {
		t.Error("a revoked client got a code")
	}

	_, err = f.RevokeAll(t.Context())
	f.ok(err)
	if state := f.state(); len(state.Clients)+len(state.Grants) > 0 || state.Token == before.Token || state.Password == nil {
		t.Errorf("after revoking all: %s", f.file())
	}
}
