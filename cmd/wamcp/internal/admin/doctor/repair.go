package doctor

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/files"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/sqlite"
)

// RepairKind is a fix that wamcp can make.
type RepairKind string

const (
	// [Mend] makes these.
	RepairSettings    RepairKind = "settings"    // return to the last good settings
	RepairPermissions RepairKind = "permissions" // close the profile to other users
	RepairClient      RepairKind = "client"      // register in a client again
	RepairArchive     RepairKind = "archive"     // set aside an archive too damaged to open; ask the owner first

	// These need the owner, so a front end leads to them.
	RepairLink     RepairKind = "link"     // link, or link anew
	RepairSpeech   RepairKind = "speech"   // set up speech
	RepairService  RepairKind = "service"  // keep wamcp running from login
	RepairTimezone RepairKind = "timezone" // choose a zone
)

// Repair is what wamcp can do about a finding. Its Kind is empty if that is nothing.
type Repair struct {
	Kind RepairKind
	// Client is the ID of a [hosts.Client], for RepairClient.
	Client string
}

// IsAutomatic reports whether [Mend] makes the repair.
func (r Repair) IsAutomatic() bool {
	return r.Kind == RepairSettings || r.Kind == RepairPermissions || r.Kind == RepairClient || r.Kind == RepairArchive
}

// Mend makes a repair that needs no further question. Made twice, it changes nothing the second time.
func Mend(ctx context.Context, p profile.Profile, repair Repair) error {
	switch repair.Kind {
	case RepairSettings:
		_, err := p.RepairSettings(ctx)
		return err
	case RepairPermissions:
		return makePrivate(p)
	case RepairClient:
		target, err := launch.Self(p.DataDir(), p.Name())
		if err != nil {
			return err
		}
		return register(repair.Client, target)
	case RepairArchive:
		return setArchiveAside(ctx, p)
	default:
		return domain.Errorf(domain.InvalidRequest, "wamcp cannot make that repair by itself")
	}
}

// setArchiveAside renames an archive that is too damaged to open, so that the next opening makes a new one. It deletes nothing.
func setArchiveAside(ctx context.Context, p profile.Profile) error {
	opened, err := archive.Open(ctx, p.Archive())
	if err == nil {
		return opened.Close()
	}
	if !sqlite.IsDamaged(err) {
		return err
	}
	aside := p.Archive() + time.Now().Format("-20060102-150405.000.damaged")
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := files.Rename(p.Archive()+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func register(clientID string, target launch.Target) error {
	client, err := hosts.Find(clientID)
	if err != nil {
		return err
	}
	system, err := launch.ThisSystem()
	if err != nil {
		return err
	}
	_, err = client.Write(client.File(system), target)
	return err
}

// suggests reports whether err carries a remedy of one of these kinds.
func suggests(err error, kinds ...domain.RemedyKind) bool {
	return slices.ContainsFunc(domain.AsError(err).Remedies, func(r domain.Remedy) bool { return slices.Contains(kinds, r.Kind) })
}
