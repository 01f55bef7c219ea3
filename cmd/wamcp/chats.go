package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/view"
	"wamcp/domain"
	"wamcp/domain/service/query"
)

const usualChats = 30

func chatsCommand(g *globals) *cobra.Command {
	l := &lookup{g: g}
	var unread, waiting bool
	chooseView := func(cmd *cobra.Command, _ []string) error {
		switch {
		case waiting:
			l.request.View = view.Waiting
		case l.request.All:
			return g.usagef("--all needs --waiting")
		case unread:
			l.request.View = view.Unread
		}
		return cmd.ValidateFlagGroups() // cobra would do it only after a pipe has made the language English
	}
	cmd := &cobra.Command{
		Use: help("chats [NAME]"), Short: help("List the chats, or who is waiting for your answer"),
		Example: "  wamcp chats\n  wamcp chats --waiting\n  wamcp chats condomínio",
		Args:    cobra.MatchAll(joinInto(&l.request.Query), l.checkLimit, chooseView),
	}
	l.declare(cmd, "whatsapp_list_chats", l.showChats)
	l.declareList(cmd, usualChats)
	cmd.Flags().BoolVar(&unread, "unread", false, help("only chats with unread messages"))
	cmd.Flags().BoolVar(&waiting, "waiting", false, help("only chats that wait for your answer"))
	cmd.Flags().BoolVar(&l.request.All, "all", false, help("with --waiting, also those that end in a sign-off or were dismissed"))
	cmd.MarkFlagsMutuallyExclusive("unread", "waiting")
	return cmd
}

func (l *lookup) showChats(ctx context.Context, a *app.App, screen view.Screen) error {
	filter := query.ChatFilter{View: cmp.Or(l.request.View, view.Recent), Query: l.request.Query, All: l.request.All}
	var last query.ChatPage
	list, err := gather(ctx, a, cmp.Or(l.request.Limit, usualChats), func(w *query.Walk, take taker[domain.ChatSummary]) error {
		return a.Query.Chats(ctx, filter, l.request.Period, w, func(page query.ChatPage) {
			last = page
			take(page.Chats, page.Period, page.Coverage)
		})
	})
	if err == nil {
		screen.Chats(filter.View, list, last, a.Now())
	}
	return err
}
