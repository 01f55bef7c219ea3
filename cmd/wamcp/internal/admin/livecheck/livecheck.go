// Package livecheck tests what wamcp assumes of WhatsApp against a linked account, and reports
// it in words that can be shared.
package livecheck

import (
	"context"
	"slices"
	"time"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/admin/doctor"
	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp/connection"
	"wamcp/exports"
	"wamcp/media"
)

const pollInterval = 100 * time.Millisecond

type Options struct {
	// Version is wamcp's.
	Version string
	// Group selects a group made for the test.
	Group string
	// Send allows one message to the group, and one to the owner.
	Send bool
	// Approve asks a person about an action that needs their approval. It is nil if there is nobody to ask.
	Approve func(context.Context, domain.ActionID) error
	// Begin is told the name of each check as it begins.
	Begin func(name string)
}

// Services are what the checks try.
type Services struct {
	Profile    profile.Profile
	Gate       archive.Gate
	Archive    *archive.Archive
	Connection *connection.Connection
	History    *history.Service
	Media      *media.Library
	Exports    *exports.Service
	Ledger     *actions.Ledger
}

type step struct {
	name string
	// needs names a check that must have passed.
	needs   string
	timeout time.Duration
	run     func(*checker, context.Context) Check
}

// steps run in this order. Their timeouts add up to less than ten minutes.
var steps = []step{
	{"connection", "", 60 * time.Second, (*checker).connection},
	{"version", "connection", 5 * time.Second, (*checker).version},
	{"first_sync", "connection", 45 * time.Second, (*checker).firstSync},
	{"names", "connection", 20 * time.Second, (*checker).names},
	{"lookup", "connection", 15 * time.Second, (*checker).lookup},
	{"group", "connection", 5 * time.Second, (*checker).findGroup},
	{"older", "group", 45 * time.Second, (*checker).askForOlder},
	{"no_holes", "older", 5 * time.Second, (*checker).noHoles},
	{"export", "group", 90 * time.Second, (*checker).export},
	{"photo", "group", 40 * time.Second, (*checker).photo},
	{"send", "group", 60 * time.Second, (*checker).sendToGroup},
	{"receipt", "send", 30 * time.Second, (*checker).groupReceipt},
	{"self_send", "group", 60 * time.Second, (*checker).sendToSelf},
	{"self_receipt", "self_send", 30 * time.Second, (*checker).selfReceipt},
	{"unsupported", "", 25 * time.Second, (*checker).unsupported},
}

// checker holds what one check leaves for the next.
type checker struct {
	Services
	opts   Options
	report Report

	group domain.ChatID
	// before is what the archive had of the period that the phone was asked for.
	before  sample
	toGroup domain.ActionID
	toSelf  domain.MessageID
}

// Run makes every check that it can. If ctx ends, it reports what it has so far.
func Run(ctx context.Context, services Services, opts Options) Report {
	c := &checker{Services: services, opts: opts, report: newReport(opts.Version)}
	for _, s := range steps {
		check := c.runStep(ctx, s)
		check.Name = s.name
		c.report.Checks = append(c.report.Checks, check)
	}
	c.report.OK = ctx.Err() == nil && !slices.ContainsFunc(c.report.Checks, func(check Check) bool { return check.Status == doctor.Fail })
	return c.report
}

func (c *checker) runStep(ctx context.Context, s step) Check {
	for _, earlier := range c.report.Checks {
		if earlier.Name == s.needs && earlier.Status != doctor.OK {
			return skipped("it needs %s", earlier.Name)
		}
	}
	if ctx.Err() != nil {
		return skipped("interrupted")
	}
	c.opts.Begin(s.name)
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	check := s.run(c, limited)
	if ctx.Err() != nil && check.Status == doctor.Fail {
		return skipped("interrupted")
	}
	return check
}

// await calls ask at each interval until it returns true. It returns false, and no error, if ctx ends first.
func await(ctx context.Context, interval time.Duration, ask func() (bool, error)) (bool, error) {
	for {
		yes, err := ask()
		if yes || err != nil && ctx.Err() == nil {
			return yes, err
		}
		if !waits.Sleep(ctx, interval) {
			return false, nil
		}
	}
}
