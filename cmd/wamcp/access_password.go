package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wamcp/cmd/wamcp/internal/web/access"
)

func setPassword(cmd *cobra.Command, store *access.Store, _ []string) error {
	password, err := readPassword(cmd)
	if err == nil {
		err = store.SetPassword(cmd.Context(), password)
	}
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "The password is set.")
	}
	return err
}

func readPassword(cmd *cobra.Command) (string, error) {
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
	for i, prompt := range []string{fmt.Sprintf("New password (at least %d characters): ", access.MinPassword), "Again: "} {
		typed[i], err = terminal.ReadPassword(prompt)
		if err != nil {
			return "", errors.New("no password was given; nothing was changed")
		}
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ; nothing was changed")
	}
	return typed[0], nil
}
