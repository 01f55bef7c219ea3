package doctor

import (
	"context"
	"slices"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain"
	"wamcp/domain/store/profile"
)

// RepairKind is a fix that wamcp can make.
type RepairKind string

const (
	// [Mend] makes these.
	RepairSettings    RepairKind = "settings"    // return to the last good settings
	RepairPermissions RepairKind = "permissions" // close the profile to other users
	RepairClient      RepairKind = "client"      // register in a client again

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
	return r.Kind == RepairSettings || r.Kind == RepairPermissions || r.Kind == RepairClient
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
	default:
		return domain.Errorf(domain.InvalidRequest, "wamcp cannot make that repair by itself")
	}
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
