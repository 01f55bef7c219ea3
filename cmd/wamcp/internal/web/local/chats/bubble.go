package chats

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
	"wamcp/exports/markup"
	"wamcp/exports/wording"
	"wamcp/media"
)

//go:embed bubble.html
var bubblePart page.Template

// maxUnasked is the size of the largest picture that is fetched with no click.
const maxUnasked = 5 << 20

// player is how an attachment is offered.
type player string

const (
	asPicture  player = "image"
	asAudio    player = "audio"
	asVideo    player = "video"
	asDownload player = "download"
)

// bubble is what the template knows of one message.
type bubble struct {
	query.Entry
	Name, Stamp string
	// ShowsName is false where only a screen reader needs it. IsFollowUp marks a message that continues its sender's last.
	ShowsName, IsFollowUp bool
	// IsTarget marks the message that the address names.
	IsTarget bool

	// Holds describes what the message has or lacks besides its text.
	Holds string
	// Player is empty if there is no file to be had.
	Player     player
	IsTooLarge bool
	Body       []markup.Span
	// Quoted is the text answered, and QuoteLink leads to it if it is in the archive.
	Quoted, QuoteLink string
	Earlier           []wording.Earlier
	Options           []pollOption
	Speech            *speech
}

// pollOption is an answer of a poll. Most is the largest count of any.
type pollOption struct {
	Name, Voters string
	Votes, Most  int
}

func (v *chatView) newBubble(m query.Entry) bubble {
	words := v.r.Words
	b := bubble{
		Entry: m, Name: v.Sender(m.Sender, m.FromMe), Stamp: wording.Join(words.Marks(m.Message), words.Clock(m.Time)),
		ShowsName: !m.FromMe && (v.Chat.Kind != domain.DirectChat || v.Chat.Imported), IsTarget: m.ID == v.place.Around,
		Holds: text.OneLine(words.Describe(m.Message)), Earlier: words.Earlier(m.Message, m.Revisions),
	}
	if m.DeletedForMe {
		b.Stamp = wording.Join(v.r.T("deleted on the phone"), b.Stamp)
	}
	if m.Text != "" {
		b.Body = markup.LinkedSpans(text.Clean(m.Text))
	}
	if m.Quote != nil {
		b.Quoted = v.quoted(m.Quote.Text)
		b.QuoteLink = v.linkTo(m.ReplyTo)
	}
	if m.Poll != nil {
		b.Options = optionsOf(m.Poll)
	}
	if hasFile(m.Message) {
		b.IsTooLarge = !m.Imported && m.Media.Bytes > media.DownloadLimit(v.rules)
		if !b.IsTooLarge {
			b.Player = playerOf(m.Message)
		}
	}
	return b
}

// quoted words an excerpt, which for a message with no text is its type in brackets.
func (v *chatView) quoted(excerpt string) string {
	for _, kind := range []domain.MessageType{
		domain.ImageMessage, domain.VideoMessage, domain.AudioMessage, domain.DocumentMessage, domain.StickerMessage,
		domain.LocationMessage, domain.ContactMessage, domain.CallMessage, domain.PaymentMessage, domain.UnsupportedMessage,
	} {
		if excerpt == "["+string(kind)+"]" {
			return v.typeName(kind)
		}
	}
	return plain(excerpt)
}

// linkTo leads to a message, within the screen if it is there.
func (v *chatView) linkTo(id domain.MessageID) string {
	switch {
	case id == "":
		return ""
	case slices.ContainsFunc(v.Messages, func(m query.Entry) bool { return m.ID == id }):
		return "#" + string(id)
	}
	return messageAddress(v.Chat.ID, id)
}

func optionsOf(poll *domain.Poll) (options []pollOption) {
	most := 1
	for _, option := range poll.Options {
		most = max(most, option.Votes)
	}
	for _, option := range poll.Options {
		options = append(options, pollOption{Name: option.Name, Voters: wording.Voters(option), Votes: option.Votes, Most: most})
	}
	return options
}

func hasFile(m domain.Message) bool {
	return m.Media != nil && !m.Media.Omitted && !m.ViewOnce && !m.Deleted && m.StickerPack == nil
}

func playerOf(m domain.Message) player {
	kind, _, _ := strings.Cut(page.PlayableType(m.Media.Mime), "/")
	// A download stops at the stated size, so that bounds it. An imported file is on the disk already.
	isSmall := m.Imported || m.Media.Bytes > 0 && m.Media.Bytes <= maxUnasked
	if player(kind) == asPicture && !isSmall {
		return asDownload
	}
	return cmp.Or(player(kind), asDownload)
}

// Styled is [markup.Spans] for the template.
func (bubble) Styled(written string) []markup.Span { return markup.Spans(text.Clean(written)) }

// HasCaption reports whether Holds adds to what the player shows.
func (b bubble) HasCaption() bool {
	return b.Holds != "" && b.Player != asDownload && (b.Player != asPicture || b.Type == domain.DocumentMessage || b.Ad != nil)
}
