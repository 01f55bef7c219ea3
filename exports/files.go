package exports

import (
	"cmp"
	"path"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/media"
)

// sentFile is an attachment that the format [Files] collects, or says is missing.
type sentFile struct {
	attached
	sender   string
	senderID domain.PersonID
	fromMe   bool
	stated   domain.Media
	match    match
	// File is set once it is in its chat's folder. Otherwise absence and detail say why it is not.
	File
	detail string
}

// message is the message that f came in, with no more than tells which it is.
func (f sentFile) message() domain.Message {
	m := domain.Message{ID: f.id, Time: f.time, Sender: f.sender, SenderID: f.senderID, FromMe: f.fromMe, Type: f.kind}
	m.Media = &f.stated
	return m
}

// selectFiles picks a chat's wanted attachments, and the messages among which they are. MaxMessages counts only the wanted.
func (r Request) selectFiles(reader *archive.Reader, chat domain.Chat, m *member) (err error) {
	rule := archive.Rule{IDs: r.MessageIDs, Query: r.Query, Senders: r.Senders, Context: r.Context}
	if r.Context == 0 { // with context, a text may lead to the file that follows it
		rule.Types = r.wantedTypes()
	}
	m.chat = chat
	if m.Range, err = reader.Excerpt(chat.ID, r.Period, rule, maxMessages); err != nil {
		return err
	}
	m.files, err = r.listFiles(reader, m.share)
	if excess := len(m.files) - r.MaxMessages; excess > 0 {
		m.files = m.files[excess:]
		m.Cut, m.Period.From = true, m.files[0].time
	}
	m.count = len(m.files)
	return err
}

// listFiles lists, oldest first, the attachments of a share that the request may want.
func (r Request) listFiles(reader *archive.Reader, s share) (all []sentFile, err error) {
	for m, err := range reader.Stream(s.Range) {
		if err != nil {
			return nil, err
		}
		a, has := attachedTo(m)
		if !has {
			continue
		}
		f := sentFile{attached: a, sender: m.Sender, senderID: m.SenderID, fromMe: m.FromMe}
		if m.Media != nil {
			f.stated = *m.Media
		}
		if f.match = r.matchFile(f.kind, f.stated); f.match != unwanted {
			all = append(all, f)
		}
	}
	return all, nil
}

// placeFiles moves a chat's fetched attachments into its folder, under their senders' names for them.
// It leaves in m.files those that it placed and the missing, as the index is to show them.
func (w *collectionWriter) placeFiles(m *member) (placed []File, err error) {
	names := namespace{}
	listed := m.files
	m.files, m.originals = nil, &domain.Originals{}
	for _, f := range listed {
		got, wasTried := w.originals[f.id]
		if !wasTried {
			got.absence = domain.AbsentNotFetched
		}
		f.absence, f.detail = cmp.Or(f.absence, got.absence), got.detail
		if f.absence == "" && f.match == dependsOnContent && !w.wantsExtension(path.Ext(got.Path)) {
			continue
		}
		w.contents.add(string(f.id))
		w.contents.add(string(f.senderID))
		name := cmp.Or(w.redactFile(&f), cleanName(w.words.NamelessFile(f.kind, f.time)))
		if f.absence != "" {
			if extension := namedExtension(name); extension != "" { // the others keep their numbers when it can be had
				names.claimFile(splitName(name))
			}
			m.originals.Missing++
		} else {
			stem, extension, err := safeEnding(name, media.File{Path: w.folder.path(got.Path)})
			if err != nil {
				return nil, err
			}
			if f.File, err = w.folder.move(got.File, m.folder+"/"+names.claimFile(stem, extension)); err != nil {
				return nil, err
			}
			placed = append(placed, f.File)
			m.originals.Included++
		}
		m.files = append(m.files, f)
	}
	m.count = len(m.files)
	return placed, nil
}

// safeEnding splits a clean name into a stem and an extension under which the file cannot run.
// Unless the name ends in one, it is all the stem, and the extension is that of fetched, which follows from its content.
func safeEnding(name string, fetched media.File) (stem, extension string, err error) {
	named, own := namedExtension(name), path.Ext(fetched.Path)
	mayKeep, err := fetched.MayKeep(named)
	switch {
	case mayKeep || named == own:
		stem, extension = splitName(name)
		return stem, extension, err
	case named != "" && own == ".txt": // a page or a script, which a reader would not expect to open as text
		return name, ".bin", err
	}
	return name, own, err
}
