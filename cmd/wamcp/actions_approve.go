package main

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/admin/question"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/text"
)

func (g *globals) approve(cmd *cobra.Command, a *app.App, args []string) error {
	ctx := cmd.Context()
	id := domain.ActionID(args[0])
	action, err := a.Ledger.GetUnrestricted(ctx, id)
	out := cmd.ErrOrStderr()
	switch {
	case err != nil:
		return err
	case action.Status != actions.Pending:
		return actions.ErrNotPending(action.Status)
	case !isTerminal(cmd.InOrStdin()):
		return g.errorf(domain.Forbidden, "approval needs a person at a terminal").
			WithHint("%s", g.t("Run this command yourself, in a terminal window."))
	}
	g.printAction(out, action)
	choices := g.t("yes or sim, no or não")
	if action.CanTrust() {
		g.say(out, "To allow it and trust this chat from now on, type trust or confiar.")
		g.say(out, question.TrustMeans)
		choices = g.t("yes or sim, trust or confiar, no or não")
	}
	q := question.About(action, g.language())
	// A long text may have pushed the recipient off the screen.
	fmt.Fprint(out, g.t("Allow this (%s)? %s: %s\nType %s: ", q.Extent, q.ChatLabel, q.Recipient(), choices))
	answer, err := readLine(ctx, cmd.InOrStdin())
	if err != nil {
		return err
	}
	decision, decided := answers[text.Fold(answer)]
	if !decided || decision.Trusts && !action.CanTrust() {
		return g.errorf(domain.Forbidden, "not approved").
			WithHint("%s", g.t("It stays pending until it expires, or until `wamcp actions cancel %s`.", id))
	}
	decision.By = question.LocalUser()
	decision.How = atTerminal
	if err := a.Ledger.Decide(ctx, id, decision); err != nil {
		return err
	}
	outcome := g.t("Cancelled. Nothing was sent.")
	if decision.Approves {
		outcome = g.t("Approved. It goes ahead when whoever prepared it confirms it. Until then, `%s actions cancel %s` takes the yes back.", a.Command, id)
	}
	if decision.Trusts {
		outcome += "\n" + g.t("The chat is now in trusted_chats.")
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), outcome)
	return err
}

// atTerminal is how the ledger records an answer that was typed.
const atTerminal = "at a terminal"

var answers = map[string]actions.Decision{
	"yes": {Approves: true}, "y": {Approves: true}, "sim": {Approves: true}, "s": {Approves: true},
	"trust": {Approves: true, Trusts: true}, "confiar": {Approves: true, Trusts: true},
	"no": {}, "n": {}, "nao": {},
}

// askToGoAhead returns refusal unless the person at the terminal answers yes.
func (g *globals) askToGoAhead(cmd *cobra.Command, refusal error) error {
	fmt.Fprint(cmd.ErrOrStderr(), g.t("Go ahead? Type yes or sim, no or não: "))
	answer, err := readLine(cmd.Context(), cmd.InOrStdin())
	if err != nil {
		return err
	}
	if decision := answers[text.Fold(answer)]; !decision.Approves || decision.Trusts {
		return refusal
	}
	return nil
}

// readLine returns a typed line, or an error as soon as ctx ends.
func readLine(ctx context.Context, in io.Reader) (string, error) {
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(in).ReadString('\n') // at the end of input the line is empty, which is no answer
		typed <- line
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line := <-typed:
		return line, nil
	}
}
