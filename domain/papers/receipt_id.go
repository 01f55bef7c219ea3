package papers

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// An end-to-end ID is E, or D for a refund, and a head of digits: the payer's bank 8, and the minute in UTC 12.
// A tail of letters and digits follows. It has no check digit.
const (
	idLength = 32
	idTimeAt = 9
	// IDHead is the length of an ID without its tail.
	IDHead = 21
)

// transferID is an ID in a text.
type transferID struct {
	// code has only the head if the tail is cut short or garbled.
	code       string
	time       time.Time
	start, end int
}

func (id transferID) isWhole() bool { return len(id.code) == idLength }

// IDTime is the minute inside a receipt's ID, or zero if those digits are no time since Pix began.
func IDTime(id string) time.Time {
	moment, err := time.Parse("200601021504", id[idTimeAt:IDHead])
	if err != nil || moment.Year() < 2020 || moment.Year() > 2099 {
		return time.Time{}
	}
	return moment
}

// IDsIn lists the whole IDs of a text, each as [Comparable] gives it.
func IDsIn(text string) (all []string) {
	for _, id := range transferIDsIn(text) {
		if id.isWhole() {
			all = append(all, Comparable(id.code))
		}
	}
	return all
}

// Comparable is an ID without what OCR cannot tell apart. Two digits never become one, since some banks number their IDs in order.
func Comparable(id string) string {
	return strings.Map(func(r rune) rune {
		if i := strings.IndexRune("OILSBZ", r); i >= 0 {
			return rune("011582"[i])
		}
		return r
	}, strings.ToUpper(id))
}

func transferIDsIn(text string) (all []transferID) {
	for at, r := range text {
		letter := byte('E')
		switch r {
		case 'E', 'e', '£', '€': // OCR takes an E before digits for a currency
		case 'D':
			letter = 'D'
		default:
			continue
		}
		// A PDF can run a label into its ID.
		if before := byteAt(text, at-1); isDigit(before) || isCapital(before) || isLetter(before) && r == 'e' {
			continue
		}
		if id, ok := transferIDAt(text, letter, at+utf8.RuneLen(r)); ok {
			id.start = at
			all = append(all, id)
		}
	}
	return all
}

// transferIDAt reads an ID from just after its letter.
func transferIDAt(text string, letter byte, at int) (id transferID, ok bool) {
	code := append(make([]byte, 0, idLength), letter)
	for len(code) < IDHead {
		next := skipGap(text, at)
		if !isDigit(asDigit(byteAt(text, next))) && len(code) >= idTimeAt {
			next = lastWordOfLine(text, at, next)
		}
		digit := asDigit(byteAt(text, next))
		if !isDigit(digit) {
			return id, false
		}
		code, at = append(code, digit), next+1
	}
	id = transferID{code: string(code), end: at}
	if id.time = IDTime(id.code); id.time.IsZero() {
		return id, false
	}
	if tail, end := tailAt(text, at); tail != "" {
		id.code, id.end = id.code+tail, end
		return id, true
	}
	// With no tail to go by, the head has to be in one piece, and near the end of its word.
	const longestGarbled = 14
	isUnbroken := at >= IDHead-1 && wordEnd(text, at-IDHead+1) >= at
	return id, isUnbroken && wordEnd(text, at)-at <= longestGarbled
}

// tailAt reads an ID's tail, which may be in pieces. It is "" unless they add up to its length.
func tailAt(text string, at int) (tail string, end int) {
	const length = idLength - IDHead
	end = wordEnd(text, at)
	for tail = text[at:end]; len(tail) < length; {
		next := skipGap(text, end)
		if last := lastWordOfLine(text, end, next); isPlainWord(text, next) && len(tail)+wordEnd(text, last)-last == length {
			next = last
		}
		if end = wordEnd(text, next); end == next || isPlainWord(text, next) && !isLastPiece(text, next, length-len(tail)) {
			return "", 0
		}
		tail += text[next:end]
	}
	if len(tail) != length {
		return "", 0
	}
	return tail, end
}

// isLastPiece reports whether a few letters end their line and an ID, and so are no word, though they look like one.
func isLastPiece(text string, at, missing int) bool {
	end := wordEnd(text, at)
	return end-at == missing && missing <= 3 && (end == len(text) || text[end] == '\n' || text[end] == '\r')
}

func wordEnd(text string, at int) int {
	for isAlphanumeric(byteAt(text, at)) {
		at++
	}
	return at
}

// isPlainWord reports whether the word at a place has only letters, with no capital after the first.
func isPlainWord(text string, at int) bool {
	end := wordEnd(text, at)
	if next, _ := utf8.DecodeRuneInString(text[end:]); unicode.IsLetter(next) {
		return true
	}
	return end-at > 1 && isLetter(text[at]) && !strings.ContainsFunc(text[at+1:end], func(r rune) bool { return !unicode.IsLower(r) })
}

// lastWordOfLine steps over a label that is wrapped beside an ID, as in "ID da E1823…", and below it "transação 1212s0…".
// It gives next, the end of the gap that starts at a place, unless that gap ends a line.
func lastWordOfLine(text string, at, next int) int {
	const longestLine = 60
	line, _, _ := strings.Cut(text[next:min(len(text), next+longestLine)], "\n")
	if !strings.Contains(text[at:next], "\n") {
		return next
	}
	return next + strings.LastIndexAny(strings.TrimSpace(line), " \t") + 1
}
