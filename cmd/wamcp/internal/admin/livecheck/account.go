package livecheck

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/connection"
)

const keepPhoneOpen = "Keep WhatsApp open on the phone, and run the check again."

func (c *checker) connection(ctx context.Context) Check {
	var last connection.Report
	began := time.Now()
	_, err := await(ctx, pollInterval, func() (bool, error) {
		report, err := c.Connection.Report(ctx)
		if err == nil && ctx.Err() == nil {
			last = report
		}
		return last.Connection != "" && last.Connection != domain.Connecting, err
	})
	switch {
	case err != nil:
		return broken("connecting", err)
	case last.Connection != domain.Connected:
		return failed("the state is %s", strings.TrimSpace(string(last.Connection)+" "+string(last.Problem))).withFix(seeDoctor)
	}
	return passed("WhatsApp took the login, and its queue was stored in %.0f s", time.Since(began).Seconds())
}

func (c *checker) version(ctx context.Context) Check {
	switch report, err := c.Connection.Report(ctx); {
	case err != nil:
		return broken("reading the state", err)
	case report.Problem == domain.VersionUnknown:
		return failed("WhatsApp took the version, but the current one could not be fetched").withFix(seeDoctor)
	}
	return passed("WhatsApp took the version, and the current one was fetched")
}

func (c *checker) firstSync(ctx context.Context) Check {
	var sync domain.Sync
	var totals domain.Totals
	_, err := await(ctx, pollInterval, func() (bool, error) {
		now, err := archive.Query(ctx, c.Archive, archive.Unrestricted, (*archive.Reader).Sync)
		if err == nil {
			sync = now
		}
		return sync.Done+sync.Lost > 0 && sync.Pending == 0, err
	})
	if err == nil {
		totals, err = archive.Query(context.WithoutCancel(ctx), c.Archive, archive.Unrestricted, (*archive.Reader).Totals)
	}
	if err != nil {
		return broken("reading the archive", err)
	}
	check := passed("%d pieces stored, %d pending, %d lost; %d messages in %d chats, over %.0f days; %d not decrypted",
		sync.Done, sync.Pending, sync.Lost, totals.Messages, totals.Chats, totals.Newest.Sub(totals.Oldest).Hours()/24, totals.Undecrypted)
	switch {
	case sync.Lost > 0, sync.Done == 0, sync.Pending == 0 && !sync.Whole():
		return failed("history is missing: %s", check.Detail)
	case sync.Pending > 0:
		return skipped("history is still arriving: %s", check.Detail).withFix(keepPhoneOpen)
	}
	return check
}

func (c *checker) names(ctx context.Context) Check {
	loaded, err := await(ctx, pollInterval, func() (bool, error) {
		report, err := c.Connection.Report(ctx)
		if err != nil || !report.NamesLoaded {
			return false, err
		}
		return archive.Query(ctx, c.Archive, archive.Unrestricted, (*archive.Reader).GroupsListed)
	})
	switch {
	case err != nil:
		return broken("reading the state", err)
	case !loaded:
		return failed("the address book or the list of groups did not come").withFix(keepPhoneOpen)
	}
	return passed("the address book and the list of groups came")
}

// lookup asks about the owner's own number, so that nobody else's is sent.
func (c *checker) lookup(ctx context.Context) Check {
	me, err := archive.Query(ctx, c.Archive, archive.Unrestricted, (*archive.Reader).Me)
	var found string
	if err == nil {
		found, err = c.Connection.Lookup(ctx, []string{me.Phone})
	}
	switch {
	case err != nil:
		return broken("looking up your own number", err)
	case found != me.Phone:
		return failed("WhatsApp did not find your own number")
	}
	return passed("WhatsApp found your own number")
}

func (c *checker) unsupported(ctx context.Context) Check {
	stored, err := archive.Query(ctx, c.Archive, archive.Unrestricted, (*archive.Reader).UnsupportedKinds)
	if err != nil {
		return broken("counting", err)
	}
	counts := map[string]int{}
	total := 0
	for kind, count := range stored {
		if !whatsapp.IsProtocolName(kind) {
			kind = "other"
		}
		counts[kind] += count
		total += count
	}
	for kind, count := range counts {
		c.report.Unsupported = append(c.report.Unsupported, KindCount{kind, count})
	}
	slices.SortFunc(c.report.Unsupported, func(a, b KindCount) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Kind, b.Kind)) })
	return passed("counted %d that wamcp cannot show, in all chats", total)
}
