package profile

import (
	"os"
	"sync/atomic"

	"wamcp/domain"
	"wamcp/domain/settings"
)

// Watch reads the settings for a process that keeps the profile open. Such a process goes on reading
// an archive that was moved or removed, so it must not take the rules of whatever is at that path now.
type Watch struct {
	profile     Profile
	folder      os.FileInfo
	hadSettings atomic.Bool
}

// Watch remembers which folder the profile is.
func (p Profile) Watch() (*Watch, error) {
	folder, err := os.Stat(string(p))
	return &Watch{profile: p, folder: folder}, err
}

// Settings reads the settings as [Profile.Settings] does. It also fails once the folder is gone or has been replaced.
func (w *Watch) Settings() (settings.Settings, error) {
	hadSettings := w.hadSettings.Load()
	file, stored, err := w.profile.readSettings()
	// After the read, so that a move in between is noticed.
	now, statErr := os.Stat(string(w.profile))
	if statErr != nil || !os.SameFile(w.folder, now) {
		return settings.Settings{}, domain.Errorf(domain.Internal, "the profile was moved, removed or replaced while wamcp was running").
			WithHint("Move it back to %s, or quit the MCP client and start it again.", w.profile)
	}
	switch {
	case err != nil:
		return settings.Settings{}, err
	case stored:
		w.hadSettings.Store(true)
	case hadSettings:
		return settings.Settings{}, w.profile.unusable(errSettingsMissing)
	}
	return w.profile.parseSettings(file)
}
