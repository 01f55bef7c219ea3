// Package doctor checks a profile and names the fix for what is wrong. It never connects.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/store/profile"
)

// Status is the outcome of a check.
type Status string

// The outcomes. Only Fail makes a report not OK.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

// Check is one finding.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
}

// Report is all findings.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

func ok(name, format string, args ...any) Check {
	return Check{Name: name, Status: OK, Detail: fmt.Sprintf(format, args...)}
}

// broken is a failed check, with the error's own hint if it has one and otherwise with fix.
func broken(name string, err error, fix string) Check {
	if known, isKnown := err.(*domain.Error); isKnown { //nolint:errorlint // a wrapped hint is about something else
		fix = cmp.Or(remedy.Voice{Terminal: true}.Say(known.Advice), fix)
	}
	return Check{name, Fail, err.Error(), fix}
}

// Examine runs every check that the state of the profile allows.
func Examine(ctx context.Context, dataDir, name string, opts app.Options) Report {
	checks := examine(ctx, dataDir, name, opts)
	for i := range checks {
		checks[i].Fix = domain.WithCommand(checks[i].Fix, opts.Command)
	}
	return Report{OK: !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Fail }), Checks: checks}
}

func examine(ctx context.Context, dataDir, name string, opts app.Options) []Check {
	p, err := profile.Open(dataDir, name)
	if err != nil {
		return []Check{broken("folders", err, "Choose a folder that you can write to, with --data-dir.")}
	}
	checks := append([]Check{folders(p), permissions(p), freeDisk(ctx, p)}, location(profile.ThesePlaces(), p)...)
	checks = append(checks, stoppedHolders(p)...)
	settings, err := p.Settings()
	if err != nil {
		return append(checks, broken("settings", err, ""))
	}
	zone := timezone(opts.Timezone, settings.Timezone)
	if checks = append(checks, rules(settings), zone); zone.Status == Fail {
		return checks
	}
	a, err := app.Open(ctx, p, opts)
	if err != nil {
		return append(checks, brokenArchive("database", p, err))
	}
	defer a.Close()
	err = a.Run(ctx, app.Local, func() error {
		checks = slices.Concat(checks, []Check{database(ctx, a)}, copies(ctx, a), link(ctx, a), []Check{appState(ctx, a), disappearing(ctx, a), doubts(ctx, a)}, processors(ctx, a), []Check{exportsRoom(a)}, clients(p))
		return nil
	})
	if err != nil {
		return append(checks, brokenArchive("database", p, err))
	}
	return checks
}
