package actions

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
	"wamcp/domain/settings"
)

// copyPath reads a file inside attach_dirs. A relative path is sought in each of them in turn.
// A file outside gets the same answer whether or not it exists.
func (p *plan) copyPath(w io.Writer, given string) (string, error) {
	given = settings.ExpandHome(given)
	dirs := strings.Join(p.rules.AttachDirs, ", ")
	outside := domain.Errorf(domain.Forbidden, "that path is not inside attach_dirs").WithRemedy(MoveFile, dirs, "")
	refusal := outside
	for _, dir := range p.rules.AttachDirs {
		path := filepath.Clean(given)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		resolved, err := resolvePath(path)
		_, named := pathInside(dir, path)
		if err != nil && named && refusal == outside {
			refusal = domain.Errorf(domain.NotFound, "there is no such file in attach_dirs").WithRemedy(MoveFile, dirs, p.outboxFiles())
		}
		if inner, inside := pathInside(dir, resolved); err == nil && inside {
			return filepath.Base(path), p.copyInside(w, dir, inner, resolved)
		}
	}
	return "", refusal
}

// outboxFiles names some of the files in the outbox, since an assistant may have no way to look.
// Other folders of attach_dirs are not listed: they hold more than the owner meant it to see.
func (p *plan) outboxFiles() string {
	const most = 20
	outbox := p.ledger.cfg.Profile.Outbox()
	entries, _ := os.ReadDir(outbox) // the hint stands without them
	var names []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	if len(names) == 0 || !slices.Contains(p.rules.AttachDirs, outbox) {
		return ""
	}
	return fmt.Sprintf(" The outbox has %d file(s), such as %q.", len(names), names[:min(len(names), most)])
}

// resolvePath follows links. It also tries the name with decomposed accents, which is how macOS saves it and nobody types it.
func resolvePath(path string) (string, error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, nil
	}
	return filepath.EvalSymlinks(filepath.Join(filepath.Dir(path), norm.NFD.String(filepath.Base(path))))
}

func (p *plan) copyInside(w io.Writer, dir, inner, resolved string) error {
	own := p.ledger.cfg.Profile
	_, inProfiles := pathInside(filepath.Dir(string(own)), resolved)
	_, inOutbox := pathInside(own.Outbox(), resolved)
	if inProfiles && !inOutbox {
		return domain.Errorf(domain.Forbidden, "wamcp's own files are never sent by their path").WithHint("Give the ID of the message or the export.")
	}
	// With os.Root, a link that was made since the check cannot lead out of the folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Stat(inner); err != nil || !info.Mode().IsRegular() {
		return invalid("that path is not a regular file").WithHint("Give one file. A folder can be zipped first.")
	}
	file, err := root.Open(inner)
	if err != nil {
		return domain.Errorf(domain.MediaUnavailable, "the file cannot be opened: %v", err).WithHint("Ask the user to check its permissions.")
	}
	return copyFile(w, file)
}

// pathInside returns path relative to dir, if it is inside. It compares the folders themselves, because one folder can have many names.
func pathInside(dir, path string) (inner string, found bool) {
	want, err := os.Stat(dir)
	for at := path; err == nil && at != ""; at = filepath.Dir(at) {
		if info, err := os.Stat(at); err == nil && os.SameFile(info, want) {
			inner, err = filepath.Rel(at, path)
			return inner, err == nil
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	return "", false
}
