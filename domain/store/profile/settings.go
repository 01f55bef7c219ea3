package profile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/files"
	"wamcp/domain/store/locks"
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
func (p Profile) readSettings() (file settings.File, stored bool, err error) {
	// The spare is written second, so looking at it first never takes a first write for a loss.
	spare, spareErr := os.Stat(p.sparePath())
	hadSettings := !errors.Is(spareErr, fs.ErrNotExist)
	data, err := files.ReadText(p.settingsPath())
	if err == nil {
		file, err = settings.Decode(data)
	}
	switch {
	case !hadSettings && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, settings.ErrNullValues)):
		return settings.NewFile(), false, nil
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
func (p Profile) keepSpare(file settings.File) error {
	if _, wrong := p.parseSettings(file); wrong == nil {
		return files.WriteJSON(p.sparePath(), file)
	}
	return p.markHadSettings()
}

func (p Profile) writeSettings(file settings.File) error {
	if err := files.WriteJSON(p.settingsPath(), file); err != nil {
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
	err = locks.Hold(ctx, p.settingsLock(), func() error {
		data, readErr := files.ReadText(p.settingsPath())
		if _, err := settings.Decode(data); domain.HasCode(err, domain.Internal) {
			return err // a newer format is not damage
		}
		if _, err := p.Settings(); err == nil && readErr == nil {
			return nil
		}
		done.Needed = true
		var file settings.File
		file, done.Restored = p.lastGoodSettings()
		if !errors.Is(readErr, fs.ErrNotExist) {
			done.SetAside = p.path(time.Now().Format("settings-20060102-150405.000.damaged"))
			if err := files.Rename(p.settingsPath(), done.SetAside); err != nil {
				return err
			}
		}
		return p.writeSettings(file)
	})
	return done, err
}

// lastGoodSettings returns the spare, or no settings if that cannot be used either.
func (p Profile) lastGoodSettings() (file settings.File, found bool) {
	data, err := files.ReadText(p.sparePath())
	if err == nil {
		file, err = settings.Decode(data)
	}
	if err == nil {
		_, err = p.parseSettings(file)
	}
	if err != nil {
		return settings.NewFile(), false
	}
	return file, true
}

// CopySettingsTo gives another profile this one's settings, if it has any. Reading them there then writes nothing.
func (p Profile) CopySettingsTo(other Profile) error {
	file, stored, err := p.readSettings()
	if err != nil || !stored {
		return err
	}
	return other.writeSettings(file)
}

// Settings reads the settings as they are now, so a change applies to running processes too.
// It gives the defaults only to a profile that never had settings.
func (p Profile) Settings() (settings.Settings, error) {
	file, _, err := p.readSettings()
	if err != nil {
		return settings.Settings{}, err
	}
	return p.parseSettings(file)
}

func (p Profile) parseSettings(file settings.File) (settings.Settings, error) {
	parsed, err := file.Parse()
	return parsed, p.explain(err)
}

// explain says how to mend a wrong value in the file. It returns any other error as it is.
func (p Profile) explain(err error) error {
	wrong, isWrong := errors.AsType[*settings.ValueError](err)
	if !isWrong {
		return err
	}
	refusal := p.unusable(wrong)
	// Setting one of these opens the archive, which waits for sound settings.
	if settings.IsChatList(wrong.Key) || settings.IsPersonList(wrong.Key) || wrong.Key == "retention_days" {
		return refusal
	}
	return refusal.WithHint("Set it with `wamcp config set %s VALUE`, or return to the last good settings with `wamcp config repair`.", wrong.Key)
}

// Set stores a change that [settings.File.Set] accepts.
func (p Profile) Set(ctx context.Context, name, value string, by settings.Authority) error {
	return locks.Hold(ctx, p.settingsLock(), func() error {
		file, _, err := p.readSettings()
		if err != nil {
			return err
		}
		if changed, err := file.Set(name, value, by); err != nil || !changed {
			return p.explain(err)
		}
		return p.writeSettings(file)
	})
}
