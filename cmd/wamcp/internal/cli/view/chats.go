package view

import (
	"slices"
	"time"

	"wamcp/cmd/wamcp/internal/cli/table"
	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

// The lists of chats that can be shown.
const (
	Recent  query.ChatView = "recent"
	Unread  query.ChatView = "unread"
	Waiting query.ChatView = "awaiting_reply"
)

var noChats = map[query.ChatView]text.Message{
	Recent:  "No chats were found. ## in a table",
	Unread:  "No chat with unread messages was found.",
	Waiting: "Nobody was found waiting for your answer.",
}

// Chats shows a line for each chat. page gives what the list leaves out.
func (s Screen) Chats(view query.ChatView, list List[domain.ChatSummary], page query.ChatPage, now time.Time) {
	chats := table.Table{Cut: true, Titles: []string{s.t("CHAT"), s.t("WHEN"), s.t("UNREAD"), s.t("LAST MESSAGE")}}
	if view == Waiting {
		chats.Titles[1] = s.t("SINCE")
		chats.Titles[2] = s.t("MESSAGES")
	}
	for _, chat := range list.Rows {
		chats.Rows = append(chats.Rows, s.chatRow(chat, now))
	}
	if len(chats.Rows) == 0 {
		s.print(s.t(noChats[view]))
	} else {
		s.printTable(chats)
	}
	s.printNotes(slices.Concat(readings(s, list), s.leftOut(page), limits(s, list))...)
}

func (s Screen) chatRow(chat domain.ChatSummary, now time.Time) []string {
	var when, count, preview string
	if last := chat.LastMessage; last != nil {
		when = s.timeOrDate(last.Time, now)
		preview = s.preview(*last, chat.Kind)
	}
	if chat.Unread > 0 {
		count = s.words().Number(chat.Unread)
	}
	if wait := chat.Waiting; wait != nil {
		when = s.timeOrDate(wait.Since, now)
		count = s.words().Number(wait.Messages)
		if wait.AtLeast {
			count += "+"
		}
	}
	return []string{chat.Name, when, count, preview}
}

// timeOrDate gives the time of today's moments, and the date of others, as the phone does.
func (s Screen) timeOrDate(t, now time.Time) string {
	if date := s.words().Date(t); date != s.words().Date(now.In(t.Location())) {
		return date
	}
	return s.words().Clock(t)
}

func (s Screen) leftOut(page query.ChatPage) (notes []string) {
	setAside := page.Dismissed
	if page.SetAside != nil {
		setAside += *page.SetAside
	}
	if setAside > 0 {
		notes = append(notes, s.t("Chats left out because they end in a sign-off or were dismissed: %d. --all lists them too.", setAside))
	}
	if page.NotJudged != nil {
		var chats []domain.Chat
		for _, chat := range page.NotJudged.Latest {
			chats = append(chats, chat.Chat)
		}
		notes = append(notes, s.t("Imported chats in which it is not known who waits: %d, such as %s.", page.NotJudged.Count, chatNames(s, chats)))
	}
	advice := page.Advice
	advice.Remedies = slices.DeleteFunc(slices.Clone(advice.Remedies), func(r domain.Remedy) bool { return r.Kind == query.ShowSetAside }) // said above
	return append(notes, s.Voice.Say(advice))
}
