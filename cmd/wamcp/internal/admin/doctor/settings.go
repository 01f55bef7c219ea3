package doctor

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"wamcp/dates"
	"wamcp/domain/settings"
)

// checkSettings reports the main settings, the changes that tools have made, and how to undo those.
func checkSettings(rules settings.Settings) Check {
	check := ok("settings", "approval is %s; read_only is %t", rules.Approval, rules.ReadOnly)
	if len(rules.ToolChanges) == 0 {
		return check
	}
	var changes, commands []string
	for _, c := range rules.ToolChanges {
		changes = append(changes, fmt.Sprintf("%s from %s to %s, at %s, by %s",
			c.Key, cmp.Or(c.Old, "empty"), cmp.Or(c.New, "empty"), c.At.Format(time.RFC3339), c.By))
	}
	for _, key := range settings.KeyNames() {
		if changes := rules.ToolChanges.Of(key); len(changes) > 0 {
			// Tools change only zones, words, numbers and IDs, which need no quotes.
			commands = append(commands, "`"+strings.TrimSpace("wamcp config set "+key+" "+changes[0].Old)+"`")
		}
	}
	check.Detail += ". Tools changed " + strings.Join(changes, "; ")
	return check.with(Warn, "To undo, run "+strings.Join(commands, ", ")+". To keep a change as your own, set the value yourself.")
}

func timezone(flag, setting string) Check {
	const fix = "Run `wamcp config set timezone America/Sao_Paulo`, or name your own zone."
	name := cmp.Or(flag, setting)
	zone, err := dates.Zone(name)
	if err != nil {
		return broken("timezone", err, fix)
	}
	now := time.Now().In(zone)
	if _, offset := now.Zone(); name == "" && offset == 0 {
		return Check{"timezone", Warn, fmt.Sprintf(`the system's zone is %s, so "hoje" may not be your day`, zone), fix}
	}
	return ok("timezone", "%s, where it is %s", zone, now.Format("2006-01-02 15:04"))
}
