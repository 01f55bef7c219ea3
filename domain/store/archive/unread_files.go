package archive

import (
	"slices"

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

// isUnread holds for a message m whose file has no reading, or one that lacks scanned pages. A file that an
// import left out, or that was for one view, counts too: it cannot be read, and may be the one that is sought.
const isUnread = `m.extra != '' AND NOT EXISTS (
	SELECT 1 FROM files f CROSS JOIN readings r ON r.sha256 = f.sha256 WHERE f.key = m.key AND r.details ->> '$.scans' IS NULL)`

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
	count := len(r.unreadRefs(s, s.narrow(""), maxFilesChecked, maxUnreadCounted+1))
	unread.Count = min(count, maxUnreadCounted)
	unread.AtLeast = count > maxUnreadCounted ||
		r.exists(`SELECT 1 FROM (`+r.hits(s)+` LIMIT 1 OFFSET ?)`, s.narrow(""), s.from, s.to, maxFilesChecked)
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
			ids = append(ids, mapped(r.unreadRefs(files, files.narrow(""), maxFilesListed, maxUnreadListed), messageID)...)
		}
	}
	return ids, nil
}

// ofTypes narrows s to some types of file, newest first, and reports whether it has any of them.
func (s selection) ofTypes(types ...domain.MessageType) (selection, bool) {
	s.Types = slices.DeleteFunc(slices.Clone(types), func(kind domain.MessageType) bool {
		return len(s.Types) > 0 && !slices.Contains(s.Types, kind)
	})
	s.Shared, s.OldestFirst = false, false
	return s, len(s.Types) > 0
}

// unreadRefs gives the refs of up to limit unread files among the newest hits of an expression that s has narrowed.
// It looks at no more than checked of them.
func (r *Reader) unreadRefs(s selection, expression string, checked, limit int) []int64 {
	defer r.interruptibly()()
	return r.intColumn(`SELECT m.ref FROM (`+r.hits(s)+` LIMIT ?) h CROSS JOIN messages m ON m.key = h.key
		WHERE `+isUnread+` AND `+r.notEnded()+` LIMIT ?`, expression, s.from, s.to, checked, limit)
}
