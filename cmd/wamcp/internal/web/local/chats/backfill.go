package chats

import (
	"net/url"
	"slices"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
)

// askedArgument names, in a screen's address, the backfill that the screen reports on.
const askedArgument = "asked"

// askForm is the button that asks the phone for what is missing.
type askForm struct {
	// Chat is empty for all chats, and Period for all time.
	Chat   domain.ChatID
	Period string
	// Route and Arguments lead back to where the person was.
	Route, Arguments string
}

func (s *screens) askPhone(r *local.Request) (local.Done, error) {
	route := r.PostFormValue("route")
	arguments, err := url.ParseQuery(r.PostFormValue("arguments"))
	if err != nil || !slices.Contains([]string{listRoute, chatRoute, activityRoute}, route) {
		return local.Done{}, r.Refusal("There is no such screen.")
	}
	job, err := s.backfills.Start(r.Context(), domain.ChatID(r.PostFormValue("chat")), r.PostFormValue("period"))
	arguments.Set(askedArgument, string(job))
	return local.Done{Next: route + "?" + arguments.Encode()}, err
}

// asking is how a backfill stands.
type asking struct {
	Job       domain.JobID
	IsRunning bool
	// Says is its progress, or how it ended.
	Says string
	// FellShort is set if something is still missing, and MayImport if only a file can bring that.
	FellShort, MayImport bool
}

func (s *screens) askingOf(r *local.Request, job domain.JobID) *asking {
	described, err := s.jobs.Wait(stored(r), job, 0, nil)
	report, isBackfill := described.Report.(history.Report)
	a := &asking{Job: job, FellShort: true}
	switch {
	case err != nil:
		a.Says = r.Explain(err)
	case !isBackfill:
		return nil
	case report.Failure != nil:
		a.Says = r.Explain(report.Failure)
	case report.Status == jobs.Running:
		a.IsRunning, a.FellShort = true, false
		a.Says = r.T("Asking the phone. Keep WhatsApp open on it.")
		if p := report.Progress; p != nil && p.Messages > 0 {
			a.Says += " " + r.T("So far: %s.", r.Words.Messages(p.Messages))
		}
	case len(report.StillLacking) == 0:
		a.Says, a.FellShort = r.T("The phone has sent all that it could."), false
	default:
		a.explain(r, report.StillLacking[0].Reason)
	}
	return a
}

func (a *asking) explain(r *local.Request, reason domain.StopReason) {
	switch reason {
	case domain.PhoneNoResponse:
		a.Says = r.T("The phone did not answer, or sent nothing older. Open WhatsApp on it, and ask again.")
	case domain.NotBackfilled:
		a.Says = r.T("The request stopped before its end. What came is kept: ask again in a few minutes.")
	case domain.PhoneDenied, domain.NoAnchor:
		a.Says, a.MayImport = r.Words.StopReason(reason), true
	default:
		a.Says = r.T("The rest cannot be asked of the phone.")
	}
}

// showAsking is the live part of a backfill. Once that has ended, the part is gone, and so the frame loads the screen again.
func (s *screens) showAsking(r *local.Request) error {
	a := s.askingOf(r, domain.JobID(r.FormValue("job")))
	if a != nil && !a.IsRunning {
		a = nil
	}
	return r.RenderPart("asking", a, parts)
}
