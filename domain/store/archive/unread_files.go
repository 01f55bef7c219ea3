package archive

import (
	"slices"
	"strconv"
	"strings"

	"wamcp/domain"
)

// Counting unread files is a part of every search, so it stops at maxUnreadCounted of them, or after looking at maxFilesChecked.
const (
	maxUnreadCounted = 500
	maxFilesChecked  = 2000
)

// Listing them comes before seconds of reading, and so may look much further.
const (
	maxUnreadListed = 1000
	maxFilesListed  = 200_000
)

// The files of a chat of up to smallChat messages are found by passing over those. The search index would take
// longer, since it skips through the files of all other chats to reach each one.
const smallChat = 50_000

// isUnread holds for a message m whose file has no reading, or one that lacks scanned pages or [domain.Reading.IsOutdated]. A file that an
// import left out, or that was for one view, counts too: it cannot be read, and may be the one that is sought.
var isUnread = `m.extra != '' AND NOT EXISTS (
	SELECT 1 FROM files f CROSS JOIN readings r ON r.sha256 = f.sha256 WHERE f.key = m.key AND r.details ->> '$.scans' IS NULL
		AND (r.details ->> '$.edition' >= ` + strconv.Itoa(domain.ReadingEdition) + `
			OR r.details ->> '$.processor' IN ('` + strings.Join(domain.SpeechProcessors, "', '") + `')))`

// UnreadFiles counts the files among f's messages, its query and place aside, whose content a search cannot see.
func (r *Reader) UnreadFiles(f Filter) (unread domain.UnreadFiles, err error) {
	f.After = Position{}
	s, err := r.selection(f)
	if err != nil {
		return unread, err
	}
	s, hasFiles := s.ofTypes(fileTypes...)
	if !hasFiles {
		return unread, nil
	}
	files := r.filesOf(s, false)
	count := len(r.unreadRefs(files, maxFilesChecked, maxUnreadCounted+1))
	unread.Count = min(count, maxUnreadCounted)
	unread.AtLeast = count > maxUnreadCounted ||
		r.exists(`SELECT 1 FROM (`+files.query+` LIMIT 1 OFFSET ?)`, append(files.params, maxFilesChecked)...)
	return unread, nil
}

// ListUnreadFiles lists messages that [Reader.UnreadFiles] counts: the types that are quickest to read first, and the newest of each.
func (r *Reader) ListUnreadFiles(f Filter) (ids []domain.MessageID, err error) {
	s, err := r.selection(f)
	if err != nil {
		return nil, err
	}
	for _, kind := range []domain.MessageType{domain.DocumentMessage, domain.ImageMessage, domain.AudioMessage, domain.VideoMessage} {
		if files, hasFiles := s.ofTypes(kind); hasFiles {
			ids = append(ids, mapped(r.unreadRefs(r.filesOf(files, false), maxFilesListed, maxUnreadListed), messageID)...)
		}
	}
	return ids, nil
}

// ofTypes narrows s to some types of file, newest first, and reports whether it has any of them.
func (s selection) ofTypes(types ...domain.MessageType) (selection, bool) {
	s.Types = slices.DeleteFunc(slices.Clone(types), func(kind domain.MessageType) bool {
		return len(s.Types) > 0 && !slices.Contains(s.Types, kind) || !mayHold(kind, s.Has)
	})
	s.Shared, s.OldestFirst = false, false
	return s, len(s.Types) > 0
}

// fileKeys is a query for the keys of some files, newest first.
type fileKeys struct {
	query  string
	params args
}

// filesOf selects the files of a selection that [selection.ofTypes] has narrowed. ownerApart leaves out the owner's.
func (r *Reader) filesOf(s selection, ownerApart bool) fileKeys {
	if !s.needsIndex() && r.messagesIn(s) <= smallChat {
		where := r.where(s)
		if ownerApart {
			where += ` AND NOT ` + idIs("m.sender", owner)
		}
		return fileKeys{`SELECT key FROM messages m WHERE ` + where + ` ORDER BY m.key DESC`, args{s.from, s.to}}
	}
	expression := s.narrow("")
	if ownerApart {
		expression = "(" + expression + ") NOT " + anyTag(senderTag(owner))
	}
	return fileKeys{r.hits(s), args{expression, s.from, s.to}}
}

// unreadRefs gives the refs of up to limit unread files among the first so many that it checks.
func (r *Reader) unreadRefs(files fileKeys, checked, limit int) []int64 {
	defer r.interruptibly()()
	return r.intColumn(`SELECT m.ref FROM (`+files.query+` LIMIT ?) h CROSS JOIN messages m ON m.key = h.key
		WHERE `+isUnread+` AND `+r.notEnded()+` LIMIT ?`, append(files.params, checked, limit)...)
}
