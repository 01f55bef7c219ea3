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
	list := &cobra.Command{Use: "list", Short: help("List every action, newest first"), Args: cobra.NoArgs, RunE: g.withApp(app.Local, g.listActions)}
	onOne := func(use, short string, work func(*cobra.Command, *app.App, domain.ActionID) (actions.Action, error)) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Args: cobra.ExactArgs(1),
			RunE: g.withApp(app.Local, func(cmd *cobra.Command, a *app.App, args []string) error {
				action, err := work(cmd, a, domain.ActionID(args[0]))
				if err == nil {
					g.printAction(cmd.OutOrStdout(), action)
				}
				return err
			}),
		}
	}
	cmd := &cobra.Command{Use: "actions", Short: help("See what was sent, and approve or cancel what is pending"), Args: cobra.NoArgs, RunE: list.RunE}
	cmd.AddCommand(list,
		onOne(help("show ACTION_ID"), help("Show an action and its history"), func(cmd *cobra.Command, a *app.App, id domain.ActionID) (actions.Action, error) {
			return a.Ledger.GetUnrestricted(cmd.Context(), id)
		}),
		onOne(help("cancel ACTION_ID"), help("Withdraw a pending action, or take back a yes"), g.cancelAction),
		&cobra.Command{Use: help("approve ACTION_ID"), Short: help("Allow a pending action, at a terminal"), Args: cobra.ExactArgs(1), RunE: g.withApp(app.Local, g.approve)},
	)
	return cmd
}

func (g *globals) listActions(cmd *cobra.Command, a *app.App, _ []string) error {
	all, err := a.Ledger.ListUnrestricted(cmd.Context())
	for _, action := range all {
		if action.Status == actions.Unreadable {
			fmt.Fprintf(cmd.OutOrStdout(), "%s  %s: %s\n", action.ID, action.Status, text.OneLine(g.voice().Translate(action.Reason)))
			continue
		}
		if action.NeedsApproval {
			action.Status = actions.AwaitingApproval
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %s  %-20s  %s: %s\n", action.ID, action.CreatedAt.Format(time.DateTime), action.Status,
			question.About(action, g.language()).Recipient(), text.OneLine(text.Excerpt(action.Preview, 50)))
	}
	if err == nil && len(all) == 0 {
		g.say(cmd.ErrOrStderr(), "There are no actions.")
	}
	return err
}

func (g *globals) cancelAction(cmd *cobra.Command, a *app.App, id domain.ActionID) (actions.Action, error) {
	action, err := a.Ledger.Withdraw(cmd.Context(), id, question.LocalUser(), atTerminal)
	if err == nil && action.Status != actions.Cancelled {
		g.say(cmd.ErrOrStderr(), "Too late to cancel: the action is %s.", action.Status)
	}
	return action, err
}

func (g *globals) printAction(out io.Writer, action actions.Action) {
	q := question.About(action, g.language())
	voice := g.voice()
	plain := func(format string, args ...any) {
		fmt.Fprintln(out, strings.TrimRight(text.OneLine(fmt.Sprintf(format, args...)), " "))
	}
	line := func(message text.Message, args ...any) { plain("%s", g.t(message, args...)) }
	plain("%s: %s, %s %s", action.ID, action.Kind, action.Status, action.Delivery)
	if action.From != "" {
		line("From: %s", action.From)
	}
	plain("%s: %s", q.ChatLabel, q.Recipient())
	if action.Attachment != nil {
		line("Attachment: %s, SHA-256 %s", q.File, action.Attachment.SHA256)
	}
	for previewLine := range strings.SplitSeq(action.Preview, "\n") {
		plain("  | %s", previewLine)
	}
	for _, reason := range q.Reasons {
		line("Why you are asked: %s", reason)
	}
	for _, warning := range q.OtherWarnings {
		line("Warning: %s", warning)
	}
	if action.Reason != "" {
		line("Reason: %s", voice.Translate(action.Reason))
	}
	for _, step := range action.History {
		step.Detail = voice.Translate(step.Detail)
		if step.By != "" {
			step.Detail = g.t("%s, by %s ## a step of an action", step.Detail, voice.Translate(step.By))
		}
		plain("%s %s %s", step.At.Format(time.DateTime), step.Event, step.Detail)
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
