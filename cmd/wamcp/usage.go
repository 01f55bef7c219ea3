package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"wamcp/domain/text"
)

const wrongArguments text.Message = "wrong number of arguments; write: %s"

// wordUsageError says what is wrong with a command line.
func (g *globals) wordUsageError(cmd *cobra.Command, err error) string {
	if unknown, is := errors.AsType[*pflag.NotExistError](err); is {
		flag := "--" + unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			flag = "-" + letters
		}
		return g.t("unknown flag: %s", flag)
	}
	if malformed, is := errors.AsType[*pflag.InvalidSyntaxError](err); is {
		return g.t("unknown flag: %s", malformed.GetSpecifiedFlag())
	}
	if bare, is := errors.AsType[*pflag.ValueRequiredError](err); is {
		return g.t("--%s needs a value", bare.GetFlag().Name)
	}
	if invalid, is := errors.AsType[*pflag.InvalidValueError](err); is {
		if invalid.GetFlag().Value.Type() == "bool" {
			return g.t("--%s takes true or false, not %q", invalid.GetFlag().Name, invalid.GetValue())
		}
		return g.t("%q is not a valid value for --%s", invalid.GetValue(), invalid.GetFlag().Name)
	}
	return g.wordCobraError(cmd, err.Error())
}

// wordCobraError goes by the English, since cobra's errors have no types. A test fails if its texts change.
func (g *globals) wordCobraError(cmd *cobra.Command, english string) string {
	var typed string
	if _, err := fmt.Sscanf(english, "unknown command %q for", &typed); err == nil {
		return g.wordUnknownCommand(cmd, typed)
	}
	if _, flags, found := strings.Cut(english, "none of the others can be; ["); found {
		flags, _, _ = strings.Cut(flags, "]")
		one, other, _ := strings.Cut(flags, " ")
		return g.t("--%s and --%s cannot be used together", one, strings.ReplaceAll(other, " ", ", --"))
	}
	if strings.Contains(english, " arg(s), ") {
		return g.t(wrongArguments, g.usageLine(cmd))
	}
	return g.voice().Translate(english)
}

func (g *globals) wordUnknownCommand(cmd *cobra.Command, typed string) string {
	if cmd.Name() == "help" {
		cmd = cmd.Root()
	}
	if !cmd.HasSubCommands() {
		return g.t("%s takes no argument, and got %q", cmd.CommandPath(), typed)
	}
	said := g.t("unknown command %q for %q", typed, cmd.CommandPath())
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(typed); len(near) > 0 {
		said += ". " + g.t("Did you mean %s? ## a command", strings.Join(near, ", "))
	}
	return said
}

// usagef is the error of a command that was used wrongly.
func (g *globals) usagef(message text.Message, args ...any) error {
	return errors.New(g.t(message, args...))
}
