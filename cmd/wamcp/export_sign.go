package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wamcp/domain"
	"wamcp/exports/signature"
)

// openSigner reads a certificate's file and opens it with a password. A terminal is asked again after a wrong one.
func (g *globals) openSigner(cmd *cobra.Command, path string) (*signature.Signer, error) {
	pfx, err := signature.ReadFile(path)
	if err != nil {
		return nil, err
	}
	defer clear(pfx)
	for retries := 0; ; retries++ {
		password, err := g.certificatePassword(cmd)
		if err != nil {
			return nil, err
		}
		signer, err := signature.Open(pfx, password, time.Now())
		if !errors.Is(err, signature.ErrPassword) || !isTerminal(os.Stdin) || retries == maxRetries {
			return signer, err
		}
		g.printFailure(cmd.ErrOrStderr(), g.voice().Error(err))
	}
}

// certificatePassword asks a terminal, and takes the first line of any other standard input. It may be empty, as some files' are.
func (g *globals) certificatePassword(cmd *cobra.Command) (password string, err error) {
	if isTerminal(os.Stdin) {
		password, err = askSecret(cmd, g.t("Password of the certificate (it is not shown): "))
	} else {
		password, err = untilStopped(cmd.Context(), func() (string, error) { return firstLine(os.Stdin) })
	}
	if errors.Is(err, errNoAnswer) {
		return "", g.errorf(domain.InvalidRequest, "no password was given; nothing was exported").
			WithHint("%s", g.t("Type it when a terminal asks, or give it as the first line of the standard input."))
	}
	return password, err
}

// firstLine reads a line without its ending. A byte order mark, which Windows's programs may write, tells its encoding.
func firstLine(input io.Reader) (string, error) {
	decoded := transform.NewReader(io.LimitReader(input, maxSecretBytes), unicode.BOMOverride(transform.Nop))
	lines := bufio.NewScanner(decoded)
	if lines.Scan() {
		return lines.Text(), nil
	}
	if err := lines.Err(); err != nil {
		return "", err
	}
	return "", errNoAnswer
}
