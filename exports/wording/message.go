package wording

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
)

// Marks lists what has happened to m, such as "forwarded · edited", or is "".
func (w Words) Marks(m domain.Message) string {
	return Join(
		w.tIf(m.Forwarded, "forwarded"),
		w.tIf(m.Edited, "edited"),
		w.tIf(m.Disappearing, "disappearing"),
		w.tIf(m.SharedHistory, "passed on by another member"),
		w.tIf(m.Imported, "imported"),
		w.tIf(m.Truncated, "text cut short"),
		w.tIf(m.TranscriptTruncated, "transcript cut short"),
	)
}

// ReplyTo introduces a quote. Position is that of the original in the export, or 0 if it is not there.
func (w Words) ReplyTo(q domain.Quote, position int) string {
	return Join(w.T("In reply to %s", cmp.Or(q.Sender, w.T("a message"))), when(position > 0, w.Ordinal(position)))
}

// Unverified warns that a quote comes from the reply, and was not checked against the original.
func (w Words) Unverified() string {
	return w.T("Unverified quote: the excerpt came from whoever replied.")
}

// Describe says in one line what m holds or lacks besides its text. It is "" for plain text.
func (w Words) Describe(m domain.Message) string {
	if m.Missing {
		return w.T("Missing message: it arrived and could not be decrypted")
	}
	return Join(
		w.tIf(m.Deleted, "Message deleted for everyone"),
		w.content(m),
		w.webPage("In answer to the ad", m.Ad),
		w.webPage("Link preview", m.LinkPreview),
		w.tIf(m.ViewOnce, "view once: the content is not stored"),
	)
}

var mediaKinds = map[domain.MessageType]text.Message{
	domain.ImageMessage: "Photo", domain.VideoMessage: "Video", domain.AudioMessage: "Audio", domain.DocumentMessage: "Document",
}

func (w Words) content(m domain.Message) string {
	switch m.Type {
	case domain.ImageMessage, domain.VideoMessage, domain.AudioMessage, domain.DocumentMessage:
		return w.media(mediaKinds[m.Type], orZero(m.Media))
	case domain.StickerMessage:
		if pack := m.StickerPack; pack != nil {
			return Join(w.T("Sticker pack"), pack.Name, pack.Publisher, w.countIfAny(pack.Stickers, "1 sticker", "%s stickers"))
		}
		return w.media("Sticker", orZero(m.Media))
	case domain.LocationMessage:
		if l := m.Location; l != nil {
			return Join(w.either(l.Live, "Live location", "Location"), l.Name, l.Address, when(l.HasPoint(), fmt.Sprintf("%.6f, %.6f", l.Latitude, l.Longitude)))
		}
		return w.T("Location")
	case domain.ContactMessage:
		return w.contacts(m.Contacts)
	case domain.PollMessage:
		return w.poll(orZero(m.Poll))
	case domain.EventMessage:
		return w.event(orZero(m.Event))
	case domain.PaymentMessage:
		return w.payment(orZero(m.Payment))
	case domain.CallMessage:
		if c := m.Call; c != nil {
			return Join(w.either(c.Video, "Video call", "Voice call"), w.tIf(c.Missed, "missed"), duration(c.Seconds))
		}
		return w.T("Call")
	case domain.UnsupportedMessage:
		if m.ViewOnce || m.Deleted {
			return ""
		}
		if m.Media != nil { // Android does not say what it left out of a chat's file
			return w.media("Media", *m.Media)
		}
		return Join(w.T("A kind of message that this copy cannot show"), m.Unsupported)
	}
	return ""
}

func (w Words) webPage(kind text.Message, page *domain.WebPage) string {
	if page == nil {
		return ""
	}
	return Join(w.T(kind), page.Title, page.Description, page.URL)
}

func (w Words) media(kind text.Message, m domain.Media) string {
	if m.Voice {
		kind = "Voice message"
	}
	return Join(w.T(kind), m.Name, duration(m.Seconds), w.size(m.Bytes), w.tIf(m.Omitted, "not in the imported file"))
}

func (w Words) contacts(cards []domain.ContactCard) string {
	parts := []string{w.either(len(cards) > 1, "Contacts", "Contact")}
	for _, card := range cards {
		parts = append(parts, joinWith(": ", card.Name, strings.Join(card.Phones, ", ")))
	}
	return Join(parts...)
}

func (w Words) poll(p domain.Poll) string {
	var added []string
	for _, option := range p.Options {
		if option.Added {
			added = append(added, option.Name)
		}
	}
	return Join(w.T("Poll"), w.tIf(p.Multiple, "several answers allowed"),
		when(len(added) > 0, w.T("added options: %s", strings.Join(added, ", "))),
		w.countIfAny(p.UnreadableOptions, "1 unreadable option", "%s unreadable options"),
		w.countIfAny(p.UnreadableVotes, "1 unreadable vote", "%s unreadable votes"))
}

func (w Words) event(e domain.Event) string {
	return Join(w.either(e.Cancelled, "Event cancelled", "Event"),
		when(!e.Start.IsZero(), w.T("starts %s", w.Moment(e.Start))),
		when(!e.End.IsZero(), w.T("ends %s", w.Moment(e.End))), e.Place,
		attendees(e, domain.Going, w.T("going")),
		attendees(e, domain.Maybe, w.T("maybe")),
		attendees(e, domain.NotGoing, w.T("not going")),
		w.countIfAny(e.UnreadableAnswers, "1 unreadable answer", "%s unreadable answers"))
}

// attendees names those who gave one answer to an event, or is "".
func attendees(e domain.Event, attendance domain.Attendance, heading string) string {
	var names []string
	for _, answer := range e.Answers {
		if answer.Answer == attendance {
			names = append(names, answer.Name+when(answer.Guests > 0, " (+"+strconv.Itoa(answer.Guests)+")"))
		}
	}
	return when(len(names) > 0, heading+": "+strings.Join(names, ", "))
}

func (w Words) payment(p domain.Payment) string {
	amount := when(p.Amount != "", joinWith(" ", p.Currency, w.decimal(p.Amount)))
	key := when(p.Key != "", joinWith(" ", w.T("key"), p.KeyType)+": "+p.Key)
	return Join(w.T("Payment details"), strings.ToUpper(p.Method), amount, text.PaymentStatus(w.lang, p.Status), p.Payee, key,
		w.T("as stated by the sender; they do not show that money moved"))
}

func (w Words) size(bytes int64) string {
	switch {
	case bytes <= 0:
		return ""
	case bytes < 1000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 999_500:
		return fmt.Sprintf("%d kB", (bytes+500)/1000)
	}
	return w.decimal(strconv.FormatFloat(float64(bytes)/1e6, 'f', 1, 64)) + " MB"
}

func (w Words) decimal(number string) string {
	return strings.Replace(number, ".", w.T(". ## decimal separator"), 1)
}

// duration names its units, so that it is not read as a time of day.
func duration(seconds int) string {
	h, m, s := seconds/3600, seconds/60%60, seconds%60
	return joinWith(" ", when(h > 0, strconv.Itoa(h)+" h"), when(m > 0, strconv.Itoa(m)+" min"), when(s > 0, strconv.Itoa(s)+" s"))
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }

// Earlier is a wording that an edit replaced.
type Earlier struct {
	// Label says when it was written and when it was replaced, as far as that is known.
	Label string
	Text  string
}

// Earlier lists, oldest first, the revisions of m that came before its present text.
func (w Words) Earlier(m domain.Message, revisions []domain.Revision) (all []Earlier) {
	for i, revision := range revisions {
		var next domain.Revision
		if i+1 < len(revisions) {
			next = revisions[i+1]
		} else if revision.Text == m.Text {
			break
		}
		label := Join(
			joinWith(" ", w.T("Earlier wording"), w.tIf(revision.Text == "", "(empty)")),
			when(!revision.Time.IsZero(), w.T("written %s", w.Moment(revision.Time))),
			when(!next.Time.IsZero(), w.T("replaced %s", w.Moment(next.Time))),
		)
		all = append(all, Earlier{Label: label, Text: revision.Text})
	}
	return all
}

// Attempt says in one line who tried too late to edit or delete a message, when, and with what words.
func (w Words) Attempt(a domain.Attempt) string {
	if a.Kind == domain.RevokeAttempt {
		return Join(w.T("Attempt to delete, too late to take effect"), a.Sender, w.Moment(a.Time))
	}
	return joinWith(": ", Join(w.T("Attempt to edit, too late to take effect"), a.Sender, w.Moment(a.Time)), a.Text)
}

var absences = map[domain.Absence]text.Message{
	domain.AbsentViewOnce:    "it was view once",
	domain.AbsentNotImported: "it did not come with the import",
	domain.AbsentOffline:     "there was no connection",
	domain.AbsentTooLarge:    "it is too large",
	domain.AbsentUnavailable: "it could not be downloaded",
	domain.AbsentNotFetched:  "the export ended before fetching it",
}

// untranscribed has the reasons that are worded differently for a transcript.
var untranscribed = map[domain.Absence]text.Message{
	domain.AbsentNoProcessor: "speech recognition was not available",
	domain.AbsentTooLarge:    "it was past the limit on length, count or time",
	domain.AbsentUnavailable: "it could not be downloaded or read",
}

// Attachment says where an attachment is in the export, and why it or its transcript is not. It may be "".
func (w Words) Attachment(path string, file, transcript domain.Absence) (note string) {
	if reason, absent := absences[file]; absent {
		note = w.T("File not included: %s", w.T(reason))
	} else if path != "" {
		note = w.T("File: %s", path)
	}
	if transcript == "" {
		return note
	}
	reason := cmp.Or(untranscribed[transcript], absences[transcript])
	return Join(note, w.T("Not transcribed: %s", w.T(reason)))
}

// Transcript is the heading of a transcript.
func (w Words) Transcript() string { return w.T("Machine-made transcript; it may hold errors") }
