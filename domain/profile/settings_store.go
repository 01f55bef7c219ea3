package profile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"wamcp/domain"
)

func (p Profile) settingsPath() string { return p.path("settings.json") }

func (p Profile) settingsLock() string { return p.path("settings.lock") }

// sparePath is a copy of the last good settings that wamcp wrote. That it exists, even empty,
// shows that the profile has had settings, so that their absence is a loss and not a first use.
func (p Profile) sparePath() string { return p.path("last-good-settings.json") }

var errSettingsMissing = errors.New("it is missing, and this profile has had settings")

// unusable stops a call, since going on without the settings would drop the owner's rules.
func (p Profile) unusable(cause error) *domain.Error {
	return domain.Errorf(domain.Internal, "settings.json cannot be used: %v", cause).
		WithHint("Run `wamcp config repair` in a terminal, to return to the last good settings, or mend %s.", p.settingsPath())
}

// readSettings returns the settings' file, and whether the profile has one. Its values are not checked yet.
func (p Profile) readSettings() (file settingsFile, stored bool, err error) {
	// The spare is written second, so looking at it first never takes a first write for a loss.
	spare, spareErr := os.Stat(p.sparePath())
	hadSettings := !errors.Is(spareErr, fs.ErrNotExist)
	data, err := readText(p.settingsPath())
	if err == nil {
		file, err = decodeSettings(data)
	}
	switch {
	case !hadSettings && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNullValues)):
		return noSettings(), false, nil
	case errors.Is(err, fs.ErrNotExist):
		return file, true, p.unusable(errSettingsMissing)
	case domain.HasCode(err, domain.Internal): // a newer format
		return file, true, err
	}
	// An earlier release, or a person, wrote the file. It counts without a spare too, as on a read-only or full disk.
	if lacksSpare := spareErr != nil || spare.Size() == 0; lacksSpare && !p.IsBackup() {
		_ = p.markHadSettings()
		if err == nil {
			_ = p.keepSpare(file)
		}
	}
	if err != nil {
		return file, true, p.unusable(err)
	}
	return file, true, nil
}

func (p Profile) markHadSettings() error {
	mark, err := os.OpenFile(p.sparePath(), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return mark.Close()
}

// keepSpare leaves the spare as it is while any value is wrong.
func (p Profile) keepSpare(file settingsFile) error {
	if _, wrong := p.parseSettings(file); wrong == nil {
		return WriteJSON(p.sparePath(), file)
	}
	return p.markHadSettings()
}

func (p Profile) writeSettings(file settingsFile) error {
	if err := WriteJSON(p.settingsPath(), file); err != nil {
		return err
	}
	return p.keepSpare(file)
}

// Repair is what [Profile.RepairSettings] did.
type Repair struct {
	// Needed is false if the settings were sound, and nothing was done.
	Needed bool
	// Restored is false if there were no good settings to return to, so that the defaults apply.
	Restored bool
	// SetAside is where the unusable file is now, if there was one.
	SetAside string
}

// RepairSettings replaces settings that are missing or unusable with the last good ones, or else with the defaults.
func (p Profile) RepairSettings(ctx context.Context) (done Repair, err error) {
	err = Locked(ctx, p.settingsLock(), func() error {
		data, readErr := readText(p.settingsPath())
		if _, err := decodeSettings(data); domain.HasCode(err, domain.Internal) {
			return err // a newer format is not damage
		}
		if _, err := p.Settings(); err == nil && readErr == nil {
			return nil
		}
		done.Needed = true
		var file settingsFile
		file, done.Restored = p.lastGoodSettings()
		if !errors.Is(readErr, fs.ErrNotExist) {
			done.SetAside = p.path(time.Now().Format("settings-20060102-150405.000.damaged"))
			if err := Rename(p.settingsPath(), done.SetAside); err != nil {
				return err
			}
		}
		return p.writeSettings(file)
	})
	return done, err
}

// lastGoodSettings returns the spare, or no settings if that cannot be used either.
func (p Profile) lastGoodSettings() (file settingsFile, found bool) {
	data, err := readText(p.sparePath())
	if err == nil {
		file, err = decodeSettings(data)
	}
	if err == nil {
		_, err = p.parseSettings(file)
	}
	if err != nil {
		return noSettings(), false
	}
	return file, true
}
