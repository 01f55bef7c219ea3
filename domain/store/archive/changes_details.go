package archive

import (
	"bytes"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"wamcp/domain"
)

// copyDelay is how many seconds an HD copy may follow its original. It waits for the sender's upload.
const copyDelay = 24 * 60 * 60

// updateDetails applies the changes to m's file, poll, link preview and parts, and reports whether its file was replaced.
func (w *writer) updateDetails(m *row, changes []change) (fileReplaced bool) {
	if m.flags.has(flagDeleted) {
		w.deleteParts(m, changes)
	}
	if m.extra == "" {
		return false
	}
	e := w.extraOf(m)
	better, found := w.betterFile(m, changes)
	switch {
	case e.ViewOnce:
		// A copy need not be marked like its original, and holds the keys to the same picture.
		w.exec(`DELETE FROM changes WHERE bucket = ? AND wa_id = ? AND kind = ? AND actor = ?`, bucketOf(m.waID), m.waID, int(domain.ChangeBetterFile), m.sender)
		return false
	case found && e.Media != nil:
		e.Media = &better.Media
		fileReplaced = w.replaceFile(m.key, better)
	case e.Poll != nil:
		addOptions(e.Poll, changes)
	case e.LinkPreview != nil && m.flags.has(flagEdited) && !strings.Contains(m.text, e.LinkPreview.URL):
		e.LinkPreview = nil
	default:
		return false
	}
	w.setExtra(m, &e)
	return fileReplaced
}

// betterFile is the HD copy that m's author has sent of it. Nothing proves that a copy shows the same picture,
// so only the first counts, and none that was sent long after m or after its deletion.
func (t *txn) betterFile(m *row, changes []change) (better domain.BetterFile, found bool) {
	for _, c := range changes {
		switch {
		case c.at/1000 > secondOf(m.key)+copyDelay, c.kind == domain.ChangeRevoke && c.at != 0 && t.mayChange(m, c):
			return better, false
		case c.kind == domain.ChangeBetterFile && t.mayChange(m, c):
			t.fail(json.Unmarshal([]byte(c.value), &better))
			return better, m.is(better.Type)
		}
	}
	return better, false
}

// replaceFile does nothing if the message has that file already, since its ticket may have been renewed.
func (w *writer) replaceFile(key int64, better domain.BetterFile) (changed bool) {
	var sum []byte
	w.one(`SELECT sha256 FROM files WHERE key = ?`, args{key}, &sum)
	if bytes.Equal(sum, better.SHA256) {
		return false
	}
	w.dropFile(key)
	w.storeFileAndRaw(key, &domain.Incoming{File: &domain.File{SHA256: better.SHA256, Ticket: better.Ticket}})
	return true
}

// addOptions lists the added options after the poll's own, in the order in which they were added.
func addOptions(poll *domain.Poll, changes []change) {
	poll.Options = slices.DeleteFunc(poll.Options, func(option domain.PollOption) bool { return option.Added })
	poll.UnreadableOptions = 0
	for _, c := range changes {
		opens := func(other change) bool {
			return other.kind == c.kind && other.value != "" && other.at == c.at+domain.SealedLead.Milliseconds()
		}
		switch {
		case c.kind != domain.ChangePollOption:
		case c.value == "":
			if !slices.ContainsFunc(changes, opens) {
				poll.UnreadableOptions++
			}
		case !slices.ContainsFunc(poll.Options, func(option domain.PollOption) bool { return option.Name == c.value }):
			poll.Options = append(poll.Options, domain.PollOption{Name: c.value, Added: true})
		}
	}
}

// deleteParts deletes the rows that hold the pictures of a deleted message.
func (w *writer) deleteParts(m *row, changes []change) {
	for _, c := range changes {
		if c.kind != domain.ChangePart || !w.mayChange(m, c) {
			continue
		}
		if part, found := w.find(m.chat, m.sender, c.value); found && !part.flags.has(flagDeleted) {
			w.recordOwnChange(&part, domain.ChangeRevoke, "")
			w.applyChanges(&part)
		}
	}
}

// originalOf is the ID of the message of which waID is a second encoding. author may be nobody.
func (t *txn) originalOf(waID string, chat, author int64) (original string, isCopy bool) {
	for _, c := range t.changesAt(waID) {
		if c.kind == domain.ChangeCopyOf && t.concerns(c, chat, author) {
			return c.value, true
		}
	}
	return "", false
}

// concerns reports whether c may be aimed at an author's message in a chat. An unknown author, on either side, matches any.
func (t *txn) concerns(c change, chat, author int64) bool {
	return t.party(c.chat).id == chat && (author == nobody || c.author == nobody || t.party(c.author).id == author)
}

// joinCopy records that waID is a copy, and passes on to its original whatever was done to it before that was known.
func (w *writer) joinCopy(waID string, copyOf change) {
	// History has only a mark where a deleted copy was, and a copy that could not be decrypted left a placeholder.
	if m, found := w.find(copyOf.chat, nobody, waID); found {
		if m.sender != copyOf.author || !m.flags.has(flagReplaceable) {
			return // the ID is another message's
		}
		w.remove(&m)
	}
	earlier := w.changesAt(waID)
	w.insertChange(waID, copyOf)
	for _, c := range earlier {
		if c.kind != domain.ChangeCopyOf && w.concerns(c, copyOf.chat, copyOf.author) {
			w.exec(`DELETE FROM changes WHERE `+isChange, c.key(waID)...)
			w.changeMessage(copyOf.value, c)
		}
	}
}

// remove deletes a placeholder, or a row that turned out not to be a message. The changes aimed at its ID stay.
func (w *writer) remove(m *row) {
	w.flush()
	w.dropFile(m.key)
	for _, table := range []string{"messages", "raw_messages", "retired_refs"} {
		w.exec(`DELETE FROM `+table+` WHERE key = ?`, m.key)
	}
	if m.sender == owner {
		w.recount(m.chat)
		return
	}
	w.exec(`UPDATE parties SET messages = messages - 1, last_key = (SELECT ifnull(max(key), 0) FROM messages WHERE chat = ?1) WHERE id = ?1`, m.chat)
	clear(w.parties)
}
