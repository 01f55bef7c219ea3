package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"wamcp/domain"
)

func speaking(language domain.Language) *globals {
	g := &globals{}
	g.languageOnce.Do(func() { g.lang = language })
	return g
}

func TestEveryCommandAndFlagHasItsPortuguese(t *testing.T) {
	en, pt := speaking(domain.English), speaking(domain.Portuguese)
	var visit func(cmd *cobra.Command)
	visit = func(cmd *cobra.Command) {
		check := func(what, packed string) {
			if worded := pt.wordHelp(packed); worded == en.wordHelp(packed) || strings.Contains(worded, "%!") {
				t.Errorf("%s, %s: wrap %q in help(), and add it to domain/text/pt/help.toml", cmd.CommandPath(), what, worded)
			}
		}
		check("Short", cmd.Short)
		if cmd.Long != "" {
			check("Long", cmd.Long)
		}
		if cmd.Use != cmd.Name() {
			check("Use", cmd.Use)
			if use := pt.wordHelp(cmd.Use); !strings.HasPrefix(use, cmd.Name()+" ") {
				t.Errorf("%q does not start with the name of %s", use, cmd.CommandPath())
			}
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { check("--"+flag.Name, flag.Usage) })
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(newRoot(en))
}

// The language depends on flags that are not parsed yet, and a server must start without reading it.
func TestDeclaringTheCommandsWordsNothing(t *testing.T) {
	g := &globals{}
	newRoot(g)
	if g.lang != "" {
		t.Errorf("the language was read, as %s", g.lang)
	}
}
