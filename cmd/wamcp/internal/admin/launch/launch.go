// Package launch says how another program starts this wamcp on a profile.
package launch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
)

// Target is a binary and the profile that it opens. Its paths are absolute.
type Target struct {
	Binary, DataDir, Profile string
	// Sandbox stands for an invented account, in place of any profile.
	Sandbox bool
}

// Self returns the target that opens a profile with the running binary. An empty dataDir is the default one.
func Self(dataDir, name string) (Target, error) {
	p, err := profile.Locate(dataDir, name)
	if err != nil {
		return Target{}, err
	}
	binary, err := os.Executable()
	if err != nil {
		return Target{}, err
	}
	// A package manager's link on the PATH outlives the versioned file behind it.
	binary = cmp.Or(linkOnPath(binary), seenFromOutside(profile.UserPlaces(), binary))
	return Target{Binary: binary, DataDir: p.DataDir(), Profile: name}, nil
}

// Flags select the profile. They spell out the defaults too, since the program that starts wamcp has another environment.
func (t Target) Flags() []string { return []string{"--data-dir", t.DataDir, "--profile", t.Profile} }

var unsafeInName = regexp.MustCompile(`[^a-z0-9-]`)

// Name differs for each profile, and has only the characters that every client and service manager takes.
func (t Target) Name() string {
	if t.Sandbox {
		return "wamcpdemo" // with no hyphen, so that no profile has this name
	}
	if t.Profile == profile.Default {
		return "wamcp"
	}
	plain := unsafeInName.ReplaceAllString(text.Fold(t.Profile), "-")
	if plain == t.Profile {
		return "wamcp-" + plain
	}
	sum := sha256.Sum256([]byte(t.Profile))
	return fmt.Sprintf("wamcp-%s-%x", plain, sum[:2])
}

// Lasting refuses a binary that `go run` is about to delete.
func (t Target) Lasting() error {
	if strings.Contains(filepath.ToSlash(t.Binary), "/go-build") {
		return domain.Errorf(domain.InvalidRequest, "this wamcp is a temporary build, which Go will delete").
			WithHint("Run `go install ./cmd/wamcp`, and repeat the command with the installed one.")
	}
	return nil
}

// SameFile reports whether two paths are equal or lead to one file.
func SameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// System is where a user's programs keep their files.
type System struct {
	// OS is a value of GOOS.
	OS, Home string
	Getenv   func(name string) string
}

func ThisSystem() (System, error) {
	home, err := os.UserHomeDir()
	return System{OS: runtime.GOOS, Home: home, Getenv: os.Getenv}, err
}

// Here is [ThisSystem] and [Self]: this user's system, and how its programs start this wamcp on a profile.
func Here(dataDir, name string) (System, Target, error) {
	system, err := ThisSystem()
	if err != nil {
		return system, Target{}, err
	}
	target, err := Self(dataDir, name)
	return system, target, err
}

// Folder returns the folder that an environment variable names, or else the path inHome under the home folder.
func (s System) Folder(variable string, inHome ...string) string {
	if dir := s.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(s.Home, filepath.Join(inHome...))
}

// Config is the folder of desktop programs' settings.
func (s System) Config() string {
	switch s.OS {
	case "windows":
		return s.Folder("APPDATA", "AppData", "Roaming")
	case "darwin":
		return filepath.Join(s.Home, "Library", "Application Support")
	}
	return s.Folder("XDG_CONFIG_HOME", ".config")
}
