package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"wamcp/domain/jobs"
)

// muchRoom is how many bytes of exports are worth a warning while a schedule adds to them.
const muchRoom = 1_000_000_000

// exportsRoom shows what exports take, since each was asked for and none is removed to make room.
func exportsRoom(s Subject) Check {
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
	if size >= muchRoom {
		check.Status = Warn
		check.Fix = "Delete the exports that you no longer need from that folder. Your assistant can cancel a schedule."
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
