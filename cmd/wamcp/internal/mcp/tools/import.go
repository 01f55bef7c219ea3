package tools

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/service/importer"
)

func startImport(ctx context.Context, c call, request jobsRequest) (importer.Report, error) {
	id, err := c.Imports.Start(ctx, request.MessageID, request.DateOrder)
	if err != nil {
		return importer.Report{}, err
	}
	return c.Imports.Wait(ctx, id, patience)
}

// onImport is whatsapp_jobs for an import that has started.
func onImport(ctx context.Context, c call, op string, id domain.JobID) (importer.Report, error) {
	switch op {
	case "repeat":
		return importer.Report{}, domain.Errorf(domain.InvalidRequest, "only exports are repeated").WithHint("Import the message again; nothing is doubled.")
	case "cancel":
		if err := c.Jobs.Cancel(id); err != nil {
			return importer.Report{}, err
		}
		fallthrough
	case "wait":
		return c.Imports.Wait(ctx, id, patience)
	}
	return c.Imports.Wait(ctx, id, 0)
}
