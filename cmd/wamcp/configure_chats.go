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
	key, title string
	// empty is what the list means with nobody in it.
	empty string
}

var chatLists = []chatList{
	{key: "read_allow", title: "Chats the assistant may read", empty: "all"},
	{key: "send_allow", title: "Chats and people it may write to", empty: "all"},
	{key: "inbox_from", title: "People who may write to its inbox", empty: "nobody"},
	{key: "relay_approvers", title: "People who may answer relayed requests", empty: "nobody"},
}

func (l chatList) ids(rules policy.Policy) []string {
	setting, _ := rules.List(l.key) // the key is ours
	return strings.FieldsFunc(setting[0].Value, func(r rune) bool { return r == ',' })
}

func (l chatList) state(rules policy.Policy) string {
	if n := len(l.ids(rules)); n > 0 {
		return fmt.Sprint(n, " chosen")
	}
	return l.empty
}

// offers reports whether a chat can be put in the list. A person is the direct chat with them.
func (l chatList) offers(chat domain.Chat) bool {
	return !settings.IsPersonList(l.key) || chat.Kind == domain.DirectChat && !chat.Imported
}

func (l chatList) option(chat domain.Chat) menu.Option {
	id := string(chat.ID)
	if settings.IsPersonList(l.key) {
		id = domain.PersonID("").Prefix() + strings.TrimPrefix(id, chat.ID.Prefix())
	}
	note := string(chat.Kind)
	switch {
	case chat.Imported:
		note = "imported"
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
		option := menu.Option{Value: id, Label: id + " (not in the archive)"}
		if chat, known := choices.Listed[id]; known {
			option = list.option(chat)
		}
		if !slices.Contains(ticked, option.Value) {
			ticked = append(ticked, option.Value)
			options = append(options, option)
		}
	}
	for _, chat := range choices.All {
		if option := list.option(chat); list.offers(chat) && !slices.Contains(ticked, option.Value) {
			options = append(options, option)
		}
	}
	if len(options) == 0 {
		return domain.Errorf(domain.NotFound, "There are no chats to choose from yet.").WithHint("Link an account first, or run `wamcp import FILE`.")
	}
	if ticked, err = c.ask.Many(ctx, list.title, list.empty, ticked, options); err != nil {
		return err
	}
	return a.Profile.Set(ctx, list.key, strings.Join(ticked, ","), settings.ByOwner)
}
