package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/approval"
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
		if action.Status == actions.Unreadable {
			fmt.Fprintf(cmd.OutOrStdout(), "%s  %s: %s\n", action.ID, action.Status, printable(action.Reason))
			continue
		}
		if action.NeedsApproval {
			action.Status = actions.AwaitingApproval
		}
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
	out := cmd.ErrOrStderr()
	switch {
	case err != nil:
		return err
	case action.Status != actions.Pending:
		return actions.ErrNotPending(action.Status)
	case !isTerminal(cmd.InOrStdin()):
		return domain.Errorf(domain.Forbidden, "approval needs a person at a terminal").WithHint("Run this command yourself, in a terminal window.")
	}
	printAction(out, action)
	// A long text may have pushed the recipient off the screen.
	fmt.Fprintf(out, "Allow this (%s) to %s? Type yes or sim, no or não: ", approval.Extent(action, domain.English), approval.Recipient(action, domain.English))
	answer, err := readLine(ctx, cmd.InOrStdin())
	if err != nil {
		return err
	}
	approves, decided := answers[domain.Fold(answer)]
	if !decided {
		return domain.Errorf(domain.Forbidden, "not approved").WithHint("It stays pending until it expires, or until `wamcp actions cancel %s`.", id)
	}
	if err := a.Ledger.Decide(ctx, id, actions.Decision{Approves: approves, By: approval.LocalUser(), How: "at a terminal"}); err != nil {
		return err
	}
	outcome := "Cancelled. Nothing was sent."
	if approves {
		outcome = "Approved. It goes out when whoever prepared it confirms it."
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), outcome)
	return err
}

var answers = map[string]bool{"yes": true, "y": true, "sim": true, "s": true, "no": false, "n": false, "nao": false}

func readLine(ctx context.Context, in io.Reader) (string, error) {
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(in).ReadString('\n') // no line is no answer
		typed <- line
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line := <-typed:
		return line, nil
	}
}

func printAction(out io.Writer, action actions.Action) {
	line := func(format string, args ...any) {
		fmt.Fprintln(out, strings.TrimRight(printable(fmt.Sprintf(format, args...)), " "))
	}
	line("%s: %s, %s %s", action.ID, action.Kind, action.Status, action.Delivery)
	line("To: %s", approval.Recipient(action, domain.English))
	if action.Attachment != nil {
		line("Attachment: %s, SHA-256 %s", approval.Describe(action.Attachment), action.Attachment.SHA256)
	}
	for text := range strings.SplitSeq(action.Preview, "\n") {
		line("  | %s", text)
	}
	for _, warning := range action.Warnings {
		line("Warning: %s", warning)
	}
	for _, step := range action.History {
		if step.By != "" {
			step.Detail += ", by " + step.By
		}
		line("%s %s %s", step.At.Format(time.DateTime), step.Event, step.Detail)
	}
	for _, receipt := range action.Receipts {
		if !receipt.DeliveredAt.IsZero() {
			line("%s delivered to %s", receipt.DeliveredAt.Format(time.DateTime), receipt.Name)
		}
		if !receipt.ReadAt.IsZero() {
			line("%s read by %s", receipt.ReadAt.Format(time.DateTime), receipt.Name)
		}
	}
}
