package chatfile

import (
	"slices"
	"strconv"
	"strings"

	"wamcp/domain"
)

// writing is what, besides its words, shows whether WhatsApp or a person wrote a body.
type writing struct {
	android bool
	// marked is set if the body starts with systemMark, and marksLost if the file has been stripped of those.
	marked, marksLost bool
	// fileMarker is the file's own wording after the name of an attachment, if it is in an unknown language.
	fileMarker string
	held       holdings
}

// readMessage interprets the body of a labelled record.
func readMessage(r record, w writing) parsedEntry {
	e := parsedEntry{line: r.line}
	e.SenderName, e.Verbatim.Label = r.label.name, r.label.name
	e.readBody(r.body, w)
	return e
}

// readBody counts a marker only in the place where WhatsApp puts it, so that people can write about one.
func (e *parsedEntry) readBody(body string, w writing) {
	e.Type = domain.TextMessage
	if before, tag, ok := cutTag(body); ok {
		if _, e.Edited = e.match(editedMarkers, tag); e.Edited {
			body = before
		}
	}
	e.Verbatim.Body = cleanText(body)
	if _, e.Deleted = e.match(deletedMarkers, body); e.Deleted || isAdminDeletion(body, w) {
		e.Deleted = true
		return
	}
	if e.readEvent(body, w) || e.readAttached(body, w) || e.readOmitted(body, w.android) || e.readPoll(body) ||
		e.readLocation(body, w) || e.readCall(body, w) || e.readPlaceholder(body, w) {
		return
	}
	e.Text = e.Verbatim.Body
	if kind, ok := unsupportedKind(e.Text, w.android); ok {
		e.Type, e.Details.Unsupported = domain.UnsupportedMessage, kind
	}
}

// unsupportedKind recognises what exports write for a message that they cannot show.
func unsupportedKind(text string, android bool) (string, bool) {
	// Android's "null" is often a call, but nothing in the file says so.
	if text == "" || android && text == "null" {
		return "unknown", true
	}
	kind, opened := strings.CutPrefix(text, "<Mensagem de ")
	kind, closed := strings.CutSuffix(kind, ">")
	return kind, opened && closed && !android && !strings.ContainsAny(kind, " \n")
}

func (e *parsedEntry) readPoll(body string) bool {
	heading, rest, _ := strings.Cut(body, "\n")
	if _, ok := e.match(pollMarkers, heading); !ok {
		return false
	}
	lines := strings.Split(trim(rest), "\n")
	var options []domain.PollOption
	for _, line := range slices.Backward(lines) {
		option, ok := e.parseOption(line)
		if !ok {
			break
		}
		options = append(options, option)
	}
	if len(options) == 0 {
		return false
	}
	slices.Reverse(options)
	e.Type, e.Details.Poll = domain.PollMessage, &domain.Poll{Options: options}
	e.Text = cleanText(strings.Join(lines[:len(lines)-len(options)], "\n"))
	return true
}

// parseOption reads "OPÇÃO: Sim (2 votos)".
func (e *parsedEntry) parseOption(line string) (domain.PollOption, bool) {
	word, rest, _ := strings.Cut(line, ":")
	_, isOption := e.match(optionMarkers, word)
	name, tally, _ := cutParenthesis(rest)
	count, _, _ := strings.Cut(cleanName(tally), " ")
	votes, err := strconv.ParseUint(count, 10, 31)
	return domain.PollOption{Name: cleanText(name), Votes: int(votes)}, isOption && err == nil
}
