package exports

import (
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
)

// holderSearch is the state of one call of [Service.Holders].
type holderSearch struct {
	Purged
	profile  profile.Profile
	reader   *archive.Reader
	messages archive.MessageSet
	// replies are those to the purged messages, in the chats that have been examined.
	replies  map[domain.MessageID]bool
	examined map[domain.ChatID]bool
}

func (s holderSearch) examine(job job) (holder Holder, holds bool, err error) {
	request := job.Request
	holder = Holder{ID: request.ExportID, JobID: job.ID, Running: job.Status == jobs.Running}
	result := job.Result
	if !holder.Running {
		written, err := os.Stat(filepath.Join(s.profile.Exports(), string(holder.ID)))
		if errors.Is(err, fs.ErrNotExist) { // its owner has deleted it
			return holder, false, nil
		}
		if err != nil {
			return holder, false, err
		}
		holder.Files = result.Files
		end := written.ModTime().Add(time.Second) // later than every message of the export
		if result.Coverage.Complete && !result.Coverage.To.IsZero() {
			end = result.Coverage.To // unlike the folder's date, this survives a copy
		}
		request.Period = endingBy(request.Period, end)
	}
	chats, anyHidden, err := s.readableChats(request, holder.Running)
	if err != nil || len(chats) == 0 {
		return holder, false, err
	}
	if anyHidden { // a file may be named after such a chat
		holder.Files = nil
	}
	if holder.Running {
		result = nil
	}
	holds, err = s.holds(request, chats, result)
	return holder, holds, err
}

// readableChats gives the present IDs of an export's chats, without those that are gone or may not be read.
// An export of all chats that is still running may come to hold any.
func (s holderSearch) readableChats(request Request, running bool) (chats []domain.ChatID, anyHidden bool, err error) {
	held, err := chatsHeld(s.profile, request)
	if request.AllChats && running {
		for _, listed := range s.reader.Chats(archive.ChatFilter{View: archive.Recent, Limit: math.MaxInt32}) {
			held = append(held, listed.Item.ID)
		}
	}
	for _, id := range held {
		switch chat, err := s.reader.Chat(string(id)); {
		case domain.HasCode(err, domain.Forbidden):
			anyHidden = true
		case domain.HasCode(err, domain.NotFound):
		case err != nil:
			return nil, false, err
		default:
			chats = append(chats, chat.ID)
		}
	}
	return chats, anyHidden, err
}

// holds looks at the export's chats that the archive still has, and that may be read.
func (s holderSearch) holds(request Request, chats []domain.ChatID, result *Result) (bool, error) {
	for _, id := range chats {
		if slices.Contains(s.Chats, id) {
			return true, nil
		}
		if err := s.loadReplies(id); err != nil {
			return false, err
		}
	}
	matches := func(id string) bool {
		return s.messages.Has(domain.MessageID(id)) || s.replies[domain.MessageID(id)] || slices.Contains(s.People, domain.PersonID(id))
	}
	if result != nil {
		if found, known, err := listedAny(s.profile, request.ExportID, matches); known || err != nil {
			return found, err
		}
	}
	for _, id := range chats {
		if found, err := s.mayHold(request, id, result, matches); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (s holderSearch) loadReplies(chat domain.ChatID) error {
	if s.examined[chat] {
		return nil
	}
	replies, err := s.reader.Quoting(chat, s.messages)
	maps.Copy(s.replies, replies)
	s.examined[chat] = true
	return err
}

// mayHold judges one chat of an export that has no list of contents. An excerpt counts as all that it chooses from.
func (s holderSearch) mayHold(request Request, chat domain.ChatID, result *Result, matches func(id string) bool) (_ bool, err error) {
	// Earlier releases named every member of a group.
	if len(s.People) > 0 && s.reader.WasMember(s.People[0], chat) {
		return true, nil
	}
	switch {
	case result != nil && result.MessageCount == 0:
		return false, nil
	case request.IsExcerpt() || request.isCollection():
		request.MaxMessages = maxMessages
	case result != nil && request.Chat != "":
		if request.Period, err = periodHeld(s.reader, request, result); err != nil {
			return false, err
		}
	}
	request.Chat = chat
	return wouldListAny(s.reader, request, matches)
}
