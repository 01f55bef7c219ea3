package exports

import (
	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// previewCollection fills in what a collection would hold. It counts the files that only their content could rule out.
func (r Request) previewCollection(reader *archive.Reader, at history.Moment, preview *Preview) error {
	c, err := r.gather(reader)
	if err != nil {
		return err
	}
	if err := r.judge(reader, &c, at, nil); err != nil {
		return err
	}
	if err := preview.setCollectionTotals(r, reader, c); err != nil {
		return err
	}
	if r.Chat != "" {
		preview.Chat = c.members[0].chat
	}
	for _, m := range c.members {
		if r.IncludesMedia() {
			wanted, err := r.attachments(reader, m)
			if err != nil {
				return err
			}
			preview.Attachments += len(wanted)
		}
		if err := r.previewMember(reader, m, preview); err != nil {
			return err
		}
	}
	if len(preview.Messages) > 0 {
		preview.MoreMessages = preview.MessageCount - len(preview.Messages)
	}
	return nil
}

// previewMember adds a chat's files, or its chosen messages, while the preview has room.
func (r Request) previewMember(reader *archive.Reader, m *member, preview *Preview) error {
	room := min(previewMessages-len(preview.Messages), m.count)
	add := func(e domain.Entry) {
		e.SetChat(m.chat)
		preview.add(e)
	}
	switch {
	case r.Format == Files:
		for i, f := range m.files[:room] {
			add(domain.Entry{Number: i + 1, Message: f.message()})
		}
	case r.IsExcerpt():
		for e, err := range (selection{m.share}).entries(reader, 0, room) {
			if err != nil {
				return err
			}
			add(*e)
		}
	}
	return nil
}
