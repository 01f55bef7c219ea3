package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/view"
	"wamcp/domain"
	"wamcp/domain/service/query"
)

const usualMessages = 50

func readCommand(g *globals) *cobra.Command {
	l := &lookup{g: g}
	var oldest bool
	chooseOrder := func(*cobra.Command, []string) error {
		if oldest {
			l.request.Order = "oldest"
		}
		return nil
	}
	cmd := &cobra.Command{
		Use: help("read SELECTOR"), Short: help("Show a chat's messages"),
		Long:    help("Shows the latest messages of the chat with a name, phone number or ID. Nothing is marked as read."),
		Example: "  wamcp read Ana Lima\n  wamcp read condomínio --period ontem",
		Args:    cobra.MatchAll(joinInto(&l.request.Selector), l.requireWords, l.checkLimit, chooseOrder),
	}
	l.declare(cmd, "whatsapp_get_messages", l.showMessages)
	l.declareList(cmd, usualMessages)
	cmd.Flags().StringVar(&l.request.Sender, "sender", "", help("only the messages of the person with this `name` or number, or me"))
	cmd.Flags().BoolVar(&oldest, "oldest", false, help("show the first messages, and not the latest"))
	return cmd
}

func (l *lookup) showMessages(ctx context.Context, a *app.App, screen view.Screen) error {
	r := l.request
	selection := query.Selection{Chat: r.Selector, Sender: r.Sender, Period: r.Period, OldestFirst: r.Order == "oldest"}
	var chat domain.Chat
	list, err := gather(ctx, a, cmp.Or(r.Limit, usualMessages), func(w *query.Walk, take taker[domain.Message]) error {
		return a.Query.Messages(ctx, selection, w, func(page query.MessagePage) {
			chat = page.Chat
			take(page.Messages, page.Period, page.Coverage)
		})
	})
	if err != nil {
		return err
	}
	if !selection.OldestFirst {
		slices.Reverse(list.Rows)
	}
	screen.Read(chat, list)
	return nil
}
