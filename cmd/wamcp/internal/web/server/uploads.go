package server

import (
	"cmp"
	_ "embed"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"wamcp/actions/uploads"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/settings"
)

const (
	uploadPath = "/uploads/"
	uploadTime = 30 * time.Minute
	// formOverhead is room for what a form puts around its file.
	formOverhead = 16 << 10
)

//go:embed upload.html
var uploadPage page.Template

type uploadView struct {
	MaxMB  int
	Upload uploads.Upload
	// Refusal is why the file that was posted is not stored: an error's code, "taken" or "busy".
	Refusal string
}

// Size words the stored file's size for a person.
func (v uploadView) Size() string { return humanize.Bytes(uint64(v.Upload.Bytes)) }

func uploadLimit(settings settings.Settings) int64 { return int64(settings.UploadMaxMB) << 20 }

// serveUpload shows a form, and takes a file from it or from `curl -F`. A browser is answered with a page, and others with JSON.
func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	rules, err := s.Policies.For(r.Context())
	if err != nil {
		s.Pages.Fail(w, err)
		return
	}
	id := domain.UploadID(r.PathValue("id"))
	var refusal error
	if r.Method == http.MethodPost {
		refusal = s.receive(w, r, id, uploadLimit(rules.Settings))
	}
	stored, err := s.Uploads.Get(id)
	if err != nil && !domain.HasCode(err, domain.NotFound) {
		s.Pages.Fail(w, err)
		return
	}
	if stored.ID != "" && r.Method != http.MethodPost && !page.Wanted(r) {
		refusal = uploads.ErrTaken
	}
	s.answerUpload(w, r, uploadView{MaxMB: rules.UploadMaxMB, Upload: stored}, refusal)
}

func (s *Server) answerUpload(w http.ResponseWriter, r *http.Request, view uploadView, refusal error) {
	status := http.StatusOK
	switch {
	case refusal == nil:
	case errors.Is(refusal, uploads.ErrTaken) && page.Wanted(r):
		view.Refusal = "taken" // most often a reload or a second tap, which is no failure
	case errors.Is(refusal, uploads.ErrTaken):
		status = http.StatusNotFound
		refusal = domain.Errorf(domain.NotFound, "the link has its file already, and takes no other").
			WithHint("%q is stored: prepare with %s as file. For another file, get a new link.", view.Upload.Name, view.Upload.ID)
	case errors.Is(refusal, uploads.ErrBusy):
		status = http.StatusConflict
		view.Refusal = "busy"
		refusal = domain.Errorf(domain.RateLimited, "another file is arriving by this link").WithHint("Wait for it, or get a new link.")
	default:
		code := domain.AsError(refusal).Code
		status = refusalStatus[code]
		view.Refusal = string(code)
	}
	switch {
	case status == 0:
		s.Pages.Fail(w, refusal)
	case page.Wanted(r), r.Method != http.MethodPost && refusal == nil:
		s.Pages.Show(w, status, uploadPage, view)
	case refusal != nil:
		page.WriteJSON(w, status, domain.Failure{Error: s.Voice.Error(refusal)})
	default:
		page.WriteJSON(w, status, view.Upload)
	}
}

var refusalStatus = map[domain.Code]int{
	domain.InvalidRequest: http.StatusBadRequest, domain.TooLarge: http.StatusRequestEntityTooLarge, domain.RateLimited: http.StatusInsufficientStorage,
}

var errNoFile = domain.Errorf(domain.InvalidRequest, "the request does not hold one whole file in a form").WithHint("Use curl -F file=@PATH, or open the link in a browser.")

// nameEscapes undoes what browsers and curl do to a file's name in a form. They leave a percent sign as it is.
var nameEscapes = strings.NewReplacer("%22", `"`, "%0D", " ", "%0A", " ")

func (s *Server) receive(w http.ResponseWriter, r *http.Request, id domain.UploadID, limit int64) error {
	if r.ContentLength > limit+formOverhead {
		return uploads.TooLarge(limit)
	}
	if err := http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTime)); err != nil {
		return err
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit+formOverhead)
	// A browser that is cut off while it sends shows an error of its own, and not the answer.
	defer io.Copy(io.Discard, r.Body) //nolint:errcheck // the answer is the same either way
	form, err := r.MultipartReader()
	if err != nil {
		return errNoFile
	}
	file, err := form.NextPart()
	if err != nil || file.FileName() == "" {
		return errNoFile
	}
	_, err = s.Uploads.Save(r.Context(), id, nameEscapes.Replace(file.FileName()), onlyFile{file, form}, limit)
	return err
}

// onlyFile reads a file from a form, and fails unless the form ends there, so that neither a cut file nor the first of two is stored.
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
