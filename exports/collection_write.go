package exports

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/exports/redact"
	"wamcp/exports/wording"
)

// makeCollection exports a folder for each chat, with an index.
func (t *task) makeCollection(ctx context.Context) (made output, err error) {
	if err := t.backfillCollection(ctx); err != nil {
		return output{}, err
	}
	if err := t.fetchExtras(ctx); err != nil {
		return output{}, err
	}
	ctx = despiteCancel(ctx)
	rules, err := t.cfg.Gate.Policy(ctx)
	if err != nil {
		return output{}, err
	}
	err = t.cfg.History.ReadAfterSync(ctx, func(r *archive.Reader, at history.Moment) (err error) {
		w := collectionWriter{task: t, reader: r, at: at, words: wording.In(rules.Language)}
		made, err = w.write(ctx)
		return err
	})
	if err != nil {
		return output{}, err
	}
	return made, os.RemoveAll(t.folder.path(fetchedFolder)) // what is left there proved unwanted, or has been deleted
}

// collectionWriter writes a collection from one snapshot.
type collectionWriter struct {
	*task
	collection
	reader *archive.Reader
	at     history.Moment
	words  wording.Words
	// redactor is for all but the documents, which have their own.
	redactor *redact.Redactor
	// index is the index's file name.
	index string
}

func (w *collectionWriter) write(ctx context.Context) (made output, err error) {
	w.followMerges(w.reader)
	if w.collection, err = w.gather(w.reader); err != nil {
		return output{}, err
	}
	if w.redactor, err = w.indexRedactor(w.reader, w.collection); err != nil {
		return output{}, err
	}
	w.index = w.indexName(w.words, w.date())
	w.nameFolders()
	written, err := w.writeMembers(ctx)
	if err != nil {
		return output{}, err
	}
	if err := w.judge(w.reader, &w.collection, w.at, w.stopReasons); err != nil {
		return output{}, err
	}
	if err := w.checkNotEmpty(); err != nil {
		return output{}, err
	}
	if err := w.result.setCollectionTotals(w.Request, w.reader, w.collection); err != nil {
		return output{}, err
	}
	if err := w.recordListed(); err != nil {
		return output{}, err
	}
	lists, err := w.writeIndex()
	return output{name: w.index, files: append(lists, written...)}, err
}

// indexName is the file name of the index of a collection that is captured on a date.
func (r Request) indexName(words wording.Words, date string) string {
	return words.IndexName(r.Format == Files) + "_" + date + ".csv"
}

func (w *collectionWriter) date() string { return w.at.Now.In(w.reader.Zone()).Format(time.DateOnly) }

// nameFolders gives each member a folder, and puts the members in the order of those.
// Namesakes are numbered among all the chats, so that each has the same folder in every export. A name that the owner gave comes first.
func (w *collectionWriter) nameFolders() {
	var chats []domain.Chat
	for _, known := range w.known {
		chats = append(chats, known.Chat)
	}
	for _, m := range w.members { // a chat that was named may have no message
		chats = append(chats, m.chat)
	}
	isChosen := func(chat domain.Chat) bool { return strings.HasPrefix(chat.Name, domain.ChosenMark) }
	slices.SortStableFunc(chats, func(a, b domain.Chat) int { return falseFirst(isChosen(a), isChosen(b)) })
	names := namespace{}
	manifest := w.index + manifestExtension
	names.reserve(w.index, w.index+missingSuffix, manifest, manifest+timestampExtension, zipName(w.index))
	folders := map[domain.ChatID]string{}
	for _, chat := range chats {
		if folders[chat.ID] == "" {
			folders[chat.ID] = names.claimFolder(w.shownName(chat), w.words.T(wording.ChatLabel))
		}
	}
	order := map[*member]string{}
	for _, m := range w.members {
		m.folder = folders[m.chat.ID]
		order[m] = nameKey(m.folder)
	}
	slices.SortFunc(w.members, func(a, b *member) int { return strings.Compare(order[a], order[b]) })
}

// writeMembers fills the folder of each chat that has anything. It returns the documents before the other files.
func (w *collectionWriter) writeMembers(ctx context.Context) ([]File, error) {
	var documents, others []File
	if w.IncludesMedia() {
		w.result.Originals = &domain.Originals{}
	}
	if w.Transcribe && w.Format != Files {
		w.result.Transcripts = &domain.Transcripts{}
	}
	progress := jobs.Progress{Stage: StageWriting, Total: w.count()}
	for _, m := range w.members {
		if m.count == 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		w.report(progress)
		count := m.count
		var files []File
		var err error
		if w.Format == Files {
			files, err = w.placeFiles(m)
		} else {
			files, err = w.writeChat(ctx, m, progress)
		}
		if err != nil {
			return nil, err
		}
		progress.Messages += count
		documents, others = append(documents, m.documents...), append(others, files...)
		if m.originals != nil {
			w.result.Originals.Included += m.originals.Included
			w.result.Originals.Missing += m.originals.Missing
		}
	}
	return append(documents, others...), nil
}

// writeChat writes one chat's document in its folder, and returns the files that go with it. before is the progress so far.
func (w *collectionWriter) writeChat(ctx context.Context, m *member, before jobs.Progress) (others []File, err error) {
	label := slug(m.folder)
	top, report, fetched := w.folder, w.report, w.originals
	defer func() { w.folder, w.report, w.originals = top, report, fetched }()
	if fetched != nil {
		if w.originals, err = w.originalsOf(w.reader, m, label+originalsSuffix); err != nil {
			return nil, err
		}
	}
	w.folder = folder(top.path(m.folder))
	w.report = func(p jobs.Progress) {
		p.Messages, p.Total = before.Messages+p.Messages, before.Total
		report(p)
	}
	name := label + "_" + w.date() + w.Format.info().Extension
	written, err := w.writeDocument(ctx, w.reader, w.at, selection{m.share}, name, "../"+w.index+manifestExtension)
	if err != nil {
		return nil, err
	}
	for i := range written.files {
		written.files[i].Path = m.folder + "/" + written.files[i].Path
	}
	m.coverage, m.originals, m.documents = written.head.Coverage, written.head.Originals, written.files[:written.volumes]
	if made := written.head.Transcripts; made != nil {
		w.result.Transcripts.Made += made.Made
		w.result.Transcripts.Skipped += made.Skipped
	}
	return written.files[written.volumes:], nil
}

// checkNotEmpty refuses a selection that matched nothing. An account with no message in the period still gets its index, which says so.
func (w *collectionWriter) checkNotEmpty() error {
	if w.count() > 0 || w.Format != Files && !w.IsExcerpt() {
		return nil
	}
	if w.Format == Files {
		return explainEmpty(errNoFile(), w.coverage)
	}
	return explainEmpty(errEmptySelection(), w.coverage)
}

// recordListed keeps which chats and people the index names, for read_allow and for purges.
func (w *collectionWriter) recordListed() error {
	var chats []domain.ChatID
	for _, m := range w.listed() {
		chats = append(chats, m.chat.ID)
		if m.chat.Kind == domain.DirectChat {
			w.contents.add(string(m.chat.ID.Person()))
		}
	}
	for _, id := range w.Senders {
		w.contents.add(string(id))
	}
	if !w.AllChats {
		return nil // the request has them
	}
	return w.recordChats(chats)
}
