package inbound

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

const (
	excerptLength = 200 // characters
	// shortestHidden keeps the likes of "@10" from being looked up as hidden addresses.
	shortestHidden = 8
)

var (
	mentionPattern = regexp.MustCompile(`@\d+(?:(?:-\d+)?@g\.us)?`)
	cutMention     = regexp.MustCompile(`@[\d-]*(?:@[gus.]*)?$`)
)

// text gives the stored form of a sender's text, whose mentions the contexts list.
func (b *builder) text(text string, contexts ...*waE2E.ContextInfo) string {
	text = domain.Plain(text)
	if !strings.Contains(text, "@") {
		return text
	}
	listed := map[string]string{}
	for _, context := range contexts {
		for _, mentioned := range context.GetMentionedJID() {
			jid := parseJID(mentioned)
			if person := b.person(jid); person != "" {
				listed[jid.User] = domain.Mention(person)
			}
		}
		for _, group := range context.GetGroupMentions() {
			if subject := plainName(group.GetGroupSubject()); subject != "" {
				listed[group.GetGroupJID()] = "@" + subject
			}
		}
	}
	return mentionPattern.ReplaceAllStringFunc(text, func(mention string) string {
		name := mention[1:]
		if stored, ok := listed[name]; ok {
			return stored
		}
		// Excerpts and edits often come without the list, but a known hidden address can be recognised without it.
		hidden := types.NewJID(name, types.HiddenUserServer)
		if len(name) >= shortestHidden && isPerson(hidden) && b.otherAddress(Address(hidden)) != "" {
			return domain.Mention(b.person(hidden))
		}
		return mention
	})
}

// mentionsAll reads the flags of mentions that name no address. The lowest is "@all".
func mentionsAll(flags uint32) bool { return flags&1 != 0 }

func (b *builder) mentionsOwner(context *waE2E.ContextInfo) bool {
	return mentionsAll(context.GetNonJIDMentions()) || slices.ContainsFunc(context.GetMentionedJID(), func(mentioned string) bool {
		address := Address(parseJID(mentioned))
		return address != "" && (address == b.owner || address == b.ownerHidden)
	})
}

func (b *builder) reply(context *waE2E.ContextInfo) *domain.Reply {
	if context.GetStanzaID() == "" {
		return nil
	}
	quoted := read(unwrap(context.QuotedMessage))
	return &domain.Reply{
		ID:     domain.Plain(context.GetStanzaID()),
		Sender: b.person(parseJID(context.GetParticipant())),
		Text:   b.text(excerpt(quoted.Text), context, quoted.context),
	}
}

// excerpt shortens text, leaving no part of a mention at its end.
func excerpt(text string) string {
	count := 0
	for offset := range text {
		if count++; count > excerptLength {
			return cutMention.ReplaceAllString(text[:offset], "") + "…"
		}
	}
	return text
}

// A URL longer than maxURLBytes is left out, since a part of it would lead somewhere else.
const maxURLBytes = 2000

func extendedContent(m *waE2E.ExtendedTextMessage) content {
	c := textContent(m.ContextInfo, cmp.Or(m.GetText(), m.GetMatchedText()))
	if m.GetTitle() != "" || m.GetDescription() != "" {
		c.Details.LinkPreview = webPage(m.GetTitle(), m.GetDescription(), m.GetMatchedText())
	}
	return c
}

// adOf is nil unless a message answers an advertisement.
func adOf(context *waE2E.ContextInfo) *domain.WebPage {
	if ad := context.GetExternalAdReply(); ad != nil {
		return webPage(ad.GetTitle(), ad.GetBody(), cmp.Or(ad.GetSourceURL(), ad.GetMediaURL()))
	}
	if ad := context.GetQuotedAd(); ad != nil {
		return webPage(ad.GetAdvertiserName(), ad.GetCaption(), "")
	}
	return nil
}

// webPage is nil if all its fields are empty.
func webPage(title, description, url string) *domain.WebPage {
	page := domain.WebPage{Title: shortName(title), Description: shortName(description)}
	if len(url) <= maxURLBytes {
		page.URL = plainName(url)
	}
	if page == (domain.WebPage{}) {
		return nil
	}
	return &page
}
