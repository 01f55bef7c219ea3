package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/view"
	"wamcp/domain"
	"wamcp/domain/service/query"
)

// lookupMark annotates the commands that [lookup] runs.
const lookupMark = "lookup"

// lookup is what status, chats, search and read share. Each shows a table to a person, or gives a program the answer of a tool.
type lookup struct {
	g       *globals
	offline bool
	request lookupRequest
}

// lookupRequest holds the fields that these commands set, of any tool.
type lookupRequest struct {
	View     query.ChatView `json:"view,omitempty"`
	All      bool           `json:"all,omitempty"`
	Selector string         `json:"selector,omitempty"`
	Query    string         `json:"query,omitempty"`
	Sender   string         `json:"sender,omitempty"`
	Period   string         `json:"period,omitempty"`
	Order    string         `json:"order,omitempty"`
	Limit    int            `json:"limit,omitempty"`
	Cursor   string         `json:"cursor,omitempty"`
}

// tableOf asks a service, and shows its answer.
type tableOf func(ctx context.Context, a *app.App, screen view.Screen) error

// answersInJSON reports whether cmd is a lookup whose reader is a program.
func answersInJSON(cmd *cobra.Command) bool {
	asked, _ := cmd.Flags().GetBool("json") // false for a command without the flag
	return cmd.Annotations[lookupMark] != "" && (asked || cmd.Flags().Changed("cursor") || !isTerminal(cmd.OutOrStdout()))
}

// declare makes cmd answer with a tool's JSON, or with a table.
func (l *lookup) declare(cmd *cobra.Command, tool string, show tableOf) {
	cmd.Annotations = map[string]string{lookupMark: "true"}
	cmd.Flags().Bool("json", false, help("print the JSON of %s, as in a pipe", tool))
	cmd.Flags().BoolVar(&l.offline, "offline", false, help("answer from the archive, and never connect"))
	cmd.RunE = does(func(cmd *cobra.Command, _ []string) error {
		opts := l.g.options(cmd)
		opts.Offline = l.offline
		return l.g.run(cmd, opts, app.Connected, func(a *app.App) error {
			if !answersInJSON(cmd) {
				return l.showTable(cmd, a, show)
			}
			request, err := json.Marshal(l.request)
			if err != nil {
				return err
			}
			return l.g.printCall(cmd, a, tool, request)
		})
	})
}

// showTable shows an answer, and says so if the owner's rule may have kept something out of it.
func (l *lookup) showTable(cmd *cobra.Command, a *app.App, show tableOf) error {
	rules, err := a.Gate.Policy(cmd.Context())
	if err != nil {
		return err
	}
	isRestricted := !rules.Readable.IsAll()
	out := cmd.OutOrStdout()
	screen := view.Screen{Out: out, Width: widthOf(out), Voice: l.g.voice(), HidesChats: isRestricted && l.request.Selector == ""}
	err = show(cmd.Context(), a, screen)
	if isRestricted && domain.HasCode(err, domain.NotFound) {
		fmt.Fprintln(cmd.ErrOrStderr(), view.RestrictedNote(screen.Voice))
	}
	return err
}

// declareList adds the flags of a list, which a table shows usualLimit rows of.
func (l *lookup) declareList(cmd *cobra.Command, usualLimit int) {
	flags := cmd.Flags()
	flags.StringVar(&l.request.Period, "period", "", help(`such as "semana passada"; by default all time`))
	flags.IntVar(&l.request.Limit, "limit", 0, help("show at most this many (default %s)", strconv.Itoa(usualLimit)))
	flags.StringVar(&l.request.Cursor, "cursor", "", help("go on from the next_cursor of an answer in JSON"))
}

// checkLimit is a check of a command's arguments.
func (l *lookup) checkLimit(cmd *cobra.Command, _ []string) error {
	if cmd.Flags().Changed("limit") && (l.request.Limit < 1 || l.request.Limit > view.MostRows) {
		return l.g.usagef("--limit is from 1 to %d", view.MostRows)
	}
	return nil
}

// requireWords is a check of a command's arguments, which refuses blank ones too.
func (l *lookup) requireWords(cmd *cobra.Command, args []string) error {
	if strings.TrimSpace(strings.Join(args, "")) == "" {
		return l.g.usagef(wrongArguments, l.g.usageLine(cmd))
	}
	return nil
}

// joinInto takes all the arguments for one text, so that several words need no quotes.
func joinInto(text *string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		*text = strings.TrimSpace(strings.Join(args, " "))
		return nil
	}
}

// gather reads up to limit rows. read asks a service for one page, and passes its rows to take.
// A search may end a page early, so that there can be several.
func gather[T any](ctx context.Context, a *app.App, limit int, read func(w *query.Walk, take taker[T]) error) (list view.List[T], err error) {
	w := &query.Walk{Bookmark: query.Bookmark{Start: a.Now().UnixMilli()}}
	take := func(rows []query.Listed[T], period domain.Period, coverage *domain.Coverage) {
		list.Period = period
		list.Coverage = coverage
		list.Rows = append(list.Rows, query.Take(w, rows)...)
	}
	for {
		w.Limit = limit - len(list.Rows)
		err = read(w, take)
		if domain.HasCode(err, domain.Indexing) && a.Query.AwaitIndex(ctx, indexPatience) {
			err = read(w, take)
		}
		if err != nil {
			return list, explainNotFound(ctx, a, err)
		}
		if w.Next == nil || len(list.Rows) == limit {
			break
		}
		w.Position = *w.Next
		w.Next = nil
		w.Continued = true
	}
	list.HasMore = w.Next != nil
	list.NearNames = w.NearNames
	list.Link = a.Query.LinkAdvice(ctx)
	return list, nil
}

// taker takes a page. The service may still change its coverage, until it returns.
type taker[T any] func(rows []query.Listed[T], period domain.Period, coverage *domain.Coverage)

// indexPatience is how long a search waits for an index that is being built.
const indexPatience = 20 * time.Second

// explainNotFound adds that no account is linked, which may be why a chat was not found.
func explainNotFound(ctx context.Context, a *app.App, err error) error {
	if !domain.HasCode(err, domain.NotFound) {
		return err
	}
	explained := *domain.AsError(err)
	explained.Remedies = slices.Concat(a.Query.LinkAdvice(ctx).Remedies, explained.Remedies)
	return &explained
}
