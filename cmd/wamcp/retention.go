package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/service/config"
	"wamcp/domain/settings"
)

const retentionKey = "retention_days"

func (g *globals) describeRemoval(p config.RetentionPreview) string {
	now := g.t("No message is older than %d days yet.", p.Days)
	if p.Messages > 0 {
		now = g.t("This would remove %d message(s) in %d chat(s), from %s to %s, with their files.",
			p.Messages, p.Chats, p.Oldest.Format(time.DateOnly), p.Newest.Format(time.DateOnly))
	}
	return g.t("%s\nWhile serve or sync runs, every message older than %d days goes, with no undo.\n"+
		"Exports and backups keep what they hold.\n", now, p.Days)
}

// setRetention shows what would go, and asks. With nobody to ask, it goes ahead only if nothing would go yet.
func (g *globals) setRetention(cmd *cobra.Command, a *app.App, value string, yes bool) error {
	ctx, out := cmd.Context(), cmd.ErrOrStderr()
	preview, err := a.Config.PreviewRetention(ctx, value)
	if err != nil {
		return err
	}
	if preview.Days > 0 {
		fmt.Fprint(out, g.describeRemoval(preview))
	}
	refusal := g.errorf(domain.Forbidden, "%s was not changed", retentionKey)
	switch {
	case yes || preview.Days == 0:
	case isTerminal(cmd.InOrStdin()):
		if err := g.askToGoAhead(cmd, refusal); err != nil {
			return err
		}
	case preview.Messages > 0:
		return refusal.WithHint("%s", g.t("Run this in a terminal, which asks, or add --yes."))
	}
	return a.Config.Set(ctx, retentionKey, value, settings.ByOwner)
}

// retention is the menu's way to [globals.setRetention].
func (c *configuring) retention(a *app.App) error {
	ctx := c.cmd.Context()
	value, err := c.ask.Text(ctx, c.g.t("For how many days are messages kept? 0 keeps all"))
	if err != nil {
		return err
	}
	preview, err := a.Config.PreviewRetention(ctx, value)
	if err != nil {
		return err
	}
	if preview.Days > 0 {
		fmt.Fprint(c.cmd.OutOrStdout(), c.g.describeRemoval(preview))
		if agreed, err := c.ask.Confirm(ctx, c.g.t("Go ahead?")); !agreed {
			return err
		}
	}
	return a.Config.Set(ctx, retentionKey, value, settings.ByOwner)
}

func (g *globals) describeRetention(days int) string {
	if days == 0 {
		return g.t("for ever ## messages are kept")
	}
	return g.t("%d days ## messages are kept", days)
}
