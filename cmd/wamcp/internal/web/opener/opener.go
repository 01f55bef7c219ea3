// Package opener shows a local page in the person's browser without putting the page's address in a command line,
// which every user of the computer can read. The browser is given a private file that redirects there.
package opener

import (
	"errors"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/pkg/browser"
)

const (
	filePrefix = "wamcp-open-"
	fileSuffix = ".html"
	// FileLife leaves a slow browser time to start.
	FileLife = 2 * time.Minute
)

const redirect = `<!doctype html>
<meta charset="utf-8">
<meta name="referrer" content="no-referrer">
<meta http-equiv="refresh" content="0;url=%[1]s">
<title>wamcp</title>
<a href="%[1]s">Abrir a página do wamcp / Open wamcp's page</a>
`

// silence keeps the browser's output from stdout, which may carry MCP, and from the log.
var silence = sync.OnceFunc(func() { browser.Stdout, browser.Stderr = nil, nil })

// File leads a browser to a page.
type File struct{ Path string }

// Remove deletes the file. If that fails, a later [Tidy] tries again.
func (f File) Remove() { os.Remove(f.Path) }

// HasScreen is false where opening a page would start a text browser that nobody sees.
func HasScreen() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// Open starts the browser and does not wait for it. If it fails, failed is called from another goroutine.
// The file is deleted after a short while, and the caller must remove it before the process ends.
func Open(address string, failed func(error)) (File, error) {
	path, err := write(address)
	if err != nil {
		return File{}, err
	}
	file := File{path}
	time.AfterFunc(FileLife, file.Remove)
	silence()
	go func() {
		if err := browser.OpenURL(locator(path)); err != nil {
			failed(err)
		}
	}()
	return file, nil
}

// write puts the file in the home folder, under a name that is not hidden, since some browsers can read it nowhere else.
// One from a snap or a flatpak has its own /tmp and cannot read hidden folders. On Windows, what a packaged
// assistant's servers write under AppData lands in a private copy.
func write(address string) (path string, err error) {
	if home, err := os.UserHomeDir(); err == nil {
		if path, err := writeIn(home, address); err == nil {
			return path, nil
		}
	}
	return writeIn(os.TempDir(), address)
}

func writeIn(dir, address string) (path string, err error) {
	tidy(dir)
	file, err := os.CreateTemp(dir, filePrefix+"*"+fileSuffix) // only its owner can read it
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintf(file, redirect, html.EscapeString(address))
	if err := errors.Join(err, file.Close()); err != nil {
		os.Remove(file.Name())
		return "", err
	}
	return filepath.Abs(file.Name())
}

// Tidy deletes the files that killed processes have left. Their pages ended with them.
// A recent one may belong to a running process, so it is deleted only when it expires.
func Tidy() {
	if home, err := os.UserHomeDir(); err == nil {
		tidy(home)
	}
	tidy(os.TempDir())
}

func tidy(dir string) {
	entries, _ := os.ReadDir(dir) // a failure to tidy must not stop the page
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), filePrefix) || !strings.HasSuffix(entry.Name(), fileSuffix) {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			continue
		}
		remove := func() { os.Remove(filepath.Join(dir, entry.Name())) }
		if left := FileLife - time.Since(info.ModTime()); left > 0 {
			time.AfterFunc(left, remove)
		} else {
			remove()
		}
	}
}

// locator names a file as the system's opener takes it.
func locator(path string) string {
	if runtime.GOOS == "windows" {
		return path
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}
