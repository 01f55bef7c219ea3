package main

import (
	"fmt"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/menu"
	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/settings"
	"wamcp/domain/text"
)

// chatList is a setting that holds chats or people.
type chatList struct {
	key   string
	title text.Message
	// empty is what the list means with nobody in it.
	empty text.Message
}

var chatLists = []chatList{
	{key: "read_allow", title: "Chats the assistant may read", empty: "all ## chats of a list, in the menu"},
	{key: "send_allow", title: "Chats and people it may write to", empty: "all ## chats of a list, in the menu"},
	{key: "inbox_from", title: "People who may write to its inbox", empty: "nobody ## in a list of the menu"},
	{key: "relay_approvers", title: "People who may answer relayed requests", empty: "nobody ## in a list of the menu"},
}

var chatKinds = map[domain.ChatKind]text.Message{
	domain.DirectChat: "direct ## a kind of chat, in the menu", domain.GroupChat: "group", domain.ChannelChat: "channel", domain.StatusChat: "status updates",
}

func (l chatList) ids(rules policy.Policy) []string {
	setting, _ := rules.List(l.key) // the key is ours
	return strings.FieldsFunc(setting[0].Value, func(r rune) bool { return r == ',' })
}

func (l chatList) state(g *globals, rules policy.Policy) string {
	if n := len(l.ids(rules)); n > 0 {
		return g.t("%d chosen ## in the menu", n)
	}
	return g.t(l.empty)
}

// offers reports whether a chat can be put in the list. A person is the direct chat with them.
func (l chatList) offers(chat domain.Chat) bool {
	return !settings.IsPersonList(l.key) || chat.Kind == domain.DirectChat && !chat.Imported
}

func (l chatList) option(g *globals, chat domain.Chat) menu.Option {
	id := string(chat.ID)
	if settings.IsPersonList(l.key) {
		id = domain.PersonID("").Prefix() + strings.TrimPrefix(id, chat.ID.Prefix())
	}
	note := g.t(chatKinds[chat.Kind])
	switch {
	case chat.Imported:
		note = g.t("imported")
	case chat.Phone != "":
		note = chat.Phone
	}
	return menu.Option{Value: id, Label: fmt.Sprintf("%s (%s)", text.OneLine(chat.Name), note)}
}

// pick offers the list's members first, and then every other chat and saved contact.
func (c *configuring) pick(a *app.App, list chatList) error {
	ctx := c.cmd.Context()
	rules, err := a.Policies.Current()
	if err != nil {
		return err
	}
	listed := list.ids(rules)
	choices, err := a.Config.Choices(ctx, listed)
	if err != nil {
		return err
	}
	var ticked []string
	var options []menu.Option
	for _, id := range listed {
		// One that the archive has lost stays, or the list might become empty and allow everything.
		option := menu.Option{Value: id, Label: c.g.t("%s (not in the archive)", id)}
		if chat, known := choices.Listed[id]; known {
			option = list.option(c.g, chat)
		}
		if !slices.Contains(ticked, option.Value) {
			ticked = append(ticked, option.Value)
			options = append(options, option)
		}
	}
	for _, chat := range choices.All {
		if option := list.option(c.g, chat); list.offers(chat) && !slices.Contains(ticked, option.Value) {
			options = append(options, option)
		}
	}
	if len(options) == 0 {
		return c.g.errorf(domain.NotFound, "There are no chats to choose from yet.").
			WithHint("%s", c.g.t("Link an account first, or run `wamcp import FILE`."))
	}
	if ticked, err = c.ask.Many(ctx, c.g.t(list.title), c.g.t(list.empty), ticked, options); err != nil {
		return err
	}
	return a.Profile.Set(ctx, list.key, strings.Join(ticked, ","), settings.ByOwner)
}
