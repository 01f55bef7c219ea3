package exporting

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/text"
	"wamcp/exports"
)

const damaged text.Message = "A file of this export has changed or is missing, so it was not downloaded. Verify the export to see which, and export the chat again."

// findWritten is [screens.find] for an export that has files.
func (s screens) findWritten(r *local.Request) (export, error) {
	e, err := s.find(r)
	if err == nil && !e.HasFiles() {
		err = r.Refusal("This export has no files. It may have been deleted.")
	}
	return e, err
}

func (s screens) verify(r *local.Request) (export, exports.Verification, error) {
	e, err := s.findWritten(r)
	if err != nil {
		return e, exports.Verification{}, err
	}
	verdict, err := e.Verify(r.Context())
	return e, verdict, err
}

func (s screens) showVerdict(r *local.Request) error {
	_, verdict, err := s.verify(r)
	if err != nil {
		return err
	}
	view := struct {
		exports.Verification
		Seals []exports.Finding
	}{verdict, verdict.Findings(r.Language, r.Zone)}
	return r.RenderPart("verdict", view, jobPage, exportParts)
}

// sendFile sends the file whose place among the result's is "n". The query never names a path.
func (s screens) sendFile(r *local.Request) error {
	e, err := s.findWritten(r)
	if err != nil {
		return err
	}
	n, err := strconv.Atoi(r.FormValue("n"))
	if err != nil || n < 0 || n >= len(e.Files) {
		return r.Refusal("This export has no such file.")
	}
	file := e.Files[n]
	if !file.IsIntact() {
		return r.Refusal(damaged)
	}
	content, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	defer content.Close()
	page.AsDownload(r.W, filepath.Base(file.Path))
	http.ServeContent(r.W, r.Request, "", time.Time{}, content)
	return nil
}

func (s screens) sendZip(r *local.Request) error {
	// Once the download has begun, nothing can say why it fails.
	e, verdict, err := s.verify(r)
	if err != nil {
		return err
	}
	if len(verdict.Changed)+len(verdict.Missing) > 0 {
		return r.Refusal(damaged)
	}
	page.AsDownload(r.W, e.ZipName())
	if e.WriteZip(r.Context(), r.W) != nil {
		panic(http.ErrAbortHandler) // so that the browser does not take a part for the whole
	}
	return nil
}
