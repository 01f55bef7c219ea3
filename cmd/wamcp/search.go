package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/view"
	"wamcp/domain/service/query"
)

const usualHits = 20

func searchCommand(g *globals) *cobra.Command {
	l := &lookup{g: g}
	cmd := &cobra.Command{
		Use: help("search WORDS"), Short: help("Search the messages of all chats"),
		Long:    help("Finds the messages that have all the words, in any form, newest first.\nInside single quotes, a search can hold an \"exact phrase\", the start* of a word, one OR another, and a -word to leave out."),
		Example: "  wamcp search boleto vencido\n  wamcp search orçamento --chat \"Ana Lima\" --period \"mês passado\"\n  wamcp search 'bolo OR torta -brigadeiro'",
		Args:    cobra.MatchAll(joinInto(&l.request.Query), l.requireWords, l.checkLimit),
	}
	l.declare(cmd, "whatsapp_find", l.showHits)
	l.declareList(cmd, usualHits)
	cmd.Flags().StringVar(&l.request.Selector, "chat", "", help("search only the chat with this `name`, phone number or ID"))
	cmd.Flags().StringVar(&l.request.Sender, "sender", "", help("only the messages of the person with this `name` or number, or me"))
	return cmd
}

func (l *lookup) showHits(ctx context.Context, a *app.App, screen view.Screen) error {
	r := l.request
	search := query.Search{Selection: query.Selection{Chat: r.Selector, Sender: r.Sender, Period: r.Period, Query: r.Query}, InMessages: true}
	var first query.Found
	list, err := gather(ctx, a, cmp.Or(r.Limit, usualHits), func(w *query.Walk, take taker[query.Hit]) error {
		search.InChats = r.Selector == "" && !w.Continued
		search.InPeople = search.InChats
		return a.Query.Find(ctx, search, w, func(found query.Found) {
			if !w.Continued {
				first = found
			}
			take(found.Hits, found.Period, found.Coverage)
		})
	})
	if err != nil {
		return err
	}
	list.HasMore = list.HasMore || first.Match != nil && first.Match.HasMore
	screen.Search(r.Query, list, first)
	return nil
}
