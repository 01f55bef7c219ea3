package exports

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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

// contents writes that file. A failed write shows when it is flushed.
type contents struct{ *bufio.Writer }

func (c contents) add(id string) {
	if id != "" {
		_, _ = c.WriteString(id)
		_ = c.WriteByte('\n')
	}
}

// recordContents keeps what write adds to t.contents.
func (t *task) recordContents(write func() error) error {
	return files.WriteFile(contentsPath(t.cfg.Profile, t.ExportID), func(w io.Writer) error {
		t.contents = contents{bufio.NewWriterSize(w, 1<<16)}
		return cmp.Or(write(), t.contents.Flush())
	})
}

// writeListed writes the volumes, and adds the people whom they show to the contents.
func (v *volumeWriter) writeListed(ctx context.Context) (written []File, err error) {
	people, err := v.reader.PeopleShown(func() (err error) {
		written, err = v.writeAll(ctx)
		return err
	})
	for _, participant := range v.whole.head.Participants {
		people = append(people, participant.ID)
	}
	for _, id := range append(people, v.Senders...) {
		v.contents.add(string(id))
	}
	return written, err
}

// chatsPath is the file that lists, one ID a line, the chats that an export of all chats holds.
func chatsPath(p profile.Profile, id domain.ExportID) string {
	return filepath.Join(p.Jobs(), string(id)+".chats")
}

// recordChats keeps the chats that an export of all chats holds, before any of it can be read.
func (t *task) recordChats(chats []domain.ChatID) error {
	return files.WriteFile(chatsPath(t.cfg.Profile, t.ExportID), func(w io.Writer) error {
		list := contents{bufio.NewWriter(w)}
		for _, id := range chats {
			list.add(string(id))
		}
		return list.Flush()
	})
}

// chatsHeld lists the chats of an export. One of all chats has none until it has chosen them.
func chatsHeld(p profile.Profile, request Request) (chats []domain.ChatID, err error) {
	if !request.AllChats {
		return request.Chats(), nil
	}
	list, err := os.ReadFile(chatsPath(p, request.ExportID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for id := range strings.FieldsSeq(string(list)) {
		chats = append(chats, domain.ChatID(id))
	}
	return chats, err
}

// removeLists removes what is kept beside the job's record of an export that is gone.
func removeLists(p profile.Profile, id domain.ExportID) error {
	return errors.Join(os.RemoveAll(contentsPath(p, id)), os.RemoveAll(chatsPath(p, id)))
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
