package exporting

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports"
)

// scope is how many chats the form asks for. The template knows these words.
type scope string

const (
	oneChat      scope = "one"
	severalChats scope = "several"
	allChats     scope = "all"
)

// option is a value that has a box of its own in the form.
type option[T ~string] struct {
	Value T
	Label text.Message
}

var fileTypes = []option[domain.MessageType]{
	{domain.DocumentMessage, "Documents ## files to export"}, {domain.ImageMessage, "Photos ## files to export"},
	{domain.AudioMessage, "Audio ## files to export"}, {domain.VideoMessage, "Videos ## files to export"},
	{domain.StickerMessage, "Stickers ## files to export"},
}

var hiddenKinds = []option[domain.RedactionKind]{
	{domain.RedactPhones, "Phone numbers ## to hide"}, {domain.RedactCPFs, "CPFs ## to hide"}, {domain.RedactEmails, "E-mail addresses ## to hide"},
}

// checked returns the options whose boxes were ticked. Each is named by prefix and its value, since a draft keeps one box of a name.
func checked[T ~string](r *local.Request, prefix string, options []option[T]) (values []T) {
	for _, o := range options {
		if r.PostForm.Has(prefix + string(o.Value)) {
			values = append(values, o.Value)
		}
	}
	return values
}

// choices are what a form that was sent asks for.
type choices struct {
	selectors exports.Selectors
	request   exports.Request
}

func readChoices(r *local.Request) (c choices, err error) {
	c.request = exports.Request{
		Format:    cmp.Or(exports.Format(r.PostFormValue("format")), exports.PDF),
		Backfill:  true,
		Zip:       r.PostForm.Has("zip"),
		Timestamp: r.PostForm.Has("timestamp"),
	}
	if err := c.readMessages(r); err != nil {
		return c, err
	}
	if c.request.Context, err = readContext(r); err != nil {
		return c, err
	}
	c.readHidden(r)
	if c.request.Format == exports.Files {
		c.request.Types = checked(r, "type-", fileTypes)
		c.request.Extensions = strings.FieldsFunc(r.PostFormValue("extensions"), func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' })
		return c, nil
	}
	c.request.Transcribe = r.PostForm.Has("transcribe")
	c.request.MaxPartMB, err = readSize(r)
	return c, err
}

// readMessages reads which messages are asked for. Ticked ones need no chat, period or words, so those are not read.
func (c *choices) readMessages(r *local.Request) error {
	if r.PostForm.Has("ticked") {
		for id := range strings.FieldsSeq(r.PostFormValue("messages")) {
			c.request.MessageIDs = append(c.request.MessageIDs, domain.MessageID(id))
		}
		if c.request.MessageIDs == nil {
			return r.Refusal("No message is ticked. Tick some in a chat, or turn off the choice of ticked messages at the top.")
		}
		return nil
	}
	c.request.PeriodText = strings.TrimSpace(r.PostFormValue("period"))
	c.request.Query = strings.TrimSpace(r.PostFormValue("words"))
	c.selectors.Sender = strings.TrimSpace(r.PostFormValue("sender"))
	field := "chat"
	switch scope(r.PostFormValue("scope")) {
	case allChats:
		c.request.AllChats = true
		return nil
	case severalChats:
		field = "chats"
	}
	c.selectors.Chats = strings.Fields(r.PostFormValue(field))
	if !areChatIDs(c.selectors.Chats) {
		return r.Refusal("Choose the chat to export.")
	}
	return nil
}

// areChatIDs reports whether there are some, and none is a name, which a service would also take.
func areChatIDs(chats []string) bool {
	for _, chat := range chats {
		if !domain.IsID(domain.ChatID(chat)) {
			return false
		}
	}
	return len(chats) > 0
}

// readHidden reads what is to be hidden. Attachments cannot be, so they then come only by a box that says so.
func (c *choices) readHidden(r *local.Request) {
	c.request.Redact = exports.RedactionRules{Kinds: checked(r, "hide-", hiddenKinds), Texts: lines(r.PostFormValue("texts"))}
	for id := range strings.FieldsSeq(r.PostFormValue("earlier-people")) {
		if r.PostForm.Has("hide-" + id) {
			c.selectors.Redacted = append(c.selectors.Redacted, id)
		}
	}
	c.selectors.Redacted = append(c.selectors.Redacted, lines(r.PostFormValue("people"))...)
	switch {
	case c.hides():
		c.request.IncludeMedia = new(r.PostForm.Has("unhidden-media"))
	case c.request.Format != exports.Files:
		c.request.IncludeMedia = new(r.PostForm.Has("media"))
	}
}

func (c *choices) hides() bool { return !c.request.Redact.IsZero() || len(c.selectors.Redacted) > 0 }

// lines returns those that are not blank, trimmed.
func lines(typed string) (all []string) {
	for line := range strings.FieldsFuncSeq(typed, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			all = append(all, line)
		}
	}
	return all
}

func readContext(r *local.Request) (int, error) {
	n, err := strconv.Atoi(cmp.Or(strings.TrimSpace(r.PostFormValue("context")), "0"))
	if err != nil {
		return 0, local.AtField("exports-context", r.Refusal("Write a whole number of messages, such as 2."))
	}
	return n, nil
}

// readSize reads megabytes, with a comma or a point. It refuses "1.500", which people read in two ways.
func readSize(r *local.Request) (float64, error) {
	typed := strings.TrimSpace(r.PostFormValue("size"))
	if typed == "" {
		return 0, nil
	}
	if found := regexp.MustCompile(`(?i)^(\d{1,5}(?:[.,]\d\d?)?)\s*(?:mb)?$`).FindStringSubmatch(typed); found != nil {
		if size, err := strconv.ParseFloat(strings.Replace(found[1], ",", ".", 1), 64); err == nil && size > 0 {
			return size, nil
		}
	}
	return 0, local.AtField("exports-size", r.Refusal("Write the size in MB, such as 10 or 1.5, or leave it blank."))
}
