package sandbox

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
	"time"
)

//go:embed account
var account embed.FS

// script reads one conversation of the invented account. Apart from comments, a line is
//
//	DAYS_AGO HH:MM ROLE [#label] [verb:argument]... | text
//
// where the role "eu" is the owner, a label lets later lines refer to this one, and the verbs
// are those of applyVerb. The files are part of the program, so a fault in one panics.
func script(name, chat string, now time.Time) (lines []Line) {
	labels := map[string]string{}
	for row := range strings.Lines(string(must(account.ReadFile("account/" + name + ".txt")))) {
		if row = strings.TrimSpace(row); row == "" || row[0] == '#' {
			continue
		}
		head, text, _ := strings.Cut(row, "|")
		words := strings.Fields(head)
		daysAgo, clock := must(strconv.Atoi(words[0])), must(time.Parse("15:04", words[1]))
		m := Message{
			ID:   fmt.Sprintf("3A%X", digest(fmt.Append(nil, name, len(lines)))[:9]),
			Chat: chat, Sender: phoneOf(words[2]), FromMe: words[2] == "eu", Text: strings.TrimSpace(text),
			Time: time.Date(now.Year(), now.Month(), now.Day()-daysAgo, clock.Hour(), clock.Minute(), 0, 0, now.Location()),
		}
		for _, word := range words[3:] {
			if label, ok := strings.CutPrefix(word, "#"); ok {
				labels[label] = m.ID
			} else {
				applyVerb(&m, word, labels)
			}
		}
		lines = append(lines, Line{Message: m})
	}
	return lines
}

// applyVerb applies one verb:argument of a script to m.
func applyVerb(m *Message, word string, labels map[string]string) {
	verb, argument, _ := strings.Cut(word, ":")
	targets := map[string]*string{"reply": &m.ReplyTo, "react": &m.React, "edit": &m.Edit, "revoke": &m.Revoke, "vote": &m.Vote}
	switch {
	case targets[verb] != nil && labels[argument] != "":
		*targets[verb] = labels[argument]
	case verb == "unread":
		m.Unread = true
	case verb == "mention": // the text has @ROLE
		phone := phoneOf(argument)
		m.Mentions, m.Text = append(m.Mentions, phone), strings.ReplaceAll(m.Text, "@"+argument, "@"+phone)
	case verb == "photo":
		m.Media = &Media{Kind: Image, Data: wallPhoto()}
	case verb == "voice":
		seconds := must(strconv.Atoi(argument))
		m.Media = &Media{Kind: Voice, Seconds: seconds, Data: Silence(seconds)}
	case verb == "csv":
		m.Media = &Media{Kind: Document, Name: argument, Mime: "text/csv", Data: must(account.ReadFile("account/" + argument))}
	case verb == "pdf":
		m.Media = &Media{Kind: Document, Name: argument + ".pdf", Mime: "application/pdf", Data: pdfOf(argument)}
	case verb == "zip": // a chat's export
		m.Media = &Media{Kind: Document, Name: exportTitle + ".zip", Mime: "application/zip", Data: zipOf(argument)}
	case verb == "read": // so long after it was sent
		m.ReadAt = m.Time.Add(must(time.ParseDuration(argument)))
	case verb == "raw": // the text is the message, as in Message.Raw
		m.Raw, m.Text = []byte(m.Text), ""
	default:
		panic("sandbox: bad direction " + word)
	}
}
