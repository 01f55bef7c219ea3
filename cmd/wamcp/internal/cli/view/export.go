package view

import (
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/cli/table"
	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports"
	"wamcp/exports/wording"
)

// Export sums up a written export. signer is the name in its certificate, or "" if it is not signed.
func (s Screen) Export(report exports.Report, signer string) {
	// A path is not wrapped, so that it can be copied.
	s.printUnbroken(s.t("%d messages, %s: %s", report.MessageCount, s.standing(report.Coverage), report.Files[0].Path))
	if len(report.Documents()) > 1 {
		s.print(s.t("That is the first of %d volumes", report.Volumes))
	}
	s.printChats(report.Totals, report.AllChats)
	s.printSelection(report.Excerpt)
	if o := report.Originals; o != nil {
		s.print(s.t("%d attachments included, %d could not be had", o.Included, o.Missing))
	}
	if t := report.Transcripts; t != nil {
		s.print(s.t("%d recordings transcribed, %d skipped", t.Made, t.Skipped))
	}
	for _, problem := range report.TranscriptProblems {
		s.printUnbroken("  " + s.Voice.Translate(problem.Message) + ". " + s.Voice.Translate(problem.Hint))
	}
	if len(report.MissingGlyphs) > 0 {
		s.print(s.t("No font draws %s; install one, such as Noto", text.OneLine(strings.Join(report.MissingGlyphs, " "))))
	}
	s.printRedaction(report.Redaction)
	s.printSeals(report, signer)
}

// ExportPreview shows what an export would hold.
func (s Screen) ExportPreview(preview exports.Preview, request exports.Request) {
	s.print(text.OneLine(preview.Chat.Name))
	s.printTable(table.Table{Rows: s.previewRows(preview)})
	if preview.MoreMessages > 0 {
		s.print(s.t("and %d more ## of a list", preview.MoreMessages))
	}
	if len(preview.Messages) > 0 {
		s.printUnbroken("")
	}
	s.print(s.t("Nothing was written. The export would have %s, %s.", s.words().Messages(preview.MessageCount), s.standing(preview.Coverage)))
	s.print(readings(s, List[domain.Entry]{Period: preview.Period})...)
	s.printChats(preview.Totals, request.AllChats)
	s.printSelection(preview.Excerpt)
	if preview.Attachments > 0 {
		s.print(s.t("Attachments to fetch: %d", preview.Attachments))
	}
	if request.Backfill && len(request.MessageIDs) == 0 && preview.Coverage.MayLack() {
		s.print(s.t("The export first asks the phone for older messages, and may then hold more."))
	}
	if !request.Redact.IsZero() && len(preview.Messages) > 0 {
		s.print(s.t("The messages are shown here without the redaction."))
	}
}

// previewRows has a row for each message and each omission, under the names of their chats.
func (s Screen) previewRows(preview exports.Preview) (rows [][]string) {
	words := s.words()
	omission := func(mark string) {
		if mark != "" {
			rows = append(rows, []string{"", "", bracket(mark)})
		}
	}
	var chat domain.ChatID
	for _, e := range preview.Messages {
		if e.ChatID != chat && preview.Chat.ID == "" {
			rows = append(rows, []string{text.OneLine(e.ChatName)})
		}
		chat = e.ChatID
		content := s.content(e.Message)
		if e.IsContext {
			content = bracket(s.t("context ## marks a message")) + " " + content
		}
		omission(words.OmittedBefore(&e))
		label := wording.Join(words.Ordinal(e.Number), string(e.ID))
		rows = append(rows, []string{s.moment(e.Time), s.sender(e.Sender, e.FromMe), content + "\n" + bracket(label)})
		omission(words.OmittedAfter(&e))
	}
	return rows
}

// standing does not call a selection partial unless the archive that it was chosen from is.
func (s Screen) standing(c domain.Coverage) string {
	if c.Complete || c.MayLack() {
		return s.words().Completeness(c)
	}
	return s.t("a selection ## of messages, in a summary")
}

// printChats names the chats of an export that has several.
func (s Screen) printChats(totals exports.Totals, areAll bool) {
	count := len(totals.Chats) + totals.MoreChats
	if count == 0 || count == 1 && !areAll {
		return
	}
	s.print(s.t("It has %s: ## an export", s.words().Chats(count)))
	chats := table.Table{Indent: 2}
	for _, chat := range totals.Chats {
		verdict := ""
		if chat.Coverage().MayLack() {
			verdict = s.t("PARTIAL (%s) ## a chat", chat.StopReason)
		}
		chats.Rows = append(chats.Rows, []string{text.OneLine(chat.Name), wording.Join(s.words().Messages(chat.MessageCount), verdict)})
	}
	s.printTable(chats)
	if totals.MoreChats > 0 {
		s.printUnbroken("  " + s.t("and %d more ## of a list", totals.MoreChats))
	}
}

func (s Screen) printSelection(excerpt *domain.Excerpt) {
	if excerpt == nil {
		return
	}
	s.print(text.OneLine(s.words().Rule(excerpt)), s.t("Messages chosen: %d; left out: %d", excerpt.Chosen, excerpt.Omitted))
	if excerpt.Unread != nil {
		s.print(s.t("The words were not sought inside attachments that have not been read."))
	}
}

func (s Screen) printRedaction(redaction *domain.Redaction) {
	if redaction == nil {
		return
	}
	s.print(s.t("Redacted, and how often:"))
	counts := table.Table{Indent: 2}
	for _, removal := range redaction.Removed {
		counts.Rows = append(counts.Rows, []string{removal.Mark, s.words().Count(removal.Count, "1 time ## removed", "%s times ## removed")})
	}
	s.printTable(counts)
	if redaction.HasUnmatched() {
		s.print(s.t("A person or text to remove was found nowhere. Check how it is written."))
	}
	attachments := s.t("The attachments were left out, since nothing can be removed from them.")
	if redaction.Attachments == domain.AttachmentsUnredacted {
		attachments = s.t("The attachments were included on request, as they are: nothing was removed from them.")
	}
	s.print(attachments, s.t("The removal is automatic: read the document before filing it."))
}

func (s Screen) printSeals(report exports.Report, signer string) {
	var lines []string
	if stamp := report.Timestamp; stamp != nil {
		lines = append(lines, s.t("Timestamped at %s by %s.", s.words().Stamp(stamp.Time.In(report.CreatedAt.Location())), text.OneLine(stamp.Authority)))
		if !stamp.Trusted {
			lines = append(lines, s.t("That authority rests on no root that this computer trusts."))
		}
	}
	if signer != "" {
		lines = append(lines, s.t("Signed with the certificate of %s.", text.OneLine(signer)))
	}
	if lines != nil {
		s.print(slices.Concat(lines, []string{s.t("None of this shows that the chat is true, and it is not legal proof.")})...)
	}
}
