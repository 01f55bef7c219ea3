package exports

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/files"
	"wamcp/domain/store/profile"
)

// contentsPath is the file that lists, one ID a line, the messages that an export holds or quotes and the people
// it names. A purge reads it. It is kept beside the job's record, because the export's folder is handed to others.
func contentsPath(p profile.Profile, id domain.ExportID) string {
	return filepath.Join(p.Jobs(), string(id)+".contents")
}

// list adds an ID to that file. Flush reports any failed write.
func (v *volumeWriter) list(id string) {
	if id != "" {
		_, _ = v.contents.WriteString(id)
		_ = v.contents.WriteByte('\n')
	}
}

// writeWithContents writes the volumes, and the list of their contents.
func (v *volumeWriter) writeWithContents(ctx context.Context) (written []File, err error) {
	err = files.WriteFile(contentsPath(v.cfg.Profile, v.ExportID), func(w io.Writer) error {
		v.contents = bufio.NewWriterSize(w, 1<<16)
		people, err := v.reader.PeopleShown(func() (err error) {
			written, err = v.writeAll(ctx)
			return err
		})
		for _, participant := range v.whole.head.Participants {
			people = append(people, participant.ID)
		}
		for _, id := range people {
			v.list(string(id))
		}
		return errors.Join(err, v.contents.Flush())
	})
	return written, err
}

// listedAny reports whether matches accepts an ID in an export's list of contents. known is false if there is no list.
func listedAny(p profile.Profile, id domain.ExportID, matches func(id string) bool) (found, known bool, err error) {
	file, err := os.Open(contentsPath(p, id))
	if errors.Is(err, fs.ErrNotExist) {
		return false, false, nil
	}
	if err != nil {
		return false, false, err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for !found && lines.Scan() {
		found = matches(lines.Text())
	}
	return found, true, lines.Err()
}

// wouldListAny replaces [listedAny] for an export with no list: one that is running, or was made by an earlier release.
// It checks what the request selects now.
func wouldListAny(r *archive.Reader, request Request, matches func(id string) bool) (found bool, err error) {
	selected, err := r.Range(request.Chat, request.Period, request.MaxMessages)
	if err != nil {
		return false, err
	}
	people, err := r.PeopleShown(func() error {
		for m, err := range r.Stream(selected) {
			found = matches(string(m.ID))
			if found || err != nil {
				return err
			}
		}
		return nil
	})
	for _, id := range people {
		found = found || matches(string(id))
	}
	return found, err
}

// periodHeld narrows a finished export's period to leave out what the archive has gained since, as by backfill.
// That is safe only if the period in its coverage still has as many messages as the export.
func periodHeld(r *archive.Reader, request Request, result *Result) (domain.Period, error) {
	covered := result.Coverage
	if covered.From.IsZero() || covered.To.IsZero() {
		return request.Period, nil
	}
	narrow := endingBy(request.Period, covered.To)
	// Coverage may begin in the second after its oldest message.
	if from := covered.From.Add(-time.Second); from.After(narrow.From) {
		narrow.From = from
	}
	selected, err := r.Range(request.Chat, narrow, request.MaxMessages)
	if err != nil || selected.Count != result.MessageCount {
		return request.Period, err
	}
	return narrow, nil
}

func endingBy(period domain.Period, end time.Time) domain.Period {
	if period.To.IsZero() || end.Before(period.To) {
		period.To = end
	}
	return period
}
