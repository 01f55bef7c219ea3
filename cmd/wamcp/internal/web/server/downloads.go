package server

import (
	"cmp"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"time"

	"wamcp/cmd/wamcp/internal/web/page"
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

func (s *Server) serveMedia(w http.ResponseWriter, r *http.Request) {
	stored, err := s.Media.Get(r.Context(), domain.MessageID(r.PathValue("id")))
	if err != nil {
		s.unavailable(w, err)
		return
	}
	s.Shown.Note(r.Context(), shown.Content{Messages: []domain.MessageID{stored.MessageID}})
	name := cmp.Or(stored.Name, string(stored.MessageID)+filepath.Ext(stored.Path))
	s.serveFile(w, r, filepath.Dir(stored.Path), filepath.Base(stored.Path), name)
}

// withExport passes serve the finished export that a request names.
func (s *Server) withExport(serve func(w http.ResponseWriter, r *http.Request, export *exports.Result)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		report, err := s.Exports.Peek(r.Context(), domain.JobID(r.PathValue("id")))
		if err == nil && report.Result == nil {
			err = fs.ErrNotExist
		}
		if err == nil {
			_, err = os.Stat(report.Manifest().Path)
		}
		if err != nil {
			s.unavailable(w, err)
			return
		}
		// The assistant has the link too, and wamcp cannot tell who opens it.
		s.Shown.Note(r.Context(), shown.Content{Chats: report.ChatsHeld})
		serve(w, r, report.Result)
	}
}

func (s *Server) serveExport(w http.ResponseWriter, r *http.Request, export *exports.Result) {
	s.serveFile(w, r, filepath.Dir(export.Manifest().Path), r.PathValue("name"), path.Base(r.PathValue("name")))
}

// serveZip serves a whole export, since an HTML export needs the folder of attachments beside it.
func serveZip(w http.ResponseWriter, r *http.Request, export *exports.Result) {
	page.AsDownload(w, export.ZipName())
	if export.WriteZip(r.Context(), w) != nil {
		panic(http.ErrAbortHandler) // break the connection, so that a partial file is not taken for a whole one
	}
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, dir, inside, name string) {
	file, err := os.OpenInRoot(dir, inside)
	if err != nil {
		s.unavailable(w, err)
		return
	}
	defer file.Close()
	page.AsDownload(w, name)
	http.ServeContent(w, r, "", time.Time{}, file)
}

// unavailable answers alike for what is missing and what is forbidden, and logs only an internal error.
func (s *Server) unavailable(w http.ResponseWriter, err error) {
	if domain.AsError(err).Code == domain.Internal && !errors.Is(err, fs.ErrNotExist) {
		s.Pages.Fail(w, err)
	} else {
		s.Pages.Gone(w)
	}
}
