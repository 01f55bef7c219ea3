package main

import (
	"bufio"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/domain"
)

func (g *globals) setPassword(cmd *cobra.Command, store *access.Store, _ []string) error {
	password, err := g.readPassword(cmd)
	if err == nil {
		err = store.SetPassword(cmd.Context(), password)
	}
	if err == nil {
		g.say(cmd.OutOrStdout(), "The password is set.")
	}
	return err
}

func (g *globals) readPassword(cmd *cobra.Command) (string, error) {
	if !isTerminal(os.Stdin) {
		lines := bufio.NewScanner(os.Stdin)
		lines.Scan()
		return strings.TrimPrefix(lines.Text(), "\ufeff"), lines.Err()
	}
	// In raw mode Ctrl-C is read as the end of input, so the terminal always gets its echo back.
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, before) //nolint:errcheck // a terminal that is gone needs no echo
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, cmd.ErrOrStderr()}, "")
	var typed [2]string
	for i, prompt := range []string{g.t("New password (at least %d characters): ", access.MinPassword), g.t("Again: ")} {
		typed[i], err = terminal.ReadPassword(prompt)
		if err != nil {
			return "", g.errorf(domain.InvalidRequest, "no password was given; nothing was changed")
		}
	}
	if typed[0] != typed[1] {
		return "", g.errorf(domain.InvalidRequest, "the two passwords differ; nothing was changed")
	}
	return typed[0], nil
}
