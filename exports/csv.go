package exports

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/text"
)

// csvMessages is the size of a volume. A spreadsheet holds 1,048,576 rows.
const csvMessages = 1_000_000

// writeCSV writes a row that states the coverage, and then one for each message.
func writeCSV(ctx context.Context, w io.Writer, doc document) error {
	table := newSheet(w, "number", "time", "sender", "phone", "from_me", "type", "text",
		"machine_transcript", "notes", "file", "message_id", "reply_to", "earlier_wordings")
	summary := strings.Join(summaryLines(doc), "\n")
	table.add("", doc.head.CapturedAt.Format(time.RFC3339), "", "", "", "coverage", "", "", summary, "", "", "", "")
	phones := map[domain.PersonID]string{}
	for _, p := range doc.head.Participants {
		phones[p.ID] = p.Phone
	}
	err := doc.each(ctx, func(e *domain.Entry) error {
		table.add(strconv.Itoa(e.Number), e.Time.Format(time.RFC3339), e.Sender, phones[e.SenderID], strconv.FormatBool(e.FromMe), string(e.Type),
			e.Text, e.Transcript, strings.Join(notesOn(e, doc.words()), "\n"), e.File, string(e.ID), string(e.ReplyTo),
			strings.Join(earlierLines(e, doc.words()), "\n"))
		return table.Error()
	})
	table.Flush()
	return cmp.Or(err, table.Error())
}

// sheet is a CSV file whose cells no spreadsheet takes for formulas. Error reports any failed write.
type sheet struct{ *csv.Writer }

func newSheet(w io.Writer, columns ...string) sheet {
	s := sheet{csv.NewWriter(w)}
	columns[0] = "\uFEFF" + columns[0] // without a byte order mark, Excel does not read UTF-8
	_ = s.Write(columns)
	return s
}

func (s sheet) add(cells ...string) {
	for i, cell := range cells {
		cells[i] = escapeFormulas(cell)
	}
	_ = s.Write(cells)
}

// innerFormula finds what would start a cell, and could call something, in a spreadsheet that
// splits at semicolons, as one set to Portuguese does. The dashes of a list are left alone.
var innerFormula = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([;\n])([\s"]*(?:=|[-+@][^;\n]*[(|]))`) })

// escapeFormulas puts an apostrophe before whatever could be read as a formula.
func escapeFormulas(cell string) string {
	cell = text.Clean(cell)
	if strings.ContainsAny(cell, ";\n") {
		cell = innerFormula().ReplaceAllString(cell, "$1'$2")
	}
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝＋－＠") == 0 {
		return "'" + cell
	}
	return cell
}
