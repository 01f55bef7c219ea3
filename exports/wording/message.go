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
	heading := w.t("In reply to %s", cmp.Or(q.Sender, w.t("a message")))
	return Join(heading, when(position > 0, w.Ordinal(position)))
}

// Unverified warns that a quote comes from the reply, and was not checked against the original.
func (w Words) Unverified() string {
	return w.t("Unverified quote: the excerpt came from whoever replied.")
}

// Describe says in one line what m holds or lacks besides its text. It is "" for plain text.
func (w Words) Describe(m domain.Message) string {
	if m.Missing {
		return w.t("Missing message: it arrived and could not be decrypted")
	}
	return Join(
		w.tIf(m.Deleted, "Message deleted for everyone"),
		w.content(m),
		w.webPage("In answer to the ad", m.Ad),
		w.webPage("Link preview", m.LinkPreview),
		w.tIf(m.ViewOnce, "view once: the content is not stored"),
	)
}

func (w Words) content(m domain.Message) string {
	switch m.Type {
	case domain.ImageMessage:
		return w.media(w.t("Photo"), orZero(m.Media))
	case domain.VideoMessage:
		return w.media(w.t("Video"), orZero(m.Media))
	case domain.AudioMessage:
		return w.media(w.t("Audio"), orZero(m.Media))
	case domain.DocumentMessage:
		return w.media(w.t("Document"), orZero(m.Media))
	case domain.StickerMessage:
		if pack := m.StickerPack; pack != nil {
			return Join(w.t("Sticker pack"), pack.Name, pack.Publisher,
				when(pack.Stickers > 0, w.count(pack.Stickers, "1 sticker", "%s stickers")))
		}
		return w.media(w.t("Sticker"), orZero(m.Media))
	case domain.LocationMessage:
		return w.location(m.Location)
	case domain.ContactMessage:
		return w.contacts(m.Contacts)
	case domain.PollMessage:
		return w.poll(orZero(m.Poll))
	case domain.EventMessage:
		return w.event(orZero(m.Event))
	case domain.PaymentMessage:
		return w.payment(orZero(m.Payment))
	case domain.CallMessage:
		return w.call(m.Call)
	case domain.UnsupportedMessage:
		if m.ViewOnce || m.Deleted {
			return ""
		}
		if m.Media != nil { // Android does not say what it left out of a chat's file
			return w.media(w.t("Media"), *m.Media)
		}
		return Join(w.t("A kind of message that this copy cannot show"), m.Unsupported)
	}
	return ""
}

func (w Words) webPage(kind text.Message, page *domain.WebPage) string {
	if page == nil {
		return ""
	}
	return Join(w.t(kind), page.Title, page.Description, page.URL)
}

func (w Words) media(kind string, m domain.Media) string {
	if m.Voice {
		kind = w.t("Voice message")
	}
	return Join(kind, m.Name, duration(m.Seconds), w.size(m.Bytes),
		w.tIf(m.Omitted, "not in the imported file"))
}

func (w Words) location(l *domain.Location) string {
	kind := w.t("Location")
	if l == nil {
		return kind
	}
	if l.Live {
		kind = w.t("Live location")
	}
	return Join(kind, l.Name, l.Address, fmt.Sprintf("%.6f, %.6f", l.Latitude, l.Longitude))
}

func (w Words) contacts(cards []domain.ContactCard) string {
	parts := []string{cmp.Or(w.tIf(len(cards) > 1, "Contacts"), w.t("Contact"))}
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
	return Join(w.t("Poll"), w.tIf(p.Multiple, "several answers allowed"),
		when(len(added) > 0, w.t("added options: %s", strings.Join(added, ", "))),
		when(p.UnreadableOptions > 0, w.count(p.UnreadableOptions, "1 unreadable option", "%s unreadable options")),
		when(p.UnreadableVotes > 0, w.count(p.UnreadableVotes, "1 unreadable vote", "%s unreadable votes")))
}

func (w Words) event(e domain.Event) string {
	return Join(cmp.Or(w.tIf(e.Cancelled, "Event cancelled"), w.t("Event")),
		when(!e.Start.IsZero(), w.t("starts %s", w.Moment(e.Start))),
		when(!e.End.IsZero(), w.t("ends %s", w.Moment(e.End))), e.Place,
		attendees(e, domain.Going, w.t("going")),
		attendees(e, domain.Maybe, w.t("maybe")),
		attendees(e, domain.NotGoing, w.t("not going")),
		when(e.UnreadableAnswers > 0, w.count(e.UnreadableAnswers, "1 unreadable answer", "%s unreadable answers")))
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
	key := when(p.Key != "", joinWith(" ", w.t("key"), p.KeyType)+": "+p.Key)
	return Join(w.t("Payment details"), strings.ToUpper(p.Method), amount, text.PaymentStatus(w.lang, p.Status), p.Payee, key,
		w.t("as stated by the sender; they do not show that money moved"))
}

func (w Words) call(c *domain.Call) string {
	if c == nil {
		return w.t("Call")
	}
	kind := w.t("Voice call")
	if c.Video {
		kind = w.t("Video call")
	}
	return Join(kind, w.tIf(c.Missed, "missed"), duration(c.Seconds))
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
	return strings.Replace(number, ".", w.t(". ## decimal separator"), 1)
}

// duration names its units, so that it is not read as a time of day.
func duration(seconds int) string {
	h, m, s := seconds/3600, seconds/60%60, seconds%60
	return joinWith(" ", when(h > 0, strconv.Itoa(h)+" h"), when(m > 0, strconv.Itoa(m)+" min"), when(s > 0, strconv.Itoa(s)+" s"))
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
