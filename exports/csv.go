package exports

import (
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
	table, err := newSheet(w, "number", "time", "sender", "phone", "from_me", "type", "text", "machine_transcript", "notes", "file", "message_id", "reply_to", "earlier_wordings")
	if err != nil {
		return err
	}
	if err := table.add("", doc.head.CapturedAt.Format(time.RFC3339), "", "", "", "coverage", "", "", strings.Join(summaryLines(doc), "\n"), "", "", "", ""); err != nil {
		return err
	}
	phones := map[domain.PersonID]string{}
	for _, p := range doc.head.Participants {
		phones[p.ID] = p.Phone
	}
	err = doc.each(ctx, func(e *entry) error {
		return table.add(strconv.Itoa(e.Number), e.Time.Format(time.RFC3339), e.Sender, phones[e.SenderID], strconv.FormatBool(e.FromMe), string(e.Type),
			e.Text, e.Transcript, strings.Join(notesOn(e, doc.words()), "\n"), e.File, string(e.ID), string(e.ReplyTo),
			strings.Join(earlierLines(e, doc.words()), "\n"))
	})
	if err != nil {
		return err
	}
	return table.flush()
}

// sheet is a CSV file whose cells no spreadsheet takes for formulas.
type sheet struct{ rows *csv.Writer }

func newSheet(w io.Writer, columns ...string) (sheet, error) {
	// Without a byte order mark, Excel does not read UTF-8.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return sheet{}, err
	}
	s := sheet{csv.NewWriter(w)}
	return s, s.add(columns...)
}

func (s sheet) add(cells ...string) error {
	for i, cell := range cells {
		cells[i] = escapeFormulas(cell)
	}
	return s.rows.Write(cells)
}

func (s sheet) flush() error {
	s.rows.Flush()
	return s.rows.Error()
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
