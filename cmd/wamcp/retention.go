package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/menu"
	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

const retentionKey = "retention_days"

// retentionPreview is what a value of retention_days would remove.
type retentionPreview struct {
	archive.Older
	days int
}

func previewRetention(ctx context.Context, a *app.App, value string) (preview retentionPreview, err error) {
	preview.days, err = settings.ParseRetention(value)
	if err != nil || preview.days == 0 {
		return preview, err
	}
	keptFrom := settings.Settings{RetentionDays: preview.days}.KeptFrom(a.Now())
	err = a.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		preview.Older = r.OlderThan(keptFrom)
		return nil
	})
	return preview, err
}

func (p retentionPreview) String() string {
	now := fmt.Sprintf("No message is older than %d days yet.", p.days)
	if p.Messages > 0 {
		now = fmt.Sprintf("This would remove %d message(s) in %d chat(s), from %s to %s, with their files.",
			p.Messages, p.Chats, p.Oldest.Format(time.DateOnly), p.Newest.Format(time.DateOnly))
	}
	return fmt.Sprintf("%s\nWhile serve or sync runs, every message older than %d days goes, with no undo.\n"+
		"Exports and backups keep what they hold.\n", now, p.days)
}

// setRetention shows what would go, and asks. With nobody to ask, it goes ahead only if nothing would go yet.
func setRetention(cmd *cobra.Command, a *app.App, value string, yes bool) error {
	ctx, out := cmd.Context(), cmd.ErrOrStderr()
	preview, err := previewRetention(ctx, a, value)
	if err != nil {
		return err
	}
	if preview.days > 0 {
		fmt.Fprint(out, preview)
	}
	refusal := domain.Errorf(domain.Forbidden, "%s was not changed", retentionKey)
	switch {
	case yes || preview.days == 0:
	case isTerminal(cmd.InOrStdin()):
		fmt.Fprint(out, "Go ahead? Type yes or sim, no or não: ")
		answer, err := readLine(ctx, cmd.InOrStdin())
		if err != nil {
			return err
		}
		if decision := answers[text.Fold(answer)]; !decision.Approves || decision.Trusts {
			return refusal
		}
	case preview.Messages > 0:
		return refusal.WithHint("Run this in a terminal, which asks, or add --yes.")
	}
	return a.Config.Set(ctx, retentionKey, value, settings.ByOwner)
}

// retention is the menu's way to [setRetention].
func (c *configuring) retention(a *app.App) error {
	ctx := c.cmd.Context()
	value, err := c.ask.Text(ctx, "For how many days are messages kept? 0 keeps all")
	if err != nil {
		return err
	}
	preview, err := previewRetention(ctx, a, value)
	if err != nil {
		return err
	}
	if preview.days > 0 {
		fmt.Fprint(c.cmd.OutOrStdout(), preview)
		answer, err := c.ask.One(ctx, "Go ahead?", "no", menu.Option{Value: "no", Label: "No"}, menu.Option{Value: "yes", Label: "Yes"})
		if answer != "yes" {
			return err
		}
	}
	return a.Config.Set(ctx, retentionKey, value, settings.ByOwner)
}

func describeRetention(settings settings.Settings) string {
	if settings.RetentionDays == 0 {
		return "for ever"
	}
	return fmt.Sprintf("%d days", settings.RetentionDays)
}
