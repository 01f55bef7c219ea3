package chatfile

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// frame is what sets a timestamp apart from the rest of its line.
type frame uint8

const (
	dashFrame    frame = iota // 03/10/2025 09:45 - Ana: oi (Android)
	bracketFrame              // [03/10/2025, 09:45:00] Ana: oi (iOS and the web)
	colonFrame                // 3/10/14, 09:45:00: Ana: oi (old iOS)
	bareFrame                 // 3. 10. 2018. 09:45:00 Ana: oi
)

// layout is what all the headers of one export have in common.
type layout struct {
	frame         frame
	dateSeparator rune
	timeSeparator rune
	spacedDate    bool
	comma         bool
	yearFirst     bool // the first field has four digits
	yearLast      bool // the third field has four digits
	seconds       bool
	twelveHour    bool
}

// timestamp is a date and time as written, before the order of its date is known. It may be impossible.
type timestamp struct {
	layout
	date                 [3]int
	hour, minute, second int
}

// parseHeader reads the timestamp that starts a line, and returns the rest of the line.
func parseHeader(line string) (ts timestamp, rest string, ok bool) {
	c := cursor(line)
	bracket := c.take("[") != 0
	if !ts.readDate(&c) || !ts.readTime(&c) || !ts.readFrame(&c, bracket) {
		return timestamp{}, "", false
	}
	return ts, string(c), true
}

func (ts *timestamp) readDate(c *cursor) bool {
	var widths [3]int
	for i := range ts.date {
		if i > 0 {
			separator := c.take("/.-")
			if separator == 0 || i == 2 && separator != ts.dateSeparator {
				return false
			}
			ts.dateSeparator = separator
			ts.spacedDate = c.spaces()
		}
		ts.date[i], widths[i] = c.number()
		if widths[i] == 0 || widths[i] == 3 {
			return false
		}
	}
	ts.yearFirst, ts.yearLast = widths[0] == 4, widths[2] == 4
	if widths[1] == 4 || ts.yearFirst && ts.yearLast || !ts.yearFirst && widths[2] == 1 {
		return false
	}
	c.take(".")
	ts.comma = c.take(",،") != 0
	if !c.spaces() && !ts.comma {
		return false
	}
	if c.word("klo", "às") {
		c.spaces()
	}
	return true
}

func (ts *timestamp) readTime(c *cursor) bool {
	half := readHalfOfDay(c)
	c.spaces()
	var hourWidth, minuteWidth int
	ts.hour, hourWidth = c.number()
	ts.timeSeparator = c.take(":.")
	ts.minute, minuteWidth = c.number()
	if hourWidth == 0 || hourWidth > 2 || ts.timeSeparator == 0 || minuteWidth != 2 {
		return false
	}
	if ahead := *c; ahead.take(":.") != 0 {
		if second, width := ahead.number(); width == 2 {
			ts.second, ts.seconds = second, true
			*c = ahead
		}
	}
	if half == noHalf {
		half = readHalfOfDay(c)
	}
	ts.twelveHour = half != noHalf
	switch {
	case half == beforeNoon && ts.hour == 12:
		ts.hour = 0
	case half == afterNoon && ts.hour < 12:
		ts.hour += 12
	}
	return true
}

func (ts *timestamp) readFrame(c *cursor, bracket bool) bool {
	spaced := c.spaces()
	switch {
	case bracket:
		ts.frame = bracketFrame
		closed := c.take("]") != 0
		c.take(":")
		return closed
	case c.take("-–") != 0:
		ts.frame = dashFrame
		return spaced && c.gap()
	case c.take(":") != 0:
		ts.frame = colonFrame
		return c.gap()
	}
	// With any other date, this would match every line of a diary or a log.
	ts.frame = bareFrame
	return spaced && ts.spacedDate
}

type halfOfDay uint8

const (
	noHalf halfOfDay = iota
	beforeNoon
	afterNoon
)

var halvesOfDay = [...][]string{
	beforeNoon: {"meia-noite", "da madrugada", "da manhã", "vorm.", "ÖÖ", "ص", "午前", "오전", "凌晨", "清晨", "早上", "上午"},
	afterNoon:  {"meio-dia", "da tarde", "da noite", "nachm.", "ÖS", "م", "午後", "오후", "中午", "下午", "傍晚", "晚上"},
}

// readHalfOfDay consumes the marker of a 12-hour clock, and the spaces before it, if one comes next.
func readHalfOfDay(c *cursor) halfOfDay {
	ahead := *c
	ahead.spaces()
	if r, _ := ahead.peek(); !unicode.IsLetter(r) {
		return noHalf
	}
	half := readHalfWord(&ahead)
	if r, _ := ahead.peek(); half == noHalf || unicode.IsLetter(r) {
		return noHalf
	}
	*c = ahead
	return half
}

func readHalfWord(c *cursor) halfOfDay {
	letter := c.take("AaPp")
	if letter == 0 {
		for half, words := range halvesOfDay {
			if c.word(words...) {
				return halfOfDay(half)
			}
		}
		return noHalf
	}
	if c.take(".") != 0 {
		c.spaces()
	}
	if c.take("Mm") == 0 {
		return noHalf
	}
	c.take(".")
	if letter == 'A' || letter == 'a' {
		return beforeNoon
	}
	return afterNoon
}

// cursor is the unread part of a line. It passes over invisible marks wherever they are.
type cursor string

// peek returns the next visible character and its size, which is 0 at the end.
func (c *cursor) peek() (rune, int) {
	if *c != "" && (*c)[0] < utf8.RuneSelf {
		return rune((*c)[0]), 1
	}
	for {
		r, size := utf8.DecodeRuneInString(string(*c))
		if !isMark(r) {
			return r, size
		}
		*c = (*c)[size:]
	}
}

// take consumes and returns the next character if it is one of these, and otherwise returns 0.
func (c *cursor) take(these string) rune {
	r, size := c.peek()
	for _, wanted := range these {
		if r == wanted {
			*c = (*c)[size:]
			return r
		}
	}
	return 0
}

// spaces consumes spaces of any width, and reports whether there were any.
func (c *cursor) spaces() bool {
	for found := false; ; found = true {
		r, size := c.peek()
		if !unicode.IsSpace(r) {
			return found
		}
		*c = (*c)[size:]
	}
}

// gap consumes the spaces that must come next, unless the line ends.
func (c *cursor) gap() bool { return c.spaces() || *c == "" }

// number consumes up to four digits.
func (c *cursor) number() (value, digits int) {
	for ; digits < 4; digits++ {
		r, size := c.peek()
		digit, ok := digitValue(r)
		if !ok {
			break
		}
		value = value*10 + digit
		*c = (*c)[size:]
	}
	return value, digits
}

// digitValue knows Western, Arabic, Persian, Devanagari and Bengali digits.
func digitValue(r rune) (int, bool) {
	if r < utf8.RuneSelf {
		return int(r - '0'), '0' <= r && r <= '9'
	}
	for _, zero := range [...]rune{'\u0660', '\u06f0', '\u0966', '\u09e6'} {
		if zero <= r && r <= zero+9 {
			return int(r - zero), true
		}
	}
	return 0, false
}

// word consumes the first of words that comes next, if any.
func (c *cursor) word(words ...string) bool {
	for _, w := range words {
		if rest, ok := strings.CutPrefix(string(*c), w); ok {
			*c = cursor(rest)
			return true
		}
	}
	return false
}
