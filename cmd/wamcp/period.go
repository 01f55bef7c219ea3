package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/dates"
	"wamcp/domain"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
)

func periodCommand(g *globals) *cobra.Command {
	var now string
	var asJSON bool
	cmd := &cobra.Command{
		Use: help("period TEXT"), Short: help("Show how a period is read"), Args: cobra.MinimumNArgs(1),
		Example: `  wamcp period "semana passada"` + "\n" + `  wamcp period "de 3 a 10 de março" --now 2026-03-20T09:00:00 --json`,
		RunE: does(func(cmd *cobra.Command, args []string) error {
			period, err := readPeriod(g, strings.Join(args, " "), now, g.voiceFor(asJSON))
			switch out := cmd.OutOrStdout(); {
			case err != nil && asJSON:
				return cmp.Or(printJSON(out, domain.Failure{Error: domain.AsError(err)}), err)
			case err != nil:
				return err
			case asJSON:
				return printJSON(out, period)
			default:
				_, err = fmt.Fprint(out, g.describePeriod(period))
				return err
			}
		}),
	}
	cmd.Flags().StringVar(&now, "now", "", help("read it as of this local `time`, such as 2026-03-10T09:00:00"))
	cmd.Flags().BoolVar(&asJSON, "json", false, help("print {from, to, approximate, read_as}"))
	return cmd
}

func readPeriod(g *globals, words, asOf string, voice remedy.Voice) (domain.Period, error) {
	p, err := profile.Locate(g.dataDir, g.profile)
	if err != nil {
		return domain.Period{}, err
	}
	settings, err := p.Settings()
	if err != nil {
		return domain.Period{}, err
	}
	zone, err := dates.Zone(cmp.Or(g.timezone, settings.Timezone))
	if err != nil {
		return domain.Period{}, err
	}
	now := time.Now()
	if wall, err := time.Parse("2006-01-02T15:04:05", asOf); err == nil {
		now = dates.At(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), zone)
	} else if asOf != "" {
		if now, err = time.Parse(time.RFC3339, asOf); err != nil {
			language := cmp.Or(voice.Language, domain.English)
			return domain.Period{}, domain.Errorf(domain.InvalidRequest, "%s", text.T(language, "--now is not a time")).
				WithHint("%s", text.T(language, "Write it as 2026-03-10T09:00:00."))
		}
	}
	return dates.Parse(words, now.In(zone))
}

func (g *globals) describePeriod(p domain.Period) string {
	bounds := g.t("from %s\nto   %s\n", g.describeEnd(p.From, ""), g.describeEnd(p.To, g.t(", exclusive")))
	reading := g.voice().Translate(p.ReadAs)
	switch {
	case p.Approximate:
		return bounds + g.t("Approximate. %s", reading) + "\n"
	case reading != "":
		return bounds + reading + "\n"
	}
	return bounds
}

func (g *globals) describeEnd(t time.Time, note string) string {
	if t.IsZero() {
		return g.t("(open)")
	}
	return t.Format(time.RFC3339) + " (" + g.words().Weekday(t) + note + ")"
}
