package inbound

import (
	"cmp"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

// maxURLBytes is in bytes. A longer one is left out, since a part of it would lead somewhere else.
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
