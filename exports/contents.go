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

// contentsPath is the file that lists, an ID a line, the messages that an export holds or quotes and the people whom
// it names. A purge reads it. It lies beside the job's record, because the export's folder is handed to others.
func contentsPath(p profile.Profile, id domain.ExportID) string {
	return filepath.Join(p.Jobs(), string(id)+".contents")
}

// contents writes that file. A failure sticks in the buffer until it is flushed.
type contents struct{ *bufio.Writer }

func (c contents) add(id string) {
	if id != "" {
		_, _ = c.WriteString(id)
		_ = c.WriteByte('\n')
	}
}

func (c contents) addMessage(m *domain.Message) {
	c.add(string(m.ID))
	c.add(string(m.ReplyTo))
}

// bindAndList is [binder.bind], and lists the contents of what that writes.
func (b binder) bindAndList(ctx context.Context) (written []File, err error) {
	err = files.WriteFile(contentsPath(b.cfg.Profile, b.ExportID), func(w io.Writer) error {
		b.contents = contents{bufio.NewWriterSize(w, 1<<16)}
		people, err := b.reader.PeopleShown(func() (err error) {
			written, err = b.bind(ctx)
			return err
		})
		for _, participant := range b.whole.head.Participants {
			people = append(people, participant.ID)
		}
		for _, id := range people {
			b.contents.add(string(id))
		}
		return errors.Join(err, b.contents.Flush())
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

// wouldListAny is the same for an export with no list: one under way, or of an earlier release.
// It goes by what the request selects today.
func wouldListAny(r *archive.Reader, request Request, matches func(id string) bool) (found bool, err error) {
	run, err := r.Range(request.Chat, request.Period, request.MaxMessages)
	if err != nil {
		return false, err
	}
	people, err := r.PeopleShown(func() error {
		for m, err := range r.Stream(run) {
			if found = matches(string(m.ID)); found || err != nil {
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
// That is safe only if the stretch that its coverage spoke for has just as many messages as the export.
func periodHeld(r *archive.Reader, request Request, result Result) (domain.Period, error) {
	covered := result.Coverage
	if covered.From.IsZero() || covered.To.IsZero() {
		return request.Period, nil
	}
	narrow := endingBy(request.Period, covered.To)
	// Coverage may begin in the second after its oldest message.
	if from := covered.From.Add(-time.Second); from.After(narrow.From) {
		narrow.From = from
	}
	run, err := r.Range(request.Chat, narrow, request.MaxMessages)
	if err != nil || run.Count != result.MessageCount {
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
