package pdf

import (
	"strings"

	"wamcp/exports/wording"
)

// endnotes draws what follows the last message. It is all on the last page, unless it is longer than one.
func (d *document) endnotes() {
	d.setName(d.words.Subject(d.head))
	d.section = d.words.T("Final notes")
	var rows []row
	for _, note := range d.words.Endnotes(d.head) {
		bookmark := row{draw: func(_, y, _ float64) { d.canvas.bookmark(bookmarkTitle(note.Title), 0, y) }}
		rows = append(append(rows, space(sectionGap-3), bookmark), d.heading(note.Title, "")...)
		for _, line := range note.Lines {
			rows = append(append(rows, d.noteLine(line)...), space(3))
		}
	}
	d.needAll(rows)
	d.flow(rows...)
}

func (d *document) noteLine(line wording.NoteLine) []row {
	if !line.IsCommand {
		return d.labelRows(line.Text, endnotePen, contentWidth)
	}
	return d.inset(d.commandRows(line.Text), border, shade)
}

// commandRows sets a command so that it still runs when it is copied, which wrapping would prevent.
// It shrinks to fit one line. If that would be too small to read, it goes on after a backslash, as a shell allows.
// One with a single option never does: that would gain little, and the one for Windows's Command Prompt would no longer run.
func (d *document) commandRows(command string) (rows []row) {
	const width, smallest = contentWidth - 2*insetPadding, 6.5
	const unbounded = 1e9
	widthAt := func(s string, p pen) float64 { return d.setter.single(s, p, unbounded).width }
	p := commandPen
	lines := []string{command}
	if pieces := splitAtOptions(command); len(pieces) > 2 && widthAt(command, pen{smallest, ink, mono}) > width {
		lines = nil
		for _, piece := range pieces {
			if last := len(lines) - 1; last >= 0 && widthAt(lines[last]+piece+` \`, p) <= width {
				lines[last] += piece
			} else {
				lines = append(lines, piece)
			}
		}
		for i := range len(lines) - 1 {
			lines[i] += ` \`
		}
	}
	for _, line := range lines {
		p.size *= min(1, width/widthAt(line, p))
	}
	for _, line := range lines {
		rows = append(rows, d.lineRow(d.setter.single(line, p, unbounded), flushLeft))
	}
	return rows
}

// splitAtOptions cuts a command before the space that precedes each option, except within quotes.
func splitAtOptions(command string) (pieces []string) {
	var quote rune
	start := 0
	for i, r := range command {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '"' || r == '\'' && !strings.HasSuffix(command[:i], `\`):
			quote = r
		case strings.HasPrefix(command[i:], " -"):
			pieces = append(pieces, command[start:i])
			start = i
		}
	}
	return append(pieces, command[start:])
}
