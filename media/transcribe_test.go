package media

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/stores"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// voiceNotes returns a library with a message for each recording, and an endpoint. A nil one's file is lost.
func voiceNotes(t *testing.T, endpoint http.HandlerFunc, recordings ...[]byte) (l *Library, ids []domain.MessageID) {
	t.Parallel()
	server := httptest.NewServer(endpoint)
	t.Cleanup(server.Close)
	p := must(profile.Open(t.TempDir(), "default"))
	check(p.Set(t.Context(), "speech_url", server.URL, settings.ByOwner))
	a := stores.Open(t, p, stores.Options{})
	l = NewLibrary(Config{Profile: p, Gate: a.Gate, Archive: a.Archive, Connection: a.Connection, Offline: true, Log: a.Log})
	t.Cleanup(l.Close)

	const ana = sandbox.AnaLimaPhone + "@s.whatsapp.net"
	var batch domain.Batch
	staging := must(NewStaging(p))
	for i, recording := range recordings {
		staged := StagedFile{SHA256: make([]byte, 32)}
		if recording != nil {
			staged = must(staging.Add(bytes.NewReader(recording)))
			check(staging.Keep(staged, "audio/ogg"))
		}
		batch.Messages = append(batch.Messages, domain.Incoming{
			Key: domain.Key{Chat: ana, Sender: ana, ID: fmt.Sprint("V", i)}, Time: time.Unix(1_770_000_000+int64(i), 0), Type: domain.AudioMessage,
			Details: domain.Details{Media: &domain.Media{Mime: "audio/ogg", Voice: true}}, File: &domain.File{SHA256: staged.SHA256},
		})
	}
	check(a.Archive.Apply(t.Context(), batch, archive.WriteOptions{}))
	check(a.Gate.Read(t.Context(), func(r *archive.Reader) error {
		for _, m := range must(r.Messages(archive.Filter{Limit: len(recordings), OldestFirst: true})).Messages {
			ids = append(ids, m.Item.ID)
		}
		return nil
	}))
	return l, ids
}

func reasons(skipped []Skipped) (all []string) {
	for _, s := range skipped {
		all = append(all, s.Error.Message)
	}
	return all
}

func TestTranscribeStopsAtItsCount(t *testing.T) {
	l, ids := voiceNotes(t, func(http.ResponseWriter, *http.Request) { t.Error("a recording past the count was sent") },
		append(make([][]byte, MaxTranscriptions), sandbox.Silence(1))...)
	skipped := must(l.Transcribe(t.Context(), ids, func(int) {}))
	if got := slices.Compact(reasons(skipped)); len(skipped) != len(ids) || len(got) != 2 || !strings.Contains(got[1], "at most 200") {
		t.Errorf("%d were skipped: %q", len(skipped), got)
	}
}

func TestTranscribeStartsNothingAfterItsDeadline(t *testing.T) {
	var requests atomic.Int32
	l, ids := voiceNotes(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, `{"text": "oi"}`)
	}, sandbox.Silence(1), sandbox.Silence(2), sandbox.Silence(3))
	must(l.Transcribe(t.Context(), ids[1:2], func(int) {}))
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	skipped := must(l.Transcribe(late, ids, func(int) {}))
	if len(skipped) != 2 || skipped[1].MessageID != ids[2] || !strings.Contains(skipped[1].Error.Message, "time") {
		t.Errorf("skipped: %q", reasons(skipped))
	}
	if must(l.Transcribe(t.Context(), ids[2:], func(int) {})); requests.Load() != 2 {
		t.Errorf("%d requests, want one for each call in time", requests.Load())
	}
}

func TestTranscribeLeavesAFailingServiceAlone(t *testing.T) {
	var requests atomic.Int32
	l, ids := voiceNotes(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _, _ = r.FormFile("file")
		w.WriteHeader(http.StatusTooManyRequests)
	}, sandbox.Silence(1), sandbox.Silence(2))
	if skipped := must(l.Transcribe(t.Context(), ids, func(int) {})); len(skipped) != 2 || skipped[1].Error.Code != domain.RateLimited || requests.Load() != 1 {
		t.Errorf("%d requests; skipped: %q", requests.Load(), reasons(skipped))
	}
}

func TestOneRefusedNoteDoesNotStopTheOthers(t *testing.T) {
	l, ids := voiceNotes(t, func(w http.ResponseWriter, r *http.Request) {
		if _, file, err := r.FormFile("file"); err != nil || file.Size < 40_000 {
			w.WriteHeader(http.StatusInternalServerError)
		}
		fmt.Fprint(w, `{"text": "oi"}`)
	}, sandbox.Silence(1), sandbox.Silence(2))
	if skipped := must(l.Transcribe(t.Context(), ids, func(int) {})); len(skipped) != 1 || skipped[0].MessageID != ids[0] {
		t.Errorf("skipped: %q", reasons(skipped))
	}
}

func TestAnUploadEndsWhenItIsNoLongerWanted(t *testing.T) {
	for name, withdraw := range map[string]func(*Library, context.CancelCauseFunc){
		"the job is cancelled": func(_ *Library, cancel context.CancelCauseFunc) { cancel(jobs.ErrCancelled) },
		"the endpoint is taken away": func(l *Library, _ context.CancelCauseFunc) {
			check(l.cfg.Profile.Set(t.Context(), "speech_url", "", settings.ByOwner))
		},
		"the message is deleted": func(l *Library, _ context.CancelCauseFunc) {
			db := must(sql.Open("sqlite", l.cfg.Profile.Archive()))
			defer db.Close()
			must(db.Exec(`DELETE FROM files`))
		},
	} {
		t.Run(name, func(t *testing.T) {
			started, ended := make(chan struct{}), make(chan struct{})
			l, ids := voiceNotes(t, func(_ http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				close(started)
				<-r.Context().Done()
				close(ended)
			}, sandbox.Silence(1))
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			outcome := make(chan error)
			go func() { outcome <- l.read(ctx, ids[0], "") }()
			<-started
			withdraw(l, cancel)
			select {
			case <-ended:
			case <-time.After(2 * time.Minute):
				t.Fatal("the request went on")
			}
			if err := <-outcome; err == nil {
				t.Error("the reading did not fail")
			}
		})
	}
}
