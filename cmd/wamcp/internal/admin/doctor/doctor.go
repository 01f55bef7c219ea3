// Package doctor checks a profile and names the fix for what is wrong. It never connects.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/whatsapp/connection"
	"wamcp/media/extract"
)

type Status string

// The outcomes. Only Fail makes a report not OK.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
}

type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

func ok(name, format string, args ...any) Check {
	return Check{Name: name, Status: OK, Detail: fmt.Sprintf(format, args...)}
}

func (c Check) with(status Status, fix string) Check { return Check{c.Name, status, c.Detail, fix} }

// broken is a failed check, with the error's own hint if it has one and otherwise with fix.
func broken(name string, err error, fix string) Check {
	if known, isKnown := err.(*domain.Error); isKnown { //nolint:errorlint // a wrapped hint is about something else
		fix = cmp.Or(say(known.Advice), fix)
	}
	return Check{name, Fail, err.Error(), fix}
}

// Subject is what the checks use of an open profile.
type Subject struct {
	Profile    profile.Profile
	Archive    *archive.Archive
	Gate       archive.Gate
	Connection interface {
		Report(context.Context) (connection.Report, error)
		CheckKeys(context.Context) error
		RecordedLeaderPID() int
	}
	Ledger interface {
		ListUnrestricted(context.Context) ([]actions.Action, error)
	}
	Jobs  interface{ Unfinished() ([]jobs.Job, error) }
	Media interface {
		Processors(context.Context) (extract.Processors, error)
	}
}

// Request names the profile to examine.
type Request struct {
	DataDir, Profile string
	// Timezone overrides the setting.
	Timezone string
	// Voice names wamcp in the fixes.
	Voice remedy.Voice
	// Open keeps the profile open while it calls work. It is called only if the first checks allow.
	Open func(p profile.Profile, work func(Subject)) error
}

// Examine runs every check that the state of the profile allows.
func Examine(ctx context.Context, request Request) Report {
	checks := examine(ctx, request)
	for i := range checks {
		checks[i].Fix = request.Voice.Name(checks[i].Fix)
	}
	return Report{OK: !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Fail }), Checks: checks}
}

func examine(ctx context.Context, request Request) []Check {
	p, err := profile.Open(request.DataDir, request.Profile)
	if err != nil {
		return []Check{broken("folders", err, "Choose a folder that you can write to, with --data-dir.")}
	}
	checks := []Check{folders(p), permissions(p), freeDisk(ctx, p)}
	checks = slices.Concat(checks, location(profile.UserPlaces(), p), stoppedHolders(p))
	stored, err := p.Settings()
	if err != nil {
		return append(checks, broken("settings", err, ""))
	}
	zone := timezone(request.Timezone, stored.Timezone)
	checks = append(checks, checkSettings(stored), zone)
	if zone.Status == Fail {
		return checks
	}
	err = request.Open(p, func(s Subject) {
		checks = slices.Concat(checks,
			[]Check{database(ctx, s)}, backupOrRestore(ctx, s), link(ctx, s),
			[]Check{appState(ctx, s), disappearing(ctx, s), actionsInDoubt(ctx, s)}, processors(ctx, s),
			[]Check{exportsSize(s)}, clients(p))
	})
	if err != nil {
		return append(checks, brokenArchive("database", p, err))
	}
	return checks
}
