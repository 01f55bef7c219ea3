package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/archive"
)

func actionsCommand(g *globals) *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List every action, newest first", Args: cobra.NoArgs, RunE: g.withApp(listActions)}
	onOne := func(use, short string, work func(*cobra.Command, *app.App, domain.ActionID) (actions.Action, error)) *cobra.Command {
		return &cobra.Command{
			Use: use + " ACTION_ID", Short: short, Args: cobra.ExactArgs(1),
			RunE: g.withApp(func(cmd *cobra.Command, a *app.App, args []string) error {
				action, err := work(cmd, a, domain.ActionID(args[0]))
				if err == nil {
					printAction(cmd.OutOrStdout(), action)
				}
				return err
			}),
		}
	}
	cmd := &cobra.Command{Use: "actions", Short: "See what was sent, and approve or cancel what is pending", Args: cobra.NoArgs, RunE: list.RunE}
	cmd.AddCommand(list,
		onOne("show", "Show an action and its history", func(cmd *cobra.Command, a *app.App, id domain.ActionID) (actions.Action, error) {
			return a.Ledger.Get(cmd.Context(), id)
		}),
		onOne("cancel", "Withdraw a pending action", func(cmd *cobra.Command, a *app.App, id domain.ActionID) (actions.Action, error) {
			return a.Ledger.Cancel(cmd.Context(), id)
		}),
		&cobra.Command{Use: "approve ACTION_ID", Short: "Allow a pending action, at a terminal", Args: cobra.ExactArgs(1), RunE: g.withApp(approve)},
	)
	return cmd
}

func listActions(cmd *cobra.Command, a *app.App, _ []string) error {
	all, err := a.Ledger.List(cmd.Context())
	for _, action := range all {
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %s  %-20s  %s: %s\n", action.ID, action.CreatedAt.Format(time.DateTime), action.Status,
			printable(action.Target.Name), printable(archive.Excerpt(action.Preview, 50)))
	}
	if err == nil && len(all) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "There are no actions.")
	}
	return err
}

func approve(cmd *cobra.Command, a *app.App, args []string) error {
	ctx, id := cmd.Context(), domain.ActionID(args[0])
	action, err := a.Ledger.Get(ctx, id)
	switch {
	case err != nil:
		return err
	case action.Status != actions.Pending:
		return domain.Errorf(domain.InvalidRequest, "the action is %s, and only a pending one can be approved", action.Status)
	case !isTerminal(cmd.InOrStdin()):
		return domain.Errorf(domain.Forbidden, "approval needs a person at a terminal").WithHint("Run this command yourself, in a terminal window.")
	}
	out := cmd.ErrOrStderr()
	printAction(out, action)
	fmt.Fprint(out, "Allow this message? Type yes or sim: ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // no line is no yes
		typed <- domain.Fold(line)
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-typed:
		if !slices.Contains([]string{"yes", "y", "sim", "s"}, answer) {
			return domain.Errorf(domain.Forbidden, "not approved").WithHint("It stays pending until it expires, or until `wamcp actions cancel %s`.", id)
		}
	}
	if err := a.Ledger.Approve(ctx, id, "at a terminal"); err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "Approved. It goes out when the assistant confirms it.")
	return err
}

func printAction(out io.Writer, action actions.Action) {
	fmt.Fprintf(out, "%s: %s %s\nTo: %s %s\n", action.ID, action.Status, action.Delivery, printable(action.Target.Name), action.Target.Phone)
	for line := range strings.SplitSeq(action.Preview, "\n") {
		fmt.Fprintln(out, "  |", printable(line))
	}
	for _, warning := range action.Warnings {
		fmt.Fprintln(out, "Warning:", warning)
	}
	for _, step := range action.History {
		fmt.Fprintln(out, step.At.Format(time.DateTime), step.Event, printable(step.Detail))
	}
}
