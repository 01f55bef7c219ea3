package tools

import (
	"context"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/service/importer"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/records"
	"wamcp/domain/text"
	"wamcp/exports"
	"wamcp/media"
)

type jobList struct {
	Jobs       []exports.Report  `json:"jobs"`
	Actions    []actions.Action  `json:"actions"`
	Batches    []media.Summary   `json:"batches,omitempty"`
	Imports    []importer.Report `json:"imports,omitempty"`
	NextCursor string            `json:"next_cursor,omitempty"`
	Hint       string            `json:"hint,omitempty"`
}

// stored is a job or an action that has not been loaded. load gives nil for one that the list leaves out.
type stored struct {
	profile.Entry
	load func(context.Context, profile.Entry) (any, error)
}

// listJobs pages through jobs and actions together, newest first. It loads no more than fill the page.
func listJobs(ctx context.Context, c call, p paging) (jobList, error) {
	list := jobList{Jobs: []exports.Report{}, Actions: []actions.Action{}}
	pg, err := c.page(p, "jobs", 20)
	if err != nil {
		return list, err
	}
	all, err := c.allStored()
	if err != nil {
		return list, err
	}
	var loaded []archive.Listed[any]
	for _, entry := range afterCursor(pg, all) {
		item, err := entry.Item.load(ctx, entry.Item.Entry)
		if err != nil {
			return list, err
		}
		if item != nil {
			loaded = append(loaded, archive.Listed[any]{Item: item, Position: entry.Position})
		}
		if len(loaded) > pg.Limit {
			break
		}
	}
	var items []any
	items, list.NextCursor = fill(pg, loaded)
	if list.Hint = pg.hint(""); len(items) == 0 {
		list.Hint = c.explainNothing(ctx, "")
	}
	for _, item := range items {
		switch item := item.(type) {
		case exports.Report:
			list.Jobs = append(list.Jobs, item)
		case media.Summary:
			list.Batches = append(list.Batches, item)
		case importer.Report:
			list.Imports = append(list.Imports, item)
		case actions.Action:
			list.Actions = append(list.Actions, item)
		}
	}
	return list, nil
}

func (c call) allStored() (all []archive.Listed[stored], err error) {
	add := func(entries []profile.Entry, load func(context.Context, profile.Entry) (any, error)) {
		for _, entry := range entries {
			all = append(all, archive.Listed[stored]{Item: stored{entry, load}, Position: archive.Position{Key: entry.Created.UnixMicro()}})
		}
	}
	entries, err := c.Jobs.Entries()
	if err != nil {
		return nil, err
	}
	add(entries, c.listedJob)
	ofActions, err := c.Ledger.Entries()
	entries = nil
	for _, entry := range ofActions {
		entries = append(entries, profile.Entry{ID: entry.ID, Created: entry.Created})
	}
	add(entries, c.listedAction)
	return all, err
}

func (c call) listedJob(ctx context.Context, entry profile.Entry) (any, error) {
	job := c.Jobs.Load(entry)
	if batch, isBatch := media.Summarise(job); isBatch {
		return batch, nil
	}
	if report, isImport := importer.Summarise(job); isImport {
		return report, nil
	}
	report, shown, err := c.Exports.Listed(ctx, job)
	if !shown {
		return nil, err
	}
	c.link(report)
	return report, nil
}

func (c call) listedAction(ctx context.Context, entry profile.Entry) (any, error) {
	action, visible, err := c.Ledger.Load(ctx, records.Entry{ID: entry.ID})
	if !visible {
		return nil, err
	}
	// The phrase goes only with the whole preview.
	action.Preview, action.ConfirmationPhrase, action.Advice = text.Excerpt(action.Preview, 200), "", domain.Advice{}
	return action, nil
}
