package main

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/menu"
	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/text"
)

func configureCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "configure", Short: help("Link, unlink and set the rules from a menu"), Args: cobra.NoArgs,
		Annotations: map[string]string{mayLink: "true"},
		RunE: does(func(cmd *cobra.Command, _ []string) error {
			if !isTerminal(cmd.InOrStdin()) || !isTerminal(cmd.OutOrStdout()) {
				return g.errorf(domain.InvalidRequest, "configure needs a terminal").WithHint("%s", g.t("In a script, use `wamcp config set KEY VALUE`."))
			}
			c := &configuring{g: g, cmd: cmd, ask: menu.Terminal{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Language: g.language()}}
			// Linking and unlinking each need a connection that has not been used, so every turn opens the profile anew.
			for !c.finished {
				if err := g.withApp(app.Local, c.turn)(cmd, nil); err != nil {
					return err
				}
			}
			return nil
		}),
	}
}

// configuring is one visit to the menu.
type configuring struct {
	g   *globals
	cmd *cobra.Command
	ask menu.Terminal
	// last is where the cursor returns to.
	last     string
	finished bool
}

// step is a line of the main menu.
type step struct {
	name, state string
	do          func(*app.App) error
}

// turn shows the menu and takes one step. A step that fails says why, and the menu goes on.
func (c *configuring) turn(cmd *cobra.Command, a *app.App, _ []string) error {
	title, steps, err := c.steps(a)
	if err != nil {
		return err
	}
	nameWidth := 0
	for _, s := range steps {
		nameWidth = max(nameWidth, utf8.RuneCountInString(s.name)+4)
	}
	var options []menu.Option
	byName := map[string]step{}
	for _, s := range steps {
		options = append(options, menu.Option{Value: s.name, Label: fmt.Sprintf("%-*s%s", nameWidth, s.name, s.state)})
		byName[s.name] = s
	}
	c.last, err = c.ask.One(cmd.Context(), title, c.last, append(options, menu.Option{Label: c.g.t("Done ## with the menu"), Value: "done"})...)
	chosen, isStep := byName[c.last]
	c.finished = !isStep
	if isStep {
		err = chosen.do(a)
	}
	if refusal, isKnown := errors.AsType[*domain.Error](err); isKnown {
		refusal = c.g.voice().Error(refusal)
		fmt.Fprintf(cmd.ErrOrStderr(), "%s\n%s\n", text.OneLine(refusal.Message), text.OneLine(refusal.Hint))
	} else if !errors.Is(err, menu.ErrBack) {
		return err
	}
	return nil
}

func (c *configuring) steps(a *app.App) (title string, steps []step, err error) {
	ctx, g := c.cmd.Context(), c.g
	report, reportErr := a.Connection.Report(ctx)
	number, numberErr := linker(a).Number(ctx)
	rules, settingsErr := a.Policies.Current()
	title = g.t("wamcp, profile %s: linked to %s", a.Profile.Name(), number)
	steps = []step{{name: g.t("Unlink this computer"), do: c.unlink}}
	if domain.HasCode(report.Err(), domain.NotLinked) {
		title = g.t("wamcp, profile %s: not linked", a.Profile.Name())
		steps = []step{{name: g.t("Link by QR code"), do: c.linkByQR}, {name: g.t("Link by a code to type on the phone"), do: c.linkByCode}}
	}
	sending := g.t("allowed ## sending")
	if !rules.MaySend() {
		sending = g.t("off ## sending")
	}
	steps = append(steps,
		step{g.t("Sending ## a rule"), sending, c.choose("read_only", g.t("May the assistant send anything?"), g.sendingOptions())},
		step{g.t("Your approval"), string(rules.Approval), c.choose("approval", g.t("Which sends wait for your own approval?"), g.approvalOptions())},
	)
	for _, list := range chatLists {
		steps = append(steps, step{g.t(list.title), list.state(g, rules), func(a *app.App) error { return c.pick(a, list) }})
	}
	steps = append(steps, step{g.t("How long messages are kept"), g.describeRetention(rules.RetentionDays), c.retention})
	return title, steps, errors.Join(reportErr, numberErr, settingsErr)
}

func (g *globals) sendingOptions() []menu.Option {
	return []menu.Option{{Value: "false", Label: g.t("Yes, after a preview")}, {Value: "true", Label: g.t("No, it only reads")}}
}

func (g *globals) approvalOptions() []menu.Option {
	return []menu.Option{
		{Value: string(settings.ApproveAlways), Label: g.t("always: every one")},
		{Value: string(settings.ApproveRisky), Label: g.t("risky: sends after reading other chats, first contacts, deletions")},
		{Value: string(settings.ApprovePhrase), Label: g.t("phrase: none; the assistant's confirmation is enough")},
	}
}

func (c *configuring) choose(key, question string, options []menu.Option) func(*app.App) error {
	return func(a *app.App) error {
		current, err := a.Config.Effective(c.cmd.Context(), key)
		if err != nil {
			return err
		}
		value, err := c.ask.One(c.cmd.Context(), question, current[0].Value, options...)
		if err != nil {
			return err
		}
		return a.Config.Set(c.cmd.Context(), key, value, settings.ByOwner)
	}
}

func (c *configuring) linkByQR(a *app.App) error { return c.link(a, link.Request{}) }

func (c *configuring) linkByCode(a *app.App) error {
	number, err := c.ask.Text(c.cmd.Context(), c.g.t("The phone's number, such as +55 11 90000-0000"))
	if err != nil {
		return err
	}
	return c.link(a, link.Request{Phone: number})
}

func (c *configuring) link(a *app.App, request link.Request) error {
	display := c.g.newDisplay(c.cmd, a)
	defer display.Close()
	if err := linkAccount(c.cmd.Context(), a, request, display); err != nil {
		return err
	}
	// What was just chosen is gone from the menu, and the first line now unlinks.
	c.last = "done"
	err := followSync(c.cmd, c.g, a)
	c.finished = c.cmd.Context().Err() != nil
	return err
}

func (c *configuring) unlink(a *app.App) error {
	if agreed, err := c.ask.Confirm(c.cmd.Context(), c.g.t("Unlink? The archive stays, and linking again takes the phone.")); !agreed {
		return err
	}
	return c.g.logout(c.cmd, a, nil)
}
