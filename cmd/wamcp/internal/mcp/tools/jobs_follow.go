package tools

import (
	"context"
	"math"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/exports"
	"wamcp/media"
)

func getJob(ctx context.Context, c call, r jobsRequest) (any, error) {
	if r.ActionID != "" {
		return c.Ledger.Get(ctx, r.ActionID)
	}
	return c.awaitJob(ctx, r.JobID, 0, r.paging)
}

func waitForJob(ctx context.Context, c call, r jobsRequest) (any, error) {
	if r.ActionID != "" {
		return c.Ledger.Wait(ctx, r.ActionID, waitTimeout)
	}
	return c.awaitJob(ctx, r.JobID, waitTimeout, r.paging)
}

func cancelJob(ctx context.Context, c call, r jobsRequest) (any, error) {
	if r.ActionID != "" {
		return c.Ledger.Cancel(ctx, r.ActionID)
	}
	if err := c.Jobs.Cancel(ctx, r.JobID); err != nil {
		return nil, err
	}
	return c.awaitJob(ctx, r.JobID, waitTimeout, r.paging)
}

// awaitJob presents a job of any kind once it has ended, or as it is after timeout.
func (c call) awaitJob(ctx context.Context, id domain.JobID, timeout time.Duration, p paging) (any, error) {
	job, err := c.Jobs.Wait(ctx, id, timeout, c.showProgress)
	if err != nil {
		return nil, err
	}
	return c.present(job, p)
}

// present adds links or pages to the reports that need them. Any other is shown as it is.
func (c call) present(job jobs.Described, p paging) (any, error) {
	switch report := job.Report.(type) {
	case exports.Report:
		return c.showExport(report), nil
	case media.Report:
		pg, err := c.page(p, report.JobID, math.MaxInt)
		if err != nil {
			return nil, err
		}
		return pageReport(pg, report, 0), nil
	}
	return job.Report, nil
}
