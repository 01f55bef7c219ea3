package main

import (
	"fmt"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/menu"
	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/profile"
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
}

func (l chatList) ids(settings profile.Settings) []string {
	setting, _ := settings.List(l.key) // the key is ours
	return strings.FieldsFunc(setting[0].Value, func(r rune) bool { return r == ',' })
}

func (l chatList) state(settings profile.Settings) string {
	if n := len(l.ids(settings)); n > 0 {
		return fmt.Sprint(n, " chosen")
	}
	return l.empty
}

func chatOption(chat domain.Chat) menu.Option {
	note := string(chat.Kind)
	switch {
	case chat.Imported:
		note = "imported"
	case chat.Phone != "":
		note = chat.Phone
	}
	return menu.Option{Value: string(chat.ID), Label: fmt.Sprintf("%s (%s)", printable(chat.Name), note)}
}

// pick offers the list's members first, and then every other chat and saved contact.
func (c *configuring) pick(a *app.App, list chatList) error {
	ctx := c.cmd.Context()
	settings, err := a.Settings()
	if err != nil {
		return err
	}
	var ticked []string
	var options []menu.Option
	err = a.ReadAll(ctx, func(r *archive.Reader) error {
		for _, id := range list.ids(settings) {
			// One that the archive has lost stays, or the list might become empty and allow everything.
			option := menu.Option{Value: id, Label: id + " (not in the archive)"}
			if chat, err := r.Chat(id); err == nil {
				option = chatOption(chat)
			}
			if !slices.Contains(ticked, option.Value) {
				ticked, options = append(ticked, option.Value), append(options, option)
			}
		}
		for _, chat := range r.Choices() {
			if !slices.Contains(ticked, string(chat.ID)) {
				options = append(options, chatOption(chat))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(options) == 0 {
		return domain.Errorf(domain.NotFound, "There are no chats to choose from yet.").WithHint("Link an account first, or run `wamcp import FILE`.")
	}
	if ticked, err = c.ask.Many(ctx, list.title, list.empty, ticked, options); err != nil {
		return err
	}
	return a.Profile.Set(ctx, list.key, strings.Join(ticked, ","), profile.ByOwner)
}
