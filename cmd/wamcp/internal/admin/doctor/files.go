package doctor

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"wamcp/domain/jobs"
	"wamcp/media/extract"
)

// largeExports is how many bytes of exports are worth a warning while a schedule adds to them.
const largeExports = 1_000_000_000

// exportsSize reports the disk space that exports take, since wamcp never removes one.
func (e examiner) exportsSize(s Subject) Check {
	folder := s.Profile.Exports()
	size, sizeErr := folderSize(folder)
	open, err := s.Jobs.Unfinished()
	if err := errors.Join(sizeErr, err); err != nil {
		return e.broken("exports", err, e.T("Make %s and %s readable.", folder, s.Profile.Jobs()))
	}
	var recurring []string
	for _, job := range open {
		if job.Status == jobs.Scheduled && job.Schedule.Every != jobs.Once {
			recurring = append(recurring, e.T("%s, every %s ## schedule", job.ID, e.Translate(string(job.Schedule.Every))))
		}
	}
	check := e.ok("exports", "%s in %s ## size and folder", humanize.Bytes(size), folder)
	if len(recurring) == 0 {
		return check
	}
	check.Detail += e.T("; these schedules add to them: %s", strings.Join(recurring, "; "))
	if size >= largeExports {
		return check.with(Warn, e.fix("Delete the exports that you no longer need from that folder. Your assistant can cancel a schedule.",
			"Delete the ones that you no longer need under Exports. Your assistant can cancel a schedule."))
	}
	return check
}

func folderSize(folder string) (size uint64, err error) {
	err = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if err == nil && info.Mode().IsRegular() {
			size += uint64(info.Size())
		}
		if errors.Is(err, fs.ErrNotExist) { // an export that finishes is renamed
			return nil
		}
		return err
	})
	return size, err
}

// processors checks the programs that read attachments. All are optional, so a missing one is only a warning.
func (e examiner) processors(ctx context.Context, s Subject) (checks []Check) {
	available, err := s.Media.Processors(ctx)
	if err != nil {
		return []Check{e.broken("processors", err, "")}
	}
	for _, p := range available.List() {
		check := e.processor(ctx, p)
		check.IsOptional = check.Status != OK
		checks = append(checks, check)
	}
	return checks
}

func (e examiner) processor(ctx context.Context, p extract.Processor) Check {
	note := e.Say(p.Note.Advice)
	reads := e.Translate(p.Reads)
	if !p.Available {
		missing := finding(p.Name, Warn, e.T("optional, and not there; it reads %s", reads), note)
		if p.Name == "speech" {
			return missing.mendedBy(RepairSpeech)
		}
		return e.withoutCommands(missing)
	}
	if p.Name == "tesseract" {
		if err := extract.CheckOCR(ctx, ""); err != nil {
			return e.withoutCommands(e.broken(p.Name, err, ""))
		}
	}
	return Check{Name: p.Name, Status: OK, Detail: strings.TrimSpace(e.T("reads %s. %s", reads, note))}
}

// withoutCommands is the warning about an optional program. Its own fix is a command of the system's, which the page does not show.
func (e examiner) withoutCommands(check Check) Check {
	if e.Page {
		return check.with(Warn, e.T("All else works without it. If you need it, ask whoever looks after this computer to install the program %s.", check.Name))
	}
	return check.with(Warn, check.Fix)
}
