package rules

import (
	_ "embed"
	"errors"
	"net/url"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/service/config"
	"wamcp/domain/text"
)

//go:embed list.html
var listPage page.Template

const (
	// namesInSummary is how many of a list's chats are named where it is summed up.
	namesInSummary = 4
	rowsOnPage     = 12
	longestName    = 80
)

// lists are known in addresses by these words.
var lists = []struct {
	word string
	list config.List
}{{"read", config.ReadAllow}, {"send", config.SendAllow}, {"trusted", config.TrustedChats}}

// listOf is the list that a screen's or a form's address names.
func listOf(r *local.Request) (config.List, error) {
	for _, l := range lists {
		if l.word == r.URL.Query().Get("list") {
			return l.list, nil
		}
	}
	return "", errNoSuchRule(r)
}

type listSummary struct{ Word, Title, Chats string }

func (s screens) summarise(r *local.Request, stored config.Stored) (all []listSummary, err error) {
	for _, l := range lists {
		chats, err := s.wordChats(r, l.list, stored.IDs(l.list))
		if err != nil {
			return nil, err
		}
		all = append(all, listSummary{l.word, r.T(titles[string(l.list)]), chats})
	}
	return all, nil
}

// wordChats sums up a value of a list in a line.
func (s screens) wordChats(r *local.Request, list config.List, ids []domain.ChatID) (string, error) {
	switch {
	case len(ids) == 0 && list == config.TrustedChats:
		return r.T("None ## of the chats"), nil
	case len(ids) == 0:
		return r.T("All ## of the chats"), nil
	}
	named := min(len(ids), namesInSummary)
	entries, err := s.config.Entries(r.Context(), ids[:named])
	var names []string
	for _, entry := range entries {
		names = append(names, nameOf(r, entry))
	}
	line := strings.Join(names, ", ")
	if len(ids) > named {
		line = r.T("%s and %s more ## chats", line, r.Words.Number(len(ids)-named))
	}
	return line, err
}

func nameOf(r *local.Request, entry config.Entry) string {
	if entry.IsLost {
		return r.T("A chat that is no longer stored")
	}
	return text.Excerpt(r.Name(entry.Name), longestName)
}

// row is a chat in a list, or one that could be.
type row struct {
	config.Entry
	// Label is its name, and Detail what tells it from its namesakes.
	Label, Detail string
	IsListed      bool
	// IsUnreadable marks, in the other lists, a chat that read_allow shuts out.
	IsUnreadable bool
}

func rowOf(r *local.Request, entry config.Entry) row {
	chat := row{Entry: entry, Label: nameOf(r, entry)}
	switch {
	case entry.Imported:
		chat.Detail = r.T("Imported from a file ## rule")
	case entry.Kind == domain.GroupChat:
		chat.Detail = r.T("Group ## rule")
	case entry.Kind == domain.ChannelChat:
		chat.Detail = r.T("Channel ## rule")
	case entry.Phone != entry.Name:
		chat.Detail = phone.Readable(entry.Phone)
	}
	return chat
}

// rows is a page of chats, with what their buttons need.
type rows struct {
	Chats []row
	Pager pager
	// Add and Remove are the addresses of the forms. Remove is empty while the list has one chat that it cannot do without.
	Add, Remove          string
	AllowsAll, IsTrusted bool
}

type listView struct {
	Word, Title, Query string
	Members, Found     rows
	Count              int
	AllowAll           string
	Version            config.Version
	// IsToolsWork is set if an assistant has changed the list.
	IsToolsWork bool
}

func (s screens) showList(r *local.Request) error {
	list, err := listOf(r)
	if err != nil {
		return err
	}
	stored, err := s.config.Stored()
	if err != nil {
		return err
	}
	key, query, ids := string(list), r.URL.Query(), slices.Clone(stored.IDs(list))
	view := listView{
		Word: query.Get("list"), Title: r.T(titles[key]), Query: strings.TrimSpace(query.Get("q")), AllowAll: keepingPlace(r, "rules-allow-all"),
		Version: stored.Version(key), IsToolsWork: stored.Value(key) != stored.OwnersValue(key),
	}
	rowsOf := func(entries []config.Entry, p pager) rows {
		all := rows{Pager: p, Add: keepingPlace(r, "rules-add"), AllowsAll: stored.AllowsAll(list), IsTrusted: list == config.TrustedChats}
		if view.Count > 1 || all.IsTrusted {
			all.Remove = keepingPlace(r, "rules-remove")
		}
		for _, entry := range entries {
			chat := rowOf(r, entry)
			chat.IsListed = entry.IsIn(ids)
			chat.IsUnreadable = list != config.ReadAllow && !stored.AllowsAll(config.ReadAllow) && !entry.IsIn(stored.ReadAllow)
			all.Chats = append(all.Chats, chat)
		}
		return all
	}

	slices.Reverse(ids) // the latest first
	p := pagerOf(query, "skip", rowsOnPage)
	onPage, hasMore := cut(&p, ids)
	p.link(r, "rules-list", "skip", hasMore)
	members, err := s.config.Entries(r.Context(), onPage)
	if err != nil {
		return err
	}
	view.Count = len(ids) - len(onPage) + len(members)
	view.Members = rowsOf(members, p)

	p = pagerOf(query, "from", rowsOnPage)
	found, hasMore, err := s.config.Find(r.Context(), list, view.Query, p.Skip, p.Size)
	if err != nil {
		return err
	}
	p.link(r, "rules-list", "from", hasMore)
	view.Found = rowsOf(found, p)
	return r.Render(local.Rules, view, listPage, parts)
}

// keepingPlace is the address of a route with the request's list, search and pages.
func keepingPlace(r *local.Request, route string) string {
	place := url.Values{}
	for _, name := range []string{"list", "q", "skip", "from"} {
		if value := r.URL.Query().Get(name); value != "" {
			place.Set(name, value)
		}
	}
	return route + "?" + place.Encode()
}

func (s screens) add(r *local.Request) (local.Done, error) {
	list, err := listOf(r)
	if err != nil {
		return local.Done{}, err
	}
	allowedAll := r.PostFormValue("all") == "true"
	chat, err := s.config.Add(r.Context(), list, domain.ChatID(r.PostFormValue("chat")), allowedAll)
	var says text.Message = "%s is in the list."
	switch {
	case list == config.TrustedChats:
		says = "%s is now trusted: the assistant can tell it what it has read in other chats, without asking you."
	case allowedAll:
		says = "Now only %s is allowed. Add any others that you want."
	}
	return ended(r, err, keepingPlace(r, "rules-list"), r.T(says, nameOf(r, chat)))
}

func (s screens) remove(r *local.Request) (local.Done, error) {
	list, err := listOf(r)
	if err != nil {
		return local.Done{}, err
	}
	next := keepingPlace(r, "rules-list")
	chat, err := s.config.Remove(r.Context(), list, domain.ChatID(r.PostFormValue("chat")))
	if errors.Is(err, config.ErrLastChat) {
		says := r.T("%s stays, since it is the only chat left: an empty list would allow all of them.", nameOf(r, chat))
		return local.Done{Next: next, Says: says, Warns: true}, nil
	}
	return ended(r, err, next, r.T("%s is out of the list.", nameOf(r, chat)))
}

func (s screens) allowAll(r *local.Request) (local.Done, error) {
	list, err := listOf(r)
	if err != nil || list == config.TrustedChats {
		return local.Done{}, errNoSuchRule(r)
	}
	err = s.config.Replace(r.Context(), string(list), seenVersion(r), "")
	return ended(r, err, keepingPlace(r, "rules-list"), r.T("All chats are allowed."))
}
