package doctor

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"wamcp/domain/settings"
)

// checkSettings reports on settings that can be read, with what tools have done to them and how to undo it.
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
	check.Status = Warn
	check.Detail += ". Tools changed " + strings.Join(changes, "; ")
	check.Fix = "To undo, run " + strings.Join(commands, ", ") + ". To keep a change as your own, set the value yourself."
	return check
}
