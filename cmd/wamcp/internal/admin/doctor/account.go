package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp/connection"
)

// say words advice as a fix.
var say = remedy.Voice{Terminal: true}.Say

// staleAfter is well before WhatsApp stops queueing messages, which it does after about 14 days.
const staleAfter = 3 * 24 * time.Hour

// link checks the link, its leader, and how recent and complete the archive is.
func link(ctx context.Context, s Subject) []Check {
	report, err := s.Connection.Report(ctx)
	var number string
	var totals domain.Totals
	var sync domain.Sync
	if err == nil {
		err = s.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
			number = r.Me().Phone
			totals = r.Totals()
			sync = r.Sync()
			return nil
		})
	}
	if err != nil {
		return []Check{brokenArchive("link", s.Profile, err)}
	}
	linked := ok("link", "linked to %s", number)
	state := strings.TrimSpace(string(report.Connection) + " " + string(report.Problem))
	if report.Connection == domain.Unlinked {
		return []Check{{"link", Warn, state, say(report.Advice())}}
	}
	switch err := s.Connection.CheckKeys(ctx); {
	case err != nil:
		known := domain.AsError(err)
		return []Check{{"link", Fail, known.Message, say(known.Advice)}}
	case report.Connection == domain.Banned:
		linked = Check{"link", Fail, "banned until " + report.Until.Format(time.RFC3339), say(report.Advice())}
	case report.NeedsPerson():
		linked = Check{"link", Fail, state, say(report.Advice())}
	}
	return []Check{linked, leader(s, report, state), freshness(report, totals.SyncedAt), history(totals, sync)}
}

func leader(s Subject, report connection.Report, state string) Check {
	if report.Problem == domain.LeaderStuck || report.Problem == domain.LeaderUnreachable {
		holder := fmt.Sprintf("a process that %s does not name", s.Profile.LeaderAddress())
		if pid := s.Connection.RecordedLeaderPID(); pid != 0 {
			holder = fmt.Sprintf("process %d", pid)
		}
		return Check{"connection", Fail, fmt.Sprintf("held by %s: %s", holder, state), say(report.Advice())}
	}
	if report.LeaderPID == 0 {
		return ok("connection", "no process holds it; the next wamcp to start will")
	}
	check := ok("connection", "held by process %d: %s", report.LeaderPID, state)
	switch report.Problem {
	case domain.DiskFull:
		return check.with(Fail, say(report.Advice()))
	case domain.StorageFailed:
		return check.with(Fail, fmt.Sprintf("Process %d cannot write the archive or the keys, so incoming messages wait at WhatsApp. "+
			"Mend what other checks report. If the profile's files were removed, moved or replaced, end that process and start wamcp again.", report.LeaderPID))
	case domain.Unreachable, domain.VersionUnknown:
		return check.with(Warn, say(report.Advice()))
	default:
		return check
	}
}

func freshness(report connection.Report, syncedAt time.Time) Check {
	const fix = "Run `wamcp sync`, or keep an MCP client open. WhatsApp drops messages that wait for about 14 days."
	switch {
	case report.Connection == domain.Connected:
		return ok("freshness", "caught up now")
	case syncedAt.IsZero():
		return Check{"freshness", Warn, "never caught up", fix}
	case time.Since(syncedAt) > staleAfter:
		return Check{"freshness", Warn, "last caught up at " + syncedAt.Format(time.RFC3339), fix}
	}
	return ok("freshness", "last caught up at %s", syncedAt.Format(time.RFC3339))
}

func history(totals domain.Totals, sync domain.Sync) Check {
	detail := fmt.Sprintf("%d pieces of history stored, %d pending, %d lost; %d messages not decrypted", sync.Done, sync.Pending, sync.Lost, totals.Undecrypted)
	switch {
	case sync.Lost > 0:
		return Check{"history", Warn, detail, "Exports ask the phone for what is missing. To get all of it again, run `wamcp auth --reset`."}
	case sync.Pending > 0 || totals.Undecrypted > 0:
		return Check{"history", Warn, detail, "Run `wamcp sync` with WhatsApp open on the phone. Coverage shows what is missing meanwhile."}
	}
	return ok("history", "%s", detail)
}

// actionsInDoubt warns of actions that may or may not have been carried out.
func actionsInDoubt(ctx context.Context, s Subject) Check {
	all, err := s.Ledger.ListUnrestricted(ctx)
	if err != nil {
		return broken("actions", err, fmt.Sprintf("Make %s readable.", s.Profile.Actions()))
	}
	var ids []string
	for _, action := range all {
		if action.Status == actions.Unconfirmed || action.Status == actions.Unreadable {
			ids = append(ids, fmt.Sprintf("%s (%s)", action.ID, action.Status))
		}
	}
	if len(ids) == 0 {
		return ok("actions", "none of %d is in doubt", len(all))
	}
	const fix = "See each with `wamcp actions show ID`, and look at its chat on the phone before sending it again. wamcp never will."
	return Check{"actions", Warn, fmt.Sprintf("%d in doubt: %s", len(ids), strings.Join(ids[:min(len(ids), 10)], ", ")), fix}
}
