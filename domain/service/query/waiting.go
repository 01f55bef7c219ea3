package query

import (
	"slices"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// The remedies that come with a list of who is waiting.
const (
	ShowSetAside  domain.RemedyKind = "show_set_aside"
	NameTheOwner  domain.RemedyKind = "name_owner_in_file"
	ReadNotJudged domain.RemedyKind = "read_not_judged"
)

// LeftOut is the chats that a list of who is waiting does not show. Its counts are of the whole list, on every page.
type LeftOut struct {
	// SetAside counts those in which only sign-offs are unanswered. It is nil in a view that has none.
	SetAside  *int              `json:"set_aside,omitempty"`
	Dismissed int               `json:"dismissed,omitempty"`
	NotJudged *domain.NotJudged `json:"not_judged,omitempty"`
}

// listWaits fills a page of a view in which somebody waits.
func (page *ChatPage) listWaits(r *archive.Reader, filter archive.ChatFilter) archive.Basis {
	list := r.Waits(filter)
	page.Chats, page.LeftOut = list.Chats, LeftOut{Dismissed: list.Dismissed, NotJudged: list.NotJudged}
	if filter.View == archive.AwaitingReply {
		page.SetAside = &list.SetAside
	}
	if list.SetAside+list.Dismissed > 0 {
		page.Suggest(ShowSetAside)
	}
	if list.Basis.HasFiles {
		page.addHint("An imported chat is judged as its file ends, and may have been answered since.")
	}
	if list.NotJudged != nil {
		page.explain(list.NotJudged.Latest)
	}
	return list.Basis
}

// explain says why some imported chats were not judged.
func (page *ChatPage) explain(chats []domain.UnjudgedChat) {
	has := func(reason domain.Obstacle) bool {
		return slices.ContainsFunc(chats, func(chat domain.UnjudgedChat) bool { return chat.Reason == reason })
	}
	page.addHint("Some imported chats could not be judged, and somebody may be waiting in them.")
	if has(domain.NoMentions) {
		page.addHint("no_mentions: the file of a group records no mentions or replies.")
	}
	if has(domain.OthersChat) {
		page.addHint("others_chat: somebody sent the file, which is not a chat of the user's.")
	}
	if has(domain.OwnerUnknown) {
		page.Suggest(NameTheOwner)
	}
	page.Suggest(ReadNotJudged)
}
