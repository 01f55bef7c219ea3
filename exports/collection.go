package exports

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// conversationKinds are the chats of an export of all chats. Statuses and channels are broadcasts, and are exported only by name.
var conversationKinds = []domain.ChatKind{domain.DirectChat, domain.GroupChat}

// collection is what one snapshot has for an export with a folder for each chat.
type collection struct {
	// members has every chat that was looked at, whether or not it has anything to export.
	members []*member
	// known has all the readable chats, oldest first.
	known []archive.KnownChat
	// coverage is that of them all. It is set by [Request.judge].
	coverage domain.Coverage
}

// member is one chat of a collection.
type member struct {
	share
	lastAt time.Time
	// count is how many messages the export has of it. For the format [Files], those are the messages of files.
	count int
	files []sentFile
	// coverage has no stop reason until it has been judged.
	coverage domain.Coverage

	// The rest is set as it is written. documents are paths from the top folder.
	folder    string
	documents []File
	originals *domain.Originals
}

// isListed reports whether the index names the chat. One with nothing to export is named if it may have had something.
func (m *member) isListed() bool { return m.count > 0 || m.coverage.MayLack() }

// gather selects what the request asks for in each of its chats.
func (r Request) gather(reader *archive.Reader) (c collection, err error) {
	c.known = reader.KnownChats()
	chats, err := r.chatsToCollect(reader, c.known)
	if err != nil {
		return c, err
	}
	for _, chat := range chats {
		m := &member{lastAt: chat.LastAt}
		if err := r.selectMember(reader, chat.Chat, m); err != nil {
			return c, err
		}
		c.members = append(c.members, m)
	}
	return c, nil
}

func (r Request) chatsToCollect(reader *archive.Reader, known []archive.KnownChat) (chats []archive.KnownChat, err error) {
	if r.AllChats {
		return slices.DeleteFunc(slices.Clone(known), func(chat archive.KnownChat) bool { return !slices.Contains(conversationKinds, chat.Kind) }), nil
	}
	for _, id := range r.Chats() {
		chat, err := reader.Chat(string(id))
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(chats, func(earlier archive.KnownChat) bool { return earlier.ID == chat.ID }) { // two may have been merged since
			chats = append(chats, archive.KnownChat{Chat: chat})
		}
	}
	return chats, nil
}

func (r Request) selectMember(reader *archive.Reader, chat domain.Chat, m *member) error {
	if r.Format == Files {
		return r.selectFiles(reader, chat, m)
	}
	selected, err := r.selectIn(reader, []domain.ChatID{chat.ID})
	if err == nil {
		m.share, m.count = selected[0], selected[0].Count
	}
	return err
}

func (c collection) count() (n int) {
	for _, m := range c.members {
		n += m.count
	}
	return n
}

// attachments lists those of a member's messages that have one, oldest first.
func (r Request) attachments(reader *archive.Reader, m *member) (all []attached, err error) {
	if r.Format != Files && m.count > 0 {
		return listAttached(reader.Stream(m.Range))
	}
	for _, f := range m.files {
		all = append(all, f.attached)
	}
	return all, nil
}

// listed has the chats that the index names.
func (c collection) listed() []*member {
	return slices.DeleteFunc(slices.Clone(c.members), func(m *member) bool { return !m.isListed() })
}

// setCollectionTotals takes the totals of a collection that has been judged. The partial chats come first, and then the largest.
func (t *Totals) setCollectionTotals(r Request, reader *archive.Reader, c collection) (err error) {
	t.MessageCount, t.Coverage = c.count(), c.coverage
	listed := c.listed()
	slices.SortStableFunc(listed, func(a, b *member) int {
		return cmp.Or(falseFirst(b.coverage.MayLack(), a.coverage.MayLack()), b.count-a.count, strings.Compare(a.chat.Name, b.chat.Name))
	})
	for _, m := range listed {
		t.addChat(domain.Section{Chat: m.chat, MessageCount: m.count, Coverage: m.coverage})
	}
	if !r.IsExcerpt() {
		return nil
	}
	var selected selection
	for _, m := range c.members {
		selected = append(selected, m.share)
	}
	if t.Excerpt, err = r.describeExcerpt(reader, selected); err == nil && r.Format == Files {
		t.Excerpt.Chosen, t.Excerpt.Omitted = t.MessageCount, t.Excerpt.Omitted+selected.count()-t.MessageCount
	}
	return err
}
