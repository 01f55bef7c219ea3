package chats

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
	"wamcp/exports/markup"
	"wamcp/exports/wording"
)

//go:embed list.html
var listPage page.Template

// listLength is how many chats or hits a screen has.
const listLength = 30

// tab is a view of the list.
type tab struct {
	// Name is the one in the address.
	Name         string
	view         query.ChatView
	Label, Empty text.Message
}

var tabs = []tab{
	{"", "recent", "All ## chats", "No chats here"},
	{"waiting", "awaiting_reply", "Waiting for me", "Nobody seems to be waiting for you"},
	{"asked", "awaiting_them", "I am waiting", "You do not seem to be waiting for anybody"},
	{"unread", "unread", "Unread ## chats", "No unread chats"},
}

type listView struct {
	base
	Tabs []tab
	Tab  tab
	// All is set if the chats that were set aside are listed too.
	All bool
	query.LeftOut
	Chats   []domain.ChatSummary
	Verdict verdict
	Pages   pages
	// Words and Within are the search form's, which is empty here.
	Words  string
	Within domain.Chat
}

// pages leads to the other pages of a list. An address is empty if there is no such page.
type pages struct{ First, Next string }

func (s *screens) showList(r *local.Request) error {
	b, err := s.newBase(r, listRoute)
	if err != nil {
		return err
	}
	if strings.TrimSpace(r.FormValue("q")) != "" || r.FormValue("in") != "" {
		return s.showSearch(b)
	}
	view := listView{base: b, Tabs: tabs, Tab: tabs[0], All: r.FormValue("all") != ""}
	for _, t := range tabs {
		if t.Name == r.FormValue("view") {
			view.Tab = t
		}
	}
	if b.Period.Problem != nil {
		return r.Render(local.Chats, view, parts, listPage)
	}
	walk := b.newWalk()
	err = s.query.Chats(stored(r), query.ChatFilter{View: view.Tab.view, All: view.All}, b.Period.Typed, walk, func(p query.ChatPage) {
		view.Chats = query.Take(walk, p.Chats)
		view.LeftOut = p.LeftOut
		view.Verdict = b.verdictOn(*p.Coverage, domain.Chat{})
	})
	if err != nil {
		return err
	}
	view.Pages = b.pagesOf(walk)
	return r.Render(local.Chats, view, parts, listPage)
}

// placeFormat is how an address holds a place in a list.
const placeFormat = "%d_%d_%d"

// newWalk starts at the address's place, or at the top if that is none. Each page stands alone, with the coverage of its own moment.
func (b base) newWalk() *query.Walk {
	walk := &query.Walk{Bookmark: query.Bookmark{Start: b.r.Now.UnixMilli()}, Limit: listLength}
	if _, err := fmt.Sscanf(b.arguments.Get("from"), placeFormat, &walk.Key, &walk.Tie, &walk.Snapshot); err != nil {
		walk.Position = query.Position{}
	}
	return walk
}

func (b base) pagesOf(walk *query.Walk) (p pages) {
	if walk.Position != (query.Position{}) {
		p.First = b.With("from", "")
	}
	if next := walk.Next; next != nil {
		p.Next = b.With("from", fmt.Sprintf(placeFormat, next.Key, next.Tie, next.Snapshot))
	}
	return p
}

// With is the address of the list's first page, with one argument changed.
func (b base) With(name, value string) string {
	var arguments []string
	for other := range b.arguments {
		if other != name && other != "from" {
			arguments = append(arguments, other, b.arguments.Get(other))
		}
	}
	return address(b.route, append(arguments, name, value)...)
}

// Link leads to a chat or, if somebody waits in it, to the message that wants an answer.
func (listView) Link(chat domain.ChatSummary) string {
	if chat.Waiting != nil && chat.LastMessage != nil {
		return messageAddress(chat.ID, chat.LastMessage.ID)
	}
	return address(chatRoute, "id", string(chat.ID))
}

// Preview is a chat's last message in one line.
func (v listView) Preview(chat domain.ChatSummary) string {
	m := chat.LastMessage
	if m == nil {
		return v.r.T("No messages kept")
	}
	kind := v.typeName(m.Type)
	if m.Deleted {
		kind = v.r.T("Message deleted for everyone")
	}
	line := wording.Join(kind, plain(cmp.Or(m.Text, m.Transcript)))
	if m.Type != domain.SystemMessage && (m.FromMe || chat.Kind != domain.DirectChat) {
		return v.Sender(m.Sender, m.FromMe) + ": " + line
	}
	return line
}

// plain is a message's text in one line, without the signs that style it.
func plain(written string) string { return text.OneLine(string(markup.Parse(written).Runes)) }

// Lately words a moment with its time only if it was today or yesterday.
func (v listView) Lately(t time.Time) string {
	year, month, today := v.r.Now.Date()
	if t.Before(time.Date(year, month, today-1, 0, 0, 0, 0, v.r.Zone)) {
		return v.r.Words.Date(t)
	}
	return v.r.When(t)
}

// Initial stands for a chat's picture, which is not kept.
func (listView) Initial(name string) string {
	for _, r := range strings.ToUpper(text.Fold(name)) {
		if r >= 'A' && r <= 'Z' {
			return string(r)
		}
	}
	return "#"
}

// Wait says for how long a chat has waited.
func (v listView) Wait(w *domain.Waiting) string {
	if w.AtLeast {
		return v.r.T("waiting for at least %s", v.length(v.r.Now.Sub(w.Since)))
	}
	return v.r.T("waiting for %s ## a length", v.length(v.r.Now.Sub(w.Since)))
}

var waitReasons = map[domain.WaitReason]text.Message{
	domain.OwnersQuestion: "you asked a question", domain.OwnersRequest: "you asked for something", domain.OwnersPromise: "you made a promise",
}

// WaitNotes has the rest that is known of a wait.
func (v listView) WaitNotes(w *domain.Waiting) string {
	var notes []string
	add := func(applies bool, note string) {
		if applies {
			notes = append(notes, note)
		}
	}
	add(w.Messages > 1, v.r.Words.Messages(w.Messages))
	add(w.Reason != "", v.r.T(waitReasons[w.Reason]))
	add(w.Delivery == domain.Read, v.r.T("already read ## a message"))
	add(w.Acknowledged, v.r.T("only acknowledged so far"))
	add(w.SignOff, v.r.T("seems to need no answer"))
	add(w.Dismissed && w.DismissedUntil.IsZero(), v.r.T("set aside until the next message"))
	add(!w.DismissedUntil.IsZero(), v.r.T("set aside until %s", v.r.When(w.DismissedUntil)))
	return wording.Join(notes...)
}

// Aside says how many chats a list of waits leaves out, or is "".
func (v listView) Aside() string {
	var notes []string
	if v.SetAside != nil && *v.SetAside > 0 {
		notes = append(notes, v.r.Words.Count(*v.SetAside, "1 chat ends in a thanks or a goodbye, and was left out.", "%s chats end in a thanks or a goodbye, and were left out."))
	}
	if v.Dismissed > 0 {
		notes = append(notes, v.r.Words.Count(v.Dismissed, "1 chat was set aside on request.", "%s chats were set aside on request."))
	}
	return strings.Join(notes, " ")
}

// Unjudged says of how many imported chats nobody can tell who waits.
func (v listView) Unjudged() string {
	return v.r.Words.Count(v.NotJudged.Count, "In 1 imported chat it cannot be told who is waiting:", "In %s imported chats it cannot be told who is waiting, among them:")
}

// IsBlank reports whether nothing has ever been received or imported.
func (v listView) IsBlank() bool {
	return v.Tab.Name == "" && len(v.Chats) == 0 && v.Pages.First == "" && v.Period.IsZero() && v.Verdict.SyncedAt.IsZero() && !v.IsRestricted()
}
