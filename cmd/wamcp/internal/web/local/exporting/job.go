package exporting

import (
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/chatpick"
	"wamcp/domain"
	"wamcp/domain/jobs"
)

func jobScreen(id domain.JobID) string { return "exports-job?id=" + string(id) }

// find returns the export of the request's "id".
func (s screens) find(r *local.Request) (export, error) {
	return s.findJob(r, domain.JobID(r.FormValue("id")))
}

func (s screens) findJob(r *local.Request, id domain.JobID) (export, error) {
	report, err := s.exports.Peek(r.Context(), id)
	if domain.HasCode(err, domain.NotFound) || domain.HasCode(err, domain.InvalidRequest) {
		return export{}, r.Refusal("That export does not exist, or its chat was removed.")
	}
	if err != nil {
		return export{}, err
	}
	return s.present(r, report), nil
}

func (s screens) showJob(r *local.Request) error {
	e, err := s.find(r)
	if err != nil {
		return err
	}
	view := struct {
		export
		Verifies bool
		Removals []removal
	}{export: e, Verifies: r.FormValue("verify") != ""}
	if e.Result != nil && e.Excerpt != nil { // a job's record lacks the names that are shown
		if e.Excerpt.Senders, err = s.chats.People(r.Context(), e.Request.Senders); err != nil {
			return err
		}
	}
	if view.Removals, err = s.removalsOf(r, e); err != nil {
		return err
	}
	return r.Render(local.Exports, view, jobPage, exportParts, chatpick.Template)
}

// cancel stops an export or ends a schedule.
func (s screens) cancel(r *local.Request) (local.Done, error) {
	e, err := s.find(r)
	if err != nil {
		return local.Done{}, err
	}
	done := local.Done{Next: jobScreen(e.JobID)}
	switch e.Status {
	case jobs.Scheduled:
		done = local.Done{Next: string(local.Exports), Says: r.T("The schedule was cancelled. The exports that it made are still here.")}
	case jobs.Running:
		done.Says = r.T("The export was asked to stop.")
	default:
		done.Says, done.Warns = r.T("It had already ended, so there was nothing to cancel."), true
		return done, nil
	}
	if err := s.jobs.Cancel(r.Context(), e.JobID); err != nil {
		return done, err
	}
	_, err = s.exports.Wait(r.Context(), e.JobID, 0, nil) // an interrupted job must run to see that it was cancelled
	return done, err
}

func (s screens) resume(r *local.Request) (local.Done, error) {
	report, err := s.exports.Wait(r.Context(), domain.JobID(r.FormValue("id")), 0, nil)
	return local.Done{Next: jobScreen(report.JobID)}, err
}

func (s screens) delete(r *local.Request) (local.Done, error) {
	e, err := s.find(r)
	switch {
	case err != nil:
		return local.Done{}, err
	case e.Status == jobs.Running:
		return local.Done{}, r.Refusal("This export is still being made. Stop it first.")
	case e.Result == nil:
		return local.Done{Next: string(local.Exports), Says: r.T("That export had no files left to delete."), Warns: true}, nil
	}
	return local.Done{Next: string(local.Exports), Says: r.T("The export was deleted. The chat's messages are still kept.")}, s.exports.Delete(e.Report)
}
