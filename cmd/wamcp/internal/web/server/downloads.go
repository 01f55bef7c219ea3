package server

import (
	"archive/zip"
	"cmp"
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"wamcp/cmd/wamcp/internal/web/login"
	"wamcp/domain"
	"wamcp/domain/store/shown"
	"wamcp/exports"
)

// A link names a message or a job and is resolved when it is used, so it ends with a deletion or a narrower read_allow.
const (
	mediaPath  = "/media/"
	exportPath = "/exports/"
	zipPath    = "/zip/"
)

func (c caller) ExportURL(job domain.JobID, name string) string {
	return c.link(exportPath + string(job) + "/" + name)
}

func (c caller) ZipURL(job domain.JobID) string { return c.link(zipPath + string(job)) }

func folderOf(report exports.Report) string { return filepath.Dir(report.Manifest().Path) }

func (s *Server) serveMedia(w http.ResponseWriter, r *http.Request) {
	stored, err := s.app.Media.Get(r.Context(), domain.MessageID(r.PathValue("id")))
	if err != nil {
		s.unavailable(w, err)
		return
	}
	s.app.Shown.Note(r.Context(), shown.Content{Messages: []domain.MessageID{stored.MessageID}})
	name := cmp.Or(stored.Name, string(stored.MessageID)+filepath.Ext(stored.Path))
	s.serveFile(w, r, filepath.Dir(stored.Path), filepath.Base(stored.Path), name)
}

// export returns false once it has answered.
func (s *Server) export(w http.ResponseWriter, r *http.Request) (exports.Report, bool) {
	report, err := s.app.Exports.Peek(r.Context(), domain.JobID(r.PathValue("id")))
	if err == nil && report.Result == nil {
		err = fs.ErrNotExist
	}
	if err == nil {
		_, err = os.Stat(report.Manifest().Path)
	}
	if err != nil {
		s.unavailable(w, err)
		return report, false
	}
	// The assistant has the link too, and wamcp cannot tell who opens it.
	s.app.Shown.Note(r.Context(), shown.Content{Chats: []domain.ChatID{report.Chat.ID}})
	return report, true
}

func (s *Server) serveExport(w http.ResponseWriter, r *http.Request) {
	if report, found := s.export(w, r); found {
		s.serveFile(w, r, folderOf(report), r.PathValue("name"), path.Base(r.PathValue("name")))
	}
}

// serveZip gives an export whole, since a page needs the folder of attachments beside it.
func (s *Server) serveZip(w http.ResponseWriter, r *http.Request) {
	report, found := s.export(w, r)
	if !found {
		return
	}
	stem, _, _ := strings.Cut(filepath.Base(report.Manifest().Path), ".")
	asDownload(w, stem+".zip")
	archive := zip.NewWriter(w)
	if archive.AddFS(os.DirFS(folderOf(report))) != nil || archive.Close() != nil {
		panic(http.ErrAbortHandler) // a broken connection cannot pass for a whole file
	}
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, dir, inside, name string) {
	file, err := os.OpenInRoot(dir, inside)
	if err != nil {
		s.unavailable(w, err)
		return
	}
	defer file.Close()
	asDownload(w, name)
	http.ServeContent(w, r, "", time.Time{}, file)
}

// asDownload keeps a browser from showing what follows, whatever its sender said that it is.
func asDownload(w http.ResponseWriter, name string) {
	name = strings.Map(func(r rune) rune {
		if r == '/' || r == '\\' || unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return '_'
		}
		return r
	}, name)
	header := w.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	header.Add("Content-Security-Policy", "sandbox allow-downloads")
}

func (s *Server) unavailable(w http.ResponseWriter, err error) {
	if domain.AsError(err).Code == domain.Internal && !errors.Is(err, fs.ErrNotExist) {
		login.Fail(w, s.app.Account, err)
	} else {
		login.Gone(w, s.app.Account)
	}
}
