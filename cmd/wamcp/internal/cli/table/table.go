// Package table lays text out in columns that fit a terminal. It cleans all that it is given, so a cell may hold what others wrote.
package table

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"wamcp/domain/text"
)

const (
	gap = 2
	// leastCap is the width that any column but the last may keep, and leastLast the width that the last one needs.
	leastCap, leastLast = 16, 24
	// stackedIndent sets the last cell off where it goes under the others.
	stackedIndent = 4
)

// Table is rows of cells. The last column takes the width that the others leave, and cells that are too wide wrap.
// Where there is no room for columns, the last cell of each row goes under the others.
type Table struct {
	// Titles may be nil.
	Titles []string
	// Rows all have the same number of cells, except for a row of one, which is a heading over those that follow.
	Rows   [][]string
	Indent int
	// Cut keeps each row to one line, and ends what does not fit with an ellipsis.
	Cut bool
}

// Render returns the lines of the table, none wider than width.
func (t Table) Render(width int) string {
	var out strings.Builder
	width -= t.Indent
	rows := t.Rows
	if t.Titles != nil {
		rows = slices.Concat([][]string{t.Titles}, rows)
	}
	widths := columnWidths(rows, width)
	isStacked := len(widths) > 0 && widths[len(widths)-1] < leastLast
	if isStacked {
		rows = t.Rows
	}
	for _, row := range rows {
		var lines []string
		switch {
		case len(row) == 1:
			lines = append([]string{""}, wrap(row[0], width)...)
		case isStacked:
			lines = t.stacked(row, width)
		default:
			lines = t.sideBySide(row, widths)
		}
		for _, line := range lines {
			out.WriteString(strings.TrimRight(strings.Repeat(" ", t.Indent)+line, " ") + "\n")
		}
	}
	return out.String()
}

func columnWidths(rows [][]string, width int) (widths []int) {
	for _, row := range rows {
		if len(row) == 1 {
			continue
		}
		if widths == nil {
			widths = make([]int, len(row))
		}
		most := max(leastCap, width/4)
		if len(row) == 2 {
			most = max(leastCap, width/2)
		}
		for i, cell := range row[:len(row)-1] {
			widths[i] = min(most, max(widths[i], ansi.StringWidth(text.OneLine(cell))))
		}
	}
	for i := range widths {
		if i == len(widths)-1 {
			widths[i] = width
		}
		width -= widths[i] + gap
	}
	return widths
}

func (t Table) fit(cell string, width int) []string {
	if t.Cut {
		return []string{ansi.Truncate(text.OneLine(cell), width, "…")}
	}
	return wrap(cell, width)
}

func (t Table) sideBySide(row []string, widths []int) (lines []string) {
	start := 0
	for i, cell := range row {
		if i < len(row)-1 {
			cell = text.OneLine(cell)
		}
		for n, part := range t.fit(cell, widths[i]) {
			if n == len(lines) {
				lines = append(lines, "")
			}
			lines[n] += strings.Repeat(" ", max(0, start-ansi.StringWidth(lines[n]))) + part
		}
		start += widths[i] + gap
	}
	return lines
}

func (t Table) stacked(row []string, width int) []string {
	last := len(row) - 1
	first := slices.DeleteFunc(slices.Clone(row[:last]), func(cell string) bool { return cell == "" })
	lines := wrap(text.OneLine(strings.Join(first, " · ")), width)
	for _, line := range t.fit(row[last], width-stackedIndent) {
		lines = append(lines, strings.Repeat(" ", stackedIndent)+line)
	}
	return lines
}

// Wrap breaks the lines of a paragraph to fit a width. A command between backticks stays whole, so that it can be pasted.
func Wrap(paragraph string, width int) string {
	var lines []string
	for _, line := range linesOf(paragraph) {
		lines = append(lines, wrapLine(line, width, true)...)
	}
	return strings.Join(lines, "\n")
}

func linesOf(untrusted string) []string {
	return strings.Split(strings.ReplaceAll(text.Clean(untrusted), "\t", " "), "\n")
}

// wrap breaks a cell so that no line is wider than width. It leaves out only blanks and controls.
func wrap(untrusted string, width int) (lines []string) {
	for _, line := range linesOf(untrusted) {
		lines = append(lines, wrapLine(line, width, false)...)
	}
	return lines
}

// wrapLine breaks only at spaces, unless a word is too wide. The library also breaks at hyphens, and so inside flags and numbers.
func wrapLine(line string, width int, keepsCommands bool) []string {
	width = max(width, 2) // a wide character
	if ansi.StringWidth(line) <= width {
		return []string{line}
	}
	var lines []string
	used := width
	for _, word := range wordsOf(line, keepsCommands) {
		size := ansi.StringWidth(word)
		switch {
		case used+1+size <= width:
			lines[len(lines)-1] += " " + word
			used += 1 + size
		case keepsCommands && strings.Contains(word, "`"):
			lines = append(lines, word)
			used = size
		default:
			lines = append(lines, strings.Split(ansi.Hardwrap(word, width, true), "\n")...)
			used = ansi.StringWidth(lines[len(lines)-1])
		}
	}
	return lines
}

func wordsOf(line string, keepsCommands bool) (words []string) {
	inCommand := false
	for word := range strings.SplitSeq(line, " ") {
		if inCommand {
			words[len(words)-1] += " " + word
		} else if word != "" {
			words = append(words, word)
		}
		if keepsCommands && strings.Count(word, "`")%2 == 1 {
			inCommand = !inCommand
		}
	}
	return words
}
