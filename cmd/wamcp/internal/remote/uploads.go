package remote

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"wamcp/actions/uploads"
	"wamcp/cmd/wamcp/internal/login"
	"wamcp/domain"
	"wamcp/domain/profile"
)

const (
	uploadPath = "/uploads/"
	uploadTime = 30 * time.Minute
	// formOverhead is room for what a form puts around its file.
	formOverhead = 16 << 10
)

//go:embed upload.html
var uploadHTML string

var uploadPage = login.NewPage(uploadHTML)

type uploadView struct {
	MaxMB   int
	Upload  uploads.Upload
	Refusal domain.Code
}

func uploadLimit(settings profile.Settings) int64 { return int64(settings.UploadMaxMB) << 20 }

func (s *Server) uploads() uploads.Folder { return uploads.In(s.app.Profile, s.app.Now) }

// serveUpload shows a form, and takes a file from it or from `curl -F`. A browser is answered with a page, and others with JSON.
func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	id := domain.UploadID(r.PathValue("id"))
	settings, err := s.app.Settings()
	view, status := uploadView{MaxMB: settings.UploadMaxMB}, http.StatusOK
	if err == nil && s.uploads().Has(id) {
		err = uploads.ErrTaken
	}
	if err == nil && r.Method == http.MethodPost {
		view.Upload, err = s.receive(w, r, id, uploadLimit(settings))
	}
	var answer any = view.Upload
	if err != nil {
		refusal := domain.AsError(err)
		view.Refusal, answer, status = refusal.Code, domain.Failure{Error: refusal}, refusalStatus[refusal.Code]
	}
	switch {
	case errors.Is(err, uploads.ErrTaken):
		login.Gone(w, s.app.Account)
	case status == 0:
		login.Fail(w, s.app.Account, err)
	case r.Method != http.MethodPost || strings.Contains(r.Header.Get("Accept"), "text/html"):
		uploadPage.Show(w, s.app.Account, status, view)
	default:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer) // a client that has left needs no answer
	}
}

var refusalStatus = map[domain.Code]int{
	domain.InvalidRequest: http.StatusBadRequest, domain.TooLarge: http.StatusRequestEntityTooLarge, domain.RateLimited: http.StatusInsufficientStorage,
}

var errNoFile = domain.Errorf(domain.InvalidRequest, "the request does not hold one whole file in a form").WithHint("Use curl -F file=@PATH, or open the link in a browser.")

func (s *Server) receive(w http.ResponseWriter, r *http.Request, id domain.UploadID, limit int64) (uploads.Upload, error) {
	if r.ContentLength > limit+formOverhead {
		return uploads.Upload{}, uploads.TooLarge(limit)
	}
	if err := http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTime)); err != nil {
		return uploads.Upload{}, err
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit+formOverhead)
	form, err := r.MultipartReader()
	if err != nil {
		return uploads.Upload{}, errNoFile
	}
	file, err := form.NextPart()
	if err != nil || file.FileName() == "" {
		return uploads.Upload{}, errNoFile
	}
	return s.uploads().Save(id, file.FileName(), onlyFile{file, form}, limit)
}

// onlyFile fails unless the form ends with it, so that neither a cut file nor the first of two is stored.
type onlyFile struct {
	file io.Reader
	form *multipart.Reader
}

func (o onlyFile) Read(p []byte) (int, error) {
	n, err := o.file.Read(p)
	if err == io.EOF { //nolint:errorlint // the end of a reader is EOF itself
		_, err = o.form.NextPart()
		err = cmp.Or[error](err, errNoFile)
	}
	if err != nil && err != io.EOF { //nolint:errorlint // a form that is cut short wraps EOF
		err = errNoFile
	}
	return n, err
}

// sweepUploads runs until ctx ends.
func (s *Server) sweepUploads(ctx context.Context) {
	for hourly := time.Tick(time.Hour); ; {
		if _, err := s.uploads().Sweep(); err != nil {
			s.app.Log.Warn("old uploads were not deleted", "error", err)
		}
		select {
		case <-hourly:
		case <-ctx.Done():
			return
		}
	}
}
