package actions

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
	"wamcp/exports"
	"wamcp/exports/wording"
)

var intervals = map[jobs.Interval]text.Message{jobs.Hourly: "Every hour", jobs.Daily: "Every day", jobs.Weekly: "Every week", jobs.Monthly: "Every month"}

// describeRepetition is the preview of a recurring export. With no details it is short enough for a client's form.
func describeRepetition(request exports.Request, details []string, every jobs.Interval, start time.Time, p profile.Profile, lang domain.Language) string {
	facts := []string{string(request.Format), text.T(lang, "no media")}
	switch {
	case request.Format == exports.Files:
		facts = []string{text.T(lang, "only the attachments") + fileFilter(request)}
	case request.IncludesMedia():
		facts[1] = text.T(lang, "with media")
	}
	if request.Transcribe {
		facts = append(facts, text.T(lang, "transcribed"))
	}
	if request.Zip {
		facts = append(facts, "zip")
	}
	allTime := text.T(lang, "the whole chat")
	if request.Chat == "" || request.IsExcerpt() {
		allTime = text.T(lang, "any date ## of an export")
	}
	facts = append(facts, cmp.Or(untrustedLine(request.PeriodText), allTime))
	what := text.T(lang, intervals[every]) + ": " + strings.Join(facts, ", ")
	where := text.T(lang, "From %s, into the exports folder of profile %s", dateTime(start, lang), p.Name())
	return strings.Join(slices.Concat([]string{what}, details, []string{where}), "\n")
}

// fileFilter gives, in brackets, the types and extensions that an export keeps to.
func fileFilter(request exports.Request) string {
	kept := slices.Clone(request.Extensions)
	for _, t := range request.Types {
		kept = append(kept, string(t))
	}
	if len(kept) == 0 {
		return ""
	}
	return " (" + untrustedLine(strings.Join(kept, ", ")) + ")"
}

// describeContents has a line for each way in which an export is more than a plain copy of one chat.
func describeContents(reader *archive.Reader, request exports.Request, lang domain.Language) (lines []string, err error) {
	var dossier []domain.Chat
	for _, id := range request.Dossier {
		chat, err := reader.Chat(string(id))
		if err != nil {
			return nil, err
		}
		dossier = append(dossier, chat)
	}
	rule := domain.Excerpt{ByID: len(request.MessageIDs) > 0, Query: request.Query}
	for _, id := range request.Senders {
		sender, err := reader.Person(string(id))
		if err != nil {
			return nil, err
		}
		sender.Name = phraseName(sender.Name)
		rule.Senders = append(rule.Senders, sender)
	}
	add := func(applies bool, line string) {
		if applies {
			lines = append(lines, untrustedLine(line))
		}
	}
	words := wording.In(lang)
	add(request.AllChats, words.T("A folder for each chat that may be read at the time, new ones too"))
	add(dossier != nil, words.T("Chats: %s ## of a recurring export", chatNames(dossier)))
	add(request.IsExcerpt(), words.Rule(&rule))
	add(request.Context > 0, words.T("With up to %s before and after each", words.Messages(request.Context)))
	add(!request.Redact.IsZero(), words.T("Redacted: %s ## of a recurring export", redactedThings(request.Redact, words)))
	add(request.Timestamp, words.T("With a timestamp: each time, a hash goes to the timestamp authority"))
	add(request.Sign, words.T("The repetitions are not signed"))
	return lines, nil
}

var redactedKinds = map[domain.RedactionKind]text.Message{
	domain.RedactPhones: "phones ## redacted on a schedule", domain.RedactCPFs: "CPFs ## redacted on a schedule", domain.RedactEmails: "e-mails ## redacted on a schedule",
}

// redactedThings only counts people and texts, which a record must not hold.
func redactedThings(rules exports.RedactionRules, words wording.Words) string {
	var things []string
	for _, kind := range rules.Kinds {
		things = append(things, words.T(redactedKinds[kind]))
	}
	if n := len(rules.People); n > 0 {
		things = append(things, words.Count(n, "1 person ## redacted on a schedule", "%s people ## redacted on a schedule"))
	}
	if n := len(rules.Texts); n > 0 {
		things = append(things, words.Count(n, "1 text ## redacted on a schedule", "%s texts ## redacted on a schedule"))
	}
	return strings.Join(things, ", ")
}
