package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/media/extract"
)

// largeExports is how many bytes of exports are worth a warning while a schedule adds to them.
const largeExports = 1_000_000_000

// exportsSize reports the disk space that exports take, since wamcp never removes one.
func exportsSize(s Subject) Check {
	folder := s.Profile.Exports()
	size, sizeErr := folderSize(folder)
	open, err := s.Jobs.Unfinished()
	if err := errors.Join(sizeErr, err); err != nil {
		return broken("exports", err, fmt.Sprintf("Make %s and %s readable.", folder, s.Profile.Jobs()))
	}
	var recurring []string
	for _, job := range open {
		if job.Status == jobs.Scheduled && job.Schedule.Every != jobs.Once {
			recurring = append(recurring, fmt.Sprintf("%s, every %s", job.ID, job.Schedule.Every))
		}
	}
	check := ok("exports", "%s in %s", humanize.Bytes(size), folder)
	if len(recurring) == 0 {
		return check
	}
	check.Detail += "; these schedules add to them: " + strings.Join(recurring, "; ")
	if size >= largeExports {
		return check.with(Warn, "Delete the exports that you no longer need from that folder. Your assistant can cancel a schedule.")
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
func processors(ctx context.Context, s Subject) (checks []Check) {
	available, err := s.Media.Processors(ctx)
	if err != nil {
		return []Check{broken("processors", err, "")}
	}
	for _, p := range available.List() {
		note := say(p.Note.Advice)
		check := Check{p.Name, Warn, "optional, and not there; it reads " + p.Reads, note}
		if p.Available {
			check = ok(p.Name, "%s", strings.TrimSpace("reads "+p.Reads+". "+note))
		}
		if p.Available && p.Name == "tesseract" {
			if err := extract.CheckOCR(ctx, ""); err != nil {
				check = Check{p.Name, Warn, err.Error(), domain.AsError(err).Hint}
			}
		}
		checks = append(checks, check)
	}
	return checks
}
