// Package autostart makes the system's service manager keep `wamcp sync` running while the user is logged in.
package autostart

import (
	"context"
	"encoding/xml"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain"
	"wamcp/media/extract"
)

// Service is one profile's entry in a service manager. None of it needs an administrator.
type Service interface {
	// Install creates or replaces the entry, and starts it anew.
	Install(ctx context.Context) error
	// Uninstall stops and removes the entry, and reports whether there was one.
	Uninstall(ctx context.Context) (bool, error)
	// Describe names the entry, and says where to see what it is doing.
	Describe() (entry, log string)
	// State finds whether there is an entry. On Windows it runs a program.
	State(ctx context.Context) (State, error)
}

// State is whether a service is installed.
type State string

// The states.
const (
	Off State = "off"
	On  State = "on"
	// Elsewhere is an entry of this name that starts another copy of wamcp, or opens another data folder. Windows calls that On.
	Elsewhere State = "elsewhere"
	// NoManager is a system that lacks the manager's program.
	NoManager State = "no_manager"
)

// stateOf reads a manager's definition, which has command if it starts this target.
func stateOf(manager, path, command string) (State, error) {
	definition, err := os.ReadFile(path)
	switch {
	case !isOnPath(manager):
		return NoManager, nil
	case errors.Is(err, fs.ErrNotExist):
		return Off, nil
	case strings.Contains(string(definition), command):
		return On, nil
	}
	return Elsewhere, err
}

func isOnPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// For returns the service that runs a target on a system.
func For(system launch.System, t launch.Target) (Service, error) {
	if !isPlainText(t.Binary + t.DataDir) {
		return nil, badPathError("a control character or a byte that is not UTF-8")
	}
	switch system.OS {
	case "linux":
		return systemd{t, variables(system), filepath.Join(system.Config(), "systemd", "user", t.Name()+".service")}, nil
	case "darwin":
		return launchd{t, variables(system), filepath.Join(system.Home, "Library")}, nil
	case "windows":
		return task{t, system.Getenv("USERDOMAIN"), system.Getenv("USERNAME")}, nil
	}
	return nil, domain.Errorf(domain.InvalidRequest, "wamcp knows no service manager for %s", system.OS).WithHint(manualHint)
}

// isPlainText reports whether every manager's file can hold a text.
func isPlainText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

type variable struct{ name, value string }

// variables let the service find the programs that the installing shell finds, which scheduled exports use.
// launchd and systemd give it a PATH of their own. A Windows task gets the user's variables anyway.
func variables(system launch.System) (passed []variable) {
	for _, name := range []string{"PATH", extract.FoldersVariable} {
		dirs := slices.DeleteFunc(filepath.SplitList(system.Getenv(name)), func(dir string) bool {
			return !filepath.IsAbs(dir) || !isPlainText(dir)
		})
		if len(dirs) > 0 {
			passed = append(passed, variable{name, strings.Join(dirs, ":")})
		}
	}
	return passed
}

const manualHint = "You can have anything else start `wamcp sync --stay` at login."

func badPathError(what string) error {
	return domain.Errorf(domain.InvalidRequest, "a service cannot have %s in wamcp's path or its data folder", what).
		WithHint("Rename that folder, or move wamcp and its data out of it.")
}

// arguments include --stay, so that sync does not exit when another login replaces ours.
// The manager would restart it, and the two would evict each other for ever.
func arguments(t launch.Target) []string { return slices.Concat([]string{"sync", "--stay"}, t.Flags()) }

// run runs a manager's program, with no shell.
func run(ctx context.Context, program string, args ...string) error {
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if err != nil {
		return domain.Errorf(domain.Internal, "%s %s failed (%v) %s", program, strings.Join(args, " "), err, strings.TrimSpace(string(output))).WithHint(manualHint)
	}
	return nil
}

// define writes a definition and activates it. If that fails, the file is put back as it was.
func define(path, content string, activate func() error) error {
	before, err := os.ReadFile(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if isNew {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	err = os.WriteFile(path, []byte(content), 0o644)
	if err == nil {
		err = activate()
	}
	switch {
	case err == nil:
		return nil
	case isNew:
		return errors.Join(err, os.Remove(path))
	}
	return errors.Join(err, os.WriteFile(path, before, 0o644))
}

// undefine deactivates a definition and removes its file. It reports whether there was one.
func undefine(path string, deactivate func() error) (bool, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if err := deactivate(); err != nil {
		return true, err
	}
	return true, os.Remove(path)
}

func xmlText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return escaped.String()
}
