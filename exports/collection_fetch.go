package exports

import (
	"context"
	"slices"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// fetchedFolder holds a collection's attachments until the snapshot that is written says in which chat's folder each belongs.
const fetchedFolder = ".fetched"

// backfillCollection asks the phone for what the archive lacks, within one max_seconds for all the chats.
func (t *task) backfillCollection(ctx context.Context) (err error) {
	if !t.AllChats || !t.Backfill {
		return t.backfill(ctx)
	}
	asking, cancel := t.stageContext(ctx)
	defer cancel()
	t.stopReasons, err = t.cfg.History.BackfillAll(asking, t.Period, t.enough(), t.report)
	return err
}

// wantedInCollection lists the attachments that a collection would have now, oldest first whatever their chats.
func (r Request) wantedInCollection(reader *archive.Reader) (all []attached, err error) {
	c, err := r.gather(reader)
	if err != nil {
		return nil, err
	}
	for _, m := range c.members {
		wanted, err := r.attachments(reader, m)
		if err != nil {
			return nil, err
		}
		all = append(all, wanted...)
	}
	slices.SortStableFunc(all, func(a, b attached) int { return a.time.Compare(b.time) })
	return all, nil
}

// originalsOf moves the fetched attachments of a chat into dir, which is in the chat's folder.
// The paths that it returns start from the chat's folder.
func (t *task) originalsOf(r *archive.Reader, m *member, dir string) (originals, error) {
	current, err := t.attachments(r, m)
	if err != nil {
		return nil, err
	}
	moved := originals{}
	for _, a := range current {
		got, wasTried := t.originals[a.id]
		if !wasTried {
			continue
		}
		for _, file := range []*File{&got.File, &got.standIn} {
			if file.Path == "" {
				continue
			}
			name := dir + file.Path[len(fetchedFolder):]
			if _, err := t.folder.move(*file, m.folder+"/"+name); err != nil {
				return nil, err
			}
			file.Path = name
		}
		moved[a.id] = got
	}
	return moved, nil
}

// followMerges files each stop reason under the ID that its chat has now.
func (t *task) followMerges(r *archive.Reader) {
	reasons := map[domain.ChatID]domain.StopReason{}
	for id, reason := range t.stopReasons {
		if chat, err := r.Chat(string(id)); err == nil && reason != "" { // one that is gone or hidden is not exported
			reasons[chat.ID] = reason
		}
	}
	t.stopReasons = reasons
}
