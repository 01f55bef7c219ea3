package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

const languageVariable = "WHATSAPP_MCP_LANGUAGE"

// language is that of the person at the terminal. It is read at its first use, which must come after the flags are parsed.
func (g *globals) language() domain.Language {
	g.languageOnce.Do(func() { g.lang = g.readLanguage() })
	return g.lang
}

// useEnglish is for a command whose failures too are read by a program. It must come before any use of the language.
func (g *globals) useEnglish() { g.languageOnce.Do(func() { g.lang = domain.English }) }

func (g *globals) readLanguage() domain.Language {
	stated := domain.Language(strings.ToLower(strings.TrimSpace(os.Getenv(languageVariable))))
	if stated == domain.Portuguese || stated == domain.English {
		return stated
	}
	return g.profileLanguage()
}

// profileLanguage is the profile's setting.
func (g *globals) profileLanguage() domain.Language {
	p, err := profile.Locate(g.dataDir, g.profile)
	if err != nil {
		return domain.Portuguese
	}
	return p.Language()
}

// t words a message for the person at the terminal.
func (g *globals) t(message text.Message, args ...any) string {
	return text.T(g.language(), message, args...)
}

// say prints a message as a line.
func (g *globals) say(out io.Writer, message text.Message, args ...any) {
	fmt.Fprintln(out, g.t(message, args...))
}

// errorf is a failure in the words of the person at the terminal.
func (g *globals) errorf(code domain.Code, message text.Message, args ...any) *domain.Error {
	return domain.Errorf(code, "%s", g.t(message, args...))
}

// words are those for dates, numbers and the parts of a message.
func (g *globals) words() wording.Words { return wording.In(g.language()) }

// voice words errors and remedies for the person at the terminal.
func (g *globals) voice() remedy.Voice {
	voice := g.jsonVoice()
	voice.Language = g.language()
	return voice
}

// jsonVoice words them for a program, which gets English whatever the setting.
func (g *globals) jsonVoice() remedy.Voice { return remedy.Voice{Command: g.command(), Terminal: true} }

// voiceFor is the voice of a command that has --json.
func (g *globals) voiceFor(asJSON bool) remedy.Voice {
	if asJSON {
		return g.jsonVoice()
	}
	return g.voice()
}

// findProfileIn takes --data-dir and --profile from a wrong command line, where cobra may have stopped before them.
func (g *globals) findProfileIn(args []string) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.StringVar(&g.dataDir, "data-dir", g.dataDir, "")
	flags.StringVar(&g.profile, "profile", g.profile, "")
	flags.BoolP("help", "h", false, "") // which would otherwise end the parsing
	_ = flags.Parse(args)               // the mistake is reported already
}
