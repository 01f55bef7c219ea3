package app_test

import (
	"errors"
	"log/slog"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ourGoroutines returns the stacks of the goroutines that the product has started.
func ourGoroutines(t *testing.T) (ours []string) {
	var dump strings.Builder
	check(t, pprof.Lookup("goroutine").WriteTo(&dump, 2))
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		if strings.Contains(stack, "\nwamcp/") && !strings.Contains(stack, "testing.tRunner") {
			ours = append(ours, stack)
		}
	}
	return ours
}

func TestOnlyAServingRunRemovesWhatIsDue(t *testing.T) {
	p, err := profile.Open(t.TempDir(), "default")
	check(t, err)
	stored, err := archive.Open(t.Context(), p.Archive())
	check(t, err)
	defer stored.Close()
	const ana = "5511900000001@s.whatsapp.net" // invented
	old := domain.Incoming{Key: domain.Key{Chat: ana, Sender: ana, ID: "A1"}, Time: time.Now().AddDate(0, 0, -30)}
	old.Type, old.Text = domain.TextMessage, "oi"
	check(t, stored.Apply(t.Context(), domain.Batch{Messages: []domain.Incoming{old}}, archive.WriteOptions{}))
	check(t, p.Set(t.Context(), "retention_days", "5", settings.ByOwner))

	for role, want := range []int{app.Local: 1, app.Connected: 1, app.Serving: 0} {
		a, err := app.Open(t.Context(), p, app.Options{Offline: true})
		check(t, err)
		check(t, a.Run(t.Context(), app.Role(role), func() error { return nil }))
		check(t, a.Close())
		totals, err := archive.Query(t.Context(), stored, archive.Unrestricted, (*archive.Reader).Totals)
		if err != nil || totals.Messages != want {
			t.Errorf("role %d left %d messages, want %d: %v", role, totals.Messages, want, err)
		}
	}
}

func TestLoopsRunOnlyWithinRun(t *testing.T) {
	p, err := profile.Open(t.TempDir(), "default")
	check(t, err)
	a, err := app.Open(t.Context(), p, app.Options{}) // which has no keys, and so never connects
	check(t, err)
	defer a.Close()
	awaitNone := func(when string) {
		for deadline := time.Now().Add(10 * time.Second); len(ourGoroutines(t)) > 0; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s, these run:\n%s", when, ourGoroutines(t))
			}
		}
	}
	awaitNone("after Open")
	check(t, a.Run(t.Context(), app.Serving, func() error {
		for len(ourGoroutines(t)) == 0 { // a new goroutine shows our frames once it has been scheduled
			time.Sleep(time.Millisecond)
		}
		return nil
	}))
	awaitNone("after Run")
}

func TestTheLogHidesAddressesAndSignedURLs(t *testing.T) {
	var out strings.Builder
	cause := errors.New("no session with 5511900000001:3@s.whatsapp.net")
	app.NewLog(&out, slog.LevelWarn).With("from", "1203@g.us").Warn("GET https://media.example/v?oh=secret failed", "error", cause, "tries", 3)
	const want = `level=WARN msg="GET [hidden] failed" from=[hidden] error="no session with [hidden]" tries=3`
	if !strings.Contains(out.String(), want) {
		t.Errorf("got %s", &out)
	}
}
