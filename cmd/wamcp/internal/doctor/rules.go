package doctor

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"wamcp/domain/profile"
)

// rules reports on settings that can be read, with what tools have done to them and how to undo it.
func rules(settings profile.Settings) Check {
	check := ok("settings", "approval is %s; read_only is %t", settings.Approval, settings.ReadOnly)
	if len(settings.ToolChanges) == 0 {
		return check
	}
	var changes, commands []string
	for _, c := range settings.ToolChanges {
		changes = append(changes, fmt.Sprintf("%s from %s to %s, at %s, by %s",
			c.Key, cmp.Or(c.Old, "empty"), cmp.Or(c.New, "empty"), c.At.Format(time.RFC3339), c.By))
	}
	for _, key := range profile.KeyNames() {
		if len(settings.ToolChanges.Of(key)) > 0 {
			commands = append(commands, "`"+settings.ToolChanges.Undo(key)+"`")
		}
	}
	check.Status = Warn
	check.Detail += ". Tools changed " + strings.Join(changes, "; ")
	check.Fix = "To undo, run " + strings.Join(commands, ", ") + ". To keep a change as your own, set the value yourself."
	return check
}
