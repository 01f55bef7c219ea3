package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/admin/question"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/text"
)

func actionsCommand(g *globals) *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List every action, newest first", Args: cobra.NoArgs, RunE: g.withApp(app.Local, listActions)}
	onOne := func(use, short string, work func(*cobra.Command, *app.App, domain.ActionID) (actions.Action, error)) *cobra.Command {
		return &cobra.Command{
			Use: use + " ACTION_ID", Short: short, Args: cobra.ExactArgs(1),
			RunE: g.withApp(app.Local, func(cmd *cobra.Command, a *app.App, args []string) error {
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
			return a.Ledger.GetUnrestricted(cmd.Context(), id)
		}),
		onOne("cancel", "Withdraw a pending action, or take back a yes", cancelAction),
		&cobra.Command{Use: "approve ACTION_ID", Short: "Allow a pending action, at a terminal", Args: cobra.ExactArgs(1), RunE: g.withApp(app.Local, approve)},
	)
	return cmd
}

func listActions(cmd *cobra.Command, a *app.App, _ []string) error {
	all, err := a.Ledger.ListUnrestricted(cmd.Context())
	for _, action := range all {
		if action.Status == actions.Unreadable {
			fmt.Fprintf(cmd.OutOrStdout(), "%s  %s: %s\n", action.ID, action.Status, text.OneLine(action.Reason))
			continue
		}
		if action.NeedsApproval {
			action.Status = actions.AwaitingApproval
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %s  %-20s  %s: %s\n", action.ID, action.CreatedAt.Format(time.DateTime), action.Status,
			question.About(action, domain.English).Recipient(), text.OneLine(text.Excerpt(action.Preview, 50)))
	}
	if err == nil && len(all) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "There are no actions.")
	}
	return err
}

func cancelAction(cmd *cobra.Command, a *app.App, id domain.ActionID) (actions.Action, error) {
	action, err := a.Ledger.Withdraw(cmd.Context(), id, question.LocalUser(), atTerminal)
	if err == nil && action.Status != actions.Cancelled {
		fmt.Fprintf(cmd.ErrOrStderr(), "Too late to cancel: the action is %s.\n", action.Status)
	}
	return action, err
}

func printAction(out io.Writer, action actions.Action) {
	q := question.About(action, domain.English)
	line := func(format string, args ...any) {
		fmt.Fprintln(out, strings.TrimRight(text.OneLine(fmt.Sprintf(format, args...)), " "))
	}
	line("%s: %s, %s %s", action.ID, action.Kind, action.Status, action.Delivery)
	if action.From != "" {
		line("From: %s", action.From)
	}
	line("%s: %s", q.ChatLabel, q.Recipient())
	if action.Attachment != nil {
		line("Attachment: %s, SHA-256 %s", q.File, action.Attachment.SHA256)
	}
	for previewLine := range strings.SplitSeq(action.Preview, "\n") {
		line("  | %s", previewLine)
	}
	for _, reason := range q.Reasons {
		line("Why you are asked: %s", reason)
	}
	for _, warning := range q.OtherWarnings {
		line("Warning: %s", warning)
	}
	if action.Reason != "" {
		line("Reason: %s", action.Reason)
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
