package importing

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/welcome"
	"wamcp/domain/service/importer"
	"wamcp/domain/text"
)

const (
	oneAtATime text.Message = "Import one file at a time. Nothing was imported."
	tooLarge   text.Message = "That file is larger than the limit of %s. Export the chat without media, or free some space on this computer."
	noFile     text.Message = "Choose the .zip or .txt file that the phone exported."
	// envelopeBytes is room for what a form adds to its file.
	envelopeBytes = 64 << 10
)

// drop is the form that takes a file.
type drop struct {
	welcome.ImportStep
	Limit int64
	// The script refuses what it can before the upload, in the same words.
	OneAtATime, TooLarge string
}

func (s *screens) drop(r *local.Request, step welcome.ImportStep) drop {
	limit := s.importer.UploadLimit(r.Context())
	return drop{ImportStep: step, Limit: limit, OneAtATime: r.T(oneAtATime), TooLarge: r.T(tooLarge, r.Size(limit))}
}

func (s *screens) showDrop(r *local.Request) error {
	type listed struct {
		Name, Screen string
		Phase        phase
	}
	view := struct {
		drop
		Files []listed
	}{drop: s.drop(r, stepOf(r))}
	for _, t := range slices.Backward(s.all()) {
		if at := t.current().Phase; slices.Contains([]phase{reading, asking, importing, done}, at) {
			view.Files = append(view.Files, listed{t.Upload.Name, t.screen(), at})
		}
	}
	return view.Render(r, view, dropPage)
}

func (s *screens) all() []*task {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tasks)
}

func (s *screens) receive(r *local.Request) (local.Done, error) {
	limit := s.importer.UploadLimit(r.Context())
	if r.ContentLength > limit+envelopeBytes {
		return local.Done{}, r.Refusal(tooLarge, r.Size(limit))
	}
	upload, err := s.store(r)
	switch {
	case errors.Is(err, importer.ErrNoRoom):
		return local.Done{}, r.Refusal(tooLarge, r.Size(limit))
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return local.Done{}, r.Refusal("The file was cut off on its way here. Nothing was imported; send it again.")
	case err != nil:
		return local.Done{}, err
	}
	return s.begin(r, upload)
}

// store keeps the form's one file.
func (s *screens) store(r *local.Request) (*importer.Upload, error) {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, r.Refusal(noFile)
	}
	part, err := parts.NextPart()
	if err != nil {
		return nil, err
	}
	if part.FileName() == "" {
		return nil, r.Refusal(noFile)
	}
	// Browsers send a quote in a file's name as %22.
	upload, err := s.importer.Receive(r.Context(), strings.ReplaceAll(part.FileName(), "%22", `"`), part)
	if err != nil {
		return nil, err
	}
	_, err = parts.NextPart()
	if err == io.EOF { //nolint:errorlint // a form that was cut off gives one that is wrapped
		return upload, nil
	}
	if err == nil {
		err = r.Refusal(oneAtATime)
	}
	s.discard(upload)
	return nil, err
}

func (s *screens) discard(upload *importer.Upload) {
	if err := upload.Discard(); err != nil {
		s.log.Warn("a file that was to be imported was not removed", "error", err)
	}
}

// begin starts the task that has the upload until it is removed.
func (s *screens) begin(r *local.Request, upload *importer.Upload) (local.Done, error) {
	t := &task{
		ID: rand.Text(), step: stepOf(r), Upload: upload,
		orders: make(chan importer.Request, 1), ended: make(chan struct{}), state: state{Phase: reading},
	}
	t.wanted, t.giveUp = context.WithCancel(context.Background())
	voice := r.Voice
	started := s.site.TryGo(func(ctx context.Context) {
		last := t.run(ctx, s.importer, voice)
		s.discard(upload)
		t.update(func(s *state) { *s = state{Phase: last, Problem: s.Problem, Results: s.Results} })
		close(t.ended)
	})
	if !started {
		s.discard(upload)
		return local.Done{}, r.Refusal("wamcp is no longer running.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = append(s.tasks, t)
	return local.Done{Next: t.screen()}, nil
}
