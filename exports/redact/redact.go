// Package redact replaces phone numbers, CPFs, e-mail addresses, chosen people and chosen text by visible marks, and counts them.
// It leaves alone the numbers that are evidence: dates, amounts, case numbers, boletos and the like. It keeps no files.
package redact

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/text"
)

// Rules say what to remove.
type Rules struct {
	Phones, CPFs, Emails bool
	People               []Person
	// Texts must each pass [CheckText].
	Texts []string
	// Language is that of the marks.
	Language domain.Language
}

// A counter is the place of a rule among the counts. Those of the people come after these three, and then those of the texts.
type counter int

const (
	phones counter = iota
	cpfs
	emails
	firstPerson
	// noRule is for a mark that is not counted.
	noRule counter = -1
)

// marks stand in the place of what is removed.
type marks struct{ phone, cpf, email, name, text string }

// Redactor applies rules. It is not safe for concurrent use.
type Redactor struct {
	rules  Rules
	marks  marks
	counts []int
	// edits counts every change, so that a caller can tell whether there was one.
	edits int

	filter  filter
	phrases map[rune][]phrase // by their first character
	numbers knownNumbers
	cast    cast
	// chat is that of the last message, as it came and as it is shown.
	chat, shownChat domain.Chat
	scan            scan
}

// New returns a redactor that has counted nothing.
func New(rules Rules) *Redactor {
	lang := rules.Language
	r := &Redactor{
		rules: rules, counts: make([]int, int(firstPerson)+len(rules.People)+len(rules.Texts)),
		filter: newFilter(), phrases: map[rune][]phrase{}, numbers: knownNumbers{}, cast: newCast(lang),
		marks: marks{
			phone: text.T(lang, "[phone]"), cpf: "[CPF]", email: "[e-mail]", name: text.T(lang, "[name]"), text: text.T(lang, "[redacted]"),
		},
	}
	if rules.Emails {
		r.filter.add([]rune("arroba"[1:])) // "arro" is in common words
	}
	for i, person := range rules.People {
		r.addPerson(person, firstPerson+counter(i))
	}
	for i, chosen := range rules.Texts {
		r.addText(chosen, firstPerson+counter(len(rules.People)+i))
	}
	return r
}

// Removals says for each rule how often it has removed something: the kinds, then the people and the texts in their order.
func (r *Redactor) Removals() (all []domain.Removal) {
	add := func(applies bool, what, mark string, c counter) {
		if applies {
			all = append(all, domain.Removal{What: what, Mark: mark, Count: r.counts[c]})
		}
	}
	add(r.rules.Phones, string(domain.RedactPhones), r.marks.phone, phones)
	add(r.rules.CPFs, string(domain.RedactCPFs), r.marks.cpf, cpfs)
	add(r.rules.Emails, string(domain.RedactEmails), r.marks.email, emails)
	for i, person := range r.rules.People {
		add(true, domain.RemovedPerson, r.cast.byID[person.IDs[0]].mark, firstPerson+counter(i))
	}
	for i := range r.rules.Texts {
		add(true, domain.RemovedText, r.marks.text, firstPerson+counter(len(r.rules.People)+i))
	}
	return all
}

// Uncounted keeps out of the counts what redact removes.
func (r *Redactor) Uncounted(redact func()) {
	before := slices.Clone(r.counts)
	redact()
	r.counts = before
}

// Reveals reports whether s has something that the rules remove. A pseudonym reveals nothing.
func (r *Redactor) Reveals(s string) bool {
	return slices.ContainsFunc(r.find(s), func(found span) bool { return found.counter != noRule && !r.IsPseudonym(s[found.start:found.end]) })
}

// Reset starts the counts again from zero.
func (r *Redactor) Reset() { clear(r.counts) }

// span is some bytes of a text, and the mark that replaces them.
type span struct {
	start, end int
	mark       string
	counter    counter
}

// Text returns s with marks in the place of what the rules remove. It allocates nothing if that is nothing.
func (r *Redactor) Text(s string) string {
	if s == "" {
		return s
	}
	spans := r.find(s)
	if len(spans) == 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s) + len(spans)*len(r.marks.phone))
	var outer span
	for i, found := range spans {
		switch {
		case found.end > outer.end:
			out.WriteString(s[outer.end:max(outer.end, found.start)])
			out.WriteString(found.mark)
			outer = found
			r.count(found.counter)
		case found.counter >= firstPerson && found.counter != outer.counter && found.counter != spans[i-1].counter:
			r.count(found.counter) // a name inside an e-mail address is gone too, and must not seem to have matched nothing
		}
	}
	out.WriteString(s[outer.end:])
	return out.String()
}

func (r *Redactor) count(c counter) {
	if c != noRule {
		r.counts[c]++
	}
	r.edits++
}

// find lists what is to be removed, by its start. Of spans that start together, the first is the one to show.
// The list is valid until the next call.
func (r *Redactor) find(s string) []span {
	hints := r.filter.read(s)
	hasNumber := hints.digits >= shortestNumber && (r.rules.Phones || r.rules.CPFs || len(r.numbers) > 0)
	hasEmail := r.rules.Emails && (hints.hasSign || hints.hasPhrase)
	hasPseudonym := len(r.cast.byName) > 0 && strings.Contains(s, r.cast.prefix)
	if !hasNumber && !hasEmail && !hints.hasPhrase && !hasPseudonym {
		return nil
	}
	search := func() {
		if hints.hasPhrase {
			r.findPhrases()
		}
		if hasEmail {
			r.findEmails()
		}
		if hasNumber {
			r.findNumbers()
		}
	}
	r.scan.load(s)
	if hasPseudonym {
		r.findPseudonyms()
	}
	areWhole := r.scan.splitPixCodes()
	search()
	if !areWhole { // the fields of a broken code may run into the text after it, and split a value there
		r.scan.joinFields()
		search()
	}
	r.scan.removeChecksums()
	slices.SortStableFunc(r.scan.spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return r.scan.spans
}

// lookAhead is how many bytes past a cut are read to see what it would split. It holds the longest chosen text, and a Pix code.
const lookAhead = 4 * (MaxTextLength + 256)

// Cut is [text.Excerpt] for text that is yet to be redacted: it never cuts inside something that the rules remove,
// since they would not find the half that stays. It counts nothing.
func (r *Redactor) Cut(s string, length int) string {
	short := text.Excerpt(s, length)
	if short == s {
		return s
	}
	const ellipsis = "…"
	end := len(short) - len(ellipsis)
	seen := min(len(s), end+lookAhead)
	for seen < len(s) && !utf8.RuneStart(s[seen]) {
		seen++
	}
	r.scan.keys = r.scan.keys[:0]
	spans := r.find(s[:seen])
	for _, found := range slices.Backward(spans) {
		if found.start < end && end < found.end {
			end = found.start
		}
	}
	return s[:r.scan.startOfCutKey(end)] + ellipsis
}
