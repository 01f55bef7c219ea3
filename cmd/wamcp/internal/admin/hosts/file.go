package hosts

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain"
	"wamcp/domain/store/files"
)

// maxBytes leaves room for Claude Code, which keeps the state of every project in the same file.
const maxBytes = 64 << 20

// file is a client's configuration as it was found.
type file struct {
	// saved is the bytes on disk, or nil if there is no file. text is the same as a complete document in UTF-8.
	saved []byte
	text  string
	mode  fs.FileMode
}

func (c Client) read(path string) (f file, err error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return file{text: c.syntax.complete(""), mode: 0o600}, nil
	case err != nil:
		return f, err
	case !info.Mode().IsRegular():
		return f, errors.New("it is not a file")
	case info.Size() > maxBytes:
		return f, fmt.Errorf("it is larger than %d MB", maxBytes>>20)
	default:
		f.mode = info.Mode().Perm()
	}
	f.saved, err = os.ReadFile(path)
	if err != nil {
		return f, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f.saved)
	f.text = c.syntax.complete(string(text))
	return f, err
}

// Outcome is what [Client.Write] did.
type Outcome struct {
	Changed bool
	// Backup is the path of the earlier file, if there was one.
	Backup string
	// Words are the program and the arguments that the client will start.
	Words []string
}

// Write makes the file at path start the target. After an error the file is as it was.
func (c Client) Write(path string, t launch.Target) (done Outcome, err error) {
	if err := errors.Join(t.Lasting(), c.checkPaths(t)); err != nil {
		return done, err
	}
	f, err := c.read(path)
	var merged string
	if err == nil {
		merged, done.Words, err = c.merge(f.text, t)
	}
	if err == nil && merged != f.text {
		done.Changed = true
		done.Backup, err = f.replace(path, merged)
	}
	if err != nil {
		return Outcome{}, domain.Errorf(domain.InvalidRequest, "%s was left alone: %v", path, err).
			WithHint("Mend that and try again, or add what `wamcp setup %s` prints by hand.", c.ID)
	}
	return done, nil
}

// replace writes through a symbolic link. The backup stays beside the link, since what
// it points to is often in a repository, and these files hold other servers' secrets.
func (f file) replace(path, text string) (backup string, err error) {
	if f.mode&0o200 == 0 {
		return "", errors.New("it is read-only")
	}
	target := path
	if exists(path) {
		target, err = filepath.EvalSymlinks(path)
		if err != nil {
			return "", fmt.Errorf("it is a link that leads nowhere: %w", err)
		}
	} else if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	if f.saved != nil {
		stem := path + time.Now().Format(".20060102-150405")
		backup = stem + ".bak"
		for n := 2; exists(backup); n++ {
			backup = fmt.Sprintf("%s-%d.bak", stem, n)
		}
		if err := write(backup, string(f.saved)); err != nil {
			return "", err
		}
	}
	if err := write(target, text); err != nil {
		return "", err
	}
	_ = os.Chmod(target, f.mode) // failing that, it stays private
	return backup, nil
}

func write(path, text string) error {
	return files.WriteFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
