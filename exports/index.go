package exports

import (
	"io"
	"strconv"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

// row is one line of a list, by its columns. Those that it lacks are empty.
type row map[text.Message]string

// The columns of a collection's lists, in order.
var (
	chatColumns = []text.Message{
		wording.ChatColumn, wording.PhoneColumn, wording.KindColumn, wording.FolderColumn, wording.FileColumn, wording.MessagesColumn, wording.IncludedColumn,
		wording.MissingColumn, wording.CoverageColumn, wording.ReasonColumn, wording.NotesColumn, wording.ChatIDColumn,
	}
	fileColumns = []text.Message{
		wording.ChatColumn, wording.PhoneColumn, wording.SenderColumn, wording.TimeColumn, wording.KindColumn, wording.NameColumn, wording.FileColumn, wording.BytesColumn,
		wording.HashColumn, wording.CoverageColumn, wording.ReasonColumn, wording.NotesColumn, wording.ChatIDColumn, wording.MessageIDColumn,
	}
	missingColumns = []text.Message{
		wording.ChatColumn, wording.PhoneColumn, wording.SenderColumn, wording.TimeColumn, wording.KindColumn, wording.NameColumn,
		wording.ReasonColumn, wording.NotesColumn, wording.ChatIDColumn, wording.MessageIDColumn,
	}
)

// writeIndex writes the index and, for the format [Files], any list of the missing.
// The index's first row speaks for the whole, as that of a chat's CSV does.
func (w *collectionWriter) writeIndex() ([]File, error) {
	listed := w.listed()
	chats := make([]domain.Chat, len(listed))
	for i, m := range listed {
		chats[i] = w.redactor.Chat(m.chat)
	}
	whole := w.wholeRow() // after all else that is redacted, which it counts
	columns := chatColumns
	if w.Format == Files {
		columns = fileColumns
	}
	index, err := w.writeList(w.index, columns, func(add func(row)) {
		add(whole)
		for i, m := range listed {
			w.addMember(add, m, chats[i])
		}
	})
	if err != nil || w.Format != Files || w.result.Originals.Missing == 0 {
		return []File{index}, err
	}
	missing, err := w.writeList(w.index+missingSuffix, missingColumns, func(add func(row)) {
		for i, m := range listed {
			for _, f := range m.files {
				if f.absence != "" {
					add(w.fileRow(f, chats[i]))
				}
			}
		}
	})
	return []File{index, missing}, err
}

func (w *collectionWriter) writeList(name string, columns []text.Message, fill func(add func(row))) (File, error) {
	return w.folder.create(name, func(out io.Writer) error {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = w.words.T(column)
		}
		table := newSheet(out, cells...)
		fill(func(r row) {
			for i, column := range columns {
				cells[i] = r[column]
			}
			table.add(cells...)
		})
		table.Flush()
		return table.Error()
	})
}

// wholeRow says what the collection is, and how complete.
func (w *collectionWriter) wholeRow() row {
	zone := w.reader.Zone()
	head := w.redactSummary(domain.Heading{
		Period: inZone(w.Period, zone), Timezone: zone.String(), CapturedAt: w.at.Now.Truncate(time.Second).In(zone), OwnerPhone: w.reader.Me().Phone,
		MessageCount: w.result.MessageCount, Coverage: w.coverage, Originals: w.result.Originals, Transcripts: w.result.Transcripts, Excerpt: w.result.Excerpt,
		Seals: domain.Seals{Manifest: w.index + manifestExtension, Document: w.index, Timestamped: w.Timestamp},
	})
	scope := wording.Scope{AllChats: w.AllChats, IsRestricted: w.reader.IsRestricted(), IsOfFiles: w.Format == Files, Extensions: w.Extensions}
	if scope.IsOfFiles {
		scope.Types = w.wantedTypes()
	}
	for _, m := range w.members {
		scope.HasIdleImports = scope.HasIdleImports || w.AllChats && m.chat.Imported && m.count == 0
	}
	r := row{wording.ChatColumn: w.words.WholeExport(), wording.MessagesColumn: strconv.Itoa(head.MessageCount)}
	r.setOriginals(head.Originals)
	r.setCoverage(w.words, head.Coverage)
	r[wording.NotesColumn] = strings.Join(w.words.IndexSummary(head, scope), "\n")
	return r
}

// addMember adds a chat's row. For the format [Files] it adds one for each file, and the chat's own only if they do not tell all.
func (w *collectionWriter) addMember(add func(row), m *member, shown domain.Chat) {
	r := rowOfChat(shown)
	r[wording.KindColumn], r[wording.MessagesColumn] = w.words.ChatKind(m.chat.Kind), strconv.Itoa(m.count)
	r.setOriginals(m.originals)
	r.setCoverage(w.words, m.coverage)
	notes := w.words.ChatNotes(m.coverage, m.count == 0, len(m.documents))
	if len(m.documents) > 0 {
		r[wording.FolderColumn], r[wording.FileColumn] = m.folder, m.documents[0].Path
	}
	if w.Format == Files && m.originals != nil && m.originals.Missing > 0 {
		notes = append(notes, w.words.MissingFiles(m.originals.Missing))
	}
	r[wording.NotesColumn] = strings.Join(notes, "\n")
	if w.Format != Files || len(notes) > 0 {
		add(r)
	}
	for _, f := range m.files {
		if f.absence == "" {
			r := w.fileRow(f, shown)
			r.setCoverage(w.words, m.coverage)
			add(r)
		}
	}
}

func rowOfChat(chat domain.Chat) row {
	return row{wording.ChatColumn: text.OneLine(chat.Name), wording.PhoneColumn: chat.Phone, wording.ChatIDColumn: string(chat.ID)}
}

func (w *collectionWriter) fileRow(f sentFile, chat domain.Chat) row {
	r := rowOfChat(chat)
	r[wording.SenderColumn], r[wording.NameColumn] = text.OneLine(w.words.Name(f.sender)), text.OneLine(f.stated.Name)
	r[wording.TimeColumn], r[wording.KindColumn], r[wording.MessageIDColumn] = f.time.Format(time.DateTime), w.words.FileKind(f.kind), string(f.id)
	if f.absence == "" {
		r[wording.FileColumn], r[wording.BytesColumn], r[wording.HashColumn] = f.Path, strconv.FormatInt(f.Bytes, 10), f.SHA256
	} else {
		r[wording.ReasonColumn], r[wording.NotesColumn] = string(f.absence), w.words.WhyMissing(f.absence, f.detail)
	}
	return r
}

func (r row) setOriginals(count *domain.Originals) {
	if count != nil {
		r[wording.IncludedColumn], r[wording.MissingColumn] = strconv.Itoa(count.Included), strconv.Itoa(count.Missing)
	}
}

func (r row) setCoverage(words wording.Words, c domain.Coverage) {
	r[wording.CoverageColumn], r[wording.ReasonColumn] = words.Extent(c), string(c.StopReason)
}
