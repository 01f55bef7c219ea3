package home

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"wamcp/cmd/wamcp/internal/admin/doctor"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
)

const clientsCheck = "clients"

// checks has the forms of doctor's findings.
type checks struct {
	profile profile.Profile
	examine func(context.Context, remedy.Voice) doctor.Report
	// foundSound is when the archive was last read through and found sound, or nil.
	foundSound atomic.Pointer[time.Time]
	// after, if set, ends each form, and may change what the next screen says.
	after func(*local.Request, local.Done) local.Done
}

func (c *checks) mount(site *local.Site) {
	site.Style(style)
	site.Act("home-repair", c.repair)
	site.Act("home-check", func(r *local.Request) (local.Done, error) {
		c.foundSound.Store(nil)
		return c.finish(r, ""), nil
	})
}

func (c *checks) finish(r *local.Request, says string) local.Done {
	done := local.Done{Next: string(local.Home), Says: says}
	if c.after != nil {
		return c.after(r, done)
	}
	return done
}

// soundFor is how long an archive that was found sound is not read through again, unless the person asks.
const soundFor = 24 * time.Hour

// checksOf examines a running App.
func checksOf(owner *app.App) *checks {
	c := &checks{profile: owner.Profile}
	subject := owner.ForDoctor()
	checkArchive := subject.CheckArchive
	subject.CheckArchive = func(ctx context.Context) error {
		if at := c.foundSound.Load(); at != nil && owner.Now().Sub(*at) < soundFor {
			return nil
		}
		err := checkArchive(ctx)
		if err == nil {
			c.foundSound.Store(new(owner.Now()))
		}
		return err
	}
	c.examine = func(ctx context.Context, voice remedy.Voice) doctor.Report {
		rules, _ := owner.Policies.For(ctx) // the checks report a failure
		report := doctor.Examine(ctx, doctor.Request{
			DataDir: owner.Profile.DataDir(), Profile: owner.Profile.Name(), Timezone: rules.Timezone, Voice: voice,
			Open: func(_ profile.Profile, work func(doctor.Subject)) error {
				work(subject)
				return nil
			},
		})
		if owner.Sandbox { // a repair would point the person's assistants at a throwaway folder
			report.Checks = slices.DeleteFunc(report.Checks, func(check doctor.Check) bool { return check.Name == clientsCheck })
		}
		return report
	}
	return c
}

var repaired = map[doctor.RepairKind]text.Message{
	doctor.RepairSettings:    "The settings are back at the last good ones or, if there were none, at the defaults. Look over your Rules.",
	doctor.RepairPermissions: "wamcp's files are now closed to the other users of this computer.",
	doctor.RepairClient:      "wamcp is registered again. Quit that assistant and open it again.",
	doctor.RepairArchive: "The damaged file was set aside, and a new archive was started. To get the phone's history back, unlink and link again, under This computer. " +
		"Any chats that you had picked under Rules must be picked again. Earlier exports are no longer listed, and are still in wamcp's folder.",
}

// repair makes only a repair that a finding asks for now, so a tab that is out of date cannot undo a later change.
func (c *checks) repair(r *local.Request) (local.Done, error) {
	repair := doctor.Repair{Kind: doctor.RepairKind(r.PostFormValue("kind")), Client: r.PostFormValue("client")}
	isAskedFor := func(check doctor.Check) bool { return check.Repair == repair }
	if !repair.IsAutomatic() || !slices.ContainsFunc(c.examine(r.Context(), r.Voice).Checks, isAskedFor) {
		return c.finish(r, r.T("That no longer needs repair, so nothing was changed.")), nil
	}
	if err := doctor.Mend(r.Context(), c.profile, repair); err != nil {
		return local.Done{}, err
	}
	return c.finish(r, r.T(repaired[repair.Kind])), nil
}
